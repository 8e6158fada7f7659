"""Each stage beside the plain library calls that CIEDep-Net's release makes, on the same inputs, taken in turn.

    python benchmarks/stages.py [STAGE...] [--rounds 2]

The inputs are the demo's synthetic interviews. Each row has the ratio of the best times, and what had to stay the same.
"""

import argparse
import copy
import csv
import difflib
import re
import time
from collections.abc import Callable
from typing import Any

import librosa
import numpy as np
import torch
import transformers

from ablatory.core import SAMPLE_RATE, AudioFile, Pretrained, Question, Request, Turn, training
from ablatory.core.acceleration import accelerated
from ablatory.core.registry import Registry
from ablatory.plugins.augmenters import vocoder
from ablatory.plugins.encoders.mel import mel_decibels
from ablatory.plugins.encoders.self_supervised import SelfSupervised
from ablatory.plugins.encoders.windows import cut_windows
from ablatory.plugins.language_models.local import Transformers
from ablatory.plugins.models.ciedep import CIEDepNet
from ablatory.plugins.models.ciedep.networks import build_network
from ablatory.plugins.strategies.symptoms import NAMES
from ablatory.plugins.transcribers import Whisper

DEMO = Registry().synthetic_corpora["demo"].parent
LLM = "HuggingFaceTB/SmolLM2-135M-Instruct"
# Ours, the plain way, and what to say of their two results.
Contest = tuple[Callable[[], Any], Callable[[], Any], Callable[[Any, Any], str]]


def interview(number: int) -> tuple[np.ndarray, list[Turn]]:
    with (DEMO / "transcripts" / f"d{number:02}.csv").open(encoding="utf-8") as file:
        turns = [Turn(float(r["start"]), float(r["end"]), r["speaker"], r["text"]) for r in csv.DictReader(file)]
    return AudioFile.inspect(DEMO / "audio" / f"d{number:02}.opus").samples(), turns


def whisper() -> Contest:
    ours, interviews = Whisper(language="en"), [interview(number) for number in (3, 4)]
    folder = Pretrained(ours.model).folder()
    processor = transformers.WhisperProcessor.from_pretrained(folder)
    network = transformers.WhisperForConditionalGeneration.from_pretrained(folder, dtype="float32")

    def plain(clip: np.ndarray) -> str:
        features = processor(clip, sampling_rate=SAMPLE_RATE, return_tensors="pt").input_features
        return processor.batch_decode(network.generate(features, language="en"), skip_special_tokens=True)[0]

    def found(texts: list[str]) -> float:
        said, right = [turn.text for _, turns in interviews for turn in turns], 0
        heard, said = ([re.findall(r"[a-z']+", text.lower()) for text in side] for side in (texts, said))
        for own, truth in zip(heard, said, strict=True):
            right += sum(block.size for block in difflib.SequenceMatcher(None, own, truth).get_matching_blocks())
        return right / sum(map(len, said))

    return (
        lambda: [text for samples, turns in interviews for text in ours.transcribe(samples, turns, None)],
        lambda: [plain(turn.cut(samples)) for samples, turns in interviews for turn in turns],
        lambda a, b: f"{found(a):.1%} of words right and in their turn, against {found(b):.1%}",
    )


def _language_models() -> tuple[Transformers, Any, Callable[[str], torch.Tensor], str]:
    ours = Transformers(model=LLM, precision="float32")
    folder = Pretrained(LLM).folder()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    lines = "\n".join(f"{turn.role}: {turn.text}" for number in range(1, 13) for turn in interview(number)[1])

    def encode(text: str) -> torch.Tensor:
        chat = [{"role": "user", "content": text}]
        return tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")["input_ids"]

    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype="float32")
    return ours, network, encode, tokenizer.decode(tokenizer.encode(lines)[:2000])


def _forget_prompts(model: Transformers) -> None:
    model.choose([Question([{"role": "user", "content": "Hello."}], ["Yes", "No"])])


def self_consistency() -> Contest:
    ours, network, encode, dialogue = _language_models()
    prompts = {f"{dialogue}\n\nRate their depression.": 32, f"{dialogue}\n\nSum up how they feel.": 96}
    ours._chat._stops = set()  # Both sides write every token, so that they do the same work.
    sampling = {"temperature": 0.8, "top_p": 0.9}

    def shared() -> Any:
        _forget_prompts(ours)
        return ours.generate([Request([{"role": "user", "content": p}], n, 5, **sampling) for p, n in prompts.items()])

    def plain() -> Any:
        options = {"do_sample": True, "num_return_sequences": 5, **sampling}
        return [network.generate(encode(p), min_new_tokens=n, max_new_tokens=n, **options) for p, n in prompts.items()]

    return shared, plain, lambda *_: "the logits are compared in the row for items"


def items() -> Contest:
    ours, network, encode, dialogue = _language_models()
    prompts = [f"{dialogue}\n\nDoes the participant have {symptom}?" for symptom in NAMES.values()]
    openings = [ours._chat.tokens(choice)[0] for choice in ("Yes", "No")]

    def shared() -> Any:
        _forget_prompts(ours)
        return ours.choose([Question([{"role": "user", "content": prompt}], ["Yes", "No"]) for prompt in prompts])

    @torch.inference_mode()
    def plain() -> Any:
        return [network(encode(p), logits_to_keep=1).logits[0, -1, openings].softmax(0).tolist() for p in prompts]

    return shared, plain, lambda a, b: f"probabilities within {np.abs(np.subtract(a, b)).max():.0e}"


def pitch_and_tempo() -> Contest:
    samples = np.concatenate([interview(number)[0] for number in (5, 6, 7)])

    def plain(signal: np.ndarray) -> list[np.ndarray]:
        shifted = librosa.effects.pitch_shift(signal, sr=SAMPLE_RATE, n_steps=2)
        return [shifted, librosa.effects.time_stretch(signal, rate=0.9)]

    def gap(ours: list[np.ndarray], theirs: list[np.ndarray]) -> float:
        mels = ([mel_decibels(signal[None].astype(np.float32), 80) for signal in side] for side in (ours, theirs))
        return max(float((a - b).abs().mean()) for a, b in zip(*mels, strict=True))

    # librosa's float32 phases drift on long audio, so its float64 result is the reference.
    exact = plain(samples.astype(np.float64))
    return (
        lambda: [vocoder.shift_pitch(samples, 2), vocoder.stretch(samples, 0.9)],
        lambda: plain(samples),
        lambda a, b: f"mel within {gap(a, exact):.3f} dB of librosa in float64, and {gap(a, b):.2f} dB in float32",
    )


def wav2vec2() -> Contest:
    ours, samples = SelfSupervised(), interview(8)[0][: 31 * SAMPLE_RATE]
    folder = Pretrained(ours.model).folder()
    prepare, network = (
        transformers.AutoFeatureExtractor.from_pretrained(folder),
        transformers.AutoModel.from_pretrained(folder),
    )

    @torch.inference_mode()
    def plain() -> np.ndarray:
        windows = (
            prepare(w, sampling_rate=SAMPLE_RATE, return_tensors="pt") for w in cut_windows(samples, 4 * SAMPLE_RATE)
        )
        return np.concatenate([network(**window).last_hidden_state.mean(dim=1) for window in windows])

    def cosine(a: np.ndarray, b: np.ndarray) -> str:
        a, b = (torch.tensor((x - b.mean(axis=0)) / b.std(axis=0)) for x in (a, b))
        return f"standardised cosine {torch.cosine_similarity(a, b).min():.5f}"

    return lambda: ours.encode(samples), plain, cosine


def training_step() -> Contest:
    """Sixteen interviews of 40 to 227 windows at the paper's size, against the same network padded to the longest."""
    widths = {"mel": 80, "score": 1, "summary": 768, "ssl": 768}
    lengths = np.linspace(40, 227, 16).astype(int)
    rows = [{name: torch.randn(n if name in ("mel", "ssl") else 1, w) for name, w in widths.items()} for n in lengths]
    plain = build_network(CIEDepNet(), widths, 1)
    ours = accelerated(copy.deepcopy(plain))

    def step(network: torch.nn.Module, parts: list[list[int]]) -> None:
        for part in parts:
            network(**training.collate([rows[index] for index in part])).square().sum().backward()

    @torch.no_grad()
    def gap(*_: None) -> str:
        batch = training.collate(rows[:3])
        return f"outputs within {(ours.eval()(**batch) - plain.eval()(**batch)).abs().max():.0e}"

    return lambda: step(ours, list(training._slices(rows))), lambda: step(plain, [list(range(16))]), gap


CONTESTS = {f.__name__: f for f in (whisper, self_consistency, items, pitch_and_tempo, wav2vec2, training_step)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=", ".join(CONTESTS))
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()
    for name in arguments.stages or CONTESTS:
        *sides, verdict = CONTESTS[name]()
        seconds, results = [np.inf, np.inf], [None, None]
        for _ in range(arguments.rounds):
            for index, side in enumerate(sides):
                began = time.perf_counter()
                results[index] = side()
                seconds[index] = min(seconds[index], time.perf_counter() - began)
        ours, plain = seconds
        print(f"{name}: {plain / ours:.1f}x ({ours:.2f} s against {plain:.2f} s); {verdict(*results)}", flush=True)
