"""The language model, wav2vec2 and training, alone and beside one busy program, and alone in an earlier release."""

import json
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .inputs import Inputs

_ANSWER = "I have slept badly for {} weeks, and I am tired all day. Work is a strain, although I still enjoy my garden."


@contextmanager
def _another_program() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as program:
        try:
            yield
        finally:
            program.kill()


def _seconds(work: Callable[[], Any]) -> float:
    """The median of three."""
    return statistics.median(timeit.repeat(work, repeat=3, number=1))


def _works() -> Iterator[tuple[str, Callable[[], Any]]]:
    import numpy as np
    import torch

    from ablatory.core import Example, FoldData, Labelled, Schedule, Target, Turn, training
    from ablatory.core.recipes.registry import Registry
    from ablatory.plugins.encoders.self_supervised import SelfSupervised
    from ablatory.plugins.language_models.local import Transformers
    from ablatory.plugins.models.ciedep import CIEDepNet
    from ablatory.plugins.models.ciedep.networks import build_network
    from ablatory.plugins.strategies.items import Items

    random = np.random.default_rng(0)
    llm = Transformers(strategy=Items().about(Registry().instrument("phq8")))
    answers = [[Turn(None, None, "participant", _ANSWER.format(weeks))] for weeks in range(2, 10)]
    llm.strategy.prepare(answers)
    yield "the language model", lambda: [llm.strategy.assess(turns, llm) for turns in answers]

    encoder, speech = SelfSupervised(), random.normal(size=90 * 16_000).astype(np.float32)
    yield "wav2vec2", lambda: encoder.encode(speech)

    widths, schedule = {"mel": 80, "score": 1, "summary": 768, "ssl": 768}, Schedule(epochs=2)
    rows = [{name: torch.randn(60 if name in ("mel", "ssl") else 1, w) for name, w in widths.items()}] * 64
    people = Labelled([Example(str(index)) for index in range(len(rows))], random.uniform(0, 24, len(rows)))
    network, target = build_network(CIEDepNet(), widths, 1), Target(name="phq8", task="regression")
    trained = training.TrainedNetwork(network, lambda example: rows[int(example.participant)], target)
    yield "training", lambda: trained.learn(FoldData(people, people, people, target, schedule, seed=0))


def _one_side(beside: bool) -> dict[str, list[float]]:
    """Run by either release's Python."""
    seconds = {}
    for name, work in _works():
        work()
        seconds[name] = [_seconds(work)]
        if beside:
            with _another_program():
                seconds[name].append(_seconds(work))
    return seconds


def measure(inputs: "Inputs") -> Iterator[str]:
    from ablatory.core.support.environment import for_a_run

    ours = json.loads(subprocess.check_output([sys.executable, "-P", __file__, "beside"], env=for_a_run()))
    # Release 0.2.0 set nothing on how threads wait.
    unset = {key: value for key, value in for_a_run().items() if "OMP_" not in key or key in os.environ}
    earlier = json.loads(subprocess.check_output([inputs.require("earlier"), "-P", __file__], env=unset))
    for name, (alone, beside) in ours.items():
        yield f"{name}: {alone:.1f} s alone, {beside / alone:.2f} times that beside; earlier {earlier[name][0]:.1f} s"


if __name__ == "__main__":
    print(json.dumps(_one_side("beside" in sys.argv)))
