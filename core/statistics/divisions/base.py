"""What every way of dividing people into those who train and those who test has in common."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

from ...data.corpus import Participant, Split
from ..intervals import FOR_FITTING, describe_intervals
from ..resampling import RESAMPLES
from ..splits import Fold, Splitter
from . import evidence
from .evidence import FOR_UNKNOWN_TRAINING, Evidence, Gap

Sides = Mapping[str, Split | None]
KINDS: dict[str, type["Division"]] = {}
_FEW_FOLDS = 10
_OVER_PEOPLE = f"a t-test with the standard error of a paired bootstrap of {RESAMPLES} resamples of people"


@dataclass(frozen=True)
class Division:
    """It draws a run's folds, chooses its intervals and its test, and says what it did. A run stores its own.

    Its `wording` is a few words that can follow "evaluated by", and its `account` sentences from which the folds could
    be drawn again. Both may name its fields in braces.

    `column` names the label whose values are the folds, and `corpus` the one that is tested on, where there is either.
    `earlier` says that the run was scored with r and AUC pooled over the folds, and with percentile intervals.
    """

    kind: ClassVar[str]
    wording: ClassVar[str]
    account: ClassVar[str]
    # Whether a recipe chooses it by its kind, as its `protocol`.
    is_protocol: ClassVar[bool] = False
    scores_test_split: ClassVar[bool] = False
    has_one_test_side: ClassVar[bool] = False
    knows_training: ClassVar[bool] = True
    # The recipe's settings that have no say in it.
    unused: ClassVar[tuple[str, ...]] = ()

    folds: int = 1
    repeats: int = 1
    column: str | None = None
    corpus: str | None = None
    earlier: bool = False

    def __init_subclass__(cls) -> None:
        KINDS[cls.kind] = cls

    @staticmethod
    def from_document(document: Mapping[str, Any]) -> "Division":
        return KINDS[document["kind"]](**{key: value for key, value in document.items() if key != "kind"})

    def to_document(self) -> dict[str, Any]:
        return {"kind": self.kind} | {own.name: getattr(self, own.name) for own in fields(self) if own.compare}

    def check(self, labels: Collection[str], giving_away: Collection[str]) -> None:
        """Raises a UserError if it cannot divide a corpus with these labels. `giving_away` follow from the target."""

    def without_a_fold(self, people: Sequence[Participant], twins: Collection[Collection[str]]) -> dict[str, str]:
        """Why any of the people cannot be placed."""
        return {}

    def draw(self, splitter: Splitter, people: Sequence[Participant], sides: Sides) -> list[Fold]:
        raise NotImplementedError

    def as_drawn(self, folds: Sequence[Fold]) -> Self:
        """With the numbers that the folds came to have."""
        repeats = len({fold.repeat for fold in folds})
        return replace(self, folds=len(folds) // repeats, repeats=repeats)

    def notices(self, people: Sequence[Participant]) -> list[str]:
        return []

    @property
    def takes_turns(self) -> bool:
        """Whether the people who test one model also train another."""
        return not self.knows_training or (self.folds > 1 and not self.has_one_test_side)

    def test(self, gap: Gap, *, of_guessing: bool = False) -> Evidence | None:
        """None where the metric is undefined in too many folds."""
        if widening := self._widening(gap.people, of_guessing):
            return evidence.over_people(gap.estimates, gap.resampled(), gap.people, widening)
        return evidence.over_groups(gap) if self.column else evidence.over_folds(gap)

    def _widening(self, people: int, of_guessing: bool) -> float | None:
        """What the variance over people is multiplied by, or None where the test is over folds or groups."""
        if not self.knows_training:
            return FOR_UNKNOWN_TRAINING**2
        if self.column:
            return None
        if not self.takes_turns:
            return 1
        # A test over so few folds could not tell even a plain signal from guessing. Against a constant, only one model
        # was fitted, and that at most doubles the variance.
        is_few = of_guessing and self.folds * self.repeats < _FEW_FOLDS
        return FOR_FITTING * (1 + evidence.FOR_FEW_PEOPLE / people) if is_few else None

    def title(self) -> str:
        repeated = f", repeated {self.repeats} times" * (self.repeats > 1 and self.knows_training)
        return self.wording.format_map(vars(self)) + repeated

    def method(self) -> str:
        return self.account.format_map(vars(self))

    def intervals(self) -> str:
        """Sentences on how the metrics and their intervals were worked out."""
        return describe_intervals(takes_turns=self.takes_turns, earlier=self.earlier)

    def test_name(self, metric: str, people: int, *, of_guessing: bool = False) -> str:
        """Words that can follow "tested by"."""
        if not self.knows_training:
            return f"{_OVER_PEOPLE}, multiplied by {FOR_UNKNOWN_TRAINING} since the training people are not known"
        if self.column:
            return (
                f"a t-test whose variance is {evidence.FOR_PEOPLE_IN_GROUPS} times that of a paired bootstrap over "
                f"people, plus Nadeau and Bengio's over the values of {self.column}, with Satterthwaite's degrees of "
                "freedom"
            )
        if not self.takes_turns:
            return _OVER_PEOPLE
        if factor := self._widening(people, of_guessing):
            return f"{_OVER_PEOPLE}, with its variance multiplied by {factor:.2f} to allow for the fitting"
        return (
            "Nadeau and Bengio's corrected t-test over folds, with its variance multiplied by "
            f"{evidence.allowance(metric, people):.2f}, an allowance that was set by simulation"
        )


class Imported(Division):
    """Another tool's predictions. Its file may state folds, and may have come from a cross-validation even if not."""

    kind, knows_training = "imported", False
    wording, account = "another tool's predictions", "How the other tool divided the people is not known."
