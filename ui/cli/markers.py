"""Commands on markers, and on what other tools made."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.analysis.markers import associate
from ...core.lab import results
from ...core.recipes import settings
from ...core.reporting import markers as wording
from .app import Invocation, columns, command
from .following import show_run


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
        standings = results.standings(call.lab.workspace, call.lab.result(run), participant)
        document = {"participant": participant, "markers": [vars(one) for one in standings]}
        return call.answer(document, columns(wording.standing_cells(standings)), wording.NOT_A_NORM)
    covariates = [name.strip() for names in adjust or [] for name in names.split(",") if name.strip()]
    found = associate(call.lab.workspace, call.lab.result(run), covariates, reference)
    if file:
        call.lab.export_markers(run, file, covariates, reference)
    about = {"target": found.target.name, "covariates": list(found.covariates), "family": found.family}
    document = {"markers": [one.to_document() for one in found.associations], **about, "notes": wording.notes(found)}
    call.answer(document, columns(wording.cells(found)), *wording.notes(found))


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
    given = dict(map(settings.parse_assignment, meanings or []))
    run = call.lab.result(call.lab.import_predictions(file, corpus, name, target, like=like, columns=given))
    show_run(call, run)
