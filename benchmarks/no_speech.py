"""What Predict scores, of sounds without speech, of real answers and of held vowels."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from ablatory.core import SAMPLE_RATE, UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from tests.noises import band, harmonics, noises

from .inputs import Inputs, read_rows, write_rows

_PEAKS = (0.005, 0.05, 0.5)


def measure(inputs: Inputs) -> Iterator[str]:
    lab, table = Lab(inputs.scratch / "workspace"), inputs.require("answers")
    answers = [table.parent / row["audio"] for row in read_rows(table) if row["audio"]]
    vowels = sorted(inputs.require("vowels").absolute().glob("*/*.wav"))
    rows = [
        {"participant": f.parent.name + f.stem.partition("_")[0], "audio": f, "group": f.parent.name} for f in vowels
    ]
    corpora = {
        "answers": (table, "sds", answers),
        "vowels": (write_rows(inputs.scratch / "v.csv", rows), "group", vowels),
    }
    for name, (path, target, files) in corpora.items():
        import_corpus(lab.workspace, path, name, options={"columns": {"task": "ignore"}} if path == table else None)
        run = lab.run("mel-linear", name, {"target": target})
        yield f"a model of {name}, on those: {_outcomes(lab, run, files)}"
        lab.export(run, model=(model := inputs.scratch / name))
        for title, make in (("the tests' kinds", noises), ("further kinds", further_noises)):
            yield f"a model of {name}, on {title}: {_outcomes(lab, model, _written(inputs.scratch, make), named=True)}"


def _written(folder: Path, make: Callable[[int], dict[str, np.ndarray]]) -> Iterator[Path]:
    for seed, peak in enumerate(_PEAKS, 10):
        for name, sound in make(seed).items():
            soundfile.write(file := folder / f"{name} at {peak}.wav", peak * sound / np.abs(sound).max(), SAMPLE_RATE)
            yield file


def _outcomes(lab: Lab, model: int | Path, files: Iterable[Path], *, named: bool = False) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for file in files:
        try:
            roles = {turn.role for turn in lab.predict(model, file).turns}
            counts["scored" + f" {file.stem}" * named + " as two speakers" * (len(roles) > 1)] += 1
        except UserError as error:
            counts[re.sub(r"\d+", "N", str(error))[:70]] += 1
    return dict(counts)


def further_noises(seed: int) -> dict[str, np.ndarray]:
    """Twenty more kinds. They were made after the thresholds had been settled, and none was changed for them."""
    random, time = np.random.default_rng(seed), np.arange(8 * SAMPLE_RATE) / SAMPLE_RATE
    white, steady = random.normal(size=len(time)), np.ones(len(time))

    def wandering(each_second: float) -> np.ndarray:
        return np.interp(time, np.linspace(0, 8, int(8 * each_second)), random.normal(size=int(8 * each_second)))

    def fading(every: float, seconds: float) -> np.ndarray:
        return np.exp(-(time % every) / seconds)

    def stepping(choices: list[int], each_second: int) -> np.ndarray:
        return random.choice(choices, 99)[(time * each_second).astype(int)]

    def partials(*hertz: float) -> np.ndarray:
        return np.sum([np.sin(2 * np.pi * own * time) for own in hertz], axis=0)

    return {
        "applause": band(white, 800, 5000) * (random.random(len(time)) < 0.02),
        "waves": band(white, 100, 3000) * (1.1 + np.sin(0.9 * time)),
        "passing car": band(white, 60, 1200) * np.exp(-((time - 4) ** 2) / 3),
        "rustling paper": band(white, 2000, 7500) * wandering(12).clip(0) ** 2,
        "footsteps": band(white, 60, 700) * fading(0.55, 0.04),
        "heartbeat": partials(55) * (fading(0.9, 0.04) + np.roll(fading(0.9, 0.03), 4800)),
        "dripping tap": harmonics(900 + 9000 * (time % 0.7), 1) * fading(0.7, 0.02),
        "bell": partials(220, 447, 528, 662, 886, 1340) * fading(2, 0.7),
        "dialling": (harmonics(stepping([697, 770, 852], 5), 1) + harmonics(stepping([1209, 1336], 5), 1)),
        "modem": harmonics(1200 + 1000 * (wandering(300) > 0), 1),
        "phone interference": signal.square(2 * np.pi * 217 * time, 0.125) * (wandering(5) > 0),
        "vacuum cleaner": band(white, 300, 6000) + harmonics(480 + 3 * wandering(2), 5),
        "drill": harmonics(310 + 25 * wandering(3), 20, 0.5) + 0.5 * white,
        "birdsong": harmonics(3500 + 700 * wandering(25), 1) * (wandering(4) > 0.2),
        "whistling": harmonics(stepping([1047, 1175, 1319, 1568], 2) * (1 + 0.01 * wandering(12)), 1),
        "mosquito": harmonics(430 + 15 * wandering(6), 12) * (1.5 + np.tanh(wandering(1))),
        "bowed string": harmonics(stepping([196, 247, 294], 1) * (1 + 0.01 * np.sin(36 * time)), 25) + 0.02 * white,
        "drums": partials(70) * fading(0.5, 0.08) + white * fading(0.25, 0.02),
        "snoring": band(harmonics(42 * steady, 60, 0.3) + white, 100, 1200) * np.sin(np.pi * time / 3).clip(0) ** 2,
        "noise in syllables": band(white, 200, 2500) * wandering(8).clip(0),
    }
