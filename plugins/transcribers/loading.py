"""Loads a Hugging Face Whisper into CTranslate2."""

import os
import shutil
import tempfile
from pathlib import Path

import platformdirs
import torch
from faster_whisper import WhisperModel
from filelock import FileLock

from ...core import Pretrained, UserError, device


def load_whisper(model: Pretrained, most_workers: int = 1) -> WhisperModel:
    """On a CPU, the cores are shared out among workers that can be called at the same time."""
    folder = str(converted(model))
    if device().type == "cuda":
        return WhisperModel(folder, "cuda", device().index or 0, "float16")
    if torch.backends.cpu.get_cpu_capability() == "AVX512":
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")  # CTranslate2 never chooses it unasked.
    workers = min(most_workers, threads := torch.get_num_threads())
    try:
        return WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads // workers, num_workers=workers)
    finally:
        # CTranslate2 leaves torch with one worker's share of the cores.
        torch.set_num_threads(threads)


def converted(model: Pretrained) -> Path:
    """CTranslate2's form of the model, made once and kept in the user's cache folder."""
    from ctranslate2.converters import TransformersConverter

    source = model.folder()
    if not (source / "tokenizer.json").exists() or "Whisper" not in (source / "config.json").read_text():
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
