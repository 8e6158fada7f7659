"""Reading recordings, loose or inside a zip, as 16 kHz samples."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from .errors import UserError

SAMPLE_RATE = 16_000


@dataclass(frozen=True)
class AudioFile:
    """Where a recording lies. The corpus's own file is only ever read."""

    path: str
    member: str | None
    digest: str
    seconds: float

    @classmethod
    def inspect(cls, path: Path, member: str | None = None) -> "AudioFile":
        """Identify a file, or a member of a zip, without decoding all of it."""
        import av

        with _opened(path, member) as file:
            digest = _digest(file)
            with av.open(file, mode="r") as container:
                if not container.streams.audio or next(container.decode(audio=0), None) is None:
                    raise UserError(f"{member or path.name} holds no sound.")
                duration = container.duration
            # Some recorders leave the length out of the header.
            seconds = duration / av.time_base if duration else _decode(file).shape[1] / SAMPLE_RATE
        return cls(str(path.resolve()), member, digest, seconds)

    def channels(self) -> np.ndarray:
        """Float32 samples, one row a channel."""
        with _opened(Path(self.path), self.member) as file:
            if _digest(file) != self.digest:
                raise UserError(f"{self.path} has changed since it was imported; import the corpus again.")
            return _decode(file)

    def samples(self) -> np.ndarray:
        channels = self.channels()
        return channels[0] if len(channels) == 1 else channels.mean(axis=0)


@contextmanager
def _opened(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    import av

    try:
        if member is None:
            with path.open("rb") as file:
                yield file
        else:
            with zipfile.ZipFile(path) as archive, archive.open(member) as file:
                yield file
    except FileNotFoundError:
        raise UserError(f"The recording {path} is missing; put it back, or import the corpus again.") from None
    except (av.FFmpegError, zipfile.BadZipFile, zlib.error, OSError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"{member or path.name} cannot be read as audio ({reason}).") from None


def _digest(file: IO[bytes]) -> str:
    digest = hashlib.sha256()
    while block := file.read(1 << 20):
        digest.update(block)
    file.seek(0)
    return digest.hexdigest()[:32]


def _decode(file: IO[bytes]) -> np.ndarray:
    import av

    file.seek(0)
    with av.open(file, mode="r", buffer_size=1 << 20) as container:
        resampler = av.AudioResampler(format="fltp", rate=SAMPLE_RATE, frame_size=1 << 16)
        blocks = [block.to_ndarray() for frame in container.decode(audio=0) for block in resampler.resample(frame)]
        blocks += [block.to_ndarray() for block in resampler.resample(None)]
    return np.concatenate(blocks, axis=1)
