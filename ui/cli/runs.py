"""Commands on stored runs."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.jobs import up_to_date
from ...core.reporting import explanations, reproduction, wording
from .app import Invocation, columns, command
from .following import Detach, describe, report_run, show_run


@command("runs")
def list_runs(call: Invocation) -> None:
    """List the runs, newest first."""
    runs, corpora = up_to_date(call.lab.workspace).runs.newest(), call.lab.workspace.corpora.names()
    rows = ([r.id, r.name, corpora[r.corpus_id], r.status, wording.headline(r) or wording.activity(r)] for r in runs)
    document = {"runs": [{**describe(run), "corpus": corpora[run.corpus_id]} for run in runs]}
    call.answer(document, columns(rows) or "There are no runs yet; try `ablatory demo`.")


@command("show")
def show(call: Invocation, run: str) -> None:
    """Show a run's metrics. With --json, also its recipe, folds, learning curves and versions."""
    found = call.lab.result(run)
    keys = ("repeat", "fold", "train", "validation", "test", "copies", "chosen", "curve", "parameters", "seconds")
    folds = [{key: getattr(fold, key) for key in keys} for fold in call.lab.workspace.runs.folds(found.id)]
    show_run(call, found, recipe=found.recipe, provenance=found.provenance, folds=folds)


@command("explain")
def explain(
    call: Invocation,
    run: str,
    views: Annotated[
        Path | None, typer.Option("--export", metavar="DIR", help="Write every view as tables and figures.")
    ] = None,
    importance: Annotated[bool, typer.Option(help="Shuffle each input, which is slow for a network.")] = True,
) -> None:
    """Show the words, features and inputs that a run's models use."""
    explanation = call.lab.explain(run, importance=importance)
    files = call.lab.export_views(run, views, explanation) if views else []
    lines = explanations.absences(explanation)
    for chart in explanations.charts(explanation):
        lines += [f"\n{chart.title}. {chart.finding}", columns(chart.cells), *chart.about]
    written = [f"\nWrote {wording.count(len(files), 'file')} to {views}."] * bool(files)
    call.answer(explanations.to_document(explanation) | {"files": [*map(str, files)]}, *lines, *written)


@command("resume")
def resume(call: Invocation, run: str, detach: Detach = False) -> None:
    """Carry on with a run that failed, was cancelled or was interrupted."""
    report_run(call, call.lab.resume(run).id, detach)


@command("cancel")
def cancel(call: Invocation, run: str) -> None:
    """Stop a run. What it has finished is kept for `resume`."""
    cancelled = call.lab.cancel(run)
    call.answer(describe(cancelled), f"Run {cancelled.id} is cancelled.")


@command("export")
def export(
    call: Invocation,
    run: Annotated[str | None, typer.Argument()] = None,
    study: Annotated[str | None, typer.Option(help="A study's number, in place of a run, for --bundle.")] = None,
    bundle: Annotated[
        Path | None, typer.Option(metavar="FILE", help="All that `reproduce` needs, and nothing of the participants.")
    ] = None,
    folds: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Its folds, for `folds_file`.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Its prediction for each person.")
    ] = None,
    model: Annotated[Path | None, typer.Option(metavar="DIR", help="Its trained models, for `predict`.")] = None,
) -> None:
    """Write a run's predictions, trained models or folds, or the bundle of a study or a run."""
    if (not run and (predictions or model or folds or not bundle)) or (study and not bundle):
        raise UserError("Name a run and what to write of it, or give a study with --study N --bundle FILE.")
    advice = ["Its README.md says what it holds of the participants."] * bool(model)
    if bundle:
        advice += reproduction.contents(call.lab.export_bundle(bundle, study=study, run=run))
    if run and (predictions or model or folds or not bundle):
        call.lab.export(run, predictions=predictions, model=model, folds=folds)
    files = {"predictions": predictions, "model": model, "folds": folds, "bundle": bundle}
    written = {key: str(path) for key, path in files.items() if path}
    call.answer(written, *(f"Wrote {path}." for path in written.values()), *advice)
