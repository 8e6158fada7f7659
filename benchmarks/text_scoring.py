"""The default scorer beside release 0.2.0's, in processor time, with AVX2 alone and with all that the processor has.

Each side reads a few of the demo's interviews and of the written answers. The rest of each corpus is extrapolated.
"""

import csv
import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

if TYPE_CHECKING:
    from .inputs import Inputs

_INTERVIEWS = Path(__file__).parents[1] / "scripts" / "demo_interviews.yaml"
_PROCESSORS = {
    "AVX2": {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"},
    "all instructions": {},
}
_SAMPLED = {"demo": 2, "texts": 4}


def _seconds(work: Callable, *arguments: object) -> float:
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def _one_side(texts: str) -> dict[str, float]:
    """Run by either release's Python."""
    from ablatory.core import Turn
    from ablatory.core.experiment.extraction import as_shown, assess
    from ablatory.core.experiment.plan import asking_about
    from ablatory.core.recipes import settings
    from ablatory.core.recipes.registry import Registry

    def spoken(turns: list[dict[str, str]]) -> list[Turn]:
        return [Turn(None, None, role, text) for turn in turns for role, text in turn.items()]

    registry = Registry()
    llm = asking_about(settings.load_recipe(registry, "llm-items").llm, registry, "phq9", ())
    with Path(texts).open(encoding="utf-8", newline="") as file:
        answers = [spoken([{"participant": row["text"]}]) for row in csv.DictReader(file)]
    corpora = {"demo": [spoken(one["turns"]) for one in yaml.safe_load(_INTERVIEWS.read_bytes())], "texts": answers}
    samples = {}
    for name, people in corpora.items():
        people.sort(key=lambda turns: sum(len(turn.text) for turn in turns))
        step = len(people) // _SAMPLED[name]
        samples[name] = [as_shown(llm, turns) for turns in people[step // 2 :: step]]
    greeting = spoken([{"participant": "Hello."}])
    llm.strategy.prepare([greeting, *samples["demo"], *samples["texts"]])
    assess(llm, greeting)
    seconds = {"start": time.process_time()}
    for name, sample in samples.items():
        seconds[f"each of {name}"] = each = sum(_seconds(assess, llm, turns) for turns in sample) / len(sample)
        seconds[f"all of {name}"] = seconds["start"] + each * len(corpora[name])
    return seconds


def measure(inputs: "Inputs") -> Iterator[str]:
    from ablatory.core.support.environment import for_a_run

    for processor, limits in _PROCESSORS.items():
        variables = for_a_run() | limits | {"OMP_WAIT_POLICY": "PASSIVE"}
        ours, other = (
            json.loads(subprocess.check_output([python, "-P", __file__, inputs.require("texts")], env=variables))
            for python in (sys.executable, inputs.require("earlier"))
        )
        for key, seconds in ours.items():
            yield f"{processor}, {key}: {other[key] / seconds:.1f}x ({seconds:.2f} s against {other[key]:.2f} s)"


if __name__ == "__main__":
    print(json.dumps(_one_side(sys.argv[1])))
