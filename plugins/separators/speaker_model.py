"""Resemblyzer's speaker encoder: an LSTM trained to give like vectors for one voice (Wan et al., 2018)."""

import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
import pooch
import torch
from huggingface_hub import is_offline_mode
from platformdirs import user_cache_path
from torch import nn
from torchaudio.transforms import MelSpectrogram

from ...core import SAMPLE_RATE, Refusal

# Only its weights are used. Installing it would bring in a library that needs a compiler.
_PACKAGE = "resemblyzer==0.1.4"
_SHA256 = "8f12eb2f1a9982d32e8db7856de754709b59c93a77bcf0ff536584b619a9dd1f"
_SECONDS_TO_DOWNLOAD = 600
_FRAME, _HOP, _BANDS, _WIDTH, _LAYERS = 400, 160, 40, 256, 3
# The network takes powers and not their logarithms, so every clip is brought to one level.
_DECIBELS = -26
_PAUSE_DECIBELS = -30
_CLIPS_AT_ONCE = 128


class SpeakerModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        # Building the layers must not use up the random numbers of a seeded caller.
        with torch.device("meta"):
            self.lstm, self.linear = nn.LSTM(_BANDS, _WIDTH, _LAYERS, batch_first=True), nn.Linear(_WIDTH, _WIDTH)
        self.load_state_dict(_weights(), assign=True)
        self.mel = MelSpectrogram(
            SAMPLE_RATE, _FRAME, hop_length=_HOP, n_mels=_BANDS, norm="slaney", mel_scale="slaney"
        )

    @torch.inference_mode()
    def vectors(self, samples: np.ndarray, windows: Sequence[tuple[float, float]]) -> np.ndarray:
        """One of length 1 for each window, which is given in seconds."""
        spectra = self.mel(torch.from_numpy(samples)).T
        distinct, places = np.unique((np.array(windows) * SAMPLE_RATE / _HOP).astype(int), axis=0, return_inverse=True)
        clips = [
            spectra[start : stop + 1]
            * 10 ** (_DECIBELS / 10)
            / (samples[start * _HOP : (stop + 1) * _HOP].var() + 1e-10)
            for start, stop in distinct.tolist()
        ]
        # A short clip is repeated, since the network's vectors drift with the length of what it has heard.
        steps = torch.arange(max(map(len, clips)))
        return self._heard(torch.stack([clip[steps % len(clip)] for clip in clips]))[places.ravel()]

    @torch.inference_mode()
    def vectors_of_speech(self, samples: np.ndarray, seconds: float) -> np.ndarray:
        """One for each stretch of about this length, once the pauses have been taken out."""
        spectra = self.mel(torch.from_numpy(np.pad(samples, (0, max(0, _FRAME - len(samples)))))).T
        power = spectra.sum(dim=1)
        speech = spectra[power >= power.quantile(0.95) * 10 ** (_PAUSE_DECIBELS / 10)]
        count = max(1, round(len(speech) * _HOP / SAMPLE_RATE / seconds))
        clips = speech[: len(speech) // count * count].view(count, -1, _BANDS)
        return self._heard(clips * (10 ** (_DECIBELS / 10) / (float(samples.var()) + 1e-10)))

    def _heard(self, clips: torch.Tensor) -> np.ndarray:
        vectors = []
        for batch in clips.split(_CLIPS_AT_ONCE):
            states = self.lstm(batch)[0][:, clips.shape[1] // 2 :]
            vectors.append(nn.functional.normalize(self.linear(states).relu(), dim=2).mean(dim=1))
        return nn.functional.normalize(torch.cat(vectors)).numpy()


def _weights() -> dict[str, torch.Tensor]:
    """Their package is downloaded once, and kept in the user's cache folder."""
    pooch.get_logger().setLevel("WARNING")
    folder = user_cache_path("ablatory", appauthor=False, ensure_exists=True)
    try:
        package = pooch.retrieve(_PACKAGE, _SHA256, "resemblyzer.whl", folder, downloader=cast(Any, _download))
    except (subprocess.SubprocessError, OSError, ValueError) as error:
        cause = "HF_HUB_OFFLINE is set" if is_offline_mode() else f"pip could not get the published {_PACKAGE}"
        raise Refusal(
            f"The speaker model is not on this machine ({cause}); connect, and try again. An import with no "
            "separator does not need it."
        ) from error
    checkpoint = io.BytesIO(zipfile.Path(package, "resemblyzer/pretrained.pt").read_bytes())
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)["model_state"]
    return {name: own for name, own in state.items() if name.startswith(("lstm.", "linear."))}


def _download(package: str, file: str, _: object) -> None:
    """By pip, which knows the user's index or mirror."""
    if is_offline_mode():
        raise ConnectionError
    options = ["--no-deps", "--only-binary=:all:", "--no-input", "--disable-pip-version-check", "--retries=1"]
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-P", "-m", "pip", "download", *options, "--dest", folder, package]
        subprocess.run(command, capture_output=True, check=True, timeout=_SECONDS_TO_DOWNLOAD)
        shutil.copyfile(next(Path(folder).glob("*.whl")), file)
