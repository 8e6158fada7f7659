"""Which pretrained models can read which languages."""

import json
from typing import TypeVar

from ..core import Languages, Pretrained, Stage, UnreadableError

S = TypeVar("S", bound=Stage)

_ENGLISH, _SMALL_ENGLISH = "sentence-transformers/all-mpnet-base-v2", "sentence-transformers/all-MiniLM-L6-v2"
_MULTILINGUAL, _WIDEST = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "sentence-transformers/LaBSE"
# What an option may say in place of a sentence encoder's name. It stands for the first that reads the corpus.
_CHOICES = {"auto": (_ENGLISH, _MULTILINGUAL, _WIDEST), "auto-small": (_SMALL_ENGLISH, _MULTILINGUAL, _WIDEST)}
# From their makers' descriptions, so that choosing among the defaults needs no connection.
_READS = {
    _ENGLISH: "en",
    _SMALL_ENGLISH: "en",
    _MULTILINGUAL: "ar bg ca cs da de el en es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr ms my "
    "nb nl nn no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh",
    "ibm-granite/granite-3.3-2b-instruct": "ar cs de en es fr it ja ko nl pt zh",
}
# A vocabulary of this size was made for many languages, although its card may name only English.
_WIDE_VOCABULARY = 100_000
_MOST_UNKNOWN = 0.2


def sentence_encoder(name: str) -> str:
    """Where there is no corpus to choose for, the English one."""
    return _CHOICES.get(name, [name])[0]


def able_to_read(stage: S, option: str, languages: Languages) -> S:
    """The stage, with the model of this option chosen for the languages. One that the user named is only checked."""
    if (name := getattr(stage, option)) in _CHOICES:
        *narrower, widest = _CHOICES[name]
        # Audio that is still to be transcribed may turn out to be in any language.
        able = (one for one in narrower if not _unread(one, languages) and (languages.codes or one == _MULTILINGUAL))
        return stage.model_copy(update={option: next(able, widest)})
    if unread := _unread(name, languages):
        remedy = f"give the {stage.kind} {stage.name} a multilingual {option.replace('_', ' ')}"
        raise UnreadableError(name, unread[0], remedy)
    return stage


def _unread(name: str, languages: Languages) -> list[str]:
    if not (others := [code for code in languages.codes if code != "en"]) or name == _WIDEST:
        return []
    if known := _READS.get(name.partition("@")[0]):
        return [code for code in others if code not in known.split()]
    model = Pretrained(name)
    settings = json.loads(file.read_bytes()) if (file := model.small_file("config.json")) else {}
    if settings.get("vocab_size", _WIDE_VOCABULARY) >= _WIDE_VOCABULARY:
        return []
    if stated := _stated(model):
        return [code for code in others if code not in stated and stated != {"multilingual"}]
    return others if _unknown_share(model, languages.sample) > _MOST_UNKNOWN else []


def _stated(model: Pretrained) -> set[str]:
    from huggingface_hub import metadata_load

    card = (metadata_load(file) if (file := model.small_file("README.md")) else None) or {}
    named = [own for key in ("language", "language_bcp47") if (own := card.get(key))]
    return {str(code).partition("-")[0] for own in named for code in (own if isinstance(own, list) else [own])}


def _unknown_share(model: Pretrained, text: str) -> float:
    from tokenizers import Tokenizer

    if not (file := model.small_file("tokenizer.json")):
        return 0.0
    (tokenizer := Tokenizer.from_file(str(file))).no_truncation()
    tokens = tokenizer.encode(text).tokens
    return sum(token in ("[UNK]", "<unk>") for token in tokens) / max(len(tokens), 1)
