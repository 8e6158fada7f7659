"""Finds where in an interview each symptom is talked about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...core import Turn
from ..encoders.sentence import Embedder
from .dialogue import Line, halve_until, lines_of
from .symptoms import CUES

_LONGEST_ANSWER, _LONGEST_QUESTION = 500, 250


@dataclass(frozen=True)
class Passage:
    """An answer, or a part of a long one, with the question before it. Each sentence knows its turn."""

    question: str
    sentences: tuple[Line, ...]

    @property
    def answer(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return f"Interviewer: {self.question}\n" * bool(self.question) + f"Participant: {self.answer}"


@dataclass(frozen=True)
class Match:
    """How near a passage is to a symptom, and which of its sentences is nearest."""

    passage: Passage
    nearness: float
    sentence: Line


def passages_of(turns: Sequence[Turn]) -> Iterator[Passage]:
    question = ""
    for line in lines_of(turns):
        if line.role == "interviewer":
            *_, ending = halve_until(line, lambda text: len(text) <= _LONGEST_QUESTION)
            question = ending.text
            continue
        group: list[Line] = []
        for sentence in _sentences(turns, line):
            if group and sum(len(held.text) for held in (*group, sentence)) > _LONGEST_ANSWER:
                yield Passage(question, tuple(group))
                group = []
            group.append(sentence)
        yield Passage(question, tuple(group))
        question = ""


def _sentences(turns: Sequence[Turn], line: Line) -> Iterator[Line]:
    for index in line.turns:
        for text in filter(None, re.split(r"(?<=[.!?])\s+|(?<=[。！？])", " ".join(turns[index].text.split()))):
            yield from halve_until(Line(line.role, text, (index,)), lambda piece: len(piece) <= _LONGEST_ANSWER)


class PassageFinder:
    def __init__(self, embedding_model: str) -> None:
        self._embedder = Embedder(embedding_model)
        centres = np.stack([self._embedder.embed(cues).mean(axis=0) for cues in CUES.values()])
        # What all the symptoms have in common is taken out, so that gloom in general matches none of them.
        centres -= centres.mean(axis=0)
        self._directions = centres / np.linalg.norm(centres, axis=1, keepdims=True)

    def find(self, turns: Sequence[Turn]) -> dict[str, list[Match]]:
        """Every passage for each symptom, the nearest first."""
        passages = list(passages_of(turns))
        texts = [[f"{p.question} {p.answer}".strip(), *(s.text for s in p.sentences)] for p in passages]
        distinct = list(dict.fromkeys(text for own in texts for text in own))
        nearness = dict(zip(distinct, self._embedder.embed(distinct) @ self._directions.T, strict=True))
        matches: dict[str, list[Match]] = {symptom: [] for symptom in CUES}
        for passage, own in zip(passages, texts, strict=True):
            for symptom, scores in zip(CUES, np.stack([nearness[text] for text in own]).T, strict=True):
                # The whole passage gives the topic, and its nearest sentence catches a passing mention.
                whole, sentences = scores[0], scores[1:]
                matches[symptom].append(
                    Match(passage, float(whole + sentences.max()) / 2, passage.sentences[sentences.argmax()])
                )
        return {symptom: sorted(own, key=lambda match: -match.nearness) for symptom, own in matches.items()}
