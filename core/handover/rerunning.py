"""Sets a bundle up in a workspace of its own, and has another process run it there."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..catalogue import store_people
from ..data.corpus import Participant
from ..experiment.given_folds import fold_rows
from ..statistics.splits import Fold
from ..support import environment
from ..support.errors import UserError
from ..support.spreadsheets import to_csv
from ..support.yaml_text import parse_yaml, to_yaml
from ..workspace import Workspace
from ..workspace.consent import UnconfirmedHostError, confirm_host, confirmed_hosts
from .local_files import PLACEHOLDER, with_texts
from .manifest import Bundle, Places, visible
from .worker import BRIEF, CORPORA, OUTCOME, rerun

_SECONDS_BETWEEN_LOOKS = 0.5


@dataclass(frozen=True)
class Request:
    """How a bundle is to be rerun. `local` gives a path for each file that it names and does not hold."""

    use_cache: bool = False
    force: bool = False
    local: Mapping[str, Path] = field(default_factory=dict)
    changes: Mapping[str, Any] = field(default_factory=dict)
    report: Callable[[str], None] = lambda _: None


def rerun_in(
    scratch: Workspace, home: Workspace, bundle: Bundle, people: Mapping[int, Participant], request: Request
) -> dict[str, Any]:
    """`home` is the user's workspace, which lends only its confirmed hosts and, if asked, its cache."""
    for host in confirmed_hosts(home):
        confirm_host(scratch, host)
    for number, name in enumerate(CORPORA[: len(bundle.manifest.labels)]):
        own = [person for place, person in people.items() if bundle.manifest.people[place].corpus == number]
        store_people(scratch, name, own)
    # Storing people has read the scratch workspace's registry, which is kept. So this process never loads what follows.
    _install_plugins(scratch, bundle, request)
    (scratch.folder / BRIEF).write_text(json.dumps(_brief(scratch, bundle, people, request)))
    _wait(scratch, home.cache.folder if request.use_cache else scratch.folder / "cache", request.report)
    if not (scratch.folder / OUTCOME).exists():
        raise UserError("The reproduction ended without a result; it may have run out of memory, so try again.")
    outcome = json.loads((scratch.folder / OUTCOME).read_bytes())
    if "host" in outcome:
        raise UnconfirmedHostError(visible(outcome["host"]))
    if "error" in outcome:
        raise UserError(visible(outcome["error"]))
    return outcome


def _with_paths(settings: Any, request: Request) -> Any:
    paths = {PLACEHOLDER + name: str(path) for name, path in request.local.items()}
    return with_texts(settings, lambda text: paths.get(text, text))


def _install_plugins(scratch: Workspace, bundle: Bundle, request: Request) -> None:
    folder = scratch.subfolder("plugins")
    for name in bundle.manifest.beside_plugins:
        shutil.copyfile(request.local[name], folder / name)
    for name, text in bundle.plugins.items():
        if not name.endswith(".py") and PLACEHOLDER in text:
            text = to_yaml(_with_paths(parse_yaml(text, name), request))
        (folder / name).write_bytes(text.encode())


def _brief(scratch: Workspace, bundle: Bundle, people: Mapping[int, Participant], request: Request) -> dict[str, Any]:
    def ids(places: Sequence[int]) -> tuple[str, ...]:
        return tuple(people[place].id for place in places if place in people)

    def by_id(fold: Places) -> Fold:
        sides = ids(fold.train), ids(fold.validation), ids(fold.test)
        return Fold(fold.repeat, fold.number, *sides, fold.inner_validation)

    manifest, arms = bundle.manifest, {}
    for name, arm in manifest.arms.items():
        folds = scratch.subfolder(f"folds-{arm.folds}") / "the bundle's folds.csv"
        folds.write_bytes(to_csv(fold_rows(map(by_id, manifest.folds[arm.folds]))).encode())
        # Whatever a bundle says for these is overruled.
        own = {"exclude": ids(arm.exclude), "folds_file": str(folds), "execution": {}}
        own["test_corpus"] = CORPORA[1] if arm.across_corpora else None
        arms[name] = {"recipe": _with_paths(arm.recipe, request) | own, "revisions": arm.made_with.models}
    return {
        "arms": arms,
        "plan": manifest.plan,
        "grid": manifest.grid,
        "changes": dict(request.changes),
        "force": request.force,
    }


def _phase(scratch: Workspace) -> str:
    for run in scratch.runs.newest(1, status="running"):
        phase = f": {run.progress['phase']}" if run.progress else ""
        return visible(f"{run.name} ({run.id} of {scratch.runs.count()}){phase}")
    return (
        "Starting the next arm"
        if scratch.runs.queue()
        else "Finishing"
        if scratch.runs.count()
        else "Checking the recipes"
    )


def _wait(scratch: Workspace, cache: Path, report: Callable[[str], None]) -> None:
    command = [sys.executable, "-P", "-m", rerun.__module__, str(scratch.folder)]
    # What a library prints may quote a transcript, and would come between the lines of a JSON document.
    streams: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    variables = environment.for_a_run() | {"ABLATORY_CACHE": str(cache)}
    # It lowers the priority of its whole session, which must not be the terminal's or the dashboard's.
    with subprocess.Popen(command, env=variables, start_new_session=True, **streams) as process:
        try:
            while process.poll() is None:
                report(_phase(scratch))
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_LOOKS)
        finally:
            process.kill()
