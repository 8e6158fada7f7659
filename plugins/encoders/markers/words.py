"""Plain counts of the participant's words."""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from ....core import Recording, text_of, words_in

_NOT_SPEECH = re.compile(r"<[^<>]*>|\[[^\[\]]*\]")
VARIETY_WINDOW = 25
# Common in English, and rare in other languages.
_ENGLISH = frozenset(
    """the and that this with you your it it's i'm i've i'd i'll have has had been being not don't can't didn't but
    they them their there she his what when which would could should about because just very really feel feeling felt
    like think know things some from at all are were does did get got how if or out more much yes yeah""".split()  # noqa: SIM905
)
_LEAST_ENGLISH = 0.1
LISTS = {
    "singular": r"i|i'(m|ve|d|ll)|im|ive|me|my|mine|myself",
    "plural": r"we|we'(re|ve|d|ll)|us|our|ours|ourselves",
    "negations": r"no|not|never|none|nothing|nobody|nowhere|neither|nor|cannot|\w+n't|(do|does|did|ca|wo|is|was)nt",
    "fillers": r"u+[hm]+|e+r+m*|h+m+|m{2,}",
}


def spoken_words(text: str) -> Sequence[str]:
    return words_in(_NOT_SPEECH.sub(" ", text))


def count_words(recordings: Sequence[Recording]) -> dict[str, float]:
    """What cannot be counted is absent."""
    said = [spoken_words(text_of(recording.turns)) for recording in recordings]
    if not (words := [word for own in said for word in own]):
        return {}
    counts = {"words": len(words), **_pace(recordings)}
    if dialogues := [own for own in recordings if any(turn.role == "interviewer" for turn in own.turns)]:
        runs = (turns for own in dialogues for _, turns in groupby(own.turns, lambda turn: turn.role))
        answers = [spoken_words(text_of(turns)) for turns in runs]
        counts |= {"answer": np.mean([len(answer) for answer in answers if answer])} if any(answers) else {}
    if len(words) >= VARIETY_WINDOW:
        kinds = [len(set(words[at : at + VARIETY_WINDOW])) for at in range(len(words) - VARIETY_WINDOW + 1)]
        counts["variety"] = 100 * np.mean(kinds) / VARIETY_WINDOW
    if english := _english(recordings, said):
        for name, pattern in LISTS.items():
            counts[name] = 100 * sum(map(bool, map(re.compile(pattern).fullmatch, english))) / len(english)
    return counts


def _pace(recordings: Sequence[Recording]) -> dict[str, float]:
    words = seconds = 0
    for turn in (turn for recording in recordings for turn in recording.turns):
        if turn.start is not None and turn.end is not None and (said := spoken_words(text_of([turn]))):
            words, seconds = words + len(said), seconds + turn.end - turn.start
    return {"pace": 60 * words / seconds} if seconds > 0 else {}


def _english(recordings: Sequence[Recording], said: Sequence[Sequence[str]]) -> list[str]:
    """The words of the recordings that are in English. Where the corpus does not say, the words themselves do."""
    stated, unknown = (
        [word for recording, own in zip(recordings, said, strict=True) if recording.language == code for word in own]
        for code in ("en", None)
    )
    common = sum(word in _ENGLISH for word in unknown)
    return stated + (unknown if common >= _LEAST_ENGLISH * len(unknown) else [])
