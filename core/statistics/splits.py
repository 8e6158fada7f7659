"""Folds of people. They depend on the people, the target and the seed alone, so that runs can be paired."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from ..data.targets import Target
from ..data.visits import count_people, inseparable, person_of
from ..support.errors import UserError

INNER_FOLDS = 5
FEWEST_TO_TRAIN = 2


@dataclass(frozen=True)
class Fold:
    """Three groups with nobody in common."""

    repeat: int
    number: int
    train: tuple[str, ...]
    validation: tuple[str, ...]
    test: tuple[str, ...]
    # Whether a model that needs no validation people may train on them: never on a dev split, nor in a holdout.
    inner_validation: bool = True

    @classmethod
    def of(cls, repeat: int, number: int, *sides: Collection[str], inner_validation: bool = True) -> "Fold":
        train, validation, test = (tuple(sorted(side)) for side in sides)
        return cls(repeat, number, train, validation, test, inner_validation)

    @property
    def learners(self) -> tuple[str, ...]:
        """Those whom a model learns from if it needs no validation people."""
        return self.train + self.validation * self.inner_validation


@dataclass(frozen=True)
class Splitter:
    """`values` holds the encoded label of everyone who has one. A person's visits stay together, as do `twins`."""

    values: Mapping[str, float]
    target: Target
    seed: int
    twins: Collection[Collection[str]] = ()

    def testing(self, repeat: int, number: int, test: Collection[str]) -> Fold:
        """Everyone else trains."""
        return self.with_inner_validation(repeat, number, self.values.keys() - set(test), test)

    def with_inner_validation(self, repeat: int, number: int, rest: Collection[str], test: Collection[str]) -> Fold:
        validation = max(self.deal(rest, INNER_FOLDS, (repeat, number, 1)), key=len)
        if count_people(rest) - count_people(validation) < FEWEST_TO_TRAIN:
            raise UserError(f"A fold would have only {count_people(rest)} people to learn from; use a larger corpus.")
        return Fold.of(repeat, number, set(rest) - set(validation), validation, test)

    def deal(self, people: Collection[str], hands: int, draw: tuple[int, ...]) -> list[list[str]]:
        """Shuffle, order by stratum, and deal like cards, so that every hand gets its share of every stratum."""
        units = inseparable(people, self.twins)
        first_people = ([one for one in unit if person_of(one) == person_of(unit[0])] for unit in units)
        strata = self._strata(np.array([median_low(self.values[one] for one in own) for own in first_people]))
        random = np.random.default_rng([self.seed, *draw])
        order = np.lexsort((random.random(len(units)), strata))
        seats = random.permutation(hands)
        return [[person for index in order[seat::hands] for person in units[index]] for seat in seats]

    def inner_folds(self, rows: Sequence[str], count: int, draw: tuple[int, ...]) -> list[np.ndarray]:
        """For each fold that gets anyone, which rows are held out. A row is an ID, which its copies repeat."""
        return [np.isin(rows, hand) for hand in self.deal(set(rows), count, draw) if hand]

    def full_hands(self, people: Collection[str], folds: int, repeat: int) -> list[list[str]]:
        if folds > len(people) or not all(hands := self.deal(people, folds, (repeat,))):
            raise UserError(f"{count_people(people)} labelled people cannot fill {folds} folds; use fewer folds.")
        return hands

    def _strata(self, values: np.ndarray) -> np.ndarray:
        groups = self.target.groups(values)
        return groups if groups is not None else np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75]), values)


def people_in(folds: Iterable[Fold]) -> set[str]:
    return {person for fold in folds for person in (*fold.train, *fold.validation, *fold.test)}


def tied_to(some: set[str], everyone: Collection[str], twins: Collection[Collection[str]]) -> set[str]:
    """These, with their people's other visits and their twins."""
    return some.union(*(group for group in inseparable(everyone, twins) if some.intersection(group)))
