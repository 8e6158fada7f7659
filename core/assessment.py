"""What a language model said about one person."""

import statistics
from typing import Literal

from pydantic import BaseModel
from typing_extensions import TypedDict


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
    """A question with fixed choices, and the model's probability for each."""

    prompt: int
    probabilities: dict[str, float]


class Finding(BaseModel):
    """The model's view of one PHQ-8 item.

    `answer` is its likeliest answer from 0 to 3, and `expected` the mean answer under its probabilities. Both are None
    where the item was not discussed, or the reply failed. `turns` are the evidence.
    """

    item: str
    status: Literal["present", "denied", "not discussed", "failed"]
    answer: int | None = None
    expected: float | None = None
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


class Assessment(BaseModel):
    """`score` runs from 0 to 1. `parts` is above 1 where the dialogue was too long to be read at once."""

    score: float | None = None
    summary: str | None = None
    failure: str | None = None
    parts: int = 1
    prompts: list[list[Message]] = []
    samples: list[Sample] = []
    findings: list[Finding] = []
    # Questions that belong to no finding.
    questions: list[Asked] = []

    def bounds(self) -> tuple[int, int]:
        """The lowest and highest totals that the findings allow. An item not discussed could be anything."""
        answers = [finding.answer for finding in self.findings if finding.answer is not None]
        return sum(answers), sum(answers) + 3 * (len(self.findings) - len(answers))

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
        )
