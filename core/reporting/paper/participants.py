"""Who took part: the flow from the corpus to the test, and what the people were like."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Sized
from dataclasses import dataclass

from ...analysis.comparison import Comparison, Entry
from ...data.visits import count_people, headcount, person_of
from ...experiment.plan import IN_BOTH_CORPORA
from ...support.errors import listed
from ...support.grouping import grouped
from ...workspace import Workspace
from ...workspace.account import account_of
from ...workspace.results import Run, division_of
from ..privacy import FEWEST_SHOWN
from ..tables import Table
from . import drawings
from .census import Census, Groups, analysed_in, take_census
from .characteristics import MOST_CATEGORIES, characteristics
from .document import Document
from .methods import runs_named

_LEFT_OUT = "Left out: "


@dataclass(frozen=True)
class Step:
    """`rows` are visits where there are any. Someone leaves only with the last of their visits."""

    name: str
    people: int
    rows: int
    leaves: bool = False


def add_participants(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    """Only the first run's people are described, since two nearly equal groups would describe those in between."""
    first, flows = comparison.scored[0], _flows(workspace, comparison)
    run, census = first.run, take_census(workspace, first.run, comparison.case)
    everyone, *left, analysed, scored = next(iter(flows))
    reasons = "; ".join(f"{_counted(step, run)}: {step.name.removeprefix(_LEFT_OUT)}" for step in left)
    source = f"Of {_counted(everyone, run)}," if left else "All"
    sentences = [
        f"{source} {_counted(analysed, run)} were analysed{_whose(flows, [first])} (Table 1).",
        reasons and f"Left out were {reasons}.",
        f"The figures are those of {_counted(scored, run)}." * (scored.rows != analysed.rows),
        "Each is described at their first visit that was analysed." * bool(run.visits),
    ]
    document.paragraph(sentences, "Participants")
    target, site = run.target["name"], division_of(run).column or "site"
    groups = census.grouped(census.by_outcome(), own.title if (own := account_of(run).instrument(target)) else target)
    title = "The participants, by their outcome" if len(groups) > 1 else "The participants"
    without = [target] * (len(groups) > 1) + [site] * bool(_sites(census, site))
    document.table(characteristics(title, census, groups, account_of(run), target, site, without), "characteristics")


def add_flow(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.heading("More on the participants", 2)
    flows, run = _flows(workspace, comparison), comparison.scored[0].run
    for number, (steps, entries) in enumerate(flows.items()):
        first, whose = entries[0], _whose(flows, entries)
        if not number:
            boxes = [(f"{step.name}\n{_counted(step, first.run)}", step.leaves) for step in steps]
            document.figure(f"The flow of participants{whose}", drawings.flow(boxes), "", "flow")
        rows = [[step.name, str(step.people), *[str(step.rows)] * bool(first.run.visits)] for step in steps]
        header = ["Step", "People", *["Visits"] * bool(first.run.visits)]
        note = "A person counts as left out only when all of their visits are." * bool(first.run.visits)
        document.table(Table(f"The people at each step{whose}", [header, *rows], note), "flow")
    census, site = take_census(workspace, run, comparison.case), division_of(run).column or "site"
    about = (account_of(run), run.target["name"], site)
    if len(sides := census.sides()) > 1 and min(map(len, sides.values())) >= FEWEST_SHOWN:
        table = characteristics("The participants on each side", census, sides, *about)
        document.table(table, "characteristics", "sides")
    elif sites := _sites(census, site):
        table = characteristics(f"The participants, by {site}", census, sites, *about, [site])
        document.table(table, "characteristics")
    # The smallest fold would be the size of a site that is too small to count.
    if not (division_of(run).column and census.hidden(census.by_label(site))):
        document.table(_sizes_of_folds(workspace, comparison), "folds")


def _sites(census: Census, site: str) -> Groups:
    """None where the people are shown by their sides instead."""
    groups = census.grouped(census.by_label(site), site)
    return groups if 1 < len(groups) <= MOST_CATEGORIES and len(census.sides()) == 1 else {}


def _flows(workspace: Workspace, comparison: Comparison) -> dict[tuple[Step, ...], list[Entry]]:
    return grouped((_flow(workspace, entry), entry) for entry in comparison.scored)


def _whose(flows: Sized, entries: Sequence[Entry]) -> str:
    return f" in {listed(f'“{one.name}”' for one in entries)}" * (len(flows) > 1)


def _counted(step: Step, run: Run) -> str:
    return headcount(step.people, step.rows if run.visits else None)


def _flow(workspace: Workspace, entry: Entry) -> tuple[Step, ...]:
    run, scored = entry.run, entry.predictions.people if entry.predictions else []
    used = {*scored, *analysed_in(workspace, run)}
    stay = {*map(person_of, used)}
    reasons, gone = Counter(), {}
    for one, reason in run.excluded.items():
        # A plugin words its own reasons, and one of them could name the person.
        reason = re.sub(rf"(?<![^\W_]){re.escape(person_of(one))}(?![^\W_])", "…", reason)
        reasons[reason] += 1
        if person_of(one) not in stay or reason == IN_BOTH_CORPORA:
            gone.setdefault(person_of(one), reason)
    left = [
        Step(f"{_LEFT_OUT}{reason[0].lower()}{reason[1:].rstrip('.')}", [*gone.values()].count(reason), rows, True)
        for reason, rows in reasons.most_common()
    ]
    source = "In the corpora, counted in each" if run.test_corpus_id else "In the corpus"
    return (
        Step(source, len(stay) + len(gone), len(used) + len(run.excluded)),
        *left,
        Step("Analysed", len(stay), len(used)),
        Step("Scored" if run.is_imported else "Tested while held out, and scored", count_people(scored), len(scored)),
    )


def _sizes_of_folds(workspace: Workspace, comparison: Comparison) -> Table:
    names = defaultdict(list)
    for entry in comparison.scored:
        if not entry.run.is_imported:
            folds = workspace.runs.folds(entry.run.id)
            sizes = zip(*((fold.train, fold.validation, fold.test) for fold in folds), strict=True)
            spans = (dict.fromkeys(str(end(map(count_people, side))) for end in (min, max)) for side in sizes)
            names[str(len(folds)), *map(" to ".join, spans)].append(entry.name)
    rows = [[runs_named(comparison, own), *row] for row, own in names.items()]
    note = "A model that needs no validation people trains on them too, except under a holdout or with a dev split."
    return Table("The people in each fold", [["Runs", "Folds", "Training", "Validation", "Test"], *rows], note)
