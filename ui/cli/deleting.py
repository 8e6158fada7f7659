"""Commands that remove things from the workspace."""

from dataclasses import asdict
from typing import Annotated

import typer

from ...core import erasure, jobs
from .. import wording
from .app import Invocation, app, command

deleting = typer.Typer(no_args_is_help=True, help="Delete a run, a corpus or a participant.")
app.add_typer(deleting, name="delete")


@command("run", deleting)
def delete_run(call: Invocation, run: str) -> None:
    """Delete a run with its predictions and trained models. Cached features stay."""
    jobs.delete(call.workspace, run)
    call.answer({"deleted": run}, f"Run {run} is deleted.")


@command("corpus", deleting)
def delete_corpus(call: Invocation, name: str) -> None:
    """Delete a corpus with its runs, features and reviews. Its own files stay."""
    erased = erasure.erase_corpus(call.workspace, name)
    call.answer(asdict(erased), wording.after_erasure(name, erased))


@command("participant", deleting)
def delete_participant(
    call: Invocation,
    corpus: str,
    participant: str,
    runs: Annotated[
        bool, typer.Option("--runs", help="Also delete the runs, and so the models, that saw them.")
    ] = False,
) -> None:
    """Delete one person's text, features, replies and reviews. Their own files stay."""
    erased = erasure.erase_participant(call.workspace, corpus, participant, with_runs=runs)
    offer = [f"`ablatory delete run {run}` deletes one." for run in erased.runs_kept[:1]]
    call.answer(asdict(erased), wording.after_erasure(participant, erased), *offer)


@command("cache")
def cache(
    call: Invocation,
    prune: Annotated[bool, typer.Option("--prune", help="Remove what no corpus of this workspace uses.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="Remove all of it.")] = False,
) -> None:
    """Show the feature cache's size."""
    if prune or clear:
        erasure.prune_cache(call.workspace, everything=clear)
    folder, size = call.workspace.cache.folder, call.workspace.cache.size()
    call.answer({"folder": str(folder), "bytes": size}, f"{wording.size(size)} in {folder}")
