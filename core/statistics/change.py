"""With visits, a model may tell people apart, follow each person's change, or both. These are measured apart."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ..data.targets import Target
from ..data.visits import person_of
from .clinical import share_of
from .differences import FEWEST_PEOPLE, Difference, Terms, contrast, difference
from .divisions import Division
from .metrics import Estimate, person_numbers
from .predictions import Predictions

LAST_VISIT = "same as last visit"
# The bootstrap's variance falls short for few people. This was set in benchmarks/visits.py.
_FOR_FEW_PEOPLE = 6
_NUMBER = Target(name="", task="regression")
# How many of their person's visits came before, by ID.
Places = Mapping[str, int]


def _rows_by_person(scored: Predictions, places: Places) -> list[list[int]]:
    rows: dict[str, list[int]] = {}
    for row in sorted(range(len(scored.people)), key=lambda row: places[scored.people[row]]):
        rows.setdefault(person_of(scored.people[row]), []).append(row)
    return sorted(rows.values())


def _consecutive(scored: Predictions, places: Places) -> tuple[Predictions, Predictions]:
    """For each visit that follows another of its person's: the one before it, and itself."""
    pairs = [pair for rows in _rows_by_person(scored, places) for pair in pairwise(rows)]
    earlier, later = np.array(pairs, dtype=int).reshape(-1, 2).T
    return scored.select(earlier), scored.select(later)


def same_as_last_visit(scored: Predictions, places: Places) -> tuple[Predictions, Predictions]:
    """The control that repeats the person's last true label, and the run, both on the visits that have one."""
    earlier, later = _consecutive(scored, places)
    outputs = (
        np.eye(scored.target.outputs)[earlier.truth.astype(int)] if scored.target.classes else earlier.truth[:, None]
    )
    return replace(later, outputs=np.broadcast_to(outputs, later.outputs.shape)), later


def between_people(scored: Predictions, places: Places) -> dict[str, Any]:
    """Each person once: their mean over their visits, or, since classes have no mean, their first visit."""
    people = scored.select(np.array([rows[0] for rows in _rows_by_person(scored, places)]))
    if scored.target.classes:
        chance = {"auc": 0.5, "uar": 1 / max(2, len(np.unique(people.truth)))}
        return _summary(people, people.metrics(), chance, difference(_always(people, 0.5), people, "auc"))
    numbers = person_numbers([*people.people, *scored.people])[len(people.people) :]

    def mean(values: np.ndarray) -> np.ndarray:
        return np.bincount(numbers, values) / np.bincount(numbers)

    outputs = np.array([mean(repeat[:, 0]) for repeat in scored.outputs])[..., None]
    people = replace(people, truth=mean(scored.truth), outputs=outputs)
    chance = {"r": 0.0, "ccc": 0.0, "mae": float(np.abs(people.guesses[..., 0] - people.truth).mean())}
    return _summary(people, people.metrics(), chance, contrast([(1, people)], "r")) | {"visits": len(numbers)}


def within_people(scored: Predictions, places: Places) -> dict[str, Any]:
    """The predicted change from each visit to the next against the true one. `visits` counts those changes.

    For classes, `direction` is the share of changes of class at which the probabilities moved the same way.
    """
    earlier, later = _consecutive(scored, places)
    changes = replace(later, truth=later.truth - earlier.truth, outputs=later.outputs - earlier.outputs)
    if not changes.truth.any():
        reason = "Nobody's label changes between visits." if later.people else "Nobody has two scored visits."
        return _summary(changes, {}, {}, Difference("")) | {"reason": reason}
    if not scored.target.classes:
        chance = {"r": 0.0, "ccc": 0.0, "mae": float(np.abs(changes.truth).mean())}
        summary = _summary(changes, _pooled(changes).metrics(), chance, _test([(1, changes)], "r"))
        return summary | {"against_no_change": difference(_always(changes, 0), changes, "mae").to_document()}
    rows, old, new = np.arange(len(later.people)), earlier.truth.astype(int), later.truth.astype(int)
    right = (np.sign((changes.outputs[:, rows, new] - changes.outputs[:, rows, old]).round(12)) + 1) / 2
    # As predictions of 1, whose mean error is then the share of wrong directions.
    moves = replace(changes, target=_NUMBER, truth=np.ones(len(rows)), outputs=right[..., None]).select(old != new)
    direction = share_of(moves.decisions(), moves.truth, person_numbers(moves.people))
    gap = _test([(-1, _always(moves, 0.5)), (1, moves)], "mae")
    return _summary(moves, {"direction": direction}, {"direction": 0.5}, gap)


def _pooled(changes: Predictions) -> Predictions:
    """A fold's offset cancels out of a change, so only sites are kept apart."""
    return changes if changes.division.column else replace(changes, folds=np.zeros_like(changes.folds))


def _test(terms: Terms, metric: str) -> Difference:
    """Unless the folds are sites, it is enough to resample people."""
    if (changes := terms[0][1]).division.column:
        return contrast(terms, metric)
    plain = Division() if changes.division.knows_training else changes.division
    gap = contrast([(share, replace(_pooled(own), division=plain)) for share, own in terms], metric)
    if not gap.evidence:
        return gap
    error = gap.evidence.error * (1 + _FOR_FEW_PEOPLE / changes.person_count) ** 0.5
    return Difference(metric, gap.value, p=replace(gap.evidence, error=error).p())


def _always(rows: Predictions, answer: float) -> Predictions:
    return replace(rows, outputs=np.full_like(rows.outputs, answer))


def _summary(
    rows: Predictions, metrics: Mapping[str, Estimate], chance: dict[str, float], gap: Difference
) -> dict[str, Any]:
    """`chance` is what a model that knows nothing would score, and `gap` tests the first of its metrics."""
    reason = gap.reason
    if reason and rows.person_count >= FEWEST_PEOPLE:
        reason = "The predictions or the labels vary too little."
        if (column := rows.division.column) and not rows.is_cross_validated:
            reason = f"Only one {column} has such people, and a verdict needs two."
    return {
        "people": rows.person_count,
        "visits": len(rows.people),
        "metrics": {name: metrics[name] for name in chance},
        "guessing": chance,
        "verdict": gap.verdict,
        "p": gap.p,
        "reason": reason,
    }
