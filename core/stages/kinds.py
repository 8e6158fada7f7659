"""The kinds of stage that read files and signals, and the parts that networks are built from."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import PlainValidator, ValidationInfo

from ..data.audio import AudioFile
from ..data.corpus import Corpus, Participant, Recording, Turn
from ..data.instrument import Instrument
from ..support.errors import UserError
from .intake import Intake
from .stage import Stage
from .transcripts import TranscriptReader

if TYPE_CHECKING:
    from torch import nn


@dataclass(frozen=True)
class Preview:
    """A table's rows. `meanings` says what each column would be read as, and is empty for a plain label."""

    columns: list[str]
    meanings: list[str]
    rows: list[list[str]]
    # By column: its question, its codes for a missing value, and the values that may be such codes.
    titles: Mapping[str, str] = field(default_factory=dict)
    missing: Mapping[str, list[str]] = field(default_factory=dict)
    doubtful: Mapping[str, list[str]] = field(default_factory=dict)
    # The table's file, with its encoding if it is text.
    used: Mapping[Path, str | None] = field(default_factory=dict)


@dataclass(frozen=True)
class WholeTable:
    """A whole table as text. A missing value is an empty cell, and `number` reads a cell as the format would."""

    columns: list[str]
    rows: list[dict[str, str]]
    lines: list[int]
    number: Callable[[str], float | None]


class CorpusFormat(Stage):
    kind = "corpus format"
    # For the format of one published corpus: what a paper that uses it must cite.
    citation: ClassVar[str] = ""

    _intake: Intake | None = None
    _instruments: tuple[Instrument, ...] = ()
    _transcript_readers: tuple[TranscriptReader, ...] = ()

    def knowing(self, instruments: Iterable[Instrument], readers: Iterable[TranscriptReader]) -> Self:
        self._instruments, self._transcript_readers = tuple(instruments), tuple(readers)
        return self

    @property
    def instruments(self) -> tuple[Instrument, ...]:
        """The registered instruments, which say what their columns may be called."""
        return self._instruments

    @property
    def transcript_readers(self) -> tuple[TranscriptReader, ...]:
        """The registered readers, in the order in which to ask them."""
        return self._transcript_readers

    def within(self, intake: Intake) -> Self:
        self._intake = intake
        return self

    @property
    def intake(self) -> Intake:
        return self._intake or Intake()

    def preview(self, path: Path) -> Preview | None:
        """For a format with a `columns` option, which maps column names to meanings."""
        return None

    def cells(self, path: Path, expected: Collection[str]) -> WholeTable | None:
        """For a format that can open any table. Its header is likely to have some of the `expected` columns."""
        return None

    @abstractmethod
    def recognises(self, path: Path) -> bool: ...

    @abstractmethod
    def read(self, path: Path) -> Corpus:
        """List what is wrong with one person's files as a problem, and raise only if nothing can be trusted."""


class OpenCorpus(CorpusFormat):
    """The format of one corpus that anyone may download. `ablatory get` offers it under the format's name."""

    about: ClassVar[str]
    terms: ClassVar[str]
    # Each file's path follows this.
    address: ClassVar[str]
    megabytes: ClassVar[float]

    @classmethod
    def files(cls) -> Mapping[str, str]:
        """Each file's SHA-256, by its path."""
        raise NotImplementedError

    def recognises(self, path: Path) -> bool:
        return all((path / name).is_file() for name in self.files())


class SpeakerSeparator(Stage):
    kind = "speaker separator"

    @abstractmethod
    def separate(self, channels: np.ndarray) -> Sequence[Turn]:
        """Timed turns without text, from 16 kHz audio with one row a channel. A lone voice is the participant's."""

    def separate_file(self, audio: AudioFile) -> Sequence[Turn]:
        """What an import calls. Override it to go through `audio.pieces`, and never hold a long recording whole."""
        return self.separate(audio.channels())


class Augmenter(Stage):
    kind = "augmenter"

    # True for one that may be given a long recording a few minutes at a time, with the same seed each time.
    works_in_pieces: ClassVar[bool] = False

    @abstractmethod
    def augment(self, samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
        """`random` is seeded by the recording and the copy's number, and by nothing else."""


class Transcriber(Stage):
    kind = "transcriber"

    # True for one that only slices its samples. A long recording then comes as a `Stream`, and not as an array.
    takes_streams: ClassVar[bool] = False

    def applies_to(self, recording: Recording) -> bool:
        """False keeps the corpus's own text."""
        return recording.audio is not None

    @abstractmethod
    def transcribe(self, samples: np.ndarray, turns: Sequence[Turn], language: str | None) -> Sequence[str]:
        """The words of each turn. `samples` is the whole recording."""


class Extractor(Stage):
    """An encoder or a language model."""

    # False for one that serves what came with the corpus. It is then only asked to `fetch`, and nothing is cached.
    computes: ClassVar[bool] = True

    def lacks(self, person: Participant) -> str | None:
        """What this stage needs and the person has not, in a few words. They are then left out, and listed."""

    def fetch(self, person: Participant) -> Any:
        """An encoder's (steps, width) array, or a language model's assessment."""
        raise NotImplementedError


class Encoder(Extractor):
    kind = "encoder"

    def feature_names(self) -> Sequence[str]:
        """A plain name for each column of its features, or none where a column means nothing by itself.

        An encoder that names its features may give NaN for one that it could not measure.
        """
        return ()

    def feature_meanings(self) -> Mapping[str, str]:
        """A sentence on each feature that needs one, by name."""
        return {}

    def why_unmeasured(self, name: str, people: Sequence[Participant]) -> str:
        """Why none of these people has this feature, as in 'it needs audio'."""
        return "nobody has a value"

    def meet(self, people: Sequence[Participant]) -> None:
        """It is shown a run's people, without their labels, before it is asked for the names of its features."""

    def remarks(self, people: Sequence[Participant]) -> Sequence[str]:
        """What the user should know before it is run on these people, who come without their labels."""
        return ()

    def expect(self, names: Sequence[str], table: Path | None = None) -> None:
        """A trained model says which features it learned from. `table` has a new corpus's, if the user gave one."""
        if list(names) != list(self.feature_names()):
            raise UserError(f"The encoder {self.name} gives other features than the model learned from; run it again.")


class PersonEncoder(Encoder):
    @abstractmethod
    def encode(self, recordings: Sequence[Recording]) -> np.ndarray:
        """A (steps, width) sequence, from all of a person's recordings at one visit, with their turns.

        Any may lack audio or text. It is given transcribed text where the recipe has a transcriber.
        """


def _one_or_several(value: Any, info: ValidationInfo) -> Any:
    given = value if isinstance(value, list | tuple) else [value]
    if not given:
        raise ValueError("Name at least one encoder")
    encoders = [Encoder.model_validate(one, context=info.context) for one in given]
    return tuple(encoders) if len(encoders) > 1 else encoders[0]


# An option that takes an encoder or a list of them. A list of one is that encoder.
Encoders = Annotated[Encoder | tuple[Encoder, ...], PlainValidator(_one_or_several)]


class AudioEncoder(Encoder):
    # True for one that only slices its samples. A long recording then comes as a `Stream`, and not as an array.
    takes_streams: ClassVar[bool] = False

    @abstractmethod
    def encode(self, samples: np.ndarray) -> np.ndarray:
        """A (steps, width) sequence, from the participant's speech at 16 kHz."""


class TextEncoder(Encoder):
    reads: Literal["participant", "interviewer", "both", "summary"] = "participant"
    """Whose words are encoded, or the language model's summary."""

    @abstractmethod
    def encode(self, text: str) -> np.ndarray:
        """A (steps, width) sequence. One vector is a sequence of one step."""

    def encode_each(self, texts: Sequence[str]) -> Iterable[np.ndarray]:
        """What a run calls, with the longest text first. Override it to work in batches, and yield each as it ends."""
        return map(self.encode, texts)


class ImageEncoder(Encoder):
    @abstractmethod
    def encode(self, image: Path) -> np.ndarray:
        """A (steps, width) sequence, from the picture that a recording describes."""

    def encode_each(self, images: Sequence[Path]) -> Iterable[np.ndarray]:
        return map(self.encode, images)


class NetworkPart(Stage):
    def cannot_build(self, width: int) -> str | None:
        """Why its output cannot have this width, in a few words. A model asks before a run is launched."""


class Backbone(NetworkPart):
    kind = "backbone"

    @abstractmethod
    def build(self, in_width: int, out_width: int) -> "nn.Module":
        """A module from x (batch, steps, in_width) and mask (batch, steps) to (batch, steps, out_width).

        The mask is True at real steps, which come first. Padding must not change their outputs.
        """


class Fusion(NetworkPart):
    kind = "fusion"

    @abstractmethod
    def build(self, width: int, auxiliary_width: int) -> "nn.Module":
        """A module from x (batch, steps, width), auxiliary and mask to a sequence shaped like x.

        The auxiliary feature is (batch, steps, auxiliary_width), or (batch, 1, auxiliary_width) for a vector.
        """
