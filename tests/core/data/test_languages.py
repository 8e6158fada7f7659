import json
import random

import numpy as np
import pytest

from ablatory.core import Languages, Participant, Pretrained, Recording, Turn, UserError, pieces_of, words_in
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.catalogue.preview import contents_of
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import changed_recipe
from ablatory.core.lab.people import participants_of, problems_of
from ablatory.plugins.encoders.sentence import Sentence
from ablatory.plugins.models.topic_gcn.documents import tokenise
from ablatory.plugins.transcribers import Whisper
from helpers import TINY_EMBEDDER, prepare, run_here, write_table

# The telling word, then others, and what stands between words.
SCRIPTS = {
    "Latin": ("müde", "Haus Baum Wasser Schule Freund Essen Stadt Buch", " "),
    "Cyrillic": ("грустно", "дом дерево вода школа друг еда город книга", " "),
    "Greek": ("λυπημένος", "σπίτι δέντρο νερό σχολείο φίλος φαγητό πόλη βιβλίο", " "),
    "Arabic": ("حزين", "بيت شجرة ماء مدرسة صديق طعام مدينة كتاب", " "),
    "Hebrew": ("עצוב", "בית עץ מים ספר חבר אוכל עיר חלון", " "),
    # Without their vowel signs, several of these are the telling word.
    "Devanagari": ("दुखी", "देखा दिखा दुख देखो दिखे घर पानी किताब", " "),
    "Tamil": ("சோகம்", "வீடு மரம் தண்ணீர் பள்ளி நண்பன் உணவு நகரம் புத்தகம்", " "),
    "Hangul": ("우울", "집 나무 물 학교 친구 음식 도시 책", " "),
    "Han": ("难过", "房子 树木 学校 朋友 食物 城市 天气 电影", ""),
    "Kana": ("かなしい", "ともだち さかな くるま たまご さくら やさい ひこうき くだもの", ""),
    "Thai": ("เศร้า", "บ้าน ต้นไม้ โรงเรียน เพื่อน อาหาร เมือง หนังสือ แมว", ""),
    "Khmer": ("ពិបាក", "ផ្ទះ ទឹក សាលា មិត្ត អាហារ ទីក្រុង សៀវភៅ ឆ្មា", ""),
    "Emoji": ("😢", "🏠 🌳 💧 🏫 🍞 🌆 📖 🐈", ""),
}
SENTENCES = {
    "en": "I have not been sleeping well since the winter, and most mornings I feel tired before work begins.",
    "zh": "最近我晚上总是睡不着，白天上课的时候也觉得很累，什么都不想做。",
    "pt": "Ultimamente não tenho dormido bem, e de manhã já me sinto cansada antes de começar o trabalho.",
    "hi": "मुझे कई दिनों से ठीक से नींद नहीं आ रही है और सुबह उठते ही थकान महसूस होती है।",
    "sw": "Siku hizi silali vizuri usiku, na asubuhi ninahisi uchovu kabla ya kwenda kazini.",
}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def person(text, language=None):
    return Participant("p", (Recording(None, (Turn(None, None, "participant", text),), language),))


def corpus_in(workspace, folder, code, **options):
    rows = [{"participant": f"p{n}", "text": f"{SENTENCES[code]} {n}", "phq9": n} for n in range(10)]
    return import_corpus(workspace, write_table(folder / "labels.csv", rows), code, options=options).name


@pytest.mark.slow
@pytest.mark.parametrize("script", SCRIPTS)
def test_one_telling_word_is_found_and_listed_whole_in_any_script(workspace, tmp_path, script):
    (telling, others, gap), dice, rows = SCRIPTS[script], random.Random(0), []
    for number in range(80):
        words = dice.choices(others.split(), k=12)
        words[dice.randrange(12)] = telling if number % 2 else words[0]
        rows.append({"participant": f"p{number}", "text": gap.join(words), "phq9": 4 + 14 * (number % 2) + number % 3})
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "told")
    run = run_here(workspace, "tfidf", "told")
    assert run.metrics["r"]["value"] >= 0.9
    (weights,) = Lab(workspace.folder).explain(run.id, importance=False).weights
    assert weights.rows[0].name == telling
    # Nonsense without spaces can be cut in more than one way.
    if gap or script in ("Han", "Emoji"):
        assert {row.name for row in weights.rows} == {telling, *map(str.lower, others.split())}
    assert telling in tokenise(rows[1]["text"], "grammar")


def test_words_are_spelled_one_way_and_punctuation_is_dropped():
    text = "I DON’T know.Then l'école, 3.5 ＡＢ ❤️ 👍🏽👍 … cafe\u0301!"
    assert words_in(text) == ("i", "don't", "know", "then", "l", "école", "3.5", "ab", "❤", "👍🏽", "👍", "café")


def test_the_pieces_of_any_text_give_it_back():
    dice, letters = random.Random(1), "ab l'é.: \n\t’😢👍🏽难过かなเศร้าदुखी\u200d\u0301\0𠮷"
    for text in ("".join(dice.choices(letters, k=dice.randrange(30))) for _ in range(500)):
        assert "".join(pieces_of(text)) == text


def test_a_language_is_what_is_stated_or_else_what_most_people_write():
    assert [Languages([person(text)]).codes for text in SENTENCES.values()] == [[code] for code in SENTENCES]
    assert Languages([person(SENTENCES["en"], "nl")]).codes == ["nl"]
    assert Languages([person(SENTENCES["en"])] * 30 + [person(SENTENCES["pt"])]).codes == ["en"]
    assert str(Languages([person(SENTENCES["en"])] * 2 + [person(SENTENCES["zh"])] * 3)) == "Chinese and English"
    assert Languages([*map(person, SENTENCES["pt"].split())] * 3).codes == ["pt"]
    assert Languages([person(""), person("12 34")]).codes == []


@pytest.mark.parametrize(
    ("code", "model"),
    [("en", "all-mpnet-base-v2"), ("zh", MULTILINGUAL), ("pt", MULTILINGUAL), ("sw", "LaBSE"), (None, MULTILINGUAL)],
)
def test_the_default_encoder_reads_the_language(code, model):
    assert Sentence().for_languages(Languages([person(SENTENCES.get(code, ""))])).model.endswith(model)


def test_every_part_of_a_recipe_follows_and_a_chosen_model_that_cannot_read_is_refused(workspace, tmp_path):
    lab, name = Lab(workspace.folder), corpus_in(workspace, tmp_path, "zh")
    recipe = changed_recipe(lab.registry, "ciedep-net-laptop").for_people(
        participants_of(lab.workspace, lab.corpus(name))
    )
    assert (recipe.model.summary.model, recipe.llm.strategy.embedding_model) == (MULTILINGUAL, MULTILINGUAL)
    with pytest.raises(UserError, match="all-MiniLM-L6-v2 cannot read Chinese"):
        prepare(workspace, "sentence-linear", name, {"model.encoder.model": TINY_EMBEDDER})
    blends = [
        prepare(workspace, "auto", own, {"model.thorough": True})
        for own in (name, corpus_in(workspace, tmp_path, "hi"))
    ]
    assert ["llm-items" in own.plans["auto"].recipe.model.models() for own in blends] == [True, False]
    assert "cannot read Hindi" in " ".join(blends[1].sentences())
    with pytest.raises(UserError, match="cannot read Hindi"):
        prepare(workspace, "llm-items", "hi")
    corpus_in(workspace, tmp_path, "zh", language="English")
    assert contents_of(load_people(lab.workspace, lab.corpus(name).id)).language == "English"
    assert "given as English, but the words look like Chinese" in str(problems_of(lab.workspace, lab.corpus(name)))
    assert prepare(workspace, "sentence-linear", name, {"model.encoder.model": TINY_EMBEDDER}).plans


def test_a_whisper_for_english_is_refused_for_another_language():
    assert Whisper(model="openai/whisper-base.en").for_languages(Languages([person("", "en")])).model.endswith(".en")
    with pytest.raises(UserError, match=r"whisper-base\.en cannot read Dutch"):
        Whisper(model="openai/whisper-base.en").for_languages(Languages([person("", "nl")]))


def test_the_models_for_an_imported_corpus_are_downloaded_ahead(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(Pretrained, "folder", lambda _: tmp_path)
    lab = Lab(workspace.folder)
    english = lab.prefetch("sentence-linear")
    assert MULTILINGUAL not in english
    corpus_in(workspace, tmp_path, "zh")
    assert [*lab.prefetch("sentence-linear")] == [*english, MULTILINGUAL]


def test_another_model_is_judged_by_its_card_its_vocabulary_or_the_tokens_that_it_lacks(tmp_path):
    from safetensors.numpy import save_file
    from tokenizers import Tokenizer, models, pre_tokenizers

    def reads(code):
        try:
            return bool(Sentence(model=str(tmp_path)).for_languages(Languages([person(SENTENCES[code])])))
        except UserError:
            return False

    save_file({"weight": np.zeros(1)}, tmp_path / "model.safetensors")
    (tmp_path / "config.json").write_text(json.dumps({"vocab_size": 30_000}))
    known = {word: at for at, word in enumerate(dict.fromkeys(["[UNK]", *SENTENCES["pt"].split()]))}
    tokenizer = Tokenizer(models.WordLevel(known, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    assert (reads("pt"), reads("zh")) == (True, False)
    (tmp_path / "README.md").write_text("---\nlanguage: [zh-CN, en]\n---\n")
    assert (reads("pt"), reads("zh")) == (False, True)
    (tmp_path / "config.json").write_text(json.dumps({"vocab_size": 150_000}))
    assert reads("pt")


def test_a_trained_english_model_refuses_another_language(workspace, tmp_path):
    run = run_here(
        workspace, "sentence-linear", corpus_in(workspace, tmp_path, "en"), {"model.encoder.model": TINY_EMBEDDER}
    )
    with pytest.raises(UserError, match="cannot read Portuguese; use a model that was trained on this language"):
        Lab(workspace.folder).predict(run.id, text=SENTENCES["pt"])


def test_markers_that_cannot_be_measured_are_left_out_with_the_reason(workspace, tmp_path):
    rows = [{"participant": f"p{n}", "text": SENTENCES["zh"] * (2 + n % 5) + str(n), "phq9": n % 5} for n in range(30)]
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "zh")
    run = run_here(workspace, "markers", "zh")
    notices = " ".join(run.notices)
    assert "because there is no audio: Pauses (per minute)" in notices
    assert "because they are counted in English only: First-person singular" in notices
    (weights,) = Lab(workspace.folder).explain(run.id, importance=False).weights
    assert {row.name for row in weights.rows} == {"Words (count)", "Word variety (%)"}
