"""The ways in which a run draws its folds. A class that is added here with `is_protocol` is offered everywhere."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Self

from ...data.corpus import Label, Participant
from ...data.targets import show_label
from ...data.visits import count_people, in_order, inseparable
from ...support.errors import UserError, shortlist, unknown
from ..splits import Fold, Splitter, tied_to
from .base import KINDS, Division, Imported, Sides
from .given import GivenFolds

__all__ = ["PROTOCOLS", "CrossValidation", "Division", "GivenFolds", "Imported", "choose_division"]

_HOLDOUT_PARTS = 5
_DEALING = (
    "People were shuffled, ordered by their class, or else the severity band or the quartile of their outcome, and "
    "dealt in turn into"
)
_VALIDATION = "Where a network stopped early, or options were searched, a fifth of the training people judged that."


class CrossValidation(Division):
    kind, is_protocol = "cv", True
    wording = "{folds}-fold cross-validation by person"
    account = _DEALING + " {folds} folds. Each was predicted by a model fitted on the rest. " + _VALIDATION

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        return [
            splitter.testing(repeat, number, test)
            for repeat in range(self.repeats)
            for number, test in enumerate(splitter.full_hands(splitter.values, self.folds, repeat))
        ]


class OfficialSplit(Division):
    kind, is_protocol, scores_test_split, unused = "official", True, True, ("folds",)
    wording, has_one_test_side = "the official split", True
    account = (
        "Models were fitted on the corpus's train split, and scored on its test split. One that stops early or is "
        "tuned did so on the dev split, or on a fifth of the train split if there was none."
    )

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        test = {person for person, side in sides.items() if side == "test"}
        dev = {person for person in splitter.values if sides[person] == "dev"} - tied_to(test, sides, splitter.twins)
        train = {person for person in splitter.values if sides[person] == "train"}
        train -= tied_to(test | dev, sides, splitter.twins)
        for name, own in (("train", train), ("test", test)):
            if not own:
                raise UserError(
                    f"Nobody is left to {name} on; check that the official {name} split, or with a test corpus the "
                    "corpus on that side, has people with what the recipe needs."
                )
        if dev:
            return [Fold.of(repeat, 0, train, dev, test, inner_validation=False) for repeat in range(self.repeats)]
        return [splitter.with_inner_validation(repeat, 0, train, test) for repeat in range(self.repeats)]


class Holdout(Division):
    """Each inner fold's model predicts all the people who were set aside, and so counts as a repeat."""

    kind, is_protocol, has_one_test_side = "holdout", True, True
    wording = "a held-out fifth of the people, with {folds} inner folds"
    account = (
        f"{_DEALING} {_HOLDOUT_PARTS} parts, of which the largest was set aside for testing. The others were dealt "
        "into {folds} inner folds. A model was fitted without each of those, and could stop early or be "
        "tuned on it. The figures are the means of those models' on the people who were set aside."
    )

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        test = max(splitter.deal(splitter.values, _HOLDOUT_PARTS, (0, 0, 2)), key=len)
        rest, drawn = splitter.values.keys() - set(test), []
        for repeat in range(self.repeats):
            for number, validation in enumerate(splitter.full_hands(rest, self.folds, repeat)):
                train = rest - set(validation)
                drawn.append(Fold.of(len(drawn), number, train, validation, test, inner_validation=False))
        return drawn

    def as_drawn(self, folds: Sequence[Fold]) -> Self:
        return self


class OtherCorpus(OfficialSplit):
    """The plan puts all of one corpus on the train side, and all of the other on the test side."""

    kind, is_protocol, unused = "corpus", False, ("protocol", "folds")
    wording = "a test on the corpus {corpus}"
    account = (
        "Models were fitted on the whole training corpus, with the people of any official dev or test split, and "
        "scored on the people of {corpus} who were not in both. " + _VALIDATION
    )


class GroupsLeftOut(Division):
    """Each value of a column, such as a site, is a fold. Repeats differ only in their validation people and seeds."""

    kind, unused = "groups", ("protocol", "folds")
    wording = "leaving one {column} out"
    account = (
        "The people with each of the {folds} values of {column} were predicted by a model that was fitted on those "
        "with the other values. " + _VALIDATION
    )

    def check(self, labels: Collection[str], giving_away: Collection[str]) -> None:
        if self.column not in labels:
            raise unknown("label", self.column or "", labels)
        if self.column in giving_away:
            raise UserError(f"'{self.column}' is the target or follows from it; leave out a column such as the site.")

    def without_a_fold(self, people: Sequence[Participant], twins: Collection[Collection[str]]) -> dict[str, str]:
        """Someone who moved belongs where most of their visits were, or else the earliest."""
        column = self.column or ""
        reasons = {person.id: f"Has no {column} label." for person in people if column not in person.labels}
        values = {person.id: person.labels[column] for person in in_order(people) if column in person.labels}
        ranks = {one: rank for rank, one in enumerate(values)}
        for group in inseparable(values, twins):
            home, _ = Counter(values[one] for one in sorted(group, key=ranks.__getitem__)).most_common(1)[0]
            why = f"Has another {column} than the same person's other recordings, which must all be in one fold."
            reasons |= {one: why for one in group if values[one] != home}
        return reasons

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        groups = [*enumerate(self._groups(people).values())]
        return [splitter.testing(repeat, number, test) for repeat in range(self.repeats) for number, test in groups]

    def notices(self, people: Sequence[Participant]) -> list[str]:
        groups = self._groups(people)
        listed = shortlist((f"{name} ({count_people(own)})" for name, own in groups.items()), 12)
        return [
            f"Each fold tests the people of one {self.column}: {listed}. Intervals hold for new people at these, and "
            f"verdicts also allow for how much the {len(groups)} differ."
        ]

    def _groups(self, people: Sequence[Participant]) -> dict[str, list[str]]:
        """The IDs that have each value, in the order of the folds."""
        groups: dict[Label, list[str]] = {}
        for person in people:
            groups.setdefault(person.labels[self.column or ""], []).append(person.id)
        if len(groups) < 2:
            raise UserError(
                f"Everyone in this run has the same {self.column}, so none can be left out; choose another column."
            )
        return {show_label(one): groups[one] for one in sorted(groups, key=lambda one: (isinstance(one, str), one))}


PROTOCOLS = tuple(name for name, kind in KINDS.items() if kind.is_protocol)
_MOST_REPEATS = 200


def choose_division(protocol: str, folds: int, repeats: int, column: str | None, corpus: str | None) -> Division:
    # Every fold is drawn before a run starts, and for its preview too.
    if repeats > _MOST_REPEATS:
        raise UserError(f"A run has at most {_MOST_REPEATS} repeats, and this has {repeats:,}; use fewer.")
    if column and (corpus or protocol != CrossValidation.kind):
        remedy = "do without the test corpus" if corpus else "use the cv protocol"
        raise UserError(f"Leaving one {column} out makes its own folds; {remedy}.")
    kind = OtherCorpus if corpus else GroupsLeftOut if column else KINDS[protocol]
    return kind(folds, repeats, column, corpus)
