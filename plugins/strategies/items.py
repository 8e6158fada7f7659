"""Fills in an instrument from a model's probabilities, which works even with a small model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from statistics import fmean
from typing import Self

import numpy as np
from pydantic import Field

from ...core import (
    Asked,
    Assessment,
    Finding,
    Item,
    LanguageModel,
    Languages,
    Passage,
    Pretrained,
    Quotation,
    Strategy,
    Turn,
    free_memory,
)
from ..readability import able_to_read, sentence_encoder
from .dialogue import dialogue_budget
from .passages import Exchange, Match, PassageFinder, exchanges_of
from .rating_form import INSTRUCTIONS, RatingForm

# A second passage is read only if it is almost as near to the item as the first.
_CLOSE_SECOND = 0.02
# The multilingual encoder puts unrelated sentences nearer to an item than the English one does.
_NEAR, _NEAR_ACROSS = 0.14, 0.22
_SUMMARY_SENTENCES = 4
_NO_CHOICE = "The model gave none of the choices that it was offered."
# Each step of the trace costs one more question.
_MOST_STEPS = 12
# The encoder sorts texts by length, so it pads less where it is given many.
_DIALOGUES_AT_ONCE = 64

# A text, and the item that is asked about it. None asks for the whole.
Key = tuple[str, Item | None]


class Items(Strategy):
    """The model reads the person's words once and rates every item, and then each item's own passage for evidence.

    An item that no passage is about is "not discussed". The summary is the participant's own most relevant sentences.
    """

    name = "items"
    version = 3

    system_prompt: str = INSTRUCTIONS
    """Comes before the items and the worked examples. It may use `{instrument}`, `{measures}` and `{time_frame}`."""
    embedding_model: str = "auto"
    """The sentence encoder that finds the passages. `auto` chooses one that reads the corpus's language."""
    threshold: float = Field(default=_NEAR, ge=-1, le=1)
    """How near a passage must be to an item for the item to count as discussed. Outside English, 0.14 becomes 0.22."""
    passages: int = Field(default=2, ge=1, le=8)
    """The most passages read for one item. The one that shows it most decides."""
    whole_tokens: int = Field(default=800, ge=256)
    """A text of up to this many tokens is read whole. Of a longer one, the passages nearest to the items are read."""

    def for_languages(self, languages: Languages) -> Self:
        chosen = able_to_read(self, "embedding_model", languages)
        is_swapped = self.embedding_model == "auto" and chosen.embedding_model != sentence_encoder("auto")
        return (
            chosen.model_copy(update={"threshold": _NEAR_ACROSS}) if is_swapped and self.threshold == _NEAR else chosen
        )

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(sentence_encoder(self.embedding_model))]

    @cached_property
    def _found(self) -> dict[tuple[Turn, ...], dict[str, list[Match]]]:
        return {}

    def prepare(self, dialogues: Iterable[Sequence[Turn]]) -> None:
        finder = PassageFinder(self.embedding_model, self.questionnaire)
        waiting = iter(dialogues)
        while batch := [*map(tuple, islice(waiting, _DIALOGUES_AT_ONCE))]:
            self._found.update(zip(batch, finder.find(batch), strict=True))
        del finder
        free_memory()

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        if tuple(turns) not in self._found:
            self.prepare([turns])
        matches, instrument = self._found[tuple(turns)], self.questionnaire
        form = RatingForm(instrument, self.system_prompt, model.continues_replies)
        everything = list(exchanges_of(turns))
        read = self._to_read(everything, matches, form, model)
        evidence = {item: self._evidence(matches[item.key]) for item in instrument.items}
        steps = _steps(read) if model.gives_states else {}
        whole: list[Key] = [(_joined(read), item) for item in (None, *instrument.items)]
        kept = list(dict.fromkeys(whole + [(str(m.exchange), item) for item, own in evidence.items() for m in own]))
        questions = {key: form.question(*key) for key in kept}
        for text in steps:
            questions.setdefault((text, None), replace(form.question(text, None), only_state=True))
        choices = dict(zip(questions, model.consider(list(questions.values())), strict=True))
        answers = {
            key: Asked(prompt=at, probabilities=dict(zip(questions[key].choices, chances, strict=True)), held=one.held)
            for at, key in enumerate(kept)
            if (chances := (one := choices[key]).probabilities)
        }
        findings = [self._finding(item, own, answers, whole[0][0]) for item, own in evidence.items()]
        # A mean of only the ratings that got through would lean away from the items that a filter stops.
        failures = [choices[key].failure or _NO_CHOICE for key in whole if key not in answers]
        score = None if failures else self._score(findings, answers[whole[0]])
        nearest = sorted((own[0] for own in matches.values()), key=lambda match: -match.nearness)
        summary = list(dict.fromkeys(match.sentence for match in nearest))[:_SUMMARY_SENTENCES]
        assessment = Assessment(
            score=score,
            summary=" ".join(line.text for one in everything for line in one.sentences if line in summary),
            failure=next(iter(failures), None),
            share_read=len(_joined(read)) / len(_joined(everything)),
            prompts=[questions[key].as_messages() for key in kept],
            findings=findings,
            questions=[answers[key] for key in whole[:1] if key in answers],
        )
        if steps and not failures:
            pooled = np.array([choices[key].state for key in whole]).mean(axis=0)
            assessment.states = np.array([pooled, *(choices[text, None].state for text in steps)])
            assessment.passages = list(steps.values())
        return assessment

    def _to_read(
        self, everything: list[Exchange], matches: Mapping[str, list[Match]], form: RatingForm, model: LanguageModel
    ) -> list[Exchange]:
        """All of a short text. Of a long one, each item's nearest exchange, then each one's second, while they fit."""
        wording = " ".join(message["content"] for message in form.preamble)
        room, chosen = min(self.whole_tokens, dialogue_budget(model, wording, 1)), set()
        for rank in zip(*matches.values(), strict=True):
            for match in sorted(rank, key=lambda match: -match.nearness):
                if match.exchange not in chosen:
                    room -= model.count_tokens(str(match.exchange))
                    if room < 0 and chosen:
                        return [exchange for exchange in everything if exchange in chosen]
                    chosen.add(match.exchange)
        return everything

    def _evidence(self, matches: Sequence[Match]) -> list[Match]:
        nearest = max(self.threshold, matches[0].nearness - _CLOSE_SECOND)
        return [match for match in matches[: self.passages] if match.nearness >= nearest]

    def _score(self, findings: Sequence[Finding], overall: Asked) -> float:
        """The mean of the ratings, in which the overall one counts like an item."""
        instrument = self.questionnaire
        items = zip(instrument.items, findings, strict=True)
        shares = [instrument.trouble(item, found.estimate) for item, found in items if found.estimate is not None]
        return fmean([*shares, _expected(overall) / (len(overall.probabilities) - 1)])

    def _finding(self, item: Item, evidence: Sequence[Match], answers: Mapping[Key, Asked], whole: str) -> Finding:
        first, overall = self.questionnaire.first_answer, answers.get((whole, item))
        rated = {match: answers[key] for match in evidence if (key := (str(match.exchange), item)) in answers}
        finding = Finding(
            item=item.key,
            status="failed" if evidence or not overall else "not discussed",
            estimate=overall and first + _expected(overall),
            questions=[*{asked.prompt: asked for asked in (overall, *rated.values()) if asked}.values()],
        )
        if not rated:
            return finding
        match = max(rated, key=lambda match: _expected(rated[match]))
        chances = np.array([*rated[match].probabilities.values()])
        place = int(chances.argmax())
        return finding.model_copy(
            update={
                "status": "present" if place else "denied",
                "answer": first + place,
                "expected": first + _expected(rated[match]),
                "confidence": float(chances[place]),
                "turns": list(match.sentence.turns),
                "quotation": Quotation(text=match.sentence.text, turn=match.sentence.turns[0]),
            }
        )


class Phq8Items(Items):
    """`items`, which scores the PHQ-8 whatever the target is."""

    name = "phq8-items"

    instrument: str | None = "phq8"
    """The instrument that is scored."""


def _expected(asked: Asked) -> float:
    return sum(place * chance for place, chance in enumerate(asked.probabilities.values()))


def _joined(exchanges: Iterable[Exchange]) -> str:
    return "\n".join(map(str, exchanges))


def _steps(read: Sequence[Exchange]) -> dict[str, Passage]:
    """Ever longer beginnings of the text, each with the sentences that it adds. The last is the whole."""
    ends = [(at, count) for at, exchange in enumerate(read) for count in range(1, len(exchange.sentences) + 1)]
    steps = {}
    for group in np.array_split(np.array(ends), min(len(ends), _MOST_STEPS)):
        added, (at, count) = [read[at].sentences[count - 1] for at, count in group], group[-1]
        text = _joined([*read[:at], replace(read[at], sentences=read[at].sentences[:count])])
        steps[text] = Passage(text=" ".join(line.text for line in added), turn=added[0].turns[0])
    return steps
