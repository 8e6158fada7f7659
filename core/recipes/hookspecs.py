"""The hooks. They only register: the core decides what is called, and when."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import pluggy

from ..stages.kinds import Augmenter, Backbone, CorpusFormat, Encoder, Fusion, SpeakerSeparator, Transcriber
from ..stages.language import LanguageModel, Strategy
from ..stages.model import Model
from ..stages.stage import Stage
from ..stages.transcripts import TranscriptReader

hookimpl = pluggy.HookimplMarker("ablatory")
# What a plugin registers, by hook. A mapping comes as its items.
Answers = Mapping[str, list[Any]]


class Hook(NamedTuple):
    """It takes no argument. One with a `base` returns subclasses of that, and any other returns paths."""

    about: str
    base: type[Stage] | None = None


HOOKS = {
    "ablatory_corpus_formats": Hook("Readers of corpora. The first that recognises a path reads it.", CorpusFormat),
    "ablatory_transcript_readers": Hook(
        "Readers of transcripts. The first that recognises a file reads it, and the built-in ones are asked last.",
        TranscriptReader,
    ),
    "ablatory_speaker_separators": Hook("Ways to find who speaks when.", SpeakerSeparator),
    "ablatory_augmenters": Hook("Ways to make altered copies of speech for training.", Augmenter),
    "ablatory_transcribers": Hook("Ways to put words to turns.", Transcriber),
    "ablatory_encoders": Hook("Ways to turn speech or text into features.", Encoder),
    "ablatory_language_models": Hook("Ways to reach a language model.", LanguageModel),
    "ablatory_strategies": Hook("Ways to question a language model about an interview.", Strategy),
    "ablatory_backbones": Hook("Networks from a sequence to a sequence.", Backbone),
    "ablatory_fusions": Hook("Ways to join an auxiliary feature to a sequence.", Fusion),
    "ablatory_models": Hook("Ways to learn a target from features.", Model),
    "ablatory_instruments": Hook(
        "YAML questionnaires and rating scales, each known by its file's stem. A corpus's first is its standard target."
    ),
    "ablatory_recipes": Hook("YAML recipes, each known by its file's stem."),
    "ablatory_studies": Hook("YAML studies, each known by its file's stem."),
    "ablatory_synthetic_corpora": Hook("Bundled corpora by name. Results on them are marked as synthetic."),
}
STAGE_HOOKS = {name: hook.base for name, hook in HOOKS.items() if hook.base}


def answers_of(plugin: object) -> Answers:
    """A hook that is misspelt, or that takes an argument, is refused."""
    manager, hookspec = pluggy.PluginManager("ablatory"), pluggy.HookspecMarker("ablatory")
    manager.add_hookspecs(type("Specifications", (), {name: hookspec(lambda: None) for name in HOOKS}))
    manager.register(plugin)
    manager.check_pending()
    answers = {name: [] for name in HOOKS}
    for name, given in answers.items():
        for answer in getattr(manager.hook, name)():
            given += answer.items() if isinstance(answer, Mapping) else answer
    return answers
