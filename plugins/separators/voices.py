"""Tells two voices apart by the vectors that a speaker model gives to short windows of their speech."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from .speech import Span, cut_up

# Seconds. Each cell of speech is judged by a window around it.
_CELL, _WINDOW = 0.3, 0.8
# The evidence that a change of speaker needs in the middle of speech. A cell typical of its voice gives 1.
_COST_OF_CHANGE = 1.0
_DIRECTIONS, _TAIL, _ROUNDS = 3, 0.05, 10
_MOST_COMPARED = 500
# What it takes to count as two voices. Any cells can be cut in two, and the fewer they are, the better by chance.
_FEWEST_OF_EACH = 5
_LEAST_CONTRAST, _CHANCE_CONTRAST = 0.04, 0.4
_SAME_WORDS = 0.9


def cells_and_windows(speech: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """A window does not reach across a pause, where the other speaker may be."""
    for first, last in speech:
        for cell in cut_up([(first, last)], _CELL):
            start = max(first, min((sum(cell) - _WINDOW) / 2, last - _WINDOW))
            yield cell, (start, min(start + _WINDOW, last))


def speakers_of(vectors: np.ndarray, cells: Sequence[Span], expect_two: bool = False) -> np.ndarray:
    """Of the divisions in two that one voice would not give, that which explains most. There may be none."""
    times = np.mean(cells, axis=1)
    divisions = [side for guess in _first_guesses(vectors) if (side := _settled(vectors, cells, guess)).std()]
    clear = [side for side in divisions if _is_two_voices(vectors, times, side)]

    def explained(side: np.ndarray) -> float:
        return float(side.var() * np.square(np.subtract(*_centres(vectors, side))).sum())

    return max(clear or divisions * expect_two, key=explained, default=np.zeros(len(cells), bool))


def _centres(vectors: np.ndarray, side: np.ndarray) -> list[np.ndarray]:
    return [own.astype(np.float32) @ vectors / int(own.sum()) for own in (~side, side)]


def _first_guesses(vectors: np.ndarray) -> Iterator[np.ndarray]:
    """Halves along the main directions, and their far ends, which find someone who says little."""
    mean = vectors.mean(axis=0)
    _, directions = np.linalg.eigh(vectors.T @ vectors / len(vectors) - np.outer(mean, mean))
    for direction in directions.T[-_DIRECTIONS:]:
        places = vectors @ direction
        yield from (places > edge for edge in (places.mean(), *np.quantile(places, [_TAIL, 1 - _TAIL])))


def _settled(vectors: np.ndarray, cells: Sequence[Span], side: np.ndarray) -> np.ndarray:
    """Two-means, in which neighbouring cells tend to have one speaker."""
    for _ in range(_ROUNDS):
        if side.all() or not side.any():
            break
        first, second = _centres(vectors, side)
        axis = second - first
        leaning = (2 * vectors @ axis - (first + second) @ axis) / max(axis @ axis, 1e-9)
        if np.array_equal(side, side := likeliest_speakers(leaning, cells, _COST_OF_CHANGE)):
            break
    return side


def likeliest_speakers(leanings: np.ndarray, spans: Sequence[Span], cost_of_change: float) -> np.ndarray:
    """From how each span leans to one voice (-1) or the other (1), by Viterbi's method for two states.

    The longer a pause, the less a change across it costs.
    """
    costs = [cost_of_change / (1 + 4 * max(0, start - end)) for (_, end), (start, _) in pairwise(spans)] + [0.0]
    leads, carried = [], 0.0
    for leaning, cost in zip(leanings.clip(-1, 1).tolist(), costs, strict=True):
        leads.append(lead := carried + leaning)
        carried = min(max(lead, -cost), cost)
    speakers = [False]
    for lead, cost in zip(leads[::-1], costs[::-1], strict=True):
        speakers.append(lead > 0 if abs(lead) > cost else speakers[-1])
    return np.array(speakers[:0:-1])


def _is_two_voices(vectors: np.ndarray, times: np.ndarray, side: np.ndarray) -> bool:
    """Whether cells are clearly more alike on one side than across the two."""
    groups = [np.flatnonzero(own) for own in (side, ~side)]
    if (fewest := min(map(len, groups))) < _FEWEST_OF_EACH:
        return False
    first, second = (group[:: 1 + len(group) // _MOST_COMPARED] for group in groups)

    def likeness(some: np.ndarray, others: np.ndarray) -> float:
        # Windows that share their sound, or in which the same words are said again, are alike whoever speaks.
        cosines = vectors[some] @ vectors[others].T
        counted = cosines[(np.abs(times[some, None] - times[others]) > _WINDOW) & (cosines < _SAME_WORDS)]
        return float(counted.mean()) if len(counted) else 0.0

    contrast = (likeness(first, first) + likeness(second, second)) / 2 - likeness(first, second)
    return contrast > max(_LEAST_CONTRAST, _LEAST_CONTRAST / 2 + _CHANCE_CONTRAST / fewest)
