"""Pitch, tempo and wav2vec2, on one participant's speech."""

from collections.abc import Iterator

import numpy as np
import torch

from ablatory.plugins.augmenters import vocoder
from ablatory.plugins.encoders.mel import mel_decibels
from ablatory.plugins.encoders.self_supervised import SelfSupervised

from . import released
from .inputs import Inputs
from .timing import race, ratio


def pitch_and_tempo(speech: np.ndarray) -> str:
    def with_librosa(samples: np.ndarray) -> list[np.ndarray]:
        return [released.shift_pitch(samples), released.stretch(samples)]

    def gap(*sides: list[np.ndarray]) -> float:
        mels = ([mel_decibels(signal[None].astype(np.float32), 80) for signal in side] for side in sides)
        return max(float((a - b).abs().mean()) for a, b in zip(*mels, strict=True))

    # librosa's float32 phases drift on long audio, so it is also compared in float64.
    exact = with_librosa(speech.astype(np.float64))
    ours, plain = race(
        lambda: [vocoder.shift_pitch(speech, 2), vocoder.stretch(speech, 0.9)], lambda: with_librosa(speech), rounds=5
    )
    return (
        f"pitch and tempo {ratio(ours, plain)}; mel within {gap(ours.result, exact):.3f} dB of librosa in float64 and "
        f"{gap(ours.result, plain.result):.2f} dB in float32, which is {gap(exact, plain.result):.2f} dB from that"
    )


def wav2vec2(speech: np.ndarray) -> str:
    encoder = SelfSupervised()
    one_by_one = released.Wav2Vec2(encoder.model)
    ours, plain = race(lambda: encoder.encode(speech), lambda: one_by_one(speech))
    centre, scale = plain.result.mean(axis=0), plain.result.std(axis=0)
    cosines = torch.cosine_similarity(*(torch.tensor((side.result - centre) / scale) for side in (ours, plain)))
    return f"wav2vec2 {ratio(ours, plain)} on {len(cosines)} windows; standardised cosine {cosines.min():.5f} or more"


def measure(inputs: Inputs) -> Iterator[str]:
    speech = inputs.people()[0].recordings[0].speech()
    yield pitch_and_tempo(speech)
    yield wav2vec2(speech)
