"""An instrument is a questionnaire or a rating scale. Each is a YAML file, and the core names none of them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from math import floor
from statistics import fmean
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from ..support.options import Options

Key = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_-]*$")]
# Among fewer people, a diagnosis can agree with some cut-off by chance.
_FEWEST_TO_SHOW_A_CUT = 20


class Item(Options):
    key: Key
    """With the instrument's name before it, the column of the person's own answer, such as `NAME_sleep`."""
    title: str
    """What the pages and the language model call the item, in two to four words."""
    asks: str = ""
    """What the item asks about, in your own words. Empty means the title."""
    cues: tuple[str, ...] = ()
    """Things that people say when they have it. The evidence is the sentence that lies nearest to these."""
    denials: tuple[str, ...] = ()
    """Things that people say when they do not have it, which find evidence in the same way."""
    reversed: bool = False
    """Whether a high answer counts as a low score."""


class Instrument(Options):
    name: Key
    """The column of the total. Left out, it is the file's name up to the first dot."""
    title: str
    """What the pages call it."""
    measures: str
    """The trouble that it measures, as a noun for the prompts, such as `anxiety` or `cognitive impairment`."""
    range: tuple[float, float]
    """The lowest and the highest total."""
    worse: Literal["higher", "lower"] = "higher"
    """Which totals mean more trouble."""
    time_frame: str = ""
    """The time that it asks about, such as `the last two weeks`."""
    answers: tuple[str, ...] = Field(default=(), max_length=10)
    """What each item can be answered with, from the lowest number up."""
    first_answer: int = Field(default=0, ge=0)
    """The number of the first answer."""
    items: tuple[Item, ...] = ()
    """Without items, a language model gives only a total."""
    bands: dict[str, float] = {}  # noqa: RUF012
    """Each band's name, with its lowest total."""
    cut_offs: tuple[float, ...] = ()
    """A total at a cut-off, or worse, is past it. Folds and augmentation balance the groups between cut-offs."""
    case_label: str | None = None
    """A yes-or-no label that an import adds, which says who is past the first cut-off."""
    total_overrules: bool = False
    """Whether the total also replaces a `case_label` that the corpus has and that disagrees."""
    related: tuple[str, ...] = ()
    """Other labels that measure the same thing, so that a model may not read one to predict another."""
    columns: tuple[str, ...] = ()
    """Other names of the total's column. The name and the title are known, also with `score` or `total` after them."""
    source: str = ""
    """Where the range and the cut-offs were published."""

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        low, high = self.range
        if low >= high:
            raise ValueError("The range must give the lowest total and then the highest")
        if not all(low <= total <= high for total in (*self.cut_offs, *self.bands.values())):
            raise ValueError("Every cut-off and band must lie within the range")
        if self.items and len(self.answers) < 2:
            raise ValueError("Items need two or more answers")
        for what in ("key", "title"):
            if len({getattr(item, what) for item in self.items}) < len(self.items):
                raise ValueError(f"Each item needs a {what} of its own")
        if self.case_label and not self.cut_offs:
            raise ValueError("A case_label needs a cut-off")
        return self

    @property
    def ends(self) -> tuple[float, float]:
        """The best total and the worst."""
        return self.range if self.worse == "higher" else (self.range[1], self.range[0])

    @property
    def span(self) -> float:
        return self.range[1] - self.range[0]

    @property
    def is_plain_sum(self) -> bool:
        """Whether the items' points add up to the total, with no scaling."""
        last = self.first_answer + len(self.answers) - 1
        return self.range == (len(self.items) * self.first_answer, len(self.items) * last)

    @property
    def numbered_answers(self) -> dict[int, str]:
        return dict(enumerate(self.answers, self.first_answer))

    @property
    def item_labels(self) -> dict[str, Item]:
        """Each item, by the column that holds people's own answers."""
        return {f"{self.name}_{item.key}": item for item in self.items}

    @property
    def ranges(self) -> dict[str, tuple[float, float]]:
        """The lowest and the highest value of each of its columns."""
        answers = (self.first_answer, self.first_answer + len(self.answers) - 1)
        return {self.name: self.range, **dict.fromkeys(self.item_labels, answers)}

    @property
    def family(self) -> set[str]:
        """Every label that would give another of these away."""
        return {*self.ranges, *self.related, *filter(None, [self.case_label])}

    def wording(self) -> dict[str, Any]:
        """What a language model's answers depend on."""
        asked = {"name", "title", "measures", "range", "worse", "time_frame", "answers", "first_answer", "items"}
        return self.model_dump(mode="json", include=asked)

    def total(self, score: float) -> float:
        """A score from 0 (the best) to 1 (the worst), on this scale."""
        best, worst = self.ends
        return best + score * (worst - best)

    def score(self, total: float) -> float:
        best, worst = self.ends
        return (total - best) / (worst - best)

    def points(self, item: Item, answer: float) -> float:
        """What an answer adds to the total."""
        return 2 * self.first_answer + len(self.answers) - 1 - answer if item.reversed else answer

    def trouble(self, item: Item, answer: float) -> float:
        """An answer, from 0 (the best) to 1 (the worst)."""
        share = (self.points(item, answer) - self.first_answer) / (len(self.answers) - 1)
        return share if self.worse == "higher" else 1 - share

    def answer(self, item: Item, trouble: float) -> float:
        """The answer, not always a whole one, that means this much `trouble`."""
        share = trouble if self.worse == "higher" else 1 - trouble
        return self.points(item, self.first_answer + share * (len(self.answers) - 1))

    def score_of(self, answers: Mapping[str, float]) -> float:
        """The score of an answer to each item, by its key. Its `total` is their points' sum, scaled to the range."""
        return fmean(self.trouble(item, answers[item.key]) for item in self.items)

    def band(self, total: float) -> str:
        reached = [(lowest, name) for name, lowest in self.bands.items() if lowest <= total]
        return max(reached)[1] if reached else ""

    def is_case(self, total: float) -> bool:
        return self.score(total) >= self.score(self.cut_offs[0])

    def as_cut_in(self, labels: Sequence[Mapping[str, Any]]) -> Self:
        """With a corpus's own cut-off, where its yes-or-no label is the total cut at another point than the usual."""
        sign = 1 if self.worse == "higher" else -1
        for name in filter(None, (self.case_label, *self.related)) if self.cut_offs else ():
            known = [(row[name], sign * row[self.name]) for row in labels if name in row and self.name in row]
            others, cases = ([total for flag, total in known if flag is side] for side in (False, True))
            if len(known) >= _FEWEST_TO_SHOW_A_CUT and others and cases and max(others) < min(cases):
                usual, lowest, highest = sign * self.cut_offs[0], floor(max(others)) + 1, floor(min(cases))
                if not max(others) < usual <= min(cases):
                    cut = min(max(usual, lowest), highest) if lowest <= highest else min(cases)
                    return self.model_copy(update={"cut_offs": (float(sign * cut),)})
        return self

    def groups(self) -> dict[str, float]:
        """The stretches between the cut-offs, each with its highest total."""
        low, high = self.range
        step = 1 if all(total == int(total) for total in (*self.range, *self.cut_offs)) else 1e-9
        tops = sorted({cut - step * (self.worse == "higher") for cut in self.cut_offs} - {low - step, high})
        edges = pairwise([low - step, *tops, high]) if tops else ()
        return {f"{round(below + step, 6):g}-{top:g}": top for below, top in edges}


def instrument_for(instruments: Iterable[Instrument], target: str | None, labels: Collection[str]) -> Instrument:
    """The instrument that a target belongs to. For any other target, the corpus's first, or else the first of all."""
    return min(
        instruments,
        key=lambda one: (target not in one.ranges, target not in one.family, one.name not in labels),
    )
