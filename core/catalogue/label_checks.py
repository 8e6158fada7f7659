"""Holds a corpus's labels to their instruments as it is imported."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ..data.corpus import Label, Participant, Problem
from ..data.instrument import Instrument
from ..data.targets import STANDARD_CLASSES, check_ranges, label_names

HIDDEN_PROBLEM = "Their labels disagree with each other. The details are hidden while the labels are."
# Problems are stored as sentences. The last of these is a corpus format's.
_QUOTING_LABELS = re.compile("The binary label disagrees|The .+ items add up to|The files give more than one")


def quotes_label(problem: Problem) -> bool:
    return bool(problem.participant and _QUOTING_LABELS.match(problem.message))


def with_checked_labels(
    people: Sequence[Participant], instruments: Collection[Instrument]
) -> tuple[list[Participant], list[Problem]]:
    """Everyone, with the labels that follow from their totals, and what is amiss."""
    people, problems = _with_totals(people, instruments)
    names = label_names(person.labels for person in people)
    present = [one for one in instruments if one.ranges.keys() & names]
    main = next((name for name in (*(one.name for one in present), *STANDARD_CLASSES) if name in names), None)
    # A column of the corpus's own, such as a diagnosis, is not mixed with a questionnaire's cut-off.
    deriving = [one for one in present if one.case_label and (one.total_overrules or one.case_label not in names)]
    checked = []
    for person in people:
        check_ranges(f"Participant {person.id}", person.labels, present)
        labels, messages = dict(person.labels), [m for one in present for m in _faults_of_items(one, person.labels)]
        for instrument in reversed([one for one in deriving if one.name in labels]):
            name, total = instrument.case_label or "", float(labels[instrument.name])
            labels[name] = instrument.is_case(total)
            if person.labels.get(name, labels[name]) != labels[name]:
                messages.append(
                    f"The binary label disagrees with a {instrument.title} of {total:g}; the total decides."
                )
        if main and main not in labels:
            messages.append(f"Has no {main} label, and so is never scored on it.")
        checked.append(replace(person, labels=labels))
        problems += [Problem(person.id, message) for message in messages]
    return checked, problems


def _with_totals(
    people: Sequence[Participant], instruments: Collection[Instrument]
) -> tuple[list[Participant], list[Problem]]:
    """A missing total is the sum of its items, where every one was answered and the instrument is a plain sum."""
    people, problems = list(people), []
    for one in (one for one in instruments if one.is_plain_sum):
        items, added = one.item_labels, 0
        for at, person in enumerate(people):
            if one.name not in person.labels and person.labels.keys() >= items.keys():
                check_ranges(f"Participant {person.id}", person.labels, [one])
                total = sum(one.points(item, float(person.labels[name])) for name, item in items.items())
                total = int(total) if total == int(total) else total
                people[at], added = replace(person, labels={**person.labels, one.name: total}), added + 1
        if added:
            problems.append(Problem(None, f"Where {one.name} is missing, it is the sum of its items ({added} times)."))
    return people, problems


def _faults_of_items(instrument: Instrument, labels: dict[str, Label]) -> Iterator[str]:
    if instrument.name not in labels or not instrument.items:
        return
    total, missing = float(labels[instrument.name]), [name for name in instrument.item_labels if name not in labels]
    if not missing:
        added = sum(instrument.points(item, float(labels[name])) for name, item in instrument.item_labels.items())
        if added != total:
            sums = f"add up to {added:g} and the total is {total:g}"
            yield f"The {instrument.title} items {sums}; both are kept as given."
    elif len(missing) == 1 < len(instrument.items):
        yield f"{missing[0]} is empty and stays missing; the total is kept."
