"""Turns a sound track into 16 kHz samples that keep their place in time, whatever faults it has."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream, Packet
    from av.container import InputContainer

SAMPLE_RATE = 16_000
BLOCK = 1 << 14
# Bare frames, one after another.
_RUN_ON = ("mp3", "aac")
_LARGEST_FRAME = 8192
# These hold no timestamps. FFmpeg makes some up, and they go wrong where the rate changes.
_UNTIMED = (*_RUN_ON, "amr", "wav", "w64", "aiff", "nistsphere")
# Seconds. Timestamps may waver by the first. A jump outside the other two is a new clock, as where files were joined.
_WAVERING, _STEP_BACK, _LONGEST_GAP = 0.1, -1.0, 3600.0
_LATE_START, _LONGEST_FRAME = 0.5, 1.0
# An AMR frame of this many bytes or fewer says only that nobody spoke, and FFmpeg's decoder refuses it.
_AMR_SILENCE = 7
# How many times the power of their sum must grow for one of two channels to be turned over.
_CANCELLING = 8


@dataclass
class Faults:
    """What decoding has met so far. `missing` and `lost` are in seconds."""

    missing: float = 0.0
    lost: float = 0.0
    bad_frames: int = 0
    out_of_phase: bool = False


def tracks_of(container: "InputContainer") -> list["AudioStream"]:
    """The sound tracks that can be decoded. A phone may add one of spatial sound that cannot."""
    return [stream for stream in container.streams.audio if stream.codec_context is not None]


def frames_of(container: "InputContainer", track: "AudioStream", faults: Faults) -> Iterator["AudioFrame"]:
    """With silence in the place of whatever is missing or cannot be decoded."""
    is_timed = container.format.name not in _UNTIMED
    origin, position, owed, last = _origin(container), 0.0, 0.0, None
    for frame in _decoded(container, track, faults):
        if isinstance(frame, float | int):
            owed += frame
            continue
        if is_timed and (time := frame.time) is not None:
            gap = time - origin - position - owed
            if _WAVERING < gap < _LONGEST_GAP:
                owed += gap
                faults.missing += gap
            elif last is None or not _STEP_BACK < gap < _LONGEST_GAP:
                origin += gap
        if owed:
            yield from _silence(frame, owed)
        position += owed + frame.samples / frame.sample_rate
        owed, last = 0.0, frame
        yield frame
    if last:
        yield from _silence(last, owed)


def _decoded(container: "InputContainer", track: "AudioStream", faults: Faults) -> Iterator["AudioFrame | float"]:
    """Frames, and in the place of one that the decoder refuses, its seconds."""
    from av.error import FFmpegError

    kind, is_amr = container.format.name, track.codec_context.name.startswith("amr")
    tag_end = end = size = largest = 0
    heard = 0.0
    for packet in _packets(container, track):
        place, stated = packet.pos or 0, float((packet.duration or 0) * (packet.time_base or 0))
        end = max(end, place + packet.size)
        if tag_end and packet.size and end <= tag_end:
            continue
        try:
            yield from packet.decode()
            size, largest, heard = size + packet.size, max(largest, packet.size), heard + stated
        except FFmpegError:
            if kind in _RUN_ON and place < (tag_end := _end_of_tag(packet) or tag_end):
                continue
            # Among bare frames a damaged stretch comes as one packet, and only its size shows how long it was.
            is_stretch = kind in _RUN_ON and heard > _LONGEST_FRAME and packet.size > 2 * largest
            yield (seconds := max(0.0, packet.size * heard / size if is_stretch else min(stated, _LONGEST_FRAME)))
            if not is_amr or packet.size > _AMR_SILENCE:
                faults.bad_frames += 1
                faults.lost += seconds
    if kind == "aac" and faults.bad_frames and size:
        # Its reader skips whatever does not look like a frame.
        faults.lost += max(0, (container.size or 0) - end) * heard / size


def _packets(container: "InputContainer", track: "AudioStream") -> Iterator["Packet"]:
    """FFmpeg fails on bare frames that are cut off inside the header of the last."""
    from av.error import InvalidDataError

    end = 0
    try:
        for packet in container.demux(track):
            end = max(end, (packet.pos or 0) + packet.size)
            yield packet
    except InvalidDataError:
        if container.format.name not in _RUN_ON or not end or (container.size or 0) - end > _LARGEST_FRAME:
            raise


def _end_of_tag(packet: "Packet") -> int:
    """The place in the file at which an ID3 tag that starts in this packet ends. Joined files have one between them."""
    # FFmpeg skips only the tags at a file's start, and takes the bytes of any other for damaged sound.
    if not (tag := re.search(rb"ID3[\2-\4]\0.([\0-\x7f]{4})", bytes(packet), re.DOTALL)):
        return 0
    return (packet.pos or 0) + tag.end() + sum(byte << 7 * place for place, byte in enumerate(reversed(tag[1])))


def _origin(container: "InputContainer") -> float:
    """When the first sound track starts, or the picture, if that is clearly earlier."""
    starts = [
        float(s.start_time * s.time_base) for s in tracks_of(container) if s.start_time is not None and s.time_base
    ]
    first = (container.start_time or 0) / 1e6
    return min(starts) if starts and min(starts) - first < _LATE_START else first


def _silence(like: "AudioFrame", seconds: float) -> Iterator["AudioFrame"]:
    from av import AudioFrame

    samples = round(seconds * like.sample_rate)
    for done in range(0, samples, BLOCK):
        frame = AudioFrame(like.format.name, like.layout.name, min(BLOCK, samples - done))
        frame.sample_rate = like.sample_rate
        for plane in frame.planes:
            plane.update((b"\x80" if like.format.bytes == 1 else b"\0") * plane.buffer_size)
        yield frame


def blocks_of(frames: Iterable["AudioFrame"], faults: Faults) -> Iterator[np.ndarray]:
    """Float32 samples, with a row for each channel that the track starts with."""
    rows = 0
    for _, alike in groupby(frames, lambda frame: (frame.sample_rate, frame.format.name, frame.layout.name)):
        for block in _in_phase(_resampled(alike), faults):
            rows = rows or len(block)
            yield block if len(block) == rows else np.tile(mixed(block), (rows, 1))


def as_channels(tracks: Sequence[Iterable[np.ndarray]], faults: Faults) -> Iterator[np.ndarray]:
    """One track's own channels. Of several tracks, each becomes one channel."""
    if len(tracks) == 1:
        return iter(tracks[0])
    in_step = zip_longest(*(regrouped(map(mixed, blocks), BLOCK) for blocks in tracks), fillvalue=np.zeros(0, "f"))
    return _in_phase(
        (np.stack([np.pad(r, (0, max(map(len, rows)) - len(r))) for r in rows]) for rows in in_step), faults
    )


def mixed(channels: np.ndarray) -> np.ndarray:
    return channels[0] if len(channels) == 1 else channels.mean(axis=0)


def regrouped(blocks: Iterable[np.ndarray], size: int) -> Iterator[np.ndarray]:
    """The same samples, `size` at a time and then the rest."""
    waiting, count = [], 0
    for block in blocks:
        waiting.append(block)
        count += block.shape[-1]
        while count >= size:
            joined = np.concatenate(waiting, axis=-1)
            waiting, count = [joined[..., size:].copy()], count - size
            yield joined[..., :size]
    if count:
        yield np.concatenate(waiting, axis=-1)


def _resampled(frames: Iterable["AudioFrame"]) -> Iterator[np.ndarray]:
    from av import AudioResampler

    resampler = AudioResampler(format="fltp", rate=SAMPLE_RATE, frame_size=BLOCK)
    for frame in frames:
        yield from (block.to_ndarray() for block in resampler.resample(frame))
    yield from (block.to_ndarray() for block in resampler.resample(None))


def _in_phase(blocks: Iterable[np.ndarray], faults: Faults) -> Iterator[np.ndarray]:
    """A channel that would cancel those before it is turned over, until that in turn would cancel them."""
    turned = set[int]()
    for block in blocks:
        total = block[0]
        for row in range(1, len(block)):
            with np.errstate(all="ignore"):
                same, opposite = (np.square(total + sign * block[row]).sum() for sign in (1, -1))
                if (same > _CANCELLING * opposite) if row in turned else (opposite > _CANCELLING * same):
                    turned ^= {row}
                if row in turned:
                    block[row] *= -1
                    faults.out_of_phase = True
                total = total + block[row]
        yield block
