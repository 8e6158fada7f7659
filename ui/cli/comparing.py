"""Commands that judge runs: against each other, and for leaks."""

from pathlib import Path
from typing import Annotated

import typer

from ...core import UserError
from ...core.analysis.comparison import Comparison, published_protocol
from ...core.jobs import up_to_date
from ...core.reporting import tables, wording
from ...core.reporting.exports import FORMATS, PAPERS, partial_records
from ...core.runs.follow_ups import SHUFFLES, start_audit
from ...core.workspace.results import find_run
from .app import Invocation, columns, command
from .clinical import Case
from .following import Detach, describe, fail_if_unfinished, follow, opening, summary

_EXPORT_HELP = f"Write a file ending in {', '.join(FORMATS)}. The whole paper is {', '.join(PAPERS)}. Repeatable."


@command("studies")
def list_studies(call: Invocation) -> None:
    """List the studies, newest first."""
    corpora = call.lab.workspace.corpora.names()
    rows = [
        {"study": str(study.id), "name": study.name, "corpus": corpora[study.corpus_id], "arms": arms, "finished": done}
        for study, arms, done in call.lab.studies()
    ]
    lines = ([r["study"], r["name"], r["corpus"], f"{r['finished']} of {r['arms']} finished"] for r in rows)
    call.answer({"studies": rows}, columns(lines) or "There are no studies yet.")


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
    for run in (find_run(up_to_date(call.lab.workspace), one) for one in runs or [] if not study):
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
    table = columns(tables.cells(comparison, [comparison.metric]))
    about |= {
        "effects": [effect.to_document() for effect in comparison.effects],
        "effects_withheld": comparison.effects_withheld,
        "partial_correlations": partial_records(comparison),
    }
    further = (f"\n{own.title}\n{columns(own.rows)}\n{own.note}" for own in tables.further(comparison))
    sentences, lines = opening(call.lab, comparison)
    call.answer(
        {"differences": gaps, **about, **sentences, **more}, *lines, table, *wording.notes(comparison), *further
    )


@command("audit")
def audit(
    call: Invocation,
    run: str,
    shuffles: Annotated[int, typer.Option(min=1, help="Shuffles of the labels to average over.")] = SHUFFLES,
    detach: Detach = False,
) -> None:
    """Repeat a run under its paper's protocol, and both ways with labels shuffled between people."""
    follow(call.lab, [number := start_audit(call.lab.workspace, run, shuffles).id], detach)
    audited = call.lab.result(number)
    fail_if_unfinished([audited], detach)
    figures = audited.findings
    if audited.status != "finished":
        return call.answer(describe(audited), summary(audited))
    call.answer(
        {"run": str(audited.id), **figures},
        columns(wording.audit_cells(figures)),
        wording.READING_AN_AUDIT,
        published_protocol(audited),
    )
