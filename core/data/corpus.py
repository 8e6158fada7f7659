"""People, their recordings and their labels."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...storage.cache import fingerprint
from .audio import SAMPLE_RATE, AudioFile
from .stream import Samples, Stream, slices
from .words import words_in

# A character class for regular expressions.
CHINESE = "\u3400-\u9fff"
_BLOCK = 10 * SAMPLE_RATE

Role = Literal["participant", "interviewer"]
Speakers = Literal["participant", "interviewer", "both"]
Split = Literal["train", "dev", "test"]
Label = bool | int | float | str


@dataclass(frozen=True)
class Turn:
    """One stretch of one speaker's talk. The times are None where the transcript has none."""

    start: float | None
    end: float | None
    role: Role
    text: str = ""

    def cut(self, samples: Samples) -> np.ndarray:
        if self.start is None or self.end is None:
            return samples[:0]
        return samples[max(0, int(self.start * SAMPLE_RATE)) : max(0, int(self.end * SAMPLE_RATE))]


def text_of(turns: Iterable[Turn], speakers: Speakers = "participant") -> str:
    """What features are made from. Chinese is folded to Simplified, since Whisper writes either at random."""
    text = " ".join(turn.text for turn in turns if turn.text and speakers in (turn.role, "both"))
    return _simplifier().convert(text) if re.search(f"[{CHINESE}]", text) else text


def words_of(turns: Iterable[Turn]) -> list[str]:
    """The participant's words, in lower case."""
    return [*words_in(text_of(turns))]


@cache
def _simplifier() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


@dataclass(frozen=True)
class Recording:
    """`roles` says whether the files named the participant, or the import guessed, or the user then swapped the two.

    `precomputed` gives, by name, the files of features and answers that came with the corpus. `speakers` has the
    transcript's name for the speaker of each turn, unless those are just the roles. `task` names what the person was
    asked to do, where a study has several. `features` are numbers that another tool measured, by name.
    """

    audio: AudioFile | None
    turns: tuple[Turn, ...]
    language: str | None = None
    image: str | None = None
    roles: Literal["given", "guessed", "swapped"] = "given"
    precomputed: Mapping[str, str] = field(default_factory=dict, hash=False)
    speakers: tuple[str, ...] = ()
    # While they are swapped: whether the roles were given or guessed, and who the participant was.
    before_swap: tuple[str, ...] = ()
    task: str | None = None
    features: Mapping[str, float] = field(default_factory=dict, hash=False)

    @cached_property
    def digest(self) -> str:
        """Names the content, and so the folder in the cache that holds everything made from it."""
        if self.audio:
            return self.audio.digest
        files = (Path(file).name for file in self.precomputed.values())
        return fingerprint(text_of(self.turns, "both"), *files, *self.features.values())

    @property
    def repairs(self) -> tuple[str, ...]:
        """They change the samples and not the digest, and so belong in the key of whatever is cached from those."""
        return self.audio.repairs if self.audio else ()

    @cached_property
    def speech_spans(self) -> list[tuple[float, float]]:
        """When the participant speaks, in order, with overlapping turns joined so that nothing is heard twice."""
        if not self.audio:
            return []
        spans: list[tuple[float, float]] = []
        own = (turn for turn in self.turns if turn.role == "participant")
        for start, end in sorted((t.start, t.end) for t in own if t.start is not None and t.end is not None):
            start, end = max(start, 0.0), min(end, self.audio.seconds)
            if spans and start <= spans[-1][1]:
                spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
            elif end > start:
                spans.append((start, end))
        return spans

    def speech(self) -> np.ndarray:
        """The participant's own audio, joined without gaps."""
        return np.asarray(self.speech_stream())

    def speech_stream(self) -> Samples:
        """As `speech`, but that of a long recording is decoded only as it is read."""
        assert self.audio
        samples = self.audio.stream()
        spans = [
            (int(start * SAMPLE_RATE), min(int(end * SAMPLE_RATE), len(samples))) for start, end in self.speech_spans
        ]
        if isinstance(samples, np.ndarray):
            return np.concatenate([samples[start:stop] for start, stop in spans])

        def blocks() -> Iterator[np.ndarray]:
            for start, stop in spans:
                yield from (samples[start + own.start : start + own.stop] for own in slices(stop - start, _BLOCK))

        return Stream(blocks, sum(stop - start for start, stop in spans))

    def cast(self) -> dict[str, list[Turn]]:
        """Each speaker's turns by their name, or else by their role. Whoever says most comes first."""
        cast: dict[str, list[Turn]] = {}
        for name, turn in zip(self._names(), self.turns, strict=False):
            cast.setdefault(name, []).append(turn)
        talk = {name: sum(len(t.text) or (t.end or 0) - (t.start or 0) for t in own) for name, own in cast.items()}
        return {name: cast[name] for name in sorted(cast, key=lambda name: -talk[name])}

    def _names(self) -> Sequence[str]:
        return self.speakers or [turn.role for turn in self.turns]

    def with_roles_swapped(self, speaker: str | None = None) -> "Recording":
        """Makes `speaker` the participant. Without one, it undoes a swap, or takes the other who says most."""
        cast = {name: own[0].role for name, own in self.cast().items()}
        current = [name for name, role in cast.items() if role == "participant"]
        others = [name for name in cast if name not in current]
        unswapped = ("guessed", *others[:1]) if self.roles == "swapped" else (self.roles, *current)
        origin, *first = self.before_swap or unswapped
        undoing = self.roles == "swapped" and self.speakers
        chosen = [speaker] if speaker else first if undoing else others[:1]
        if chosen == current:
            return self
        roles: list[Role] = ["participant" if name in chosen else "interviewer" for name in self._names()]
        turns = tuple(replace(turn, role=role) for turn, role in zip(self.turns, roles, strict=True))
        if self.roles == "swapped" and (chosen == first or not self.speakers):
            return replace(self, turns=turns, roles="given" if origin == "given" else "guessed", before_swap=())
        return replace(self, turns=turns, roles="swapped", before_swap=(origin, *first))

    def files(self) -> list[str]:
        return [path for path in (self.audio and self.audio.path, self.image, *self.precomputed.values()) if path]

    def to_document(self) -> dict[str, Any]:
        return {
            "audio": self.audio and self.audio.to_document(),
            "turns": pack_turns(self.turns),
            "language": self.language,
            "image": self.image,
            "roles": self.roles,
            "precomputed": dict(self.precomputed),
            **{key: list(own) for key in ("speakers", "before_swap") if (own := getattr(self, key))},
            **({"task": self.task} if self.task else {}),
            **({"features": dict(self.features)} if self.features else {}),
        }

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> "Recording":
        audio = document["audio"] and AudioFile.from_document(document["audio"])
        names: dict[str, Any] = {key: tuple(document.get(key, ())) for key in ("speakers", "before_swap")}
        return cls(**document | names | {"audio": audio, "turns": unpack_turns(document["turns"])})


def pack_turns(turns: Iterable[Turn]) -> list[list[Any]]:
    return [[turn.start, turn.end, turn.role, turn.text] for turn in turns]


def unpack_turns(rows: Iterable[Sequence[Any]]) -> tuple[Turn, ...]:
    return tuple(Turn(*row) for row in rows)


@dataclass(frozen=True)
class Participant:
    """A person, or one of their visits. A label that is not known is absent from `labels`.

    A visit's `id` is made by `visit_id`, and its `place` says how many of the person's visits came before.
    """

    id: str
    recordings: tuple[Recording, ...]
    labels: dict[str, Label] = field(default_factory=dict)
    split: Split | None = None
    place: int = 0

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Every recording's turns, one after another. Evidence is cited by position in these."""
        return tuple(turn for recording in self.recordings for turn in recording.turns)

    @property
    def recording_count(self) -> int:
        """A row of features stands for the recording that it was measured on, unless recordings came with it."""
        return sum(bool(own.audio or own.turns) for own in self.recordings) or len(self.recordings)

    def doing(self, tasks: Collection[str]) -> "Participant":
        """With only the recordings of these tasks. No task means all."""
        return replace(self, recordings=tuple(own for own in self.recordings if own.task in tasks)) if tasks else self


def tasks_of(people: Iterable[Participant]) -> list[str]:
    return [*dict.fromkeys(own.task for person in people for own in person.recordings if own.task)]


def features_of(people: Iterable[Participant]) -> list[str]:
    """The names of the features that came with the corpus."""
    return [*dict.fromkeys(name for person in people for own in person.recordings for name in own.features)]


@dataclass(frozen=True)
class Problem:
    """What was wrong with the files, and what was done about it."""

    participant: str | None
    message: str


@dataclass
class Corpus:
    """What a corpus format finds at a path."""

    participants: list[Participant]
    problems: list[Problem] = field(default_factory=list)
    # By their paths: the files that were read, each with its encoding if it is text, and why others were not.
    used: dict[Path, str | None] = field(default_factory=dict)
    unused: dict[Path, str] = field(default_factory=dict)
    # How many of each person's recordings a glance left closed.
    unopened: Mapping[str, int] = field(default_factory=dict)
