"""Markers that a clinician can read."""

from collections.abc import Mapping, Sequence

import numpy as np
from pydantic import Field

from ....core import Participant, PersonEncoder, Recording, text_of
from .speech import Speech
from .words import LISTS, VARIETY_WINDOW, count_words

_ENGLISH = " It is counted in English only."
# Each marker's name, with its unit, and its meaning.
_MARKERS = {
    "pauses": ("Pauses (per minute)", "Silences within an answer, for each minute of answering."),
    "pause": ("Pause length (s)", "The mean length of those silences."),
    "paused": ("Time in pauses (%)", "The share of the answers' time that those silences take."),
    "latency": (
        "Response latency (s)",
        "The median wait from the interviewer's last sound to the participant's first.",
    ),
    "speech": ("Speech rate (syllables/s)", "Syllables heard in each second of answering, pauses included."),
    "articulation": ("Articulation rate (syllables/s)", "Syllables heard in each second, with the pauses taken out."),
    "pitch": ("Pitch (Hz)", "How high the voice is: its median fundamental frequency."),
    "melody": ("Pitch variation (semitones)", "The standard deviation of pitch. A monotonous voice has little."),
    "loudness": ("Loudness (dB)", "The mean level of speech, from full scale. It also depends on the microphone."),
    "stress": ("Loudness variation (dB)", "The standard deviation of that level."),
    "jitter": ("Jitter (%)", "How much the length of one cycle of the voice differs from the next."),
    "shimmer": ("Shimmer (%)", "How much the strength of one cycle of the voice differs from the next."),
    "harmonicity": ("Harmonicity (dB)", "The ratio of tone to noise in the voice. A hoarse or breathy one has less."),
    "words": ("Words (count)", "All that the participant said or wrote."),
    "answer": ("Answer length (words)", "The mean number of words between two of the interviewer's turns."),
    "pace": ("Word rate (per minute)", "Words in each minute of the participant's turns."),
    "variety": ("Word variety (%)", "The share of different words in any 25 that follow one another."),
    "singular": ("First-person singular (% of words)", f"I, me, my, mine and myself.{_ENGLISH}"),
    "plural": ("First-person plural (% of words)", f"We, us, our, ours and ourselves.{_ENGLISH}"),
    "negations": ("Negations (% of words)", f"No, not, never, don't and the like.{_ENGLISH}"),
    "fillers": ("Filled pauses (% of words)", f"Um, uh and the like, where the transcript keeps them.{_ENGLISH}"),
}
_OF_WORDS = ("words", "answer", "pace", "variety", *LISTS)
_NEEDS = {
    **dict.fromkeys(("pauses", "paused", "speech", "articulation"), "there is no running speech, as in a held vowel"),
    **dict.fromkeys(LISTS, "they are counted in English only"),
    "pause": "no pause in running speech was heard",
    "latency": "there are no timed questions",
    "answer": "there is no interviewer",
    "pace": "the words have no times",
    "variety": f"nobody says {VARIETY_WINDOW} words",
}


class Markers(PersonEncoder):
    """Pauses, rates, pitch, loudness, voice quality and word counts, each with a plain name and a unit."""

    name = "markers"
    version = 2

    shortest_pause: float = Field(default=0.25, ge=0.1, le=5)
    """Seconds. A shorter silence is a part of speaking, as before a p or a t."""
    lowest_pitch: float = Field(default=75, ge=40, le=200)
    """Hertz. Lower it for very deep or creaky voices."""
    highest_pitch: float = Field(default=600, ge=250, le=1200)
    """Hertz."""

    def feature_names(self) -> Sequence[str]:
        return list(self.feature_meanings())

    def feature_meanings(self) -> Mapping[str, str]:
        return dict(_MARKERS.values())

    def why_unmeasured(self, name: str, people: Sequence[Participant]) -> str:
        key = next(key for key, (own, _) in _MARKERS.items() if own == name)
        recordings = [own for person in people for own in person.recordings]
        if key in _OF_WORDS and not any(text_of(own.turns) for own in recordings):
            return "there is no transcript"
        if key not in (*_OF_WORDS, "latency") and not any(own.speech_spans for own in recordings):
            return "there is no audio"
        return _NEEDS.get(key, "no voice was heard")

    def lacks(self, person: Participant) -> str | None:
        has_any = text_of(person.turns) or any(recording.speech_spans for recording in person.recordings)
        return None if has_any else "participant audio or text"

    def listener(self) -> Speech:
        return Speech(self.shortest_pause, self.lowest_pitch, self.highest_pitch)

    def encode(self, recordings: Sequence[Recording]) -> np.ndarray:
        speech = self.listener()
        for recording in recordings:
            speech.add(recording)
        found = _summary(speech) | count_words(recordings)
        return np.array([[found.get(key, np.nan) for key in _MARKERS]])


def _summary(speech: Speech) -> dict[str, float]:
    found = {"latency": np.median(speech.latencies)} if speech.latencies else {}
    if speech.seconds:
        paused = sum(speech.pauses)
        found |= {
            "pauses": 60 * len(speech.pauses) / speech.seconds,
            "pause": np.mean(speech.pauses) if speech.pauses else np.nan,
            "paused": 100 * paused / speech.seconds,
            "speech": speech.syllables / speech.seconds or np.nan,
            "articulation": speech.syllables / (speech.seconds - paused) or np.nan,
        }
    if speech.pitches:
        found |= {
            "pitch": np.median(speech.pitches),
            "melody": 12 * np.log2(speech.pitches).std(),
            "loudness": np.mean(speech.levels),
            "stress": np.std(speech.levels),
            "jitter": speech.cycles.jitter(),
            "shimmer": speech.cycles.shimmer(),
            "harmonicity": speech.cycles.harmonicity(),
        }
    return {key: float(value) for key, value in found.items()}
