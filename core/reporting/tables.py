"""The tables of a comparison, and of a run with visits. Names are users' text, so each format escapes them."""

import re
from dataclasses import dataclass

from ...storage.records import Run
from ..analysis.comparison import Comparison
from ..data.visits import headcount
from ..statistics.change import LAST_VISIT
from ..statistics.differences import Difference
from ..statistics.metrics import TITLES
from ..workspace.results import target_of
from . import wording

_TITLES = TITLES | {"direction": "Direction"}
_ABOUT_NUMBERS = (
    "Between people sets each person's mean prediction against their mean label. Change sets the predicted change from "
    "each visit to the next against the true one, and there guessing answers “no change”."
)
_ABOUT_CLASSES = (
    "Between people takes each person's first visit. Direction is the share of changes of class, from one visit to the "
    "next, at which the predicted probabilities moved the same way."
)


@dataclass(frozen=True)
class Table:
    """The first row is the header. `note` explains the terms."""

    title: str
    rows: list[list[str]]
    note: str = ""


def cells(comparison: Comparison, metrics: list[str] | None = None) -> list[list[str]]:
    """The header, a row for each run, and one for guessing."""
    metrics = metrics or comparison.metrics
    titles = [TITLES[name] for name in metrics]
    rows = [["Run", "People", *titles, f"{TITLES[comparison.metric]} difference", "p", "Verdict"]]
    for entry in comparison.entries:
        figures = [wording.interval(entry.run.metrics.get(name)) if entry.run.metrics else "" for name in metrics]
        tested = _tested(None if entry.same_as else entry.difference)
        people = wording.people_cell(entry.run.people, entry.run.visits)
        rows.append([entry.name, people, *figures, *tested, wording.standing(comparison, entry)])
    for run in [entry.run for entry in comparison.scored[:1]]:
        figures = [wording.interval((run.guessing or {}).get(name)) for name in metrics]
        rows.append([wording.guessing(comparison), wording.people_cell(run.people, run.visits), *figures, "", "", ""])
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def further(comparison: Comparison) -> list[Table]:
    """What only some comparisons have: a grid's effects, and how two targets are told apart."""
    return [table for table in (_effects(comparison), _two_targets(comparison)) if table]


def markdown(comparison: Comparison) -> str:
    parts = []
    for table in (Table("", cells(comparison), " ".join(wording.notes(comparison))), *further(comparison)):
        header, *rows = ([*map(_escaped, row)] for row in table.rows)
        lines = "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *rows))
        parts.append(f"{lines}\n{_escaped(table.note)}\n")
    return "\n".join(parts)


def between_and_within(run: Run) -> Table | None:
    if not (between := run.between_people) or not (within := run.within_people):
        return None
    rows, notes = [["", "People", "Metric", "This run", "Guessing", "Verdict"]], []
    levels = (
        ("Between people", between, str(between["people"])),
        ("Change within a person", within, f"{within['people']} ({wording.count(within['visits'], 'change')})"),
    )
    for title, level, people in levels:
        verdicts = dict(zip(level["metrics"], [level["verdict"]], strict=False))
        if (gap := level.get("against_no_change")) and gap["p"] is not None:
            verdicts["mae"] = gap["verdict"]
        for at, (metric, value) in enumerate(level["metrics"].items()):
            figures = wording.interval(value), wording.figure(level["guessing"][metric])
            rows.append([*(("", "") if at else (title, people)), _TITLES[metric], *figures, verdicts.get(metric, "")])
        notes += [f"{title} has no verdict. {level['reason']}"] if level["reason"] else []
    about = _ABOUT_CLASSES if target_of(run).classes else _ABOUT_NUMBERS
    notes.append(f"{about} Intervals are 95%. These verdicts are against guessing, each by itself and not corrected.")
    return Table("Between people, and change within a person", rows, " ".join(notes))


def against_last_visit(run: Run) -> str:
    metric = target_of(run).primary_metric
    for control in run.controls:
        if control["name"] == LAST_VISIT:
            own, theirs = (wording.interval(control[key][metric]) for key in ("run_metrics", "metrics"))
            return (
                f"“Same as last visit” answers with the person's earlier true label, which no model is given. It is "
                f"scored on the visits that have an earlier one: {headcount(control['people'], control['visits'])}. "
                f"There its {TITLES[metric]} is {theirs} and this run's is {own}; verdict: "
                f"{wording.verdict(control['difference'])}."
            )
    return ""


def _effects(comparison: Comparison) -> Table | None:
    if not comparison.effects:
        return None
    metric, people = TITLES[comparison.metric], str(comparison.entries[0].run.people)
    rows = [["Effect", "Kind", "People", f"{metric} difference", "p", "Verdict"]]
    for effect in comparison.effects:
        rows.append([effect.name, effect.kind, people, *_tested(effect.difference), wording.verdict(effect.difference)])
    note = [
        f"A main effect is how much {metric} changes from a factor's first level to another, averaged over the other "
        "factors. An interaction is how much one factor's effect changes with another's level; it is better where the "
        "changes together do better than their separate effects add up to.",
        wording.correction(len(comparison.effects)),
        *dict.fromkeys(effect.difference.reason for effect in comparison.effects if effect.difference.reason),
    ]
    return Table("Main effects and interactions", rows, " ".join(note))


def _two_targets(comparison: Comparison) -> Table | None:
    rows = [
        [entry.name, own.other, str(own.people), *map(wording.interval, (own.with_own, own.with_other, own.partial))]
        for entry, own in comparison.specificities()
    ]
    header = ["Run", "Other target", "People", "r with its own", "r with the other", "Partial r"]
    note = (
        "Partial r is the correlation of a run's predictions with its own target, once the other target is held "
        "constant. Near 0, the run predicts only what the two targets share. Its interval allows for "
        "cross-validation, and is not corrected for the number of runs."
    )
    return Table("Each target apart from the other", [header, *rows], note) if rows else None


def _tested(gap: Difference | None) -> list[str]:
    return [wording.interval(vars(gap)), wording.p_value(gap.p)] if gap and gap.p is not None else ["", ""]


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_{}\[\]<>|!&$~#])", r"\\\1", " ".join(text.split()))
