"""Fills in an instrument from a model's probabilities, which works even with a small model."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field

from ...core import (
    Asked,
    Assessment,
    Choice,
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
from .dialogue import Line, dialogue_budget, lines_of
from .passages import Exchange, Match, PassageFinder, exchanges_of
from .rating_form import INSTRUCTIONS, RatingForm

# A second passage is read only if it is almost as near to the item as the first.
_CLOSE_SECOND = 0.06
# The multilingual encoder puts unrelated sentences nearer to an item than the English one does.
_NEAR, _NEAR_ACROSS = 0.14, 0.22
_SUMMARY_SENTENCES = 4
_NO_CHOICE = "The model gave none of the choices that it was offered."
# How much nearer a sentence counts for each e-fold of attention beyond what the other items paid to it.
_WEIGHT_OF_ATTENTION = 0.4

# A text, and the item that is asked about it. None asks for the whole.
Key = tuple[str, Item | None]


class Items(Strategy):
    """The model rates each item on the passage that is about it, and the score is the sum of those ratings.

    An item that no passage is about is "not discussed", and is estimated from the whole text.
    The summary is the participant's own most relevant sentences.
    """

    name = "items"
    version = 4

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
    skim: bool = True
    """Show the text to only the first half of the layers, which is twice as fast. Only Granite 3 2B does so."""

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
        for turns in dialogues:
            self._found[tuple(turns)] = finder.find(turns)
        del finder
        free_memory()

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        if tuple(turns) not in self._found:
            self.prepare([turns])
        matches, instrument = self._found[tuple(turns)], self.questionnaire
        form = RatingForm(instrument, self.system_prompt, model.continues_replies, self.skim)
        everything = list(exchanges_of(turns))
        read = self._to_read(everything, matches, form, model)
        text, lines = _joined(read), [line for exchange in read for line in exchange.sentences]

        sentences = [line.text for line in lines]
        questions = {(text, item): form.question(text, item, sentences) for item in instrument.items or [None]}
        whole = model.consider([*questions.values()])
        evidence = {
            item: self._evidence(matches[item.key], lifts)
            for item, lifts in zip(instrument.items, _lifts(whole, lines), strict=False)
        }
        # Asked about the whole of an interview, a model gives every item its overall impression.
        alone = [(str(match.exchange), item) for item, own in evidence.items() for match in own]
        further = {key: form.question(*key) for key in alone if key not in questions}
        choices = [*whole, *(model.consider([*further.values()]) if further else ())]
        questions |= further
        answers = {
            key: Asked(prompt=at, probabilities=dict(zip(question.choices, chances, strict=True)), held=choice.held)
            for at, ((key, question), choice) in enumerate(zip(questions.items(), choices, strict=True))
            if (chances := choice.probabilities)
        }

        weight = _weight_of_estimates(turns)
        assessment = Assessment(
            summary=_summary(matches, everything),
            # A sum of only the ratings that got through would lean away from the items that a filter stops.
            failure=next((one.failure or _NO_CHOICE for one in choices if not one.probabilities), None),
            share_read=len(text) / len(_joined(everything)),
            prompts=[question.as_messages() for question in questions.values()],
            findings=[self._finding(item, own, answers, text, weight) for item, own in evidence.items()],
            questions=[overall] if (overall := answers.get((text, None))) else [],
        )
        if not assessment.failure:
            assessment.score = _share(overall) if overall else instrument.score_of(assessment.ratings())
            if model.gives_states:
                assessment.states, assessment.passages = _states(whole, lines)
        return assessment

    def _to_read(
        self, everything: list[Exchange], matches: Mapping[str, list[Match]], form: RatingForm, model: LanguageModel
    ) -> list[Exchange]:
        """All of a short text. Of a long one, each item's nearest exchange, then each one's second, while they fit."""
        wording = " ".join(message["content"] for message in form.preamble)
        room, chosen = min(self.whole_tokens, dialogue_budget(model, wording, 1)), set()
        for rank in zip(*map(_nearest_of_each_exchange, matches.values()), strict=True):
            for match in sorted(rank, key=lambda match: -match.nearness):
                if match.exchange not in chosen:
                    room -= model.count_tokens(str(match.exchange))
                    if room < 0 and chosen:
                        return [exchange for exchange in everything if exchange in chosen]
                    chosen.add(match.exchange)
        return everything

    def _evidence(self, matches: Sequence[Match], lifts: Mapping[Line, float]) -> list[Match]:
        """The passages nearest to an item, by the sentence encoder and the model's attention together."""
        lifted = [
            replace(match, nearness=match.nearness + _WEIGHT_OF_ATTENTION * lifts[match.sentence])
            for match in matches
            if match.sentence in lifts
        ]
        ranked = _nearest_of_each_exchange(lifted or matches)
        # Some sentence always gets the most attention, so it takes much of that to overrule the encoder.
        if matches[0].nearness < self.threshold and ranked[0].nearness < 2 * self.threshold:
            return []
        return [match for match in ranked[: self.passages] if match.nearness >= ranked[0].nearness - _CLOSE_SECOND]

    def _finding(
        self, item: Item, evidence: Sequence[Match], answers: Mapping[Key, Asked], text: str, weight: float
    ) -> Finding:
        instrument = self.questionnaire
        keys = {match: (str(match.exchange), item) for match in evidence}
        rests_on = [*keys.values()] or [(text, item)]
        asked = [answers[key] for key in rests_on if key in answers]
        if len(asked) < len(rests_on):
            return Finding(item=item.key, status="failed", questions=asked)
        # Ratings are rounded as they are shown, so that what is shown adds up to the score.
        rating = round(instrument.first_answer + max(map(_expected, asked)), 1)
        if not evidence:
            estimate = round(instrument.answer(item, weight * instrument.trouble(item, rating)), 1)
            return Finding(item=item.key, status="not discussed", rating=estimate, questions=asked)
        match, answer = max(evidence, key=lambda match: _expected(answers[keys[match]])), int(rating + 0.5)
        quoted = match.sentence.text if str(match.exchange) == text else match.exchange.answer
        return Finding(
            item=item.key,
            status="present" if answer > instrument.first_answer else "denied",
            rating=rating,
            answer=answer,
            turns=list(match.sentence.turns),
            quotation=Quotation(text=quoted, turn=match.sentence.turns[0]),
            questions=asked,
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


def _share(asked: Asked) -> float:
    return _expected(asked) / (len(asked.probabilities) - 1)


def _nearest_of_each_exchange(matches: Iterable[Match]) -> list[Match]:
    nearest: dict[Exchange, Match] = {}
    for match in sorted(matches, key=lambda match: -match.nearness):
        nearest.setdefault(match.exchange, match)
    return [*nearest.values()]


def _lifts(choices: Sequence[Choice], lines: Sequence[Line]) -> list[dict[Line, float]]:
    """For each question and sentence, the logarithm of its attention over the mean of all the questions'."""
    if any(choice.attention is None for choice in choices):
        return [{} for _ in choices]
    paid = np.array([choice.attention for choice in choices]).clip(min=1e-9)
    return [dict(zip(lines, row, strict=True)) for row in np.log(paid / paid.mean(axis=0)).tolist()]


def _weight_of_estimates(turns: Sequence[Turn]) -> float:
    """Each further answer is a chance to bring a problem up. One that never does is, in the end, half as bad."""
    return (1 + 1 / sum(line.role == "participant" for line in lines_of(turns))) / 2


def _summary(matches: Mapping[str, list[Match]], exchanges: Sequence[Exchange]) -> str:
    nearest = sorted((own[0] for own in matches.values()), key=lambda match: -match.nearness)
    chosen = list(dict.fromkeys(match.sentence for match in nearest))[:_SUMMARY_SENTENCES]
    return " ".join(line.text for exchange in exchanges for line in exchange.sentences if line in chosen)


def _states(choices: Sequence[Choice], lines: Sequence[Line]) -> tuple[np.ndarray, list[Passage]]:
    """The questions' mean state, and then each sentence's. Without those, the whole text is the one passage."""
    pooled = np.array([choice.state for choice in choices]).mean(axis=0)
    if (each := choices[0].sentence_states) is None:
        whole = Passage(text=" ".join(line.text for line in lines), turn=lines[0].turns[0])
        return np.array([pooled, pooled]), [whole]
    return np.vstack([pooled, each]), [Passage(text=line.text, turn=line.turns[0]) for line in lines]
