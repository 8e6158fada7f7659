"""How much speech goes to the right speaker."""

import time
from collections.abc import Iterator

import numpy as np

from ablatory.core import SAMPLE_RATE
from ablatory.plugins.separators import ByVoice

from .inputs import Inputs
from .mixtures import mixed, mixtures, voices

_MIXTURES, _SEED, _LONE_SECONDS = 20, 2027, 40


def measure(inputs: Inputs) -> Iterator[str]:
    everyone, random = voices(inputs, tuning=False), np.random.default_rng(_SEED)
    pairs = mixtures(everyone, _MIXTURES, _SEED)
    readings, length = [voice.clips[0] for voice in everyone if voice.is_reader], _LONE_SECONDS * SAMPLE_RATE
    alone = {
        "whole readings": readings,
        f"{_LONE_SECONDS} s excerpts": [
            own[at : at + length] for own in readings for at in range(0, len(own) - length, length)
        ],
        "sets of three clips": [mixed([voice], random).samples for voice in everyone[:_MIXTURES]],
    }
    lengths = np.array([len(own.samples) / SAMPLE_RATE for own in pairs])
    spoken, same = np.array([own.seconds for own in pairs]), np.array([own.is_same_sex for own in pairs])
    yield f"{len(pairs)} mixtures of {lengths.min():.0f} to {lengths.max():.0f} s, {same.sum()} of one sex"
    for expect_two in (False, True):
        separator = ByVoice(expect_two=expect_two)
        separator.separate(pairs[0].samples[None])
        began = time.process_time()
        found = [separator.separate(own.samples[None]) for own in pairs]
        seconds = time.process_time() - began
        right = np.array([own.seconds_right(turns) for own, turns in zip(pairs, found, strict=True)])
        yield (
            f"expect_two={expect_two}: {_share(right, spoken)} right, and "
            f"{_share(right[same], spoken[same])} in pairs of one sex; {sum(map(_has_two, found))} divided; "
            f"{3600 * seconds / lengths.sum():.0f} processor seconds for an hour"
        )
        for name, recordings in {} if expect_two else alone.items():
            whole = sum(not _has_two(separator.separate(samples[None])) for samples in recordings)
            yield f"{whole} of {len(recordings)} {name} of one voice stay whole"


def _has_two(turns: list) -> bool:
    return len({turn.role for turn in turns}) > 1


def _share(right: np.ndarray, spoken: np.ndarray) -> str:
    """With a 95% interval from resampling the mixtures."""
    drawn = np.random.default_rng(0).integers(len(right), size=(2000, len(right)))
    low, high = np.quantile(right[drawn].sum(axis=1) / spoken[drawn].sum(axis=1), [0.025, 0.975])
    return f"{right.sum() / spoken.sum():.1%} ({low:.1%} to {high:.1%})"
