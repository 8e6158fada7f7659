"""What a run was made with."""

import importlib.metadata
import platform
import sys
from collections.abc import Mapping
from typing import Any

from ...storage.cache import fingerprint
from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..stages.kinds import Augmenter, Encoder, Transcriber
from ..stages.stage import code_version
from ..support import devices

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


def changed_plugins(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """The stages whose version or code differs. Another release of the package that holds one is no change to it.

    Transcribers and augmenters do not count, since a model is given the same kind of input by any of them.
    """
    compared = (name for name in now if name in before and not name.startswith((Transcriber.kind, Augmenter.kind)))
    return [name for name in compared if version_of(before[name]) != version_of(now[name])]


def changes_since(before: Mapping[str, str], recipe: Recipe, registry: Registry) -> dict[str, str]:
    """Each of the recipe's stages whose version or code differs, with a clause that says how."""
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
    """How the stages have changed that would now give a trained model other inputs than it learned from."""
    read = {(f"{stage.kind} {stage.name}", str(version)) for stage in recipe.stages() for version in stage.restores}
    changes = changes_since(before, recipe, registry)
    changed = changed_plugins(before, plugin_versions(recipe, registry))
    return [changes[name] for name in changed if (name, version_of(before[name])) not in read]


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
