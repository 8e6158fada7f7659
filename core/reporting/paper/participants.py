"""Who took part: the flow from the corpus to the test, and what the people were like."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ....storage.records import FittedFold, Person
from ...analysis.comparison import Comparison, Entry
from ...data.corpus import Label
from ...data.instrument import Instrument
from ...data.targets import label_names, show_label
from ...data.visits import by_person, count_people, headcount, person_of
from ...experiment.plan import IN_BOTH_CORPORA
from ...workspace import Workspace
from ...workspace.results import Run, division_of, target_of
from .. import wording
from ..privacy import FEWEST_SHOWN, head_count, is_prose
from ..tables import Table
from . import drawings
from .document import Document
from .methods import listed

_MOST_CATEGORIES = 10
Groups = Mapping[str, Sequence[Person]]


@dataclass(frozen=True)
class Step:
    """`rows` are visits where there are any. Someone leaves only with the last of their visits."""

    name: str
    people: int
    rows: int
    leaves: bool = False


def add_participants(document: Document, workspace: Workspace, comparison: Comparison) -> None:
    document.heading("Participants", 2)
    flows: dict[tuple[Step, ...], list[Entry]] = defaultdict(list)
    for entry in comparison.scored:
        flows[_flow(workspace, entry)].append(entry)
    for number, (steps, entries) in enumerate(flows.items()):
        first, whose = entries[0], f" in {listed(f'“{one.name}”' for one in entries)}" * (len(flows) > 1)
        if not number:
            boxes = [(f"{step.name}\n{_counted(step, first.run)}", step.leaves) for step in steps]
            document.figure(f"The flow of participants{whose}", drawings.flow(boxes), "", "flow")
        rows = [[step.name, str(step.people), *[str(step.rows)] * bool(first.run.visits)] for step in steps]
        header = ["Step", "People", *["Visits"] * bool(first.run.visits)]
        note = "A person counts as left out only when all of their visits are." * bool(first.run.visits)
        document.table(Table(f"The people at each step{whose}", [header, *rows], note), "flow")
        _add_characteristics(document, workspace, first.run, whose)
    document.table(_sizes_of_folds(workspace, comparison), "folds")


def _counted(step: Step, run: Run) -> str:
    return headcount(step.people, step.rows if run.visits else None)


def _in(fold: FittedFold) -> list[str]:
    return [*fold.train, *fold.validation, *fold.test]


def _flow(workspace: Workspace, entry: Entry) -> tuple[Step, ...]:
    run, scored = entry.run, entry.predictions.people if entry.predictions else []
    used = {one for fold in workspace.runs.folds(run.id) for one in _in(fold)} | {*scored}
    stay = {*map(person_of, used)}
    reasons, gone = Counter(), {}
    for one, reason in run.excluded.items():
        # A plugin words its own reasons, and one of them could name the person.
        reason = re.sub(rf"(?<![^\W_]){re.escape(person_of(one))}(?![^\W_])", "…", reason)
        reasons[reason] += 1
        if person_of(one) not in stay or reason == IN_BOTH_CORPORA:
            gone.setdefault(person_of(one), reason)
    left = [
        Step(f"Left out: {reason[0].lower()}{reason[1:].rstrip('.')}", [*gone.values()].count(reason), rows, True)
        for reason, rows in reasons.most_common()
    ]
    return (
        Step(
            "In the corpora, counted in each" if run.test_corpus_id else "In the corpus",
            len(stay) + len(gone),
            len(used) + len(run.excluded),
        ),
        *left,
        Step("Analysed", len(stay), len(used)),
        Step("Scored" if run.imported_from else "Tested while held out, and scored", count_people(scored), len(scored)),
    )


def _sizes_of_folds(workspace: Workspace, comparison: Comparison) -> Table:
    names = defaultdict(list)
    for entry in comparison.scored:
        if not entry.run.imported_from:
            folds = workspace.runs.folds(entry.run.id)
            sizes = zip(*((fold.train, fold.validation, fold.test) for fold in folds), strict=True)
            spans = (dict.fromkeys(str(end(map(count_people, side))) for end in (min, max)) for side in sizes)
            names[str(len(folds)), *map(" to ".join, spans)].append(entry.name)
    rows = [
        ["Every run" if len(own) == len(comparison.entries) > 1 else listed(own), *row] for row, own in names.items()
    ]
    note = "A model that needs no validation people trains on them too, except under a holdout or with a dev split."
    return Table("The people in each fold", [["Runs", "Folds", "Training", "Validation", "Test"], *rows], note)


def _add_characteristics(document: Document, workspace: Workspace, run: Run, whose: str) -> None:
    folds, corpora = workspace.runs.folds(run.id), dict.fromkeys((run.scored_corpus_id, run.corpus_id))
    used, tested = ({one for fold in folds for one in side(fold)} for side in (_in, lambda fold: fold.test))
    # Someone who is in both corpora was trained on, so the training corpus describes them.
    found = {one.id: one for number in corpora for one in workspace.corpora.people(number) if one.id in used}
    people = [visits[0] for visits in by_person(found.values()).values()]
    site = division_of(run).column or "site"
    has_sides = tested != used
    groups = defaultdict(list)
    for one in people:
        if has_sides:
            groups["Test" if one.id in tested else "Training"].append(one)
        elif site in one.labels:
            groups[f"{site} {show_label(one.labels[site])}"].append(one)
    shown = {name: own for name, own in sorted(groups.items()) if len(own) >= FEWEST_SHOWN}
    columns = {"All": people} | (shown if 1 < len(groups) <= _MOST_CATEGORIES else {})
    everyone = [one.labels for one in workspace.corpora.people(run.corpus_id)]
    instruments = {name: one.as_cut_in(everyone) for name, one in workspace.registry.instruments.items()}
    items = {name for instrument in instruments.values() for name in instrument.item_labels} - {run.target["name"]}
    rows, withheld = [["", *columns], ["People", *(str(len(own)) for own in columns.values())]], []
    if run.visits:
        visits = Counter(map(person_of, found))
        rows.append(["Visits", *(str(sum(visits[person_of(one.id)] for one in own)) for own in columns.values())])
    for name in [name for name in label_names(one.labels for one in people) if name not in items]:
        if name == site and not has_sides and len(columns) == 1 + len(groups):
            continue
        as_classes = name == site or (name == run.target["name"] and bool(target_of(run).classes))
        described = [*_described(name, columns, instruments.get(name), as_classes, name == run.target["name"])]
        rows, withheld = rows + described, withheld + [name] * (not described)
    note = [
        "Each person is described at their first visit that was analysed." * bool(run.visits),
        f"So that nobody can be picked out, counts under {FEWEST_SHOWN} are not given, and rarer values are pooled.",
        f"Left out, since they could hold someone's words or identify them: {listed(withheld)}." if withheld else "",
    ]
    table = Table(f"Characteristics of the people who were analysed{whose}", rows, " ".join(note))
    document.table(table, "characteristics", *["sides"] * (has_sides and len(columns) > 2))


def _described(
    name: str, groups: Groups, instrument: Instrument | None, as_classes: bool, is_target: bool
) -> Iterator[list[str]]:
    """No rows for free text, or for whole numbers that differ for nearly everyone, as those of medical records do."""
    values = [[one.labels[name] for one in own if name in one.labels] for own in groups.values()]
    sizes, title = Counter(values[0]), instrument.title if instrument else name
    is_numeric = not any(isinstance(value, bool | str) for value in sizes)
    if is_numeric and not as_classes and (instrument or len(sizes) > 2):
        numbers = [np.array(own, dtype=float) for own in values]
        is_code = len(sizes) > 0.8 * len(values[0]) and not (numbers[0] % 1).any()
        if is_code and not (instrument or is_target or name == "age"):
            return
        yield [f"{title}, mean (SD)", *map(_mean, numbers)]
        yield [f"{title}, median (IQR)", *map(_median, numbers)]
        for cut_off in instrument.cut_offs[:1] if instrument and not instrument.case_label else ():
            assert instrument
            cases = ([instrument.is_case(total) for total in own] for own in numbers)
            yield [f"{title} at {cut_off:g} or worse", *(_share(sum(own), len(own)) for own in cases)]
    else:
        common = [value for value, size in sizes.items() if size >= FEWEST_SHOWN or isinstance(value, bool)]
        is_mostly_rare = 2 * sum(map(sizes.__getitem__, common)) < len(values[0])
        is_text = not as_classes and any(is_prose(show_label(value)) for value in common)
        if is_mostly_rare or is_text or len(common) > _MOST_CATEGORIES:
            return
        for value in sorted(common, key=show_label):
            yield [f"{title}: {show_label(value)}", *(_share(own.count(value), len(own)) for own in values)]
        if len(common) < len(sizes):
            yield [f"{title}: rarer values", *(_share(_others(own, common), len(own)) for own in values)]
    if len(values[0]) < len(groups["All"]):
        missing = (len(people) - len(own) for people, own in zip(groups.values(), values, strict=True))
        yield [f"{title}, missing", *map(head_count, missing)]


def _others(values: Sequence[Label], common: Sequence[Label]) -> int:
    return sum(value not in common for value in values)


def _share(some: int, everyone: int) -> str:
    return f"{some} ({some / everyone:.0%})" if some >= FEWEST_SHOWN else head_count(some)


def _mean(values: np.ndarray) -> str:
    if len(values) < FEWEST_SHOWN:
        return "–"
    return f"{wording.figure(values.mean())} ({wording.figure(values.std(ddof=1))})"


def _median(values: np.ndarray) -> str:
    if len(values) < FEWEST_SHOWN:
        return "–"
    return "{:g} ({:g} to {:g})".format(*np.percentile(values, [50, 25, 75]).round(2))
