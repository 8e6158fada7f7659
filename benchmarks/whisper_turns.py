"""Packed Whisper, against each turn alone and against faster-whisper's batched pipeline on the whole recording."""

import difflib
from collections.abc import Callable, Iterator
from itertools import chain

from faster_whisper import BatchedInferencePipeline
from torchaudio.functional import edit_distance
from whisper.normalizers import EnglishTextNormalizer

from ablatory.core import Pretrained, Turn
from ablatory.plugins.transcribers import Whisper
from ablatory.plugins.transcribers.loading import load_whisper

from . import released
from .inputs import Inputs, Interview, in_turns, read_rows, samples_of
from .timing import race, ratio

_FEWEST_WORDS, _TURNS_IN_AN_INTERVIEW = 1500, 24
_normalised = EnglishTextNormalizer()


def quality(interviews: list[Interview], heard: list[list[str]]) -> str:
    """A word is in the right turn if aligning the whole interview matches it with a word of that turn."""
    errors = words = matched = right = 0
    for (_, turns), texts in zip(interviews, heard, strict=True):
        sides = [[_normalised(text).split() for text in side] for side in ([turn.text for turn in turns], texts)]
        errors += sum(map(edit_distance, *sides))
        words += sum(map(len, sides[0]))
        said_in, heard_in = ([turn for turn, own in enumerate(side) for _ in own] for side in sides)
        alignment = difflib.SequenceMatcher(None, *(list(chain(*side)) for side in sides), autojunk=False)
        for said, found, size in alignment.get_matching_blocks():
            matched += size
            right += sum(said_in[said + step] == heard_in[found + step] for step in range(size))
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


def measure(inputs: Inputs) -> Iterator[str]:
    packed = Whisper(language="en")
    alone, batched = released.Whisper(packed.model), BatchedInferencePipeline(load_whisper(Pretrained(packed.model)))

    def sides(interviews: list[Interview]) -> list[Callable[[], list]]:
        return [
            lambda: [packed.transcribe(samples, turns, None) for samples, turns in interviews],
            lambda: [list(batched.transcribe(samples, "en", beam_size=1)[0]) for samples, _ in interviews],
            lambda: [[alone(turn.cut(samples)) for turn in turns] for samples, turns in interviews],
        ]

    recordings = [person.recordings[0] for person in inputs.people()[:2]]
    interviews = [(recording.audio.samples(), list(recording.turns)) for recording in recordings]
    race(*sides([(samples, turns[:1]) for samples, turns in interviews[:1]])[::2], rounds=1)
    for title, make in (
        ("the interviews", lambda _: interviews),
        ("unrepeated short turns", unrepeated),
        ("long turns", long_speech),
    ):
        given = make(inputs)
        ours, peer, plain = race(*sides(given), rounds=1)
        yield f"{title}: {ratio(ours, plain)}; faster-whisper {ratio(ours, peer)}"
        yield f"{title}: ours {quality(given, ours.result)}; alone {quality(given, plain.result)}"
