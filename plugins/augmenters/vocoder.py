"""A phase vocoder that gives librosa's results, in blocks and without trigonometry."""

import numpy as np
import soxr
import torch
from torch.nn import functional

from ...core import SAMPLE_RATE

FRAME = 2048
OVERLAP = 4
HOP = FRAME // OVERLAP
_FRAMES_PER_BLOCK = 128


def stretch(samples: np.ndarray, rate: float) -> np.ndarray:
    """A rate above 1 is faster."""
    window = torch.hann_window(FRAME)
    frames = functional.pad(torch.from_numpy(samples), (FRAME // 2, FRAME // 2)).unfold(0, FRAME, HOP)
    times = torch.arange(0, len(frames), rate, dtype=torch.float64)
    output, weight = torch.zeros(2, len(times) + OVERLAP - 1, HOP)
    phase = None
    for first in range(0, len(times), _FRAMES_PER_BLOCK):
        at = times[first : first + _FRAMES_PER_BLOCK]
        low, high = int(at[0]), int(at[-1]) + 2
        source = frames[low:high] * window
        spectra = torch.fft.rfft(functional.pad(source, (0, 0, 0, high - low - len(source))))
        # Phases are kept as unit complex numbers, which multiply where angles would add.
        magnitudes = (spectra.real.square() + spectra.imag.square()).sqrt()
        silent = magnitudes < 1e-15
        units = torch.view_as_complex(torch.view_as_real(spectra) / (magnitudes + silent)[..., None]) + silent
        index = at.long() - low
        advances = (units[1:] * units[:-1].conj())[index]
        phases = torch.cat([units[:1] if phase is None else phase, advances]).cumprod(dim=0)
        phase = phases[-1:].sgn()
        blended = magnitudes[index].lerp(magnitudes[index + 1], at.frac().float()[:, None])
        spectra = torch.view_as_complex(torch.view_as_real(phases[:-1]) * blended[..., None])
        block = (torch.fft.irfft(spectra) * window).view(len(at), OVERLAP, HOP)
        for offset in range(OVERLAP):
            output[first + offset : first + offset + len(at)] += block[:, offset]
    for offset, part in enumerate(window.square().view(OVERLAP, HOP)):
        weight[offset : offset + len(times)] += part
    signal = output.div_(weight.clamp_(min=1e-12)).flatten()[FRAME // 2 :]
    return _fit_length(signal.numpy(), round(len(samples) / rate))


def shift_pitch(samples: np.ndarray, semitones: float) -> np.ndarray:
    rate = 2 ** (-semitones / 12)
    return _fit_length(soxr.resample(stretch(samples, rate), SAMPLE_RATE / rate, SAMPLE_RATE), len(samples))


def _fit_length(samples: np.ndarray, length: int) -> np.ndarray:
    return np.pad(samples[:length], (0, max(0, length - len(samples))))
