"""Refuses a covariate that holds the target in another form, whatever it is called, or that cannot be learned."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from ..data.corpus import Label, Participant
from ..data.targets import Target, show_label
from ..data.visits import count_people
from ..stages.stacking.covariates import are_categories
from ..support.errors import UserError, shortlist

# Among fewer people, a column can match the target by chance.
_FEWEST_PEOPLE = 20
_MOST_EXPLAINED = 0.98
_PEOPLE_A_CATEGORY = 3


def check_covariates(
    names: Sequence[str], target: Target, people: Sequence[Participant], values: Mapping[str, float]
) -> None:
    columns = {name: {p.id: p.labels[name] for p in people if name in p.labels and p.id in values} for name in names}
    for name, column in columns.items():
        distinct, having = sorted(set(map(show_label, column.values()))), count_people(column)
        if are_categories([*column.values()], having) and len(distinct) > max(2, having // 2):
            raise UserError(
                f"The covariate '{name}' has {len(distinct)} different values ({shortlist(distinct, 4)}), too many to "
                "be categories; leave it out, or correct the entries that are not numbers."
            )
    numbers = {name: own for name, own in columns.items() if not any(isinstance(v, str) for v in own.values())}
    for name, column in columns.items():
        if count_people(column) >= _FEWEST_PEOPLE and _decides(column, values, target, is_number=name in numbers):
            raise UserError(f"The covariate '{name}' gives the target '{target.name}' away; leave it out.")
    for group in (*([name] for name in numbers), list(numbers)) if numbers and not target.classes else ():
        if _add_up([numbers[name] for name in group], values):
            raise UserError(
                f"The target '{target.name}' can be worked out from {shortlist(group)}; choose other covariates."
            )


def _decides(column: Mapping[str, Label], values: Mapping[str, float], target: Target, *, is_number: bool) -> bool:
    """Whether the column is bands of the target, the target is bands of the column, or one renames the other."""
    own, labels = [*column.values()], [values[person] for person in column]
    if len(set(labels)) < 2 or len(set(own)) < 2:
        return False
    if is_number and _are_bands(labels, [*map(float, own)]):
        return True
    few = len(set(own)) <= count_people(column) / _PEOPLE_A_CATEGORY
    if target.classes:
        return few and len(set(zip(own, labels, strict=True))) == len(set(own))
    return few and _are_bands(own, labels)


def _are_bands(groups: Sequence[Label], numbers: Sequence[float]) -> bool:
    """Whether the groups' ranges never overlap."""
    members = defaultdict(list)
    for group, number in zip(groups, numbers, strict=True):
        members[group].append(number)
    ranges = sorted(((min(own), max(own), group) for group, own in members.items()), key=lambda band: band[:2])
    # One or two people can lie beyond all others by chance.
    if len(groups) - max(map(len, members.values())) < _PEOPLE_A_CATEGORY:
        return False
    if not all(below[1] < above[0] for below, above in pairwise(ranges)):
        return False
    # Groups of one person never overlap, so they count only in their order.
    order = [group for *_, group in ranges]
    return len(order) <= len(groups) / _PEOPLE_A_CATEGORY or order in (sorted(order), sorted(order, reverse=True))


def _add_up(columns: Sequence[Mapping[str, Label]], values: Mapping[str, float]) -> bool:
    """Whether the target is all but a weighted sum of the columns, as a total is of its items."""
    known = [person for person in values if all(person in column for column in columns)]
    labels = np.array([values[person] for person in known])
    if count_people(known) < _FEWEST_PEOPLE + len(columns) or not np.ptp(labels):
        return False
    rows = np.array([[1, *(column[person] for column in columns)] for person in known], dtype=float)
    left = labels - rows @ np.linalg.lstsq(rows, labels)[0]
    return bool(left @ left / (len(known) - rows.shape[1]) < (1 - _MOST_EXPLAINED) * labels.var(ddof=1))
