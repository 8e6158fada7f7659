"""Waits for runs with a progress bar, and reports how they ended."""

import contextlib
import time
from collections.abc import Callable, Sequence
from typing import Annotated, Any

import typer

from ...core import UserError
from ...core.analysis.comparison import Comparison
from ...core.lab.display import Block, of_run, summary
from ...core.lab.results import answer_to, arms_of
from ...core.reporting import wording
from ...core.runs.launching import Started
from ...core.workspace.results import find_run
from ...storage.records import Run
from .app import Invocation, say

Detach = Annotated[bool, typer.Option("--detach", help="Return at once, and leave the work running.")]
_OF_VISITS = ("visits", "between_people", "within_people")
_SECONDS_BETWEEN_LOOKS = 0.1
_SECONDS_BETWEEN_LOG_LINES = 20


def describe(run: Run) -> dict[str, Any]:
    keys = ("name", "status", "error", "base", "changes", "people", "controls", "measures", "steps", "excluded")
    plain = {key: getattr(run, key) for key in (*keys, "notices", "seconds", *_OF_VISITS)}
    scores = {"metrics": run.metrics or {}, "guessing": run.guessing or {}}
    plain |= {"imported_from": run.imported_from, "checked_for_leakage": False} if run.is_imported else {}
    return {"run": str(run.id), "target": run.target["name"], **plain, **scores}


def show_run(call: Invocation, run: Run, *, quietly: bool = False, **more: Any) -> None:
    sentences, lines = opening(call, run)
    call.answer(describe(run) | sentences | more, *([] if quietly else [*lines, *of_run(run)]))


def opening(call: Invocation, about: Run | Comparison) -> tuple[dict[str, Any], list[str]]:
    """The answer, for a JSON document and for a terminal."""
    found = answer_to(call.workspace, about)
    return {"answer": found.sentences if found else []}, found.lines() if found else []


def report_run(call: Invocation, run_id: int, detach: bool) -> None:
    follow(call, [run_id], detach)
    run = call.lab.result(run_id)
    show_run(call, run, quietly=not detach and run.status != "finished")
    fail_if_unfinished([run], detach)


def report_study(call: Invocation, started: Started, detach: bool) -> None:
    follow(call, [run.id for run in started.runs.values()], detach)
    runs = arms_of(call.workspace, started)
    arms = [{**describe(run), "reused": name in started.reused} for name, run in runs.items()]
    rows = ([run.id, name, wording.headline(run) or run.status] for name, run in runs.items())
    hint = f"`ablatory compare --study {started.study}` says which differences are real."
    sentences, lines = opening(call, call.lab.comparison(study=started.study)) if started.study else ({}, [])
    document = {"study": str(started.study), "runs": arms, "refused": started.refused, **sentences}
    call.answer(document, *lines, rows, hint)
    fail_if_unfinished(list(runs.values()), detach)


def report_follow_up(call: Invocation, job: Run, detach: bool, in_words: Callable[[Run], list[Block]]) -> None:
    follow(call, [job.id], detach)
    fail_if_unfinished([job := find_run(call.workspace, job.id)], detach)
    if job.status != "finished":
        return call.answer(describe(job), summary(job))
    call.answer({"run": str(job.id), **job.findings}, *in_words(job))


def fail_if_unfinished(runs: Sequence[Run], detach: bool) -> None:
    for run in runs:
        if not detach and run.status != "finished":
            raise UserError(f"Run {run.id} {run.status}: {run.error or f'`ablatory resume {run.id}` carries on.'}")


def follow(call: Invocation, run_ids: Sequence[int], detach: bool) -> None:
    """Ctrl-C cancels the runs. Closing the terminal leaves them running."""
    try:
        for run_id in [] if detach else run_ids:
            _follow_one(call, run_id)
            if len(run_ids) > 1:
                say(summary(find_run(call.workspace, run_id)))
    except KeyboardInterrupt:
        for run_id in reversed(run_ids):
            with contextlib.suppress(UserError):
                call.lab.cancel(run_id)


def _follow_one(call: Invocation, run_id: int) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    console = Console(stderr=True)
    layout = (
        TextColumn("{task.fields[name]}", markup=False),
        BarColumn(24),
        TextColumn("{task.description}", markup=False),
    )
    logged_phase, logged_at = None, 0.0
    with Progress(*layout, console=console, transient=True, disable=not console.is_terminal) as bars:
        bar = bars.add_task("", total=1, name="")
        while (run := find_run(call.workspace, run_id)).is_active:
            bars.update(bar, name=run.name, description=wording.activity(run), completed=wording.share_done(run) or 0)
            phase = run.progress and run.progress["phase"]
            is_news = phase != logged_phase or time.monotonic() - logged_at > _SECONDS_BETWEEN_LOG_LINES
            if phase and is_news and not console.is_terminal:
                say(f"{run.name}: {wording.activity(run)}")
                logged_phase, logged_at = phase, time.monotonic()
            time.sleep(_SECONDS_BETWEEN_LOOKS if run.seconds < 10 else 5 * _SECONDS_BETWEEN_LOOKS)
