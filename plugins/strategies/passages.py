"""Finds where in an interview each item is talked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core import Instrument, Item, Turn
from ..encoders.sentence import Embedder
from .dialogue import Line, halve_until, lines_of

_LONGEST_ANSWER, _LONGEST_SENTENCE, _LONGEST_QUESTION = 800, 400, 250
# Stands in for the other items where an instrument has too few to tell what they have in common.
_ANY_COMPLAINT = ("Things have been hard lately.", "I have a problem.", "I am doing fine.", "How have you been?")
_FEWEST_TO_COMPARE = 3


@dataclass(frozen=True)
class Exchange:
    """An answer, or a part of a long one, with the question before it. Each sentence knows its turn."""

    question: str
    sentences: tuple[Line, ...]

    @property
    def answer(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return f"Interviewer: {self.question}\nParticipant: {self.answer}" if self.question else self.answer


@dataclass(frozen=True)
class Match:
    """How near a sentence, in its exchange, is to an item."""

    exchange: Exchange
    nearness: float
    sentence: Line


def exchanges_of(turns: Sequence[Turn]) -> Iterator[Exchange]:
    question = ""
    for line in lines_of(turns):
        if line.role == "interviewer":
            *_, ending = halve_until(line, lambda text: len(text) <= _LONGEST_QUESTION)
            question = ending.text
            continue
        group: list[Line] = []
        for sentence in _sentences(turns, line):
            if group and sum(len(held.text) for held in (*group, sentence)) > _LONGEST_ANSWER:
                yield Exchange(question, tuple(group))
                group = []
            group.append(sentence)
        yield Exchange(question, tuple(group))
        question = ""


def _sentences(turns: Sequence[Turn], line: Line) -> Iterator[Line]:
    for index in line.turns:
        for text in re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", turns[index].text):
            if words := " ".join(text.split()):
                yield from halve_until(Line(line.role, words, (index,)), lambda piece: len(piece) <= _LONGEST_SENTENCE)


def _texts(exchange: Exchange) -> list[str]:
    return [f"{exchange.question} {exchange.answer}".strip(), *(sentence.text for sentence in exchange.sentences)]


class PassageFinder:
    def __init__(self, embedding_model: str, instrument: Instrument) -> None:
        self._embedder = Embedder(embedding_model, rough=True)
        items = instrument.items or [Item(key=instrument.name, title=instrument.measures)]
        self._keys = [item.key for item in items]
        cues = [item.cues or (item.title, item.asks or item.title) for item in items]
        denials = [item.denials or own for item, own in zip(items, cues, strict=True)]
        self._directions = np.stack([self._towards(cues), self._towards(denials)], axis=2)

    def _towards(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        """A unit column for each group of sentences."""
        compared = [*groups, *[_ANY_COMPLAINT] * (len(groups) < _FEWEST_TO_COMPARE)]
        centres = np.stack([self._embedder.embed(own).mean(axis=0) for own in compared])
        # What all the items have in common is taken out, so that gloom in general matches none of them.
        centres = (centres - centres.mean(axis=0))[: len(groups)].T
        return centres / np.maximum(np.linalg.norm(centres, axis=0), 1e-9)

    def find(self, turns: Sequence[Turn]) -> dict[str, list[Match]]:
        """For each item, every sentence, the nearest first. An instrument without items counts as one.

        A dialogue is embedded by itself, since the rest of a batch would move its figures enough to change a rating.
        """
        exchanges = list(exchanges_of(turns))
        distinct = list(dict.fromkeys(text for exchange in exchanges for text in _texts(exchange)))
        rows = np.tensordot(self._embedder.embed(distinct), self._directions, 1).max(axis=2)
        nearness = dict(zip(distinct, rows, strict=True))
        matches: dict[str, list[Match]] = {key: [] for key in self._keys}
        for exchange in exchanges:
            own = _texts(exchange)
            for key, scores in zip(self._keys, np.stack([nearness[text] for text in own]).T, strict=True):
                # The whole exchange gives the topic, and the sentence catches a passing mention.
                pairs = zip(scores[1:], exchange.sentences, strict=True)
                matches[key] += [Match(exchange, float(scores[0] + score) / 2, line) for score, line in pairs]
        return {key: sorted(own, key=lambda match: -match.nearness) for key, own in matches.items()}
