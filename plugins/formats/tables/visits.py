"""A table with a row for each visit: the visits' names, their order, and the labels that are the person's."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ....core import Instrument, Label, Refusal, date_readings, person_of, shortlist, show_label, squash, visit_of
from ..files import Note
from ..roster import Roster
from .cells import values_of
from .sheets import Cells, is_missing, number

_OPENINGS = ("consent", "screening", "enrol", "baseline")
# REDCap adds this to each event's name, and people leave it out of their files' names.
_ARM = re.compile(r"(?i)_arm_\d+[a-z]?$| \(Arm \d+:.*\)$")
_TIME = re.compile(r"(?i)(?<![a-z])(?:time|days?|date)(?![a-z])")
_ALWAYS_THE_PERSONS = ("sex", "age", "language", "split")


def anyone_returns(people: Sequence[str], visits: Sequence[str]) -> bool:
    """Whether these two columns give someone more than one visit."""
    pairs = {(person, number(v) or v.casefold()) for person, v in zip(people, visits, strict=True) if not is_missing(v)}
    return len(pairs) > len({person for person, _ in pairs})


def number_occasions(rows: Sequence[Cells], labels: Sequence[str], note: Note) -> None:
    """Gives the rows visits, where a person's labels change from row to row and no column says why."""
    given = {name: {(row["participant"], row[name]) for row in rows if name in row} for name in labels}
    if not (changing := [name for name, pairs in given.items() if len(pairs) > len(dict(pairs))]):
        return
    places: dict[str, dict[tuple[str, ...], int]] = defaultdict(dict)
    time = next(filter(_TIME.search, labels), "")
    for row in sorted(rows, key=lambda row: number(row.get(time, "")) or 0):
        own = places[row["participant"]]
        row["visit"] = str(own.setdefault(tuple(row.get(name, "") for name in labels), len(own) + 1))
    order = f"by {time}" if time else "as the rows come"
    note(f"A person's {shortlist(changing, 4)} can change, so rows that agree are one visit, numbered {order}.")


def visit_names(cells: Sequence[str]) -> dict[str, str]:
    """One name for all the spellings of a visit."""
    values = values_of("visit", cells, lambda _: None, ())
    return {cell: unicodedata.normalize("NFKC", show_label(value)) for cell, value in values.items()}


def place_visits(identifiers: Sequence[str], note: Note, codes: Mapping[str, float]) -> dict[str, int]:
    """Each visit's place among its person's: by its name's code, number or date, or else as the rows come."""
    names = {one: name for one in identifiers if (name := visit_of(one))}
    readings = [codes] if codes.keys() >= {*names.values()} else _readings({*names.values()})
    orders = [sorted(names, key=lambda one: keys[names[one]]) for keys in readings]
    places = [_places(order) for order in orders]
    # A date such as 03/04/2026 can be read in two ways.
    if places and all(other == places[0] for other in places):
        return places[0]
    listed = shortlist(dict.fromkeys(names.values()), 4)
    note(f"The visits' names ({listed}) do not settle their order, so each person's are taken as their rows come.")
    return _places(names)


def _places(ordered: Collection[str]) -> dict[str, int]:
    seen, places = defaultdict(int), {}
    for one in ordered:
        places[one] = seen[person_of(one)]
        seen[person_of(one)] += 1
    return places


def _readings(names: Collection[str]) -> list[dict[str, Any]]:
    """Each way of giving all the names a value to be sorted by."""
    if None not in (numbers := {name: number(name) for name in names}).values():
        return [numbers]
    if dates := date_readings(names):
        return dates
    opening = {name: at for name in names for at, word in enumerate(_OPENINGS) if squash(name).startswith(word)}
    # 'week 4' and 'week 12' differ only in their numbers, and 'week 4' and 'month 3' do not.
    rest = [name for name in names if name not in opening]
    if len({squash(re.sub(r"\d|s\b", "", name)) for name in rest}) > 1:
        return []
    digits = {name: [*map(float, re.findall(r"(?:(?<!\w)-)?\d+(?:\.\d+)?", name))] for name in names}
    return [{name: (opening.get(name, len(_OPENINGS)), digits[name]) for name in names}]


def share_labels(roster: Roster, instruments: Sequence[Instrument]) -> None:
    """What is given once for a person holds at all their visits. A questionnaire's answers stay with their visit."""
    given: dict[str, dict[str, set[Label]]] = defaultdict(lambda: defaultdict(set))
    for one, labels in roster.labels.items():
        for name, value in labels.items():
            given[name][person_of(one)].add(value)
    if torn := [person for person, splits in given["split"].items() if len(splits) > 1]:
        raise Refusal(f"Participant {torn[0]} has visits in more than one split; put all of them in one.")
    of_a_visit = {name for one in instruments for name in one.ranges}
    of_a_visit |= {one.case_label for one in instruments if given.keys() & one.ranges}
    of_a_visit |= {name for name, people in given.items() if any(len(values) > 1 for values in people.values())}
    shared = [name for name in given if name in _ALWAYS_THE_PERSONS or name not in of_a_visit]
    filled = {}
    for one, labels in roster.labels.items():
        for name in shared:
            if name not in labels and len(values := given[name][person_of(one)]) == 1:
                labels[name] = filled[name] = next(iter(values))
    if filled:
        roster.note(None, f"Given once for a person, and so taken for all their visits: {', '.join(filled)}.")


def visit_named_in(words: Sequence[str], visits: Mapping[str, str]) -> str:
    """The ID of the one visit that a file's path names, or else nothing. `visits` gives their names by ID."""
    path = [word for part in words for word in _words(part)]
    found = {}
    for one, name in visits.items():
        for wanted in map(_words, (_ARM.sub("", name), name)):
            if wanted and any(path[at : at + len(wanted)] == wanted for at in range(len(path))):
                found[one] = len(wanted)
    best = [one for one, length in found.items() if length == max(found.values())]
    return best[0] if len(best) == 1 else ""


def _words(text: str) -> list[int | str]:
    return [int(word) if word.isdecimal() else word for word in re.findall(r"\d+|[^\W\d_]+", text.casefold())]
