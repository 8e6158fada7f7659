"""The laptop recipe, with a small language model, on ten times the people and on ten times the length."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import soundfile

from ablatory.core import SAMPLE_RATE

from .inputs import SMALL_LLM, Clip, Inputs, in_turns, samples_of, write_rows
from .timing import ablatory

_PEOPLE, _TURNS = 6, 12


def write_corpus(folder: Path, clips: list[Clip], people: int, turns: int) -> Path:
    folder.mkdir()
    random, rows = np.random.default_rng(0), []
    for person in range(people):
        samples, said = in_turns([clips[index] for index in random.choice(len(clips), turns, replace=False)])
        soundfile.write(audio := folder / f"{person}.wav", samples, SAMPLE_RATE)
        lines = [asdict(turn) for turn in said]
        transcript = write_rows(folder / f"{person}.csv", [{"speaker": line.pop("role"), **line} for line in lines])
        # All in one band of severity, so that every size has the same share of augmented copies: none.
        rows.append({"participant": person, "audio": audio, "transcript": transcript, "phq8": person % 10})
    return write_rows(folder / "labels.csv", rows)


def measure(inputs: Inputs) -> Iterator[str]:
    clips = [(samples_of(row["audio"]), row["text"]) for row in inputs.voice_rows()]
    for people, turns in ((_PEOPLE, _TURNS), (10 * _PEOPLE, _TURNS), (_PEOPLE, 10 * _TURNS)):
        folder = inputs.scratch / f"{people}-{turns}"
        ablatory(folder / "workspace", "import", write_corpus(folder, clips, people, turns), "--name=voices")
        run = ablatory(
            folder / "workspace", "run", "ciedep-net-laptop", "--corpus=voices", f"--set=llm.model={SMALL_LLM}"
        )
        steps = "".join(f", {step['name']} {step['seconds']:.0f}" for step in run.result["steps"])
        yield f"{people} people of {turns} turns: {run.gigabytes:.2f} GB, {run.seconds:.0f} s{steps}"
