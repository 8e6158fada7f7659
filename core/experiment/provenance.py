"""What a run was made with, and what happened as it was fitted."""

import importlib.metadata
import platform
import sys
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import product
from typing import Any

import numpy as np

from ...storage.cache import fingerprint
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..stages.kinds import Augmenter, Encoder, Transcriber
from ..stages.stacking import Stacking
from ..stages.stacking.ensemble import Ensemble
from ..stages.stage import Stage, code_version, description_of
from ..support import devices
from ..support.options import Options, to_plain
from .examples import Examples
from .plan import Plan

_PACKAGES = (
    "ablatory", "av", "ctranslate2", "faster-whisper", "librosa", "numpy", "openai-whisper", "optuna",
    "scikit-learn", "scipy", "sentence-transformers", "soxr", "torch", "torchaudio", "transformers",
)  # fmt: skip


def plugin_versions(recipe: Recipe, registry: Registry) -> dict[str, str]:
    asked = [recipe.llm.strategy.questionnaire] if recipe.llm else []
    versions = {f"instrument {instrument.name}": fingerprint(instrument.wording())[:12] for instrument in asked}
    for stage in recipe.stages():
        if origin := registry.origins.get((stage.kind, stage.name)):
            code, files = code_version(type(stage)), stage.files_version()
            # A table of features may gain people after a model has learned from it, and the model still holds.
            if files and isinstance(stage, Encoder) and not stage.computes:
                origin, files = f"{origin}, files {files}", ""
            versions[f"{stage.kind} {stage.name}"] = f"{origin}, stage version {stage.version} {code}{files}".strip()
    return versions


def version_of(record: str) -> str:
    """One of `plugin_versions`, without where the stage came from."""
    return record.rpartition(", stage version ")[2]


def changes_since(before: Mapping[str, str], recipe: Recipe, registry: Registry) -> dict[str, str]:
    """Each of the recipe's stages whose version or code differs, with a clause that says how.

    Another release of the package that holds a stage is no change to it.
    """
    changes = {}
    for name, record in plugin_versions(recipe, registry).items():
        then, now = version_of(before.get(name, record)), version_of(record)
        # Only a built-in stage has a version without a digest of its code.
        if then.isdecimal() and now.isdecimal() and then != now:
            changes[name] = f"Ablatory's code for the {name} has changed since the run, from version {then} to {now}"
        elif then != now:
            changes[name] = f"the {name} has changed since the run"
    return changes


def unable_to_restore(before: Mapping[str, str], recipe: Recipe, registry: Registry) -> list[str]:
    """How the stages have changed that would now give a trained model other inputs than it learned from.

    Transcribers and augmenters do not count, since a model is given the same kind of input by any of them.
    """
    read = {(f"{stage.kind} {stage.name}", str(version)) for stage in recipe.stages() for version in stage.restores}
    return [
        change
        for name, change in changes_since(before, recipe, registry).items()
        if not name.startswith((Transcriber.kind, Augmenter.kind)) and (name, version_of(before[name])) not in read
    ]


def packages_that_mattered(made_with: Mapping[str, Any]) -> dict[str, str]:
    """Without those that only run a kind of pretrained model of which the run had none."""
    models = " ".join(made_with["models"]).lower()
    idle = {"sentence-transformers", "transformers"} if not models else set()
    idle |= {"ctranslate2", "faster-whisper", "openai-whisper"} if "whisper" not in models else set()
    return {name: version for name, version in made_with["packages"].items() if name not in idle}


def device_used() -> str:
    return str(devices.device()) if "torch" in sys.modules else "cpu"


def provenance(recipe: Recipe, registry: Registry, revisions: Mapping[str, str]) -> dict[str, Any]:
    return {
        "python": platform.python_version(),
        "platform": platform.platform(),
        "device": device_used(),
        "packages": {name: importlib.metadata.version(name) for name in _PACKAGES},
        "models": dict(revisions),
        "plugins": plugin_versions(recipe, registry),
    }


def account_of_fitting(plan: Plan, examples: Examples) -> dict[str, Any]:
    """Its part of a workspace's `Account`. Without examples, nothing is known yet of what is filled in."""
    recipe, paper = plan.recipe, plan.recipe.model.paper()
    stages = [
        {key: getattr(stage, key) for key in ("kind", "name", "version")}
        | {"options": _own_options(stage), "description": description_of(stage, plan.target)}
        for stage in _stages_used(plan)
    ]
    has_copies = bool(plan.copies_needed())
    return {
        "stages": stages,
        "reads": _what_is_read(plan),
        "is_network": recipe.model.follows_schedule,
        "fitting": [*_fitting(plan, has_copies)],
        "filled_in": [*_filled_in(plan, examples)] if examples else [],
        "protocol": paper and ((not has_copies and paper.protocol_without_copies) or paper.protocol),
        "figures": [*map(asdict, paper.figures)] if paper else [],
    }


def _what_is_read(plan: Plan) -> str | None:
    """Words that come with no audio and no interviewer may have been written."""
    recipe, recordings = plan.recipe, [own for person in plan.people for own in person.recordings]
    if not (recipe.words_needed() or recipe.needs_audio() or recipe.encoders() or recipe.llm):
        return None
    is_spoken = any(own.audio or any(turn.role == "interviewer" for turn in own.turns) for own in recordings)
    # A table of features may be of speech that the corpus does not hold.
    reads_corpus = recipe.words_needed() or recipe.computing_encoders()
    return "text" if reads_corpus and not is_spoken else "speech"


def _stages_used(plan: Plan) -> list[Stage]:
    recipe = plan.recipe
    # An ensemble describes its own members.
    inner = [recipe.model] if isinstance(recipe.model, Ensemble) else recipe.model.stages()
    parts = (stage for stage in inner if not isinstance(stage, Encoder))
    return [
        *filter(None, [recipe.transcriber_for(plan.people)]),
        *(recipe.llm.stages() if recipe.llm else ()),
        *(recipe.augment.methods if recipe.augment and plan.copies_needed() else ()),
        *recipe.encoders_for(plan.people).values(),
        *(() if recipe.role == "covariates alone" and recipe.covariates else parts),
    ]


def _own_options(stage: Stage) -> dict[str, Any]:
    """A stage among them is only named, since it has an account of its own."""

    def plain(value: Any) -> Any:
        if isinstance(value, tuple):
            return [*map(plain, value)]
        return value.name if isinstance(value, Stage) else to_plain(value)

    used = stage.settings().keys() - set(stage.incidental)
    return {key: plain(value) for key, value in stage.options().items() if key in used and not _holds_stages(value)}


def _holds_stages(value: Any) -> bool:
    """As an ensemble's members do."""
    return isinstance(value, tuple) and any(isinstance(one, Options) and not isinstance(one, Stage) for one in value)


def _fitting(plan: Plan, has_copies: bool) -> Iterator[str]:
    recipe, target = plan.recipe, plan.target
    if recipe.augment and has_copies:
        yield (
            "Training people of the smaller classes or severity bands got altered copies, up to the largest's size and "
            f"at most {recipe.augment.max_copies} each. No copy was scored."
        )
    if recipe.model.follows_schedule:
        yield recipe.train.describe(target)
    if isinstance(learner := recipe.learner(), Stacking):
        yield learner.describe(target, alone=recipe.role == "covariates alone")
    if recipe.search:
        yield (
            f"Some options were tuned on each fold's validation people, by {recipe.search.trials} trials of Optuna's "
            "TPE, in place of the values above."
        )
    if target.ends:
        yield f"Predictions were held between {min(target.ends):g} and {max(target.ends):g}."


def _filled_in(plan: Plan, examples: Examples) -> Iterator[str]:
    everyone = {person.id: examples[person.id][0] for person in plan.people}
    replies = [one.assessment for one in everyone.values() if one.assessment]
    if any(None in (one.score, one.summary) for one in replies):
        yield "Where the language model gave no score or summary, the training people's mean stood in."
    if any(one.parts > 1 or one.share_read < 1 for one in replies):
        yield "Interviews that were too long for the language model were read in parts or in excerpts."
    for name, encoder in plan.recipe.encoders_for(plan.people).items():
        if width := len(encoder.feature_names()):
            rows = (one.features.get(name, np.full((1, width), np.nan)) for one in everyone.values())
            having = np.sum([np.isfinite(own).any(axis=0) for own in rows], axis=0)
            if dropped := np.sum(having == 0):
                yield f"Of the features of {encoder.name}, {dropped} could be measured for nobody, and had no part."
            if gaps := np.sum((having > 0) & (having < len(everyone))):
                yield f"Of the features of {encoder.name}, {gaps} had gaps, filled in from the training people."
    for fold, name in product(plan.folds, plan.recipe.attributes()):
        met, tested = (
            {everyone[one].attributes.get(name) for one in side} for side in (fold.train + fold.validation, fold.test)
        )
        if None in met | tested or any(isinstance(value, str) for value in tested - met):
            yield "A covariate that was missing, or a category that was new, counted as the training average."
            return
