"""Commands that read and compare results."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.analysis.comparison import Comparison, published_protocol
from ...core.analysis.markers import associate
from ...core.lab import results
from ...core.lab.display import Block, of_comparison
from ...core.reporting import clinical as phrasing
from ...core.reporting import explanations, wording
from ...core.reporting import markers as of_markers
from ...core.reporting.exports import FORMATS, PAPERS, partial_records
from ...core.runs.follow_ups import SHUFFLES, STEPS, start_audit, start_learning_curve
from ...core.statistics.metrics import TITLES
from ...core.workspace.results import find_run
from ...storage.records import Run
from .app import Invocation, assigned, command
from .following import (
    Detach,
    opening,
    report_follow_up,
    show_run,
)

_EXPORT_HELP = f"Write a file ending in {', '.join(FORMATS)}. The whole paper is {', '.join(PAPERS)}. Repeatable."
Case = Annotated[
    str | None, typer.Option(help="The cut-off, or the classes with commas, that make a case. Otherwise the usual.")
]
Order = Annotated[str, typer.Option(help="The classes from the best off to the worst. Kept, with the --case.")]


@command("studies")
def list_studies(call: Invocation) -> None:
    """List the studies, newest first."""
    corpora = call.workspace.corpora.names()
    rows = [
        {"study": str(study.id), "name": study.name, "corpus": corpora[study.corpus_id], "arms": arms, "finished": done}
        for study, arms, done in call.lab.studies()
    ]
    lines = [[r["study"], r["name"], r["corpus"], f"{r['finished']} of {r['arms']} finished"] for r in rows]
    call.answer({"studies": rows}, lines or "There are no studies yet.")


@command("compare")
def compare(
    call: Invocation,
    runs: Annotated[list[str] | None, typer.Argument(help="Each is measured against the first.")] = None,
    study: Annotated[str | None, typer.Option(help="A study's number, in place of runs.")] = None,
    metric: Annotated[str | None, typer.Option(help="Otherwise mae for a number, and uar for classes.")] = None,
    case: Case = None,
    files: Annotated[list[Path] | None, typer.Option("--export", help=_EXPORT_HELP)] = None,
    participants: Annotated[bool, typer.Option("--participants", help="Let a paper name participants.")] = False,
) -> None:
    """Say which runs really differ. p-values and intervals are Holm-adjusted."""
    for run in (find_run(call.workspace, one) for one in runs or [] if not study):
        if not run.metrics:
            raise UserError(f"Run {run.id} has no metrics (it is {run.status}); compare runs that were scored.")
    comparison = call.lab.comparison(runs or [], metric, study=study, case=case)
    for file in files or []:
        call.lab.export_comparison(comparison, file, participants=participants)
    report_comparison(call, comparison)


def report_comparison(call: Invocation, comparison: Comparison, **more: str) -> None:
    gaps = [
        {
            "run": str(entry.run.id),
            "name": entry.name,
            "same_as": entry.same_as,
            "imported_from": entry.run.imported_from,
            **entry.difference.to_document(),
        }
        for entry in comparison.entries
        if entry.difference
    ]
    about = {key: getattr(comparison, key) for key in ("withheld", "family", "absent", "changes", "synthetic")}
    about |= {
        "effects": [effect.to_document() for effect in comparison.effects],
        "effects_withheld": comparison.effects_withheld,
        "partial_correlations": partial_records(comparison),
    }
    sentences, lines = opening(call, comparison)
    call.answer({"differences": gaps, **about, **sentences, **more}, *lines, *of_comparison(comparison))


@command("audit")
def audit(
    call: Invocation,
    run: str,
    shuffles: Annotated[int, typer.Option(min=1, help="Shuffles of the labels to average over.")] = SHUFFLES,
    detach: Detach = False,
) -> None:
    """Repeat a run under its paper's protocol, and both ways with labels shuffled between people."""

    def in_words(job: Run) -> list[Block]:
        return [wording.audit_cells(job.findings), wording.READING_AN_AUDIT, published_protocol(job)]

    report_follow_up(call, start_audit(call.workspace, run, shuffles), detach, in_words)


@command("clinical")
def clinical(call: Invocation, run: str, case: Case = None, order: Order = "") -> None:
    """Show sensitivity, specificity, calibration and agreement. With --json, also curves and subgroups."""
    found = call.lab.clinical(run, case, order)
    said = [f"Run {run}: {found.target} on {wording.count(found.people, 'person', 'people')}, with 95% intervals"]
    rows = [["", "Model", "Guessing", ""]]
    for name, own in found.metrics.items():
        rows.append([TITLES[name], wording.interval(own), wording.interval(found.guessing[name]), ""])
    if limits := found.agreement:
        rows.append(["Lower limit", wording.interval(limits.lower_limit), "", ""])
        rows.append(["Upper limit", wording.interval(limits.upper_limit), "", ""])
    if test := found.screening:
        said += [f"A case is when {test.title}, and there are {test.cases}.", phrasing.thresholds(test)]
        fixed = [f"At {test.fixed_threshold:g}", *map(wording.interval, test.at_fixed.values())]
        for row, cell in zip(rows, fixed if test.chosen else (), strict=False):
            row[-1] = cell
    tables = [own for own in (phrasing.confusion_cells(found.classes), rows) if own[1:]]
    asked = [f"Add --case with any of: {', '.join(found.conditions)}."] * bool(found.classes and not test)
    call.answer({"run": run, **found.to_document()}, *said, *tables, *found.notes, *asked)


@command("learning-curve")
def learning_curve(
    call: Invocation,
    run: str,
    steps: Annotated[int, typer.Option(help="How many equal shares of the training people to add in turn.")] = STEPS,
    detach: Detach = False,
) -> None:
    """Fit a run again on fewer people, to see whether more would help."""

    def in_words(job: Run) -> list[Block]:
        return [phrasing.curve_cells(job.findings), *phrasing.curve_notes(job.findings)]

    report_follow_up(call, start_learning_curve(call.workspace, run, steps), detach, in_words)


@command("detectable")
def detectable(
    call: Invocation,
    run: str,
    metric: Annotated[str | None, typer.Option(help="One of the run's. Otherwise mae or uar.")] = None,
    against: Annotated[str | None, typer.Option(help="Another run, in place of imagined rivals.")] = None,
) -> None:
    """Give the smallest difference from a run that its corpus could detect, at 80% power."""
    found = call.lab.detectable(run, metric, against)
    cells = phrasing.detectable_cells(found)
    names = [call.lab.result(one).name for one in filter(None, (run, against))]
    document = {"run": run, "names": names, **asdict(found)}
    call.answer(document, " against ".join(names), cells, phrasing.detectable_note(found))


@command("markers")
def markers(
    call: Invocation,
    run: str,
    adjust: Annotated[list[str] | None, typer.Option(metavar="LABELS", help="Covariates, such as age,sex.")] = None,
    reference: Annotated[str | None, typer.Option(metavar="CLASS", help="The class to compare with.")] = None,
    participant: Annotated[
        str | None, typer.Option(metavar="ID", help="Show where this person stands instead.")
    ] = None,
    file: Annotated[Path | None, typer.Option("--export", metavar="FILE.csv", help="Write the table.")] = None,
) -> None:
    """Show each of a run's markers against its target, corrected for their number."""
    if participant:
        if adjust or file:
            raise UserError("One person's standing is neither adjusted nor exported; give --participant alone.")
        standings = results.standings(call.workspace, call.lab.result(run), participant)
        document = {"participant": participant, "markers": [vars(one) for one in standings]}
        return call.answer(document, of_markers.standing_cells(standings), of_markers.NOT_A_NORM)
    covariates = [name.strip() for names in adjust or [] for name in names.split(",") if name.strip()]
    found = associate(call.workspace, call.lab.result(run), covariates, reference)
    if file:
        call.lab.export_markers(run, file, covariates, reference)
    about = {"target": found.target.name, "covariates": list(found.covariates), "family": found.family}
    document = {"markers": [one.to_document() for one in found.associations], **about, "notes": of_markers.notes(found)}
    call.answer(document, of_markers.cells(found), *of_markers.notes(found))


@command("import-predictions")
def import_predictions(
    call: Invocation,
    file: Annotated[Path, typer.Argument(help="A CSV file or a workbook, with participant and prediction.")],
    corpus: Annotated[str, typer.Option(help="The corpus that holds these people and their labels.")],
    name: Annotated[str, typer.Option(help="Otherwise the file's name.")] = "",
    target: Annotated[str | None, typer.Option(help="The label that is predicted.")] = None,
    like: Annotated[str | None, typer.Option(metavar="RUN", help="Take this run's target and people.")] = None,
    meanings: Annotated[
        list[str] | None, typer.Option("--column", metavar="NAME=MEANING", help="Such as Estimate=prediction.")
    ] = None,
) -> None:
    """Store another tool's predictions as a run that `compare` accepts. It is marked as not checked for leakage."""
    given = assigned(meanings)
    run = call.lab.result(call.lab.import_predictions(file, corpus, name, target, like=like, columns=given))
    show_run(call, run)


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
    lines: list[Block] = [*explanations.absences(explanation)]
    for chart in explanations.charts(explanation):
        lines += [f"\n{chart.title}. {chart.finding}", chart.cells, *chart.about]
    written = [f"\nWrote {wording.count(len(files), 'file')} to {views}."] * bool(files)
    call.answer(explanations.to_document(explanation) | {"files": [*map(str, files)]}, *lines, *written)
