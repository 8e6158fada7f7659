"""A run, a comparison and a corpus in sentences and tables, which a terminal prints and a notebook draws."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import TypeVar

from ...storage.records import Person, Run, StoredCorpus
from ..analysis.comparison import Comparison
from ..catalogue import load_people
from ..catalogue.preview import Contents, contents_of
from ..data.targets import label_names
from ..reporting import preview, tables, wording
from ..statistics.metrics import TITLES
from ..workspace import Workspace
from .people import roster
from .results import answer_to

# A sentence, or a table's rows.
Block = str | Iterable[Sequence[object]]
Result = TypeVar("Result", Run, Comparison, StoredCorpus)


def summary(run: Run) -> str:
    return f"Run {run.id} ({run.name}) {run.status}. {wording.headline(run) or wording.activity(run)}".strip()


def of_run(run: Run) -> list[Block]:
    notices = [*filter(None, [wording.changes(run)]), *run.notices]
    if not run.metrics or not run.guessing:
        return [summary(run), *notices]
    guessing = run.guessing
    rows = [
        [TITLES[key], wording.interval(value), wording.interval(guessing[key])] for key, value in run.metrics.items()
    ]
    measures = [f"{name}: {wording.figure(value)}" for name, value in run.measures.items()]
    title = f"Run {run.id} ({run.name}): {run.target['name']} on {wording.scored_on(run)}, with 95% intervals"
    table = tables.between_and_within(run)
    by_visit = filter(None, [table.rows, table.note, tables.against_last_visit(run)] if table else [])
    warnings = [*wording.control_warnings(run), wording.control_correction(run)]
    return [title, [["", "Model", "Guessing"], *rows], *measures, *by_visit, *notices, *warnings]


def of_comparison(comparison: Comparison) -> Iterator[Block]:
    yield tables.cells(comparison, [comparison.metric])
    yield from wording.notes(comparison)
    for table in tables.further(comparison):
        yield from ("", table.title, table.rows, table.note)


def of_corpus(people: Sequence[Person], contents: Contents) -> list[Block]:
    """It shows nobody's labels."""
    recordings = wording.count(sum(person.recording_count for person in people), "recording")
    return [
        f"{wording.participants_in([person.id for person in people])}, {recordings}.",
        f"Labels: {', '.join(label_names(person.labels for person in people)) or 'none'}",
        *preview.contents(contents),
    ]


def for_a_notebook(workspace: Workspace, result: Result) -> Result:
    """A record knows nothing of its workspace, which its words need, so it is given the method that Jupyter calls."""
    vars(result)["_repr_html_"] = partial(_html, workspace.folder, result)
    return result


def _html(folder: Path, result: Run | Comparison | StoredCorpus) -> str:
    workspace = Workspace(folder)
    if isinstance(result, StoredCorpus):
        contents = contents_of(load_people(workspace, result.id))
        blocks = [f"{result.name}, in the {result.format} format.", *of_corpus(roster(workspace, result), contents)]
    else:
        answer = answer_to(workspace, result)
        details = of_run(result) if isinstance(result, Run) else of_comparison(result)
        blocks = [" ".join(answer.sentences if answer else []), *details]
    return "".join(f"<p>{escape(block)}</p>" if isinstance(block, str) else _table(block) for block in blocks if block)


def _table(rows: Iterable[Sequence[object]]) -> str:
    from pandas import DataFrame

    header, *body = rows
    return DataFrame(body, columns=list(header)).to_html(index=False)
