"""How well each run did: beside the others, beside its controls, and in subgroups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...analysis.comparison import Comparison, Entry, as_studies_judge
from ...analysis.raters import measure_raters
from ...catalogue import corpus_by_id
from ...data.targets import show_label
from ...statistics.clinical import AT_A_THRESHOLD
from ...statistics.metrics import TITLES
from ...statistics.screening import CLINICAL
from ...statistics.subgroups import Breakdown, break_down, grouping_by
from ...support.errors import listed
from ...support.grouping import grouped
from ...workspace import Workspace
from ...workspace.results import division_of, target_of
from .. import answer, figures, tables, wording
from ..privacy import FEWEST_SHOWN
from ..raters import agreement
from ..tables import Table
from .census import take_census
from .document import Document

_MOST_STATED = 3


def distinct(comparison: Comparison) -> list[Entry]:
    return [entry for entry in comparison.scored if not entry.same_as]


def add_results(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.paragraph(_stated(workspace, comparison), "Performance")
    if len(comparison.entries) > 1:
        judged = tables.cells(comparison, [comparison.metric])
        document.table(Table("Each run against the first", judged, " ".join(wording.notes(comparison))), "performance")
    else:
        document.table(_controls(workspace, comparison.entries), "performance")
    for table in tables.further(comparison):
        document.table(table, "performance")


def _stated(workspace: Workspace, comparison: Comparison) -> Iterator[str]:
    entry, first = answer.leading(comparison), comparison.entries[0]
    run = as_studies_judge(workspace, entry.run)
    target, own = target_of(run), run.metrics or {}
    names = dict.fromkeys((target.primary_metric, target.association_metric, comparison.metric))
    had = listed(f"{TITLES[name]} {wording.interval(own[name])}" for name in names if name in own)
    yield f"On {wording.scored_on(run)}, “{entry.name}” had {had}, with 95% intervals."
    for control in (one for at, one in enumerate(run.controls) if not at or "confound" in one):
        theirs = f"{TITLES[target.primary_metric]} {wording.interval(control['metrics'][target.primary_metric])}"
        yield f"{control['name'].capitalize()} had {theirs}, and the run {_stands(control['difference'], 'that')}."
    for other, gap in comparison.tested if len(comparison.tested) <= _MOST_STATED else ():
        by = f"with a difference in {wording.judged_by(gap.metric)} of {wording.interval(vars(gap))}"
        yield f"“{other.name}” {_stands(gap.to_document(), f'“{first.name}”')}, {by}."
    yield "Table 2 has the verdicts, and the supplement has every other figure."


def _stands(gap: Mapping[str, Any], other: str) -> str:
    p = "" if gap["p"] is None else f" (p {'= ' * (gap['p'] >= 0.001)}{wording.p_value(gap['p'])})"
    stands = "could not be told from" if gap["verdict"] == "cannot tell" else f"was {gap['verdict']} than"
    return f"{stands} {other}{p}"


def add_further_results(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.heading("More on performance", 2)
    every = tables.cells(comparison)
    guessing = "Guessing is the best constant for each metric"
    if comparison.metric in AT_A_THRESHOLD:
        guessing += f" but {TITLES[comparison.metric]}, for which it flags as many people at random"
    note = " ".join([*wording.marks(comparison), f"Intervals are 95%. {guessing}."])
    rows = [[row[0], *row[2:-3]] for row in every]
    if len(comparison.entries) == 1:
        rows = [["Metric", *(row[0] for row in every[1:])], *map(list, zip(*(row[1:-3] for row in every), strict=True))]
    document.table(Table("Every metric", rows, note), "performance")
    if comparison.tested:
        document.figure("Each run's difference from the first", figures.forest(comparison), "", "performance")
    if len(comparison.entries) > 1:
        document.table(_controls(workspace, distinct(comparison)), "performance")
    for entry in distinct(comparison):
        if table := tables.between_and_within(entry.run):
            document.table(replace(table, title=f"{table.title}, in “{entry.name}”"), "performance")
    breakdowns = []
    for entry in distinct(comparison):
        labels = {person.id: person.labels for person in workspace.corpora.people(entry.run.scored_corpus_id)}
        assert entry.predictions
        is_plain = comparison.metric in (entry.run.metrics or {}) and comparison.metric not in CLINICAL
        metric = comparison.metric if is_plain else target_of(entry.run).primary_metric
        breakdowns.append((entry, break_down(entry.predictions, labels, [metric])))
    add_subgroups(document, workspace, comparison, breakdowns)


def add_subgroups(
    document: Document,
    workspace: Workspace,
    comparison: Comparison,
    breakdowns: Iterable[tuple[Entry, list[Breakdown]]],
    *,
    of_cases: bool = False,
) -> None:
    """A table for each attribute, of the runs that scored the first one's people.

    Figures that are `of_cases`, or of the others, tell how many of each a group has.
    """
    first, found = comparison.scored[0].run, defaultdict(list)
    census = take_census(workspace, first, comparison.case)
    corpora = dict.fromkeys((first.corpus_id, first.scored_corpus_id))
    labels = {one.id: one.labels for number in corpora for one in workspace.corpora.people(number)}
    outcomes = census.by_outcome()
    parts = grouped((f"{one.id in census.tested} {of_cases and outcomes[one.id]}", one) for one in census.people)
    for entry, own in breakdowns:
        if not entry.predictions or {*entry.predictions.people} - census.tested or entry.run.people != first.people:
            continue
        for one in own:
            groups = {person: name for name, its in grouping_by(one.attribute, labels).items() for person in its}
            hidden = census.hidden({person.id: groups.get(person.id) for person in census.people}, parts)
            shown = {group: size for group, size in one.people.items() if group not in hidden and size >= FEWEST_SHOWN}
            header = (*(f"{group} ({size})" for group, size in shown.items()), "Gap")
            cells = [wording.interval(one.groups[group]) for group in shown]
            cells.append(wording.interval(one.gap) if shown == one.people else "–")
            if len(shown) > 1:
                is_site = one.attribute == division_of(entry.run).column
                found[one.attribute, is_site, header].append([entry.name, TITLES[one.metric], *cells])
    note = (
        f"Each group has its number of people. One of fewer than {FEWEST_SHOWN} is not shown, and nor is whatever "
        "would give its figure away. The gap is the highest group's figure less the lowest's."
    )
    if first.visits:
        note += " A person stays in the age band of their first visit."
    for (attribute, is_site, header), rows in found.items():
        title = f"{listed(dict.fromkeys(row[1] for row in rows))} by {attribute}"
        table = Table(title, [["Run", "Figure", *header], *rows], note)
        document.table(table, "sites" if is_site else "subgroups", fixed=2)


def add_raters(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    """Where a run's language model has been reviewed. They are numbered, and not named."""
    readings = dict.fromkeys((entry.run.scored_corpus_id, entry.run.scorer) for entry in comparison.scored)
    scorers = [(corpus, workspace.assessments.scorer(key)) for corpus, key in readings if key]
    found = [measure_raters(workspace, corpus_by_id(workspace, corpus), own) for corpus, own in scorers if own]
    if names := list(dict.fromkeys(row.rater for raters in found for row in raters.with_model)):
        document.heading("Raters", 2)
    for raters in found:
        for table in agreement(raters, lambda name: f"Rater {names.index(name) + 1}"):
            document.table(table, "raters")


def add_most_changed(document: Document, comparison: Comparison) -> None:
    rows = [
        [one["id"], *(show_label(one[key]) for key in ("truth", "before", "after")), one["entry"].name]
        for one in comparison.most_changed(10)
    ]
    header = ["Participant", "Truth", comparison.entries[0].name, "Became", "In"]
    document.table(Table("Whose predictions changed most", [header, *rows], "This table names people."))


def _controls(workspace: Workspace, entries: Sequence[Entry]) -> Table:
    rows, notes = [["Run", "Control", "People", "Its figure", "The run's, on the same", "The run is"]], []
    for entry in entries:
        run = as_studies_judge(workspace, entry.run)
        metric = target_of(run).primary_metric
        for control in run.controls:
            theirs, own = control["metrics"][metric], control.get("run_metrics", run.metrics)[metric]
            people = wording.people_cell(control.get("people", run.people), control.get("visits", run.visits))
            verdict = f"{wording.verdict(gap := control['difference'])} (p {wording.p_value(gap['p'])})"
            rows.append([entry.name, control["name"], people, *map(wording.interval, (theirs, own)), verdict])
        notes += [wording.control_correction(run), tables.against_last_visit(run) * (entry is entries[0])]
    if len(entries) == 1:
        return Table(f"“{entries[0].name}” against its controls", [row[1:] for row in rows], " ".join(notes))
    return Table("Each run against its controls", rows, " ".join(dict.fromkeys(notes)))
