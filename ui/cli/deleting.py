"""Commands that remove things from the workspace."""

from dataclasses import asdict
from typing import Annotated

import typer

from ...core.reporting import wording
from ...core.runs.erasure import holdings_of
from .app import Invocation, app, can_ask, command, say

deleting = typer.Typer(no_args_is_help=True, help="Delete a run, a corpus or a participant.")
app.add_typer(deleting, name="delete")


@command("run", deleting)
def delete_run(call: Invocation, run: str) -> None:
    """Delete a run with its predictions and trained models. Cached features stay."""
    found = call.lab.result(run)
    say(wording.before_deletion(found, call.workspace.runs.studies_of(found.id)))
    call.lab.delete_run(run)
    call.answer({"deleted": run}, f"Run {run} is deleted.")


@command("corpus", deleting)
def delete_corpus(call: Invocation, name: str) -> None:
    """Delete a corpus with its runs, features and reviews. Its own files stay."""
    erased = call.lab.delete_corpus(name)
    call.answer(asdict(erased), wording.after_erasure(name, erased))


@command("participant", deleting)
def delete_participant(
    call: Invocation,
    corpus: str,
    participant: str,
    runs: Annotated[bool, typer.Option("--runs/--keep-runs", help="A run that is kept still holds them.")] = True,
    rerun: Annotated[bool, typer.Option("--rerun", help="Launch the deleted runs again without them.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
) -> None:
    """Delete one person with every run and model that holds them, and keep them out of later imports."""
    held = holdings_of(call.workspace, corpus, participant)
    if dry_run:
        return call.answer(
            {"runs": [run.id for run in held.runs], "corpora": [*held.versions]}, wording.before_erasure(held)
        )
    if runs:
        say(wording.before_erasure(held))
    if runs and held.runs and can_ask() and not call.as_json:
        typer.confirm("Delete them?", abort=True, err=True)
        rerun = rerun or typer.confirm("Run them again without this person?", err=True)
    erased = call.lab.delete_participant(corpus, participant, with_runs=runs, rerun=rerun)
    call.answer(asdict(erased), wording.after_erasure("The participant", erased))


@command("readmit")
def readmit(call: Invocation, corpus: str, participant: str) -> None:
    """Let the next import bring back someone who was deleted."""
    call.lab.readmit(corpus, participant)
    call.answer({"readmitted": participant}, f"The next import of {corpus} brings {participant} back.")


@command("cache")
def cache(
    call: Invocation,
    prune: Annotated[bool, typer.Option("--prune", help="Remove what no corpus of this workspace uses.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove all of it.")] = False,
) -> None:
    """Show the feature cache's size."""
    if prune or clear:
        call.lab.prune_cache(everything=clear)
    folder, size = call.workspace.cache.folder, call.workspace.sizes()["cache"]
    call.answer({"folder": str(folder), "bytes": size}, f"{wording.size(size)} in {folder}")
