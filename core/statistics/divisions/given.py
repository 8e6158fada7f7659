"""Folds that a file gives."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...data.corpus import Participant
from ...data.visits import inseparable, person_of
from ...support.errors import UserError, shortlist
from ..splits import FEWEST_TO_TRAIN, Fold, Splitter
from .base import Division, Sides

# A model that needs no validation people trains on `validation` too, and never on `dev`.
SIDES = ("train", "validation", "dev", "test")


@dataclass(frozen=True)
class GivenFolds(Division):
    """`places` gives each person's side, by repeat and fold. Both count from 0, however the file names them.

    A person's side holds for each of their visits that has no row of its own. `rule` is the division that the recipe's
    other settings name. None of these three is stored.
    """

    kind, unused = "file", ("protocol", "folds", "repeats")
    account = (
        "A file said who was tested in each split, and who was trained on. A model that stops early or is tuned "
        "did so on the validation people that it named, or else on a fifth of its training people."
    )

    name: str = field(default="", compare=False)
    places: Mapping[tuple[int, int], Mapping[str, str]] = field(default_factory=dict, compare=False)
    rule: Division = field(default=Division(), compare=False)

    def in_place_of(self, rule: Division) -> "GivenFolds":
        return replace(self, rule=rule, column=rule.column, corpus=rule.corpus)

    def strangers(self, known: Collection[str]) -> set[str]:
        """Those whom it names, and who are none of the known people or visits."""
        return self._named - {*known, *map(person_of, known)}

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        splits: Sides = {person.id: sides[person.id] for person in people}
        if self.strangers(splits) == self._named:
            raise UserError(f"{self.name} names nobody who can take part in this run; check its IDs.")
        folds = [self._fold(place, splitter, splits) for place in sorted(self.places)]
        tested: dict[int, list[str]] = defaultdict(list)
        for fold in folds:
            tested[fold.repeat] += fold.test
        if any(sorted(own) != sorted(set(tested[0])) for own in tested.values()):
            raise UserError(f"In {self.name}, every repeat must test the same people, each once; correct it.")
        if self.column:
            groups = {fold.test for fold in self.rule.draw(splitter, people, sides)}
            if any(fold.test not in groups for fold in folds):
                raise UserError(
                    f"The folds of {self.name} are not the values of {self.column}; set only one of the two."
                )
        return folds

    def notices(self, people: Sequence[Participant]) -> list[str]:
        return [f"The folds are those of {self.name}.", *self.rule.notices(people)]

    def title(self) -> str:
        kind = f"{self.folds} split{'s' * (self.folds != 1)} from a file"
        kind += f", leaving one {self.column} out" * bool(self.column)
        kind += f", tested on the corpus {self.corpus}" * bool(self.corpus)
        return kind + f", in each of {self.repeats} repeats" * (self.repeats > 1)

    @property
    def _named(self) -> set[str]:
        return {person for sides in self.places.values() for person in sides}

    def _fold(self, place: tuple[int, int], splitter: Splitter, splits: Sides) -> Fold:
        given = self.places[place]
        sides = {one: side for one in splits if (side := given.get(one) or given.get(person_of(one)))}
        train, validation, dev, test = (tuple(sorted(p for p in sides if sides[p] == side)) for side in SIDES)
        for group in inseparable(sides, splitter.twins):
            if len({sides[person] for person in group}) > 1:
                raise UserError(
                    f"{self.name} puts {shortlist(group)} on different sides, although "
                    "they are one person or have the same audio or text; put them in one fold."
                )
        if reserved := [person for person in (*train, *validation, *dev) if splits[person] == "test"]:
            raise UserError(
                f"{self.name} learns from {shortlist(reserved)}, who are set aside for testing; put them on the test "
                "side, or take them out."
            )
        if not test or len(train) < FEWEST_TO_TRAIN:
            raise UserError(
                f"A fold of {self.name} has {len(train)} people to train on and {len(test)} to test on; give every "
                "fold some of each."
            )
        if validation and dev:
            raise UserError(f"A fold of {self.name} has both validation and dev people; use one of the two.")
        if validation or dev:
            return Fold(*place, train, validation or dev, test, inner_validation=not dev)
        return splitter.with_inner_validation(*place, train, test)
