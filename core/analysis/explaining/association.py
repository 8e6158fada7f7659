"""Which of many columns go with the labels more than any column does when the labels are shuffled between people.

This is Westfall and Young's test. It allows for the number of columns and for how they go together, and assumes no
distribution, which matters for a word that most people never say.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

SHUFFLES = 1999
_NUMBERS_AT_ONCE = 4e6


def associations(
    values: Any, labels: np.ndarray, people: Sequence[str], covariates: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The partial correlation of each column of `values` with each of `labels`, and its corrected p-value.

    `values` may be a sparse array. `people` names each row's person, whose rows count as one and are shuffled
    as one.
    """
    from scipy.linalg import orth
    from scipy.sparse import diags_array

    _, owners, sizes = np.unique(people, return_inverse=True, return_counts=True)
    roots = 1 / np.sqrt(sizes[owners, None])
    values, labels = diags_array(roots[:, 0]) @ values, roots * labels
    known = orth(np.column_stack([roots, roots * covariates]))
    squares = (values * values).sum(axis=0)
    left = squares - ((values.T @ known) ** 2).sum(axis=1)
    lengths = np.where(left > 1e-9 * squares, np.sqrt(np.abs(left)), np.inf)[:, None]

    def unexplained(columns: np.ndarray) -> np.ndarray:
        return columns - known @ (known.T @ columns)

    def correlations(columns: np.ndarray) -> np.ndarray:
        own = unexplained(columns)
        spread = np.linalg.norm(own, axis=0)
        return values.T @ (own / np.where(spread > 1e-9, spread, np.inf)) / lengths

    residuals, observed = unexplained(labels), correlations(labels)
    by_chance = []
    for orders in _orders(owners, sizes):
        for batch in np.array_split(orders, _parts(orders.shape[1], observed.size), axis=1):
            shuffled = correlations(residuals[batch].reshape(len(labels), -1))
            by_chance.extend(np.abs(shuffled).max(axis=0).reshape(batch.shape[1], -1).max(axis=1))
    smaller = np.searchsorted(np.sort(by_chance), np.abs(observed) - 1e-9)
    return observed, (1 + SHUFFLES - smaller) / (1 + SHUFFLES)


def _parts(shuffles: int, numbers_in_each: int) -> int:
    return min(shuffles, 1 + int(numbers_in_each * shuffles / _NUMBERS_AT_ONCE))


def _orders(owners: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """A column for each shuffle, some at a time. A person takes all the labels of someone who has as many visits."""
    random, grouped = np.random.default_rng(0), np.argsort(owners, kind="stable")
    for shuffles in map(len, np.array_split(np.arange(SHUFFLES), _parts(SHUFFLES, len(owners)))):
        orders = np.zeros((len(owners), shuffles), dtype=int)
        for size in np.unique(sizes):
            rows = grouped[sizes[owners[grouped]] == size].reshape(-1, size)
            orders[rows] = rows[random.random((len(rows), shuffles)).argsort(axis=0)].swapaxes(1, 2)
        yield orders
