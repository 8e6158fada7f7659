"""Packed Whisper, against each turn alone and against faster-whisper's batched pipeline on the whole recording."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import chain
from multiprocessing import get_context

import numpy as np
import torch
from faster_whisper import BatchedInferencePipeline, WhisperModel
from torchaudio.functional import edit_distance
from whisper.normalizers import EnglishTextNormalizer

from ablatory.core import SAMPLE_RATE, Pretrained, Turn
from ablatory.plugins.transcribers import Whisper
from ablatory.plugins.transcribers.loading import converted

from . import released
from .inputs import Inputs, Interview, in_turns, read_rows, samples_of
from .timing import race, ratio

_FEWEST_WORDS, _TURNS_IN_AN_INTERVIEW = 1500, 24
_normalised = EnglishTextNormalizer()


def in_common(first: list[str], second: list[str]) -> int:
    """The length of the longest common subsequence."""
    row = np.zeros(len(second) + 1, dtype=int)
    for word in first:
        row[1:] = np.maximum.accumulate(np.maximum(row[1:], row[:-1] + [word == other for other in second]))
    return int(row[-1])


def quality(interviews: list[Interview], heard: list[list[str]]) -> str:
    """The share in the right turn is the words matched turn by turn, over those matched across whole interviews."""
    errors = words = matched = right = 0
    for (_, turns), texts in zip(interviews, heard, strict=True):
        sides = [[_normalised(text).split() for text in side] for side in ([turn.text for turn in turns], texts)]
        errors += sum(map(edit_distance, *sides))
        words += sum(map(len, sides[0]))
        right += sum(map(in_common, *sides))
        matched += in_common(*(list(chain(*side)) for side in sides))
    return f"WER {errors / words:.2%} of {words} words, {right / matched:.1%} in the right turn"


def unrepeated(inputs: Inputs) -> list[Interview]:
    """Interviews in which no sentence is said twice, and the speaker changes at every turn."""
    rows = list({row["text"]: row for row in inputs.voice_rows()}.values())
    interviews, words = [], 0
    while rows and words < _FEWEST_WORDS:
        taken, rows = rows[:_TURNS_IN_AN_INTERVIEW], rows[_TURNS_IN_AN_INTERVIEW:]
        alternating = chain(*zip(taken[: len(taken) // 2], taken[len(taken) // 2 :], strict=False))
        interviews.append(in_turns([(samples_of(row["audio"]), row["text"]) for row in alternating]))
        words += sum(len(_normalised(turn.text).split()) for turn in interviews[-1][1])
    return interviews


def long_speech(inputs: Inputs) -> list[Interview]:
    return [
        (
            samples_of(table.with_suffix(".opus")),
            [Turn(float(row["start"]), float(row["end"]), "participant", row["text"]) for row in read_rows(table)],
        )
        for table in sorted(inputs.require("long_speech").glob("reader-*.csv"))
    ]


@cache
def _peer() -> BatchedInferencePipeline:
    # In a process of its own, so that it runs as it would without Ablatory's choice of instructions.
    os.environ.pop("CT2_FORCE_CPU_ISA", None)
    return BatchedInferencePipeline(
        WhisperModel(
            str(converted(Pretrained(Whisper().model))), "cpu", compute_type="int8", cpu_threads=torch.get_num_threads()
        )
    )


def with_faster_whisper(samples: np.ndarray) -> None:
    list(_peer().transcribe(samples, "en", beam_size=1)[0])


def measure(inputs: Inputs) -> Iterator[str]:
    packed = Whisper(language="en")
    alone, elsewhere = released.Whisper(packed.model), ProcessPoolExecutor(1, get_context("spawn"))

    def sides(interviews: list[Interview]) -> list[Callable[[], list]]:
        return [
            lambda: [packed.transcribe(samples, turns, None) for samples, turns in interviews],
            lambda: list(elsewhere.map(with_faster_whisper, [samples for samples, _ in interviews])),
            lambda: [[alone(turn.cut(samples)) for turn in turns] for samples, turns in interviews],
        ]

    recordings = [person.recordings[0] for person in inputs.people()[:2]]
    interviews = [(recording.audio.samples(), list(recording.turns)) for recording in recordings]
    race(*sides([(interviews[0][0][: 10 * SAMPLE_RATE], interviews[0][1][:1])]), rounds=1)
    for title, make in (
        ("the interviews", lambda _: interviews),
        ("unrepeated short turns", unrepeated),
        ("long turns", long_speech),
    ):
        given = make(inputs)
        ours, peer, plain = race(*sides(given), rounds=1)
        yield f"{title}: {ratio(ours, plain)}; faster-whisper {ratio(ours, peer)}"
        yield f"{title}: ours {quality(given, ours.result)}; alone {quality(given, plain.result)}"
    elsewhere.shutdown()
