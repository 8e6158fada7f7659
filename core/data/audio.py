"""Reading recordings, loose or inside a zip, as 16 kHz samples."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import numpy as np

from ..support.errors import UserError
from . import limits
from .sound_tracks import BLOCK, SAMPLE_RATE, Faults, as_channels, blocks_of, frames_of, mixed, regrouped, tracks_of
from .stream import Samples, Stream

if TYPE_CHECKING:
    from av.container import InputContainer

# Their headers outlive a cut-off file, and so show that it is one. Those of MP3 and the like may only estimate.
_PROMISE_A_LENGTH = ("flac", "mov", "matroska")
_MOST_BYTES_IN_MEMORY = 100_000_000
_MOST_SECONDS_IN_MEMORY = 1800
_BLOCKS_CHECKED_FOR_PHASE = 60
# What a WAV holds beside its samples takes the room of fewer seconds than this.
_MOST_TAGS = 3
# A file that has lost more than both of these, in seconds and as a share, is damaged and not just blemished.
_MOST_LOST, _MOST_LOST_SHARE = 0.5, 0.01


@dataclass(frozen=True)
class AudioFile:
    """Where a recording lies. The corpus's own file is only ever read. `repairs` says what decoding makes up for."""

    path: str
    member: str | None
    digest: str
    seconds: float
    repairs: tuple[str, ...] = ()

    @classmethod
    def inspect(cls, path: Path, member: str | None = None, name: str | None = None) -> "AudioFile":
        """Identify a file, or a member of a zip. `name` is what messages call it."""
        name, faults = name or member or path.name, Faults()
        with _opened(path, member, name) as file:
            with _container(file, member or path.name) as container:
                tracks, stated = tracks_of(container), (container.duration or 0) / 1e6
                repairs = _about_container(container, stated)
                is_mono = all(track.channels == 1 for track in tracks)
                promised = _promised_length(container)
                is_whole = len(tracks) == 1 and _is_as_long_as_stated(container, stated)
            seconds = 0.0
            for track in range(len(tracks)):
                with _container(file, member or path.name) as container:
                    seconds = max(seconds, _length(container, track, stated * is_whole, name, faults))
            if not seconds:
                raise UserError(f"{name} holds no sound.")
            if not is_mono:
                with _container(file, member or path.name) as container:
                    frames = frames_of(container, tracks_of(container)[0], Faults())
                    sum(1 for _ in islice(blocks_of(frames, faults), _BLOCKS_CHECKED_FOR_PHASE))
            repairs += _about_faults(name, faults, seconds, promised)
            return cls(str(path.resolve()), member, _digest(file), seconds, tuple(repairs))

    @property
    def name(self) -> str:
        return Path(self.member or self.path).name

    def format(self) -> str:
        """The file's ending, with its sample rate and channels unless it is packed or gone."""
        ending = Path(self.name).suffix.lower()
        with suppress(UserError):
            if not self.member:
                with _opened(Path(self.path), None, self.name) as file, _container(file, self.name) as container:
                    track = tracks_of(container)[0]
                    return f"{ending} {track.sample_rate} {track.channels}"
        return ending

    def pieces(self, length: int) -> Iterator[np.ndarray]:
        """Float32 samples, one row a channel, this many at a time."""
        return regrouped(self._blocks(), length)

    def channels(self) -> np.ndarray:
        """Float32 samples, one row a channel."""
        return np.concatenate([*self._blocks()], axis=1)

    def samples(self) -> np.ndarray:
        return np.concatenate([*map(mixed, self._blocks())])

    def stream(self) -> Samples:
        """As `samples`, but a long recording is decoded only as it is read."""
        if self.seconds <= _MOST_SECONDS_IN_MEMORY:
            return self.samples()
        return Stream(lambda: map(mixed, self.pieces(8 * BLOCK)), round(self.seconds * SAMPLE_RATE))

    def to_document(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value != ()}

    @classmethod
    def from_document(cls, document: dict[str, Any]) -> "AudioFile":
        return replace(cls(**document), repairs=tuple(document.get("repairs", ())))

    def _blocks(self) -> Iterator[np.ndarray]:
        place, faults = (Path(self.path), self.member, self.member or self.name), Faults()
        with ExitStack() as stack:
            if _digest(file := stack.enter_context(_opened(*place))) != self.digest:
                raise UserError(f"{self.path} has changed since it was imported; import the corpus again.")
            containers = [stack.enter_context(_container(file, self.name))]
            # Each track is read at its own pace, so that none piles up while another has a gap.
            for _ in tracks_of(containers[0])[1:]:
                containers.append(stack.enter_context(_container(stack.enter_context(_opened(*place)), self.name)))
            tracks = [blocks_of(frames_of(c, tracks_of(c)[n], faults), faults) for n, c in enumerate(containers)]
            yield from as_channels(tracks, faults)


def _is_as_long_as_stated(container: "InputContainer", stated: float) -> bool:
    """Whether that is clear without decoding. Of joined Ogg files, the header gives the length of one."""
    if container.format.name != "ogg":
        return container.format.name == "wav"
    (track,) = tracks_of(container)
    return abs(sum(packet.duration or 0 for packet in container.demux(track)) * (track.time_base or 0) - stated) < 0.1


def _promised_length(container: "InputContainer") -> float:
    if container.format.name.partition(",")[0] not in _PROMISE_A_LENGTH:
        return 0.0
    stated = [
        float(track.duration * track.time_base) for track in tracks_of(container) if track.duration and track.time_base
    ]
    # A picture may go on after the sound has ended.
    return max(stated, default=0.0 if container.streams.video else (container.duration or 0) / 1e6)


def _length(container: "InputContainer", track: int, known: float, name: str, faults: Faults) -> float:
    """Where it is `known` already, only the first frame is decoded."""
    seconds = 0.0
    for frame in frames_of(container, tracks_of(container)[track], faults):
        seconds = known or seconds + frame.samples / frame.sample_rate
        limits.check_length(name, seconds)
        if known:
            break
    return seconds


def _about_container(container: "InputContainer", stated: float) -> list[str]:
    tracks = tracks_of(container)
    rate = sum(track.bit_rate or 0 for track in tracks) / 8
    # A recorder that crashes may leave a WAV's header behind its samples. Only the user can tell those from tags.
    surplus = (container.size or 0) / rate - stated if container.format.name == "wav" and rate and stated else 0
    remedy = "which are not read; if they are sound, mend the file in a sound editor"
    found = {
        f"has {len(tracks)} sound tracks, which are heard together": len(tracks) > 1,
        "has a sound track in an unknown coding, which is not read": len(container.streams.audio) > len(tracks),
        f"has room for {surplus:.0f} s more than its header states, {remedy}": surplus > _MOST_TAGS,
    }
    return [sentence for sentence, applies in found.items() if applies]


def _about_faults(name: str, faults: Faults, seconds: float, promised: float) -> list[str]:
    if faults.lost > max(_MOST_LOST, _MOST_LOST_SHARE * seconds):
        raise UserError(f"{name} is damaged: {faults.lost:.1f} s of it cannot be decoded; get a sound copy.")
    found = {
        "has a channel that is out of phase, which is turned over": faults.out_of_phase,
        f"lacks {faults.missing:.1f} s by its timestamps, which count as silence": faults.missing,
        f"has frames that cannot be decoded ({faults.bad_frames}), and the rest is read": faults.bad_frames,
        f"is cut short, and holds {seconds:.0f} of its {promised:.0f} s": promised > seconds + 1,
    }
    return [sentence for sentence, applies in found.items() if applies]


@contextmanager
def _opened(path: Path, member: str | None, name: str) -> Iterator[IO[bytes]]:
    from av.error import FFmpegError

    try:
        if member is None:
            size = path.stat().st_size
            _check_size(name, size)
            with path.open("rb") as file:
                yield file
        else:
            with zipfile.ZipFile(path) as archive, archive.open(member) as file:
                size = archive.getinfo(member).file_size
                _check_size(name, size)
                # Every seek inside a zip unpacks the member again.
                yield io.BytesIO(file.read()) if size <= _MOST_BYTES_IN_MEMORY else file
    except FileNotFoundError:
        raise UserError(
            f"The recording {path} is missing; put it back, or point the corpus to its new place."
        ) from None
    except (FFmpegError, zipfile.BadZipFile, zlib.error, OSError, EOFError) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"{name} cannot be read as audio ({reason}).") from None


def _check_size(name: str, size: int) -> None:
    if not size:
        raise UserError(f"{name} is empty.")
    limits.check_size(name, size, limits.MEDIA_BYTES)


def _digest(file: IO[bytes]) -> str:
    file.seek(0)
    return hashlib.file_digest(file, "sha256").hexdigest()[:32]  # pyright: ignore[reportArgumentType]


def _container(file: IO[bytes], name: str) -> "InputContainer":
    import av

    # A WAV's header names its coding, and searching its samples for another takes longer than reading a short clip.
    options = {"max_probe_packets": "1"} if name.lower().endswith(".wav") else {}
    file.seek(0)
    return av.open(file, mode="r", buffer_size=1 << 20, container_options=options, metadata_errors="ignore")
