"""Commands for a run's clinical figures, and for how many people it needs."""

from dataclasses import asdict
from typing import Annotated

import typer

from ...core.reporting import clinical as phrasing
from ...core.reporting import wording
from ...core.runs.follow_ups import STEPS, start_learning_curve
from ...core.statistics.metrics import TITLES
from .app import Invocation, columns, command
from .following import Detach, describe, fail_if_unfinished, follow, summary

Case = Annotated[
    str | None, typer.Option(help="The cut-off, or the classes with commas, that make a case. Otherwise the usual.")
]
Order = Annotated[str, typer.Option(help="The classes from the best off to the worst. Kept, with the --case.")]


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
    tables = [columns(own) for own in (phrasing.confusion_cells(found.classes), rows) if own[1:]]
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
    follow(call.lab, [number := start_learning_curve(call.lab.workspace, run, steps).id], detach)
    job = call.lab.result(number)
    fail_if_unfinished([job], detach)
    curve = job.findings
    if job.status != "finished":
        return call.answer(describe(job), summary(job))
    call.answer({"run": str(job.id), **curve}, columns(phrasing.curve_cells(curve)), *phrasing.curve_notes(curve))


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
    call.answer(document, " against ".join(names), columns(cells), phrasing.detectable_note(found))
