"""Sounds in which nobody speaks, and a held vowel."""

import numpy as np
from scipy import signal

from ablatory.core import SAMPLE_RATE


def band(samples, low, high):
    return signal.sosfilt(signal.butter(2, (low, high), "bandpass", fs=SAMPLE_RATE, output="sos"), samples)


def harmonics(hertz, count, fall=1.0):
    phase = 2 * np.pi * np.cumsum(hertz) / SAMPLE_RATE
    return sum(np.sin(n * phase) / n**fall * (n * hertz < 7800) for n in range(1, count + 1))


def noises(seed=0, seconds=8):
    """Twenty kinds by name, each with a peak of 1."""
    random, time = np.random.default_rng(seed), np.arange(seconds * SAMPLE_RATE) / SAMPLE_RATE
    white, steady = random.normal(size=len(time)), np.ones(len(time))

    def coloured(slope):
        return np.fft.irfft(np.fft.rfft(white) / np.maximum(np.fft.rfftfreq(len(time), 1 / SAMPLE_RATE), 20) ** slope)

    def struck(each_second, fading):
        strikes = (random.random(len(time)) < each_second / SAMPLE_RATE) | (time == 1)
        return signal.lfilter([1], [1, -np.exp(-1 / fading / SAMPLE_RATE)], strikes)

    def notes(each_second):
        return 196 * 2 ** (random.choice([0, 2, 4, 5, 7, 9, 11, 12], 99)[(time * each_second).astype(int)] / 12)

    made = {
        "hiss": white,
        "pink noise": coloured(0.5),
        "rumble": coloured(1),
        "mains hum": harmonics(50 * steady, 12) + 0.02 * white,
        "buzz": harmonics(120 * steady, 60, 0.5),
        "tone": harmonics(440 * steady, 1),
        "sweep": signal.chirp(time, 80, seconds, 6000, "logarithmic"),
        "beeps": harmonics(1000 * steady, 1) * (time % 0.5 < 0.2),
        "ringing": (harmonics(440 * steady, 1) + harmonics(480 * steady, 1)) * (time % 3 < 2),
        "siren": harmonics(700 + 250 * np.sin(np.pi * time), 5),
        "ticking": white * np.exp(-(time % 0.5) / 0.003),
        "typing": band(white, 1000, 6000) * struck(7, 0.01),
        "knocking": band(white, 80, 400) * struck(3, 0.04),
        "rain": band(white, 500, 7000) * (0.3 + struck(80, 0.003)),
        "wind": band(white, 100, 700) * (1.2 + np.sin(1.3 * time) * np.sin(0.4 * time)),
        "breathing": band(white, 400, 2500) * np.sin(np.pi * time / 2) ** 4,
        "fan": coloured(0.5) / coloured(0.5).std() + harmonics(87 * steady, 6),
        "engine": harmonics(35 + 12 * np.sin(time), 40, 0.7) + band(white, 60, 900),
        "melody": harmonics(notes(3), 8) * np.exp(-4 * (time % (1 / 3))),
        "chords": sum(harmonics(notes(1), 6) for _ in range(3)),
    }
    return {name: (sound / np.abs(sound).max()).astype(np.float32) for name, sound in made.items()}


def held_vowel(hertz, seed=0, seconds=3):
    """An /a/ whose pitch and loudness waver as a voice's do."""
    random, length = np.random.default_rng(seed), seconds * SAMPLE_RATE

    def wavering(share):
        return 1 + share * np.interp(
            range(length), np.linspace(0, length, 30 * seconds), random.normal(size=30 * seconds)
        )

    sound = harmonics(hertz * wavering(0.008), 60) * wavering(0.04) + random.normal(0, 0.01, length)
    sound = (
        sum(gain * band(sound, at - 60, at + 60) for at, gain in ((730, 1), (1100, 0.6), (2450, 0.3))) + 0.05 * sound
    )
    return (0.3 * sound / np.abs(sound).max()).astype(np.float32)
