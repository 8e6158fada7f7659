"""Scores the eight PHQ-8 items from a model's probabilities, which works even with a small model."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np
from pydantic import Field

from ...core import Asked, Assessment, Finding, LanguageModel, Message, Pretrained, Question, Quotation, Strategy, Turn
from ...core.devices import free_memory
from ..encoders.sentence import DEFAULT_MODEL
from .passages import Match, PassageFinder
from .symptoms import NAMES

_INSTRUCTIONS = (
    "You read an excerpt from an interview and answer one question about the participant as they are now. Symptoms "
    "may be described indirectly. 0 or never: they are fine, or the problem is denied, past or someone else's. "
    "1 or sometimes: on some days. 2 or often: on most days. 3 or always: nearly every day."
)
_DEGREES, _FREQUENCIES = ("0", "1", "2", "3"), ("never", "sometimes", "often", "always")
# A question, an answer, the symptom asked about (None asks how the person is overall), and the right choice.
_WORKED_EXAMPLES = (
    ("Any trouble at night?", "I had terrible insomnia as a student, but not any more.", None, 0),
    ("How are the mornings?", "Just getting dressed takes everything I've got, every day.", "tired", 3),
    ("How is work?", "Mostly fine. Once or twice a week my mind wanders off.", None, 1),
    ("How is your family?", "My sister is miserable and cries a lot. I'm all right myself.", "depressed", 0),
    ("And weekends?", "More often than not I leave the bike in the shed. It's lost its appeal.", None, 2),
    ("How are you eating?", "Now and then I forget lunch.", "appetite", 1),
    ("How have you been?", "It's a grey fog from morning to night, and it never lifts.", None, 3),
    ("Can you follow a film?", "Most evenings I have to keep rewinding.", "concentration", 2),
    ("Do you ever feel worthless?", "Worthless? No, I wouldn't say that at all.", None, 0),
    ("How do you sleep?", "Like a log, thanks.", "sleep", 0),
)
# A second passage is read only if it is almost as near to the symptom as the first.
_CLOSE_SECOND = 0.02
_SUMMARY_SENTENCES = 4


def _ask(passage: str, symptom: str | None) -> tuple[Message, tuple[str, ...]]:
    if symptom is None:
        question, choices = "How much is the participant struggling, from 0 to 3?", _DEGREES
    else:
        question, choices = f"How often does the participant have {NAMES[symptom]}?", _FREQUENCIES
    return {"role": "user", "content": f"{passage}\n\n{question}"}, choices


class Phq8Items(Strategy):
    """Finds where each PHQ-8 item is talked about, and has the model rate that passage from 0 to 3.

    An item that no passage is about is "not discussed". The summary is the participant's own most relevant sentences.
    """

    name = "phq8-items"

    system_prompt: str = _INSTRUCTIONS
    """Comes before the worked examples and the passage."""
    embedding_model: str = DEFAULT_MODEL
    """The sentence encoder that finds the passages. Interviews that are not in English need a multilingual one."""
    threshold: float = Field(default=0.11, ge=-1, le=1)
    """How near a passage must be to a symptom for the item to count as discussed."""
    passages: int = Field(default=2, ge=1, le=8)
    """The most passages read for one item. The one that shows the symptom most decides."""

    zero_weight: float = Field(default=4, gt=0)
    """Multiplies the odds of answering 0, which small models are shy of. Use 1 for a large model."""

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.embedding_model)]

    @cached_property
    def _found(self) -> dict[tuple[Turn, ...], dict[str, list[Match]]]:
        return {}

    def prepare(self, dialogues: Iterable[Sequence[Turn]]) -> None:
        finder = PassageFinder(self.embedding_model)
        for turns in dialogues:
            self._found[tuple(turns)] = {symptom: own[: self.passages] for symptom, own in finder.find(turns).items()}
        del finder
        free_memory()

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        if tuple(turns) not in self._found:
            self.prepare([turns])
        matches = self._found[tuple(turns)]
        read = {
            symptom: [m for m in own if m.nearness >= max(self.threshold, own[0].nearness - _CLOSE_SECOND)]
            for symptom, own in matches.items()
        }
        nearest = sorted((own[0] for own in matches.values()), key=lambda match: -match.nearness)
        wanted = [(str(m.passage), about) for symptom, own in read.items() for m in own for about in (None, symptom)]
        keys = list(dict.fromkeys(wanted or [(str(nearest[0].passage), None)]))
        questions = [self._question(*key) for key in keys]
        answers = {
            key: Asked(prompt=index, probabilities=dict(zip(question.choices, chances, strict=True)))
            for index, (key, question, chances) in enumerate(zip(keys, questions, model.choose(questions), strict=True))
            if chances
        }
        findings = [self._finding(symptom, own, answers) for symptom, own in read.items()]
        ratings = [finding.expected for finding in findings if finding.expected is not None]
        if not wanted and answers:
            ratings = [float(self._combined(list(answers.values())) @ np.arange(4))]
        sentences = list(dict.fromkeys(match.sentence for match in nearest))[:_SUMMARY_SENTENCES]
        return Assessment(
            score=fmean(ratings) / 3 if ratings else None,
            summary=" ".join(sentence.text for sentence in sorted(sentences, key=lambda sentence: sentence.turns)),
            failure=None if ratings else "The model gave none of the choices that it was offered.",
            prompts=[list(question.messages) for question in questions],
            findings=findings,
            questions=[] if wanted else list(answers.values()),
        )

    def _question(self, passage: str, symptom: str | None) -> Question:
        messages: list[Message] = [{"role": "system", "content": self.system_prompt}]
        for question, answer, about, right in _WORKED_EXAMPLES:
            asked, choices = _ask(f"Interviewer: {question}\nParticipant: {answer}", about)
            messages += [asked, {"role": "assistant", "content": choices[right]}]
        asked, choices = _ask(passage, symptom)
        return Question([*messages, asked], choices)

    def _combined(self, questions: Sequence[Asked]) -> np.ndarray:
        """The overall question hears denials best, and the symptom's own hears how often, so the two are multiplied."""
        product = np.prod([np.array([*asked.probabilities.values()]) + 1e-3 for asked in questions], axis=0)
        product[0] *= self.zero_weight
        return product / product.sum()

    def _finding(self, symptom: str, matches: Sequence[Match], answers: dict[tuple[str, str | None], Asked]) -> Finding:
        rated = [
            (match, questions)
            for match in matches
            if (
                questions := [
                    answers[key] for about in (None, symptom) if (key := (str(match.passage), about)) in answers
                ]
            )
        ]
        if not rated:
            return Finding(item=symptom, status="failed" if matches else "not discussed")
        match, questions = max(rated, key=lambda pair: self._combined(pair[1]) @ np.arange(4))
        chances = self._combined(questions)
        answer = int(chances.argmax())
        return Finding(
            item=symptom,
            status="present" if answer else "denied",
            answer=answer,
            expected=float(chances @ np.arange(4)),
            confidence=float(chances[answer]),
            turns=list(match.sentence.turns),
            quotation=Quotation(text=match.sentence.text, turn=match.sentence.turns[0]),
            questions=[asked for _, own in rated for asked in own],
        )
