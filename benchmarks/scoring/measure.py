"""How well a scorer reads the synthetic interviews, beside a count of symptom words.

    python benchmarks/scoring/measure.py [--tuning] [--set llm.model=NAME]...

The interviews in this folder are held out: no prompt, cue or threshold was chosen on them. `--tuning` uses the demo's
interviews instead, which is where such choices belong.
"""

import argparse
import json
import re
import time
from pathlib import Path

import numpy as np
import yaml

from ablatory.core import Target, Turn, text_of
from ablatory.core.experiment.extraction import as_shown, assess
from ablatory.core.experiment.plan import asking_about
from ablatory.core.recipes import settings
from ablatory.core.recipes.registry import Registry
from ablatory.core.statistics.intervals import evaluate

HELD_OUT = Path(__file__).with_name("interviews.yaml")
TUNING = Path(__file__).parents[2] / "scripts" / "demo_interviews.yaml"
KEYWORDS = re.compile(
    r"\b(depress|sad|down\b|low\b|hopeless|miserable|cry|interest|pleasure|bored|insomnia|sleep|awake|tired|exhaust|"
    r"energy|fatigue|appetite|eat|weight|fail|guilt|worthless|useless|blame|concentrat|focus|forget|slow|restless|fidget)",
    re.IGNORECASE,
)


def measure(interviews: list[dict], changes: dict) -> dict:
    registry = Registry()
    llm = settings.change(settings.load_recipe(registry, "llm-score"), changes, registry).llm
    llm = asking_about(llm, registry, "phq8", ())
    totals, scores, keywords, cited, present, denied = [], [], [], [], [], []
    began = time.perf_counter()
    dialogues = [
        [Turn(None, None, role, text) for turn in one["turns"] for role, text in turn.items()] for one in interviews
    ]
    llm.strategy.prepare([as_shown(llm, turns) for turns in dialogues])
    for interview, turns in zip(interviews, dialogues, strict=True):
        assessment = assess(llm, turns)
        if assessment.score is not None:
            totals.append(sum(interview["items"].values()))
            scores.append(llm.strategy.questionnaire.total(assessment.score))
            keywords.append(len(KEYWORDS.findall(text_of(turns))))
        for finding in assessment.findings:
            if right := interview["evidence"].get(finding.item):
                cited.append(bool(finding.turns) and finding.turns[0] in right)
                present.append(finding.status == "present")
            elif finding.item in interview["denied"]:
                denied.append(finding.status == "denied")

    def against_totals(values: list[float]) -> dict:
        return evaluate(
            Target(name="phq8", task="regression"), np.array(totals, float), np.array(values, float)[None, :, None]
        )

    return {
        "scorer": llm.title,
        "scored": f"{len(scores)} of {len(interviews)}",
        "r": against_totals(scores)["r"],
        "mae": against_totals(scores)["mae"],
        "bias": float(np.mean(scores) - np.mean(totals)),
        "keyword r": against_totals(keywords)["r"],
        "present symptoms whose first cited turn is right": f"{sum(cited)} of {len(cited)}",
        "present symptoms called present": f"{sum(present)} of {len(present)}",
        "denied symptoms called denied": f"{sum(denied)} of {len(denied)}",
        "seconds an interview": (time.perf_counter() - began) / len(interviews),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    chosen = yaml.safe_load((TUNING if arguments.tuning else HELD_OUT).read_bytes())
    print(json.dumps(measure(chosen, dict(map(settings.parse_assignment, arguments.set))), indent=1))
