"""How well a scorer reads the synthetic interviews, beside a count of symptom words.

    python benchmarks/scoring/measure.py [--tuning] [--removals N] [--set llm.model=NAME]...

The interviews in this folder are held out: no prompt, cue or threshold was chosen on them. `--tuning` uses the demo's
interviews instead, which is where such choices belong. `--removals` is how many interviews are read again without each
quoted passage.
"""

import argparse
import json
import re
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml

from ablatory.core import Assessment, LanguageModel, Target, Turn, text_of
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


def scorer(changes: dict) -> LanguageModel:
    registry = Registry()
    llm = settings.change(settings.load_recipe(registry, "llm-score"), changes, registry).llm
    return asking_about(llm, registry, "phq8", ())


def told_apart(interviews: list[dict], assessments: list[Assessment]) -> dict[str, str]:
    """Each item's r with its own label, and its highest with another item's."""
    keys = list(interviews[0]["items"])
    pairs = [(one["items"], said.ratings()) for one, said in zip(interviews, assessments, strict=True)]
    rows = [[side[key] for side in pair for key in keys] for pair in pairs if len(pair[1]) == len(keys)]
    table = np.corrcoef(np.transpose(rows))[len(keys) :, : len(keys)] if rows else []
    return {
        key: f"{r[at]:.2f}, {np.delete(r, at).max():.2f}" for at, (key, r) in enumerate(zip(keys, table, strict=False))
    }


def removals(llm: LanguageModel, dialogues: list[list[Turn]], assessments: list[Assessment]) -> list[bool]:
    """For each present item, whether it is rated lower without its quoted turn than without any other quoted turn."""
    present = [[found for found in one.findings if found.status == "present" and found.turns] for one in assessments]
    shortened = [
        {
            gone: as_shown(llm, [replace(turn, text="") if at == gone else turn for at, turn in enumerate(turns)])
            for gone in {at for found in one.findings for at in found.turns if own}
        }
        for turns, one, own in zip(dialogues, assessments, present, strict=False)
    ]
    llm.strategy.prepare(turns for own in shortened for turns in own.values())
    outcomes = []
    for findings, versions in zip(present, shortened, strict=False):
        ratings = {gone: assess(llm, turns).ratings() for gone, turns in versions.items()}
        for found in findings:
            without = {gone: own[found.item] for gone, own in ratings.items()}
            outcomes.append(without.pop(found.turns[0]) < min(without.values(), default=found.rating))
    return outcomes


def measure(llm: LanguageModel, interviews: list[dict], removed: int) -> dict:
    totals, scores, keywords, cited, present, denied = [], [], [], [], [], []
    began = time.perf_counter()
    dialogues = [
        [Turn(None, None, role, text) for turn in one["turns"] for role, text in turn.items()] for one in interviews
    ]
    llm.strategy.prepare([as_shown(llm, turns) for turns in dialogues])
    assessments = [assess(llm, turns) for turns in dialogues]
    seconds, lowered = time.perf_counter() - began, removals(llm, dialogues[:removed], assessments)
    for interview, turns, assessment in zip(interviews, dialogues, assessments, strict=True):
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
        "r of each rating with its own label, and with the nearest other": told_apart(interviews, assessments),
        "present items that removing the quoted turn lowers most": f"{sum(lowered)} of {len(lowered)}",
        "seconds an interview": seconds / len(interviews),
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tuning", action="store_true")
    parser.add_argument("--removals", type=int, default=40)
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    chosen = yaml.safe_load((TUNING if arguments.tuning else HELD_OUT).read_bytes())
    model = scorer(dict(map(settings.parse_assignment, arguments.set)))
    print(json.dumps(measure(model, chosen, arguments.removals), indent=1))
