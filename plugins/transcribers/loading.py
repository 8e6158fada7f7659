"""Loads a Hugging Face Whisper into CTranslate2."""

import ctypes
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import ctranslate2
import platformdirs
import torch
from faster_whisper import WhisperModel
from filelock import FileLock

from ...core import Pretrained, UserError, device

_CUBLAS = Path("nvidia/cublas", "bin/cublas64_12.dll" if sys.platform == "win32" else "lib/libcublas.so.12")


def load_whisper(model: Pretrained, most_workers: int = 1) -> WhisperModel:
    """On a CPU, the cores are shared out among workers that can be called at the same time."""
    if device().type == "cuda":
        return _on_cuda(model, device().index or 0)
    folder = str(converted(model))
    if torch.backends.cpu.get_cpu_capability() == "AVX512":
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # CTranslate2 never chooses it unasked.
    workers = min(most_workers, threads := torch.get_num_threads())
    try:
        return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads // workers, num_workers=workers)
    finally:
        # CTranslate2 leaves torch with one worker's share of the cores.
        torch.set_num_threads(threads)


def _on_cuda(model: Pretrained, gpu: int) -> WhisperModel:
    if not ctranslate2.get_cuda_device_count():
        raise UserError(
            "Whisper's usual engine cannot use this kind of GPU; set transcriber to openai-whisper, or "
            "ABLATORY_DEVICE to cpu."
        )
    load_cublas()
    # It refuses float16 on a GPU that would be slow in it.
    precision = "float16" if "float16" in ctranslate2.get_supported_compute_types("cuda", gpu) else "float32"
    return WhisperModel(str(converted(model)), "cuda", gpu, precision)


def load_cublas() -> None:
    """CTranslate2 asks the system for cuBLAS 12 by name, and so finds the `cuda` extra's only once it is loaded."""
    for place in (_CUBLAS.name, *(Path(folder, _CUBLAS) for folder in sys.path)):
        with suppress(OSError):
            ctypes.CDLL(str(place))
            return
    raise UserError(
        "Whisper needs NVIDIA's cuBLAS 12 on a GPU; run `python launch.py install cuda` in Ablatory's folder."
    )


def converted(model: Pretrained) -> Path:
    """CTranslate2's form of the model, made once and kept in the user's cache folder."""
    from ctranslate2.converters import TransformersConverter

    source = model.folder()
    if not (source / "tokenizer.json").exists() or b"Whisper" not in (source / "config.json").read_bytes():
        raise UserError(
            f"{model.name} is not a Whisper model with a tokenizer.json; name one such as openai/whisper-base."
        )
    folder = (
        platformdirs.user_cache_path("ablatory", appauthor=False, ensure_exists=True) / f"whisper-{model.revision()}"
    )
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            partial = tempfile.mkdtemp(dir=folder.parent)
            try:
                files = ["tokenizer.json", "preprocessor_config.json"]
                TransformersConverter(os.fspath(source), copy_files=files).convert(
                    partial, quantization="float16", force=True
                )
                Path(partial).rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
