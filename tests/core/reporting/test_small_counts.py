"""No count under five is printed, and none can be worked out from those that are."""

import re
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from ablatory.core.data.targets import Target
from ablatory.core.reporting.paper.census import Census
from ablatory.core.reporting.paper.characteristics import characteristics
from ablatory.core.statistics.screening.thresholds import Condition
from ablatory.core.workspace.account import Account
from ablatory.storage.records import Person

KINDS, CLASSES = ("a", "b", "c", "d", None), ("x", "y", "z")
CELLS = [*product(KINDS, CLASSES, ("Test", "Training"))]


def drawn(seed):
    """The people in each cell, of which many are small."""
    random = np.random.default_rng(seed)
    shares = [random.dirichlet(np.full(size, random.choice([0.7, 5]))) for size in (len(KINDS), len(CLASSES), 2)]
    counts = random.multinomial(random.integers(30, 400), np.einsum("i,j,k", *shares).ravel())
    people, tested = [], set()
    for kind, outcome, side in (cell for cell, count in zip(CELLS, counts, strict=True) for _ in range(count)):
        labels = {"outcome": outcome} | ({"kind": kind} if kind else {})
        people.append(Person(id=f"p{len(people)}", split=None, labels=labels, recording_count=1, seconds=0))
        tested |= {people[-1].id} if side == "Test" else set()
    target = Target(name="outcome", task="classification", classes=CLASSES)
    return counts, Census(people, tested, Condition(target, 0))


def printed(table):
    """Each count in the table, beside the cells that it adds up. It is read as a reader would, from its words alone."""
    header, *rows = table.rows
    named = {title.removeprefix("outcome ") for title in header[2:]}

    def in_column(title, cell):
        return (
            title == "All" or title.removeprefix("outcome ") in cell[1:] or (title == "Others" and cell[1] not in named)
        )

    def in_row(title, cell):
        label, value = re.match(r"(\w+)(?:: (.*)|, missing)?", title).groups()
        own = cell[0] if label == "kind" else cell[1]
        listed = {row[0].partition(": ")[2] or None for row in rows if row[0].startswith(label)}
        if value in ("other", "other or missing"):
            return own not in listed if own else value != "other"
        return label == "People" or own == value

    for row, (at, column) in product(rows, enumerate(header[1:], 1)):
        if count := re.match(r"\d+", row[at]):
            yield [in_row(row[0], cell) and in_column(column, cell) for cell in CELLS], int(count[0])


@pytest.mark.parametrize("seed", range(60))
def test_no_small_count_follows_from_the_tables_together(seed):
    counts, census = drawn(seed)
    about = (Account(), "outcome", "site")
    tables = [characteristics("", census, census.grouped(census.by_outcome(), "outcome"), *about, ["outcome"])]
    if min(map(len, census.sides().values())) >= 5:
        tables.append(characteristics("", census, census.sides(), *about))
    sums, totals = map(np.array, zip(*(fact for table in tables for fact in printed(table)), strict=True))
    assert (sums @ counts == totals).all()
    assert not ((totals > 0) & (totals < 5)).any()
    for axes in ((0,), (1,), (0, 1), (0, 2), (1, 2)):
        for wanted in {tuple(cell[axis] for axis in axes) for cell in CELLS}:
            mask = np.array([tuple(cell[axis] for axis in axes) == wanted for cell in CELLS], dtype=float)
            if 0 < mask @ counts < 5:
                least, most = (abs(linprog(sign * mask, A_eq=sums, b_eq=totals).fun) for sign in (1, -1))
                assert most - least > 0.99, (wanted, tables)


def test_counts_are_hidden_only_where_one_is_small():
    shown = 0
    for seed in range(60):
        _, census = drawn(seed)
        sizes = {kind: sum(one.labels.get("kind") == kind for one in census.people) for kind in KINDS}
        assert bool(census.hidden(census.by_label("kind"))) == any(0 < size < 5 for size in sizes.values())
        shown += len(characteristics("", census, {}, Account(), "outcome", "site").rows) - 2
    assert shown > 5 * 60
