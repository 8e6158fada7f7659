"""The process that reruns a bundle: `python -m ablatory.core.handover.worker WORKSPACE`.

The workspace is one that was made for the purpose. The bundle's plugins are imported here, and in no other process.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..recipes.recipe import Recipe
from ..recipes.registry import Registry
from ..recipes.settings import NoSuchSettingError, change, validate
from ..runs import launching
from ..runs.pipeline import Pipeline
from ..runs.worker import give_way
from ..support.errors import UserError, explain
from ..support.leftovers import end_with_the_caller
from ..support.pretrained import Pretrained
from ..workspace import Workspace
from ..workspace.consent import UnconfirmedHostError
from ..workspace.results import Run, find_run
from .local_files import with_texts

BRIEF, OUTCOME = "brief.json", "outcome.json"
CORPORA = ("corpus", "test corpus")


def rerun(workspace: Workspace, brief: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the study's number, and why each arm that could not be started was not."""
    registry, recipes, refused = workspace.registry, {}, {}
    for name, arm in brief["arms"].items():
        try:
            recipes[name] = validate(Recipe, _without_incidentals(_pinned(**arm), registry), registry)
        except UserError as error:
            refused[name] = str(error)
    for key, value in brief["changes"].items():
        recipes = _changed(recipes, key, value, registry)
    if not recipes:
        return {"study": None, "refused": refused}
    try:
        launch = launching.prepare(workspace, CORPORA[0], recipes, "reproduction")
    except UnconfirmedHostError:
        raise
    except UserError as error:
        return {"study": None, "refused": dict.fromkeys(recipes, str(error)) | refused}
    launch.arms, launch.grid = dict.fromkeys(brief["plan"]), brief["grid"]
    launch.refused = {name: "Not run." for name in brief["plan"] if name not in launch.runs} | launch.refused | refused
    started = launch.start(force=brief["force"], begin=_carry_out)
    return {"study": started.study, "refused": started.refused}


def _carry_out(workspace: Workspace, runs: Sequence[Run]) -> list[Run]:
    stored = workspace.runs.enqueue(runs)
    for run in stored:
        workspace.runs.update(run.id, ["queued"], status="running")
        try:
            Pipeline(workspace, find_run(workspace, run.id)).carry_out()
        except Exception as error:
            workspace.runs.update(run.id, ["running"], status="failed", error=explain(error), progress=None)
    return stored


def _pinned(recipe: dict[str, Any], revisions: Mapping[str, str]) -> dict[str, Any]:
    """A revision that cannot be had is left unpinned, and comes out as a difference."""
    pins = {}
    for name, revision in revisions.items():
        named, pinned = Pretrained(name), Pretrained(f"{name.partition('@')[0]}@{revision}")
        with suppress(UserError):
            # The name is part of every cache key, so it is changed only where it would give another revision.
            if not (named.is_downloaded() and named.revision() == revision):
                pinned.size()
                pins[name] = pinned.name
    return with_texts(recipe, lambda text: pins.get(text, text))


def _without_incidentals(settings: Any, registry: Registry) -> Any:
    """They change no result, and one of them says which of this machine's secrets a server is sent."""
    if isinstance(settings, list):
        return [_without_incidentals(value, registry) for value in settings]
    if not isinstance(settings, dict):
        return settings
    dropped = {key for own in registry.stages.values() if own.name == settings.get("name") for key in own.incidental}
    return {key: _without_incidentals(value, registry) for key, value in settings.items() if key not in dropped}


def _changed(recipes: Mapping[str, Recipe], key: str, value: Any, registry: Registry) -> dict[str, Recipe]:
    """It reaches every arm that has the key."""
    changed, refusals = dict(recipes), []
    for name, recipe in recipes.items():
        try:
            changed[name] = change(recipe, {key: value}, registry)
        except NoSuchSettingError as refusal:
            refusals.append(refusal)
    if refusals and len(refusals) == len(recipes):
        raise refusals[0]
    return changed


def main(folder: Path) -> None:
    end_with_the_caller()
    give_way()
    try:
        outcome = rerun(Workspace(folder), json.loads((folder / BRIEF).read_bytes()))
    except UnconfirmedHostError as error:
        outcome = {"host": error.host}
    except Exception as error:
        outcome = {"error": explain(error)}
    (folder / OUTCOME).write_text(json.dumps(outcome))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
