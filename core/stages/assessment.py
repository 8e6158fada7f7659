"""What a language model said about one person."""

import statistics
from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

from ...storage.cache import fingerprint
from ..data.instrument import Instrument


class Message(TypedDict):
    role: Literal["system", "user", "assistant"]
    content: str


class Quotation(BaseModel):
    """`turn` is where the words were found. None means that nobody said them."""

    text: str
    turn: int | None


class Sample(BaseModel):
    """One reply. `prompt` is a position in the assessment's prompts, and `counted` marks those behind its result."""

    task: Literal["score", "summary", "item"]
    item: str | None = None
    round: Literal["sample", "draft", "revision"] = "sample"
    part: int = 0
    prompt: int
    reply: str
    reasoning: str = ""
    # The prompt and reply of a second request, for the answer alone, where the first reply ended without one.
    follow_up_prompt: int | None = None
    follow_up_reply: str | None = None
    score: float | None = None
    summary: str | None = None
    failure: str | None = None
    counted: bool = False
    quotations: list[Quotation] = []


class Asked(BaseModel):
    """A question with fixed choices, and the model's probability for each.

    `held` is how much of the model's probability the choices had, before they were scaled to sum to 1.
    """

    prompt: int
    probabilities: dict[str, float]
    held: float | None = None


class Finding(BaseModel):
    """The model's view of one item of an instrument.

    `rating` is what the score adds up: the mean answer under the model's probabilities, or an estimate where the item
    was not discussed. `answer` is the nearest whole answer, and None where it was not discussed or the reply failed.
    `turns` and `quotation` are the evidence.

    A finding without a `rating` is no part of a sum. Its `answer` is the likeliest, with the probability `confidence`,
    `expected` is the mean answer, and `estimate` is what the model expected from the text as a whole.
    """

    item: str
    status: Literal["present", "denied", "not discussed", "failed"]
    rating: float | None = None
    answer: int | None = None
    expected: float | None = None
    estimate: float | None = None
    confidence: float | None = None
    turns: list[int] = []
    quotation: Quotation | None = None
    questions: list[Asked] = []


class Outline(BaseModel):
    """The figures that lists of people are sorted by."""

    samples: int
    failures: int
    spread: float | None
    quotations: int
    invented: int
    answers: dict[str, int | None]
    summary: str | None
    estimates: dict[str, float] = {}
    ratings: dict[str, float] = {}
    words: int | None = None

    def corrected(self, instrument: Instrument, corrections: Mapping[str, int]) -> float | None:
        """The total with a reviewer's answers in place of the model's. None unless it is a sum that they correct."""
        if not (self.ratings and corrections):
            return None
        return instrument.total(instrument.score_of({**self.ratings, **corrections}))


class Passage(BaseModel):
    """Words of the participant's, and the turn that they begin in."""

    text: str
    turn: int


class Assessment(BaseModel):
    """`score` runs from 0, the best total, to 1, the worst. `parts` is above 1 where a dialogue was read in parts.

    `share_read` is below 1 where only the most relevant passages were read. `states` are the model's hidden states,
    where it gives any: first that for the whole text, and then one for each of `passages`.
    They are cached, and never stored in the database.
    """

    model_config = ConfigDict(arbitrary_types_allowed=True)
    # The failure of a person whom a run leaves out, where it has nothing else to predict from.
    FILTERED: ClassVar[str] = "The server's content filter refused the text (content_filter)."

    score: float | None = None
    summary: str | None = None
    failure: str | None = None
    parts: int = 1
    share_read: float = 1.0
    prompts: list[list[Message]] = []
    samples: list[Sample] = []
    findings: list[Finding] = []
    # Questions that belong to no finding.
    questions: list[Asked] = []
    passages: list[Passage] = []
    # What the language model did otherwise than it was asked to.
    concessions: list[str] = []
    states: np.ndarray | None = Field(default=None, exclude=True)

    def ratings(self) -> dict[str, float]:
        return {finding.item: finding.rating for finding in self.findings if finding.rating is not None}

    def bounds(self, instrument: Instrument) -> tuple[float, float]:
        """The lowest and highest totals that the findings allow. An item not discussed could be anything."""
        answers = {finding.item: finding.answer for finding in self.findings if finding.answer is not None}
        known = [instrument.points(item, answers[item.key]) for item in instrument.items if item.key in answers]
        unknown, numbers = len(instrument.items) - len(known), instrument.numbered_answers
        return sum(known) + unknown * min(numbers), sum(known) + unknown * max(numbers)

    def is_reluctant(self) -> bool:
        """Whether the model would mostly rather have written something other than one of its choices."""
        asked = [*self.questions, *(one for finding in self.findings for one in finding.questions)]
        return statistics.fmean([one.held for one in asked if one.held is not None] or [1]) < 0.5

    def is_incomplete(self) -> bool:
        """Whether a failed reply left it without its score or its summary."""
        no_summary = self.summary is None and any(one.failure and one.task == "summary" for one in self.samples)
        return no_summary or (self.score is None and self.outline().failures > 0)

    def completes(self, earlier: "Assessment") -> bool:
        """Whether it may take the place of that one, whose score it must keep."""
        return earlier.is_incomplete() and earlier.score in (None, self.score)

    def reading(self) -> str:
        """A digest of what was asked and answered. Reviews are stored under it, so a change needs a migration."""
        replies, answers = [one.reply for one in self.samples], [one.answer for one in self.findings]
        return fingerprint(self.score, self.summary, self.prompts, replies, answers)

    def outline(self) -> Outline:
        scores = [sample.score for sample in self.samples if sample.score is not None]
        quotations = [quotation for sample in self.samples for quotation in sample.quotations]
        attempts = [sample.failure is not None for sample in self.samples] or [
            f.status == "failed" for f in self.findings
        ]
        return Outline(
            samples=max(len(attempts), 1),
            failures=sum(attempts) or int(self.failure is not None),
            spread=statistics.pstdev(scores) if len(scores) > 1 else None,
            quotations=len(quotations),
            invented=sum(quotation.turn is None for quotation in quotations),
            answers={finding.item: finding.answer for finding in self.findings},
            summary=self.summary,
            estimates={finding.item: finding.estimate for finding in self.findings if finding.estimate is not None},
            ratings={} if self.score is None else self.ratings(),
        )
