"""How well each run did: beside the others, beside its controls, and in subgroups."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from ...analysis.comparison import Comparison, Entry, as_studies_judge
from ...data.targets import show_label
from ...statistics.clinical import AT_A_THRESHOLD
from ...statistics.metrics import TITLES
from ...statistics.screening import CLINICAL
from ...statistics.subgroups import Breakdown, break_down
from ...workspace import Workspace
from ...workspace.results import division_of, target_of
from .. import figures, tables, visits, wording
from ..privacy import FEWEST_SHOWN
from ..tables import Table
from .document import Document
from .methods import listed


def distinct(comparison: Comparison) -> list[Entry]:
    return [entry for entry in comparison.scored if not entry.same_as]


def add_results(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.heading("Performance", 2)
    every = tables.cells(comparison)
    if len(comparison.entries) > 1:
        judged = tables.cells(comparison, [comparison.metric])
        document.table(Table("Each run against the first", judged, " ".join(wording.notes(comparison))), "performance")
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
    for table in tables.further(comparison):
        document.table(table, "performance")
    for entry in distinct(comparison):
        document.table(_controls(workspace, entry), "performance")
        if table := visits.between_and_within(entry.run):
            document.table(replace(table, title=f"{table.title}, in “{entry.name}”"), "performance")
    breakdowns = []
    for entry in distinct(comparison):
        labels = {person.id: person.labels for person in workspace.corpora.people(entry.run.scored_corpus_id)}
        assert entry.predictions
        is_plain = comparison.metric in (entry.run.metrics or {}) and comparison.metric not in CLINICAL
        metric = comparison.metric if is_plain else target_of(entry.run).primary_metric
        breakdowns.append((entry, break_down(entry.predictions, labels, [metric])))
    add_subgroups(document, breakdowns)


def add_subgroups(document: Document, breakdowns: Iterable[tuple[Entry, list[Breakdown]]]) -> None:
    """A table for each attribute. Runs share one as long as they have the same groups."""
    found, has_visits = defaultdict(list), False
    for entry, own in breakdowns:
        has_visits |= bool(entry.run.visits)
        for one in own:
            shown = _groups_shown(one, entry.run.people or 0)
            header = (*(f"{group} ({size})" for group, size in shown.items()), "Gap")
            cells = [wording.interval(one.groups[group]) for group in shown]
            cells.append(wording.interval(one.gap) if shown == one.people else "–")
            if shown:
                is_site = one.attribute == division_of(entry.run).column
                found[one.attribute, is_site, header].append([entry.name, TITLES[one.metric], *cells])
    note = (
        f"Each group has its number of people. One of fewer than {FEWEST_SHOWN} is not shown, and nor is whatever "
        "would give its figure away. The gap is the highest group's figure less the lowest's."
    )
    if has_visits:
        note += " Someone whose visits fall in several groups counts in each."
    for (attribute, is_site, header), rows in found.items():
        title = f"{listed(dict.fromkeys(row[1] for row in rows))} by {attribute}"
        table = Table(title, [["Run", "Figure", *header], *rows], note)
        document.table(table, "sites" if is_site else "subgroups", fixed=2)


def _groups_shown(breakdown: Breakdown, everyone: int) -> dict[str, int]:
    """Where only a few people are hidden, the next smallest group is too, or everyone's figure would give theirs."""
    shown = {group: size for group, size in breakdown.people.items() if size >= FEWEST_SHOWN}
    hidden = max(everyone, sum(breakdown.people.values())) - sum(shown.values())
    if shown and 0 < hidden < FEWEST_SHOWN:
        del shown[min(shown, key=shown.__getitem__)]
    return shown


def add_most_changed(document: Document, comparison: Comparison) -> None:
    rows = [
        [one["id"], *(show_label(one[key]) for key in ("truth", "before", "after")), one["entry"].name]
        for one in comparison.most_changed(10)
    ]
    header = ["Participant", "Truth", comparison.entries[0].name, "Became", "In"]
    document.table(Table("Whose predictions changed most", [header, *rows], "This table names people."))


def _controls(workspace: Workspace, entry: Entry) -> Table:
    run = as_studies_judge(workspace, entry.run)
    metric = target_of(run).primary_metric
    rows = [["Control", "People", f"Its {TITLES[metric]}", "The run's, on the same", "p", "The run is"]]
    for control in run.controls:
        both = (wording.interval(own[metric]) for own in (control["metrics"], control.get("run_metrics", run.metrics)))
        gap = control["difference"]
        people = wording.people_cell(control.get("people", run.people), control.get("visits", run.visits))
        rows.append([control["name"], people, *both, wording.p_value(gap["p"]), wording.verdict(gap)])
    note = " ".join([wording.control_correction(run), *wording.control_warnings(run), visits.against_last_visit(run)])
    return Table(f"“{entry.name}” against its controls", rows, note)
