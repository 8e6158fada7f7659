"""Folds of people. They depend on the people, the target and the seed alone, so that runs can be paired."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from ..data.corpus import Split
from ..data.targets import Target
from ..data.visits import count_people, inseparable, person_of
from ..support.errors import UserError

INNER_FOLDS = 5
HOLDOUT_PARTS = 5
FEWEST_TO_TRAIN = 2
_MOST_REPEATS = 200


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


@dataclass(frozen=True)
class Splitter:
    """`values` holds the encoded label of everyone who has one. A person's visits stay together, as do `twins`."""

    values: Mapping[str, float]
    target: Target
    seed: int
    twins: Collection[Collection[str]] = ()

    def cross_validation(self, folds: int, repeats: int) -> list[Fold]:
        result = []
        for repeat in _rounds(repeats):
            for number, test in enumerate(self._full_hands(self.values, folds, repeat)):
                result.append(self.with_inner_validation(repeat, number, self.values.keys() - set(test), test))
        return result

    def leaving_out(self, groups: Collection[Collection[str]], repeats: int) -> list[Fold]:
        """Each group is a fold. Repeats differ only in their validation people and their models' seeds."""
        return [
            self.with_inner_validation(repeat, number, self.values.keys() - set(test), test)
            for repeat in _rounds(repeats)
            for number, test in enumerate(groups)
        ]

    def holdout(self, folds: int, repeats: int) -> list[Fold]:
        """One fifth is set aside for good. Each inner fold's model predicts all of it, and so counts as a repeat."""
        test = max(self.deal(self.values, HOLDOUT_PARTS, (0, 0, 2)), key=len)
        rest = self.values.keys() - set(test)
        result = []
        for repeat in _rounds(repeats):
            for number, validation in enumerate(self._full_hands(rest, folds, repeat)):
                sides = (_ordered(rest - set(validation)), _ordered(validation), _ordered(test))
                result.append(Fold(len(result), number, *sides, inner_validation=False))
        return result

    def official(self, splits: Mapping[str, Split | None], repeats: int) -> list[Fold]:
        test = {person for person, split in splits.items() if split == "test"}
        dev = {person for person in self.values if splits[person] == "dev"} - tied_to(test, splits, self.twins)
        train = {person for person in self.values if splits[person] == "train"}
        train -= tied_to(test | dev, splits, self.twins)
        for name, people in (("train", train), ("test", test)):
            if not people:
                raise UserError(
                    f"Nobody is left to {name} on; check that the official {name} split, or with a test corpus the "
                    "corpus on that side, has people with what the recipe needs."
                )
        if dev:
            return [Fold(r, 0, _ordered(train), _ordered(dev), _ordered(test), False) for r in _rounds(repeats)]
        return [self.with_inner_validation(repeat, 0, train, test) for repeat in _rounds(repeats)]

    def with_inner_validation(self, repeat: int, number: int, rest: Collection[str], test: Collection[str]) -> Fold:
        validation = max(self.deal(rest, INNER_FOLDS, (repeat, number, 1)), key=len)
        if count_people(rest) - count_people(validation) < FEWEST_TO_TRAIN:
            raise UserError(f"A fold would have only {count_people(rest)} people to learn from; use a larger corpus.")
        return Fold(repeat, number, _ordered(set(rest) - set(validation)), _ordered(validation), _ordered(test))

    def deal(self, people: Collection[str], hands: int, draw: tuple[int, ...]) -> list[list[str]]:
        """Shuffle, order by stratum, and deal like cards, so that every hand gets its share of every stratum."""
        units = inseparable(people, self.twins)
        first_people = ([one for one in unit if person_of(one) == person_of(unit[0])] for unit in units)
        strata = self._strata(np.array([median_low(self.values[one] for one in own) for own in first_people]))
        random = np.random.default_rng([self.seed, *draw])
        order = np.lexsort((random.random(len(units)), strata))
        seats = random.permutation(hands)
        return [[person for index in order[seat::hands] for person in units[index]] for seat in seats]

    def _full_hands(self, people: Collection[str], folds: int, repeat: int) -> list[list[str]]:
        if folds > len(people) or not all(hands := self.deal(people, folds, (repeat,))):
            raise UserError(f"{count_people(people)} labelled people cannot fill {folds} folds; use fewer folds.")
        return hands

    def _strata(self, values: np.ndarray) -> np.ndarray:
        groups = self.target.groups(values)
        return groups if groups is not None else np.searchsorted(np.quantile(values, [0.25, 0.5, 0.75]), values)


def tied_to(some: set[str], everyone: Collection[str], twins: Collection[Collection[str]]) -> set[str]:
    """These, with their people's other visits and their twins."""
    return some.union(*(group for group in inseparable(everyone, twins) if some.intersection(group)))


def _rounds(repeats: int) -> range:
    """Every fold is drawn before a run starts, and for its preview too."""
    if repeats > _MOST_REPEATS:
        raise UserError(f"A run has at most {_MOST_REPEATS} repeats, and this has {repeats:,}; use fewer.")
    return range(repeats)


def _ordered(people: Collection[str]) -> tuple[str, ...]:
    return tuple(sorted(people))
