"""Finds the language that each person speaks."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from ....core import SAMPLE_RATE, Pretrained, Recording, Samples, UserError
from ..roster import Roster

DETECTOR = "openai/whisper-tiny"
_SAMPLES_HEARD = 30 * SAMPLE_RATE
_MOST_RECORDINGS = 3
_SURE_FROM = 0.9
_NAMES = {
    "english": "en",
    "chinese": "zh",
    "mandarin": "zh",
    "spanish": "es",
    "german": "de",
    "french": "fr",
    "italian": "it",
    "portuguese": "pt",
    "dutch": "nl",
    "greek": "el",
    "japanese": "ja",
    "korean": "ko",
    "eng": "en",
    "zho": "zh",
}


def language_code(name: str) -> str | None:
    """Whisper's code for a name such as 'en', 'en-GB' or 'English', if it has one."""
    name = name.lower().replace("_", "-").partition("-")[0]
    if code := _NAMES.get(name) or (name in _NAMES.values() and name):
        return code
    from whisper.tokenizer import LANGUAGES, TO_LANGUAGE_CODE

    return name if name in LANGUAGES else TO_LANGUAGE_CODE.get(name)


def set_language(person: str, code: str | None, roster: Roster) -> None:
    roster.recordings[person] = [replace(recording, language=code) for recording in roster.recordings[person]]


def detect_languages(people: Sequence[str], roster: Roster, model: str, among: Collection[str] = ()) -> None:
    """A person's recordings are heard together, since one alone is more often mistaken. Doubt leaves it unknown."""
    if roster.intake.is_glance or not people:
        return

    @cache
    def network() -> Any:
        from ...transcribers.loading import load_whisper

        return load_whisper(Pretrained(model))

    def chances(recordings: Sequence[Recording]) -> dict[str, float]:
        share = _SAMPLES_HEARD // len(recordings)
        pieces = [_middle(recording.speech_stream(), share) for recording in recordings]
        return dict(network().detect_language(np.concatenate(pieces))[2])

    try:
        revision = Pretrained(model).revision()
    except UserError as error:
        return roster.note(None, f"Languages were not detected. {error}")
    for done, person in enumerate(people):
        roster.intake.report(f"Detecting languages, {done} of {len(people)}")
        heard = [recording for recording in roster.recordings[person] if recording.speech_spans][:_MOST_RECORDINGS]
        if not heard or not heard[0].audio:
            continue
        identity = ["language", revision, [(recording.digest, recording.speech_spans) for recording in heard]]
        found = roster.intake.remember(heard[0].audio, identity, partial(chances, heard))
        found = {code: found[code] for code in among or found}
        code = max(found, key=found.__getitem__)
        if (chance := found[code] / sum(found.values())) < _SURE_FROM:
            roster.note(person, f"The language is unclear ('{code}' at {chance:.2f}), and is left unknown.")
            continue
        roster.label(person, {"language": code})
        set_language(person, code, roster)


def _middle(samples: Samples, length: int) -> np.ndarray:
    """Recordings tend to open with instructions."""
    start = max(0, (len(samples) - length) // 2)
    return samples[start : start + length]
