"""Speak scripts/demo_interviews.yaml into the synthetic demo corpus in plugins/demo/corpus.

    pip install piper-tts huggingface_hub soundfile soxr numpy pyyaml
    python scripts/make_demo.py

The first run downloads three Piper voices. Participants speak a little slower the higher their `moving` and `tired`
answers are, so the audio carries a weak signal by construction.

Pitch, pace and gaps are seeded. Piper's own sampling noise is not, so a rerun gives slightly different audio and times.
"""

import csv
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr
import yaml
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT / "plugins" / "demo" / "corpus"
VOICES = {"interviewer": "en_GB-cori-high", "female": "en_US-ljspeech-medium", "male": "en_US-john-medium"}
ITEMS = ("interest", "depressed", "sleep", "tired", "appetite", "failure", "concentration", "moving")
RATE = 16_000
SEED = 8
COMPRESSION = 0.94  # About 21 kbit/s, to keep the corpus small enough to bundle.


def load_voice(name: str) -> PiperVoice:
    stem = f"en/{name.replace('-', '/')}/{name}"
    model, config = (hf_hub_download("rhasspy/piper-voices", stem + suffix) for suffix in (".onnx", ".onnx.json"))
    return PiperVoice.load(model, config)


def speak(voice: PiperVoice, text: str, pitch: float = 1.0, stretch: float = 1.0) -> np.ndarray:
    # Resampling raises the pitch but also shortens the speech, so lengthen it to match first.
    config = SynthesisConfig(length_scale=stretch * pitch, volume=0.7)
    audio = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(text, config)])
    return soxr.resample(audio, voice.config.sample_rate * pitch, RATE)


def write_csv(path: Path, header: list[str], rows: list[list[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def record(person: dict[str, Any], voices: dict[str, PiperVoice]) -> list[Any]:
    """Write one person's audio and transcript, and return their row of labels.csv."""
    name, items = person["id"], person["items"]
    rng = np.random.default_rng([SEED, int(name[1:])])
    pitch = rng.uniform(0.9, 1.1)
    stretch = rng.uniform(0.9, 1.08) + 0.03 * items["moving"] + 0.015 * items["tired"]
    audio, rows = np.zeros(0, np.float32), []
    for turn in person["turns"]:
        [(speaker, text)] = turn.items()
        if speaker == "interviewer":
            speech = speak(voices[speaker], text)
        else:
            speech = speak(voices[person["sex"]], text, pitch, stretch)
        gap = np.zeros(int(rng.uniform(0.3, 0.8) * RATE), np.float32)
        rows.append([f"{len(audio) / RATE:.3f}", f"{(len(audio) + len(speech)) / RATE:.3f}", speaker, text])
        audio = np.concatenate([audio, speech, gap])
    audio_path, transcript_path = f"audio/{name}.opus", f"transcripts/{name}.csv"
    soundfile.write(CORPUS / audio_path, audio, RATE, format="OGG", subtype="OPUS", compression_level=COMPRESSION)
    write_csv(CORPUS / transcript_path, ["start", "end", "speaker", "text"], rows)
    answers = [items[item] for item in ITEMS]
    return [name, audio_path, transcript_path, sum(answers), *answers, person["sex"], person["age"]]


def main() -> None:
    people = yaml.safe_load((ROOT / "scripts" / "demo_interviews.yaml").read_text(encoding="utf-8"))
    voices = {role: load_voice(name) for role, name in VOICES.items()}
    for folder in ("audio", "transcripts"):
        (CORPUS / folder).mkdir(parents=True, exist_ok=True)
    header = ["participant", "audio", "transcript", "phq8", *(f"phq8_{item}" for item in ITEMS), "sex", "age"]
    write_csv(CORPUS / "labels.csv", header, [record(person, voices) for person in people])


if __name__ == "__main__":
    main()
