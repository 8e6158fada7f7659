"""Clinical figures, learning curves and detectable differences as tables and sentences."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..analysis.clinical import ClassRow, Screening
from ..analysis.sample_size import Detectable
from ..statistics.metrics import TITLES
from ..statistics.power import Design
from . import wording

MEANINGS = {
    "sensitivity": "Of the cases, the share who are flagged.",
    "specificity": "Of the others, the share who are not flagged.",
    "ppv": "Positive predictive value: of those who are flagged, the share who are cases.",
    "npv": "Negative predictive value: of those who are not flagged, the share who are not cases.",
    "youden": "Sensitivity plus specificity, less 1. It is 0 for a test that knows nothing, and 1 for a perfect one.",
    "average_precision": "The PPV, averaged over every threshold that finds another case.",
    "calibration_slope": "Ideally 1. Below it the probabilities are too extreme, and above it too cautious.",
    "calibration_intercept": "Ideally 0. Below it the probabilities run too high, and above it too low.",
    "brier": "The mean squared error of the probabilities. Lower is better.",
    "net_benefit": "Cases found for each person screened, less the false alarms, averaged over risks of 5% to 50%.",
    "mean_error": "The prediction less the truth, on average. Ideally 0.",
    "limits_width": "The distance between the limits of agreement, which hold 95% of errors.",
}


RECALL = "Recall is the share of a class who are predicted to be in it. Counts are the means of the repeats."


def thresholds(own: Screening) -> str:
    if not own.chosen:
        return f"Every fold flags people at the fixed threshold of {own.fixed_threshold:g}."
    spread = " to ".join(dict.fromkeys(wording.figure(end(own.thresholds)) for end in (min, max)))
    return (
        f"Each fold flags people at a threshold of its own ({spread}), chosen on its training people alone so that "
        "sensitivity and specificity count equally."
    )


def confusion_cells(classes: Sequence[ClassRow]) -> list[list[str]]:
    rows = [["True class", "All", *(f"Predicted {one.name}" for one in classes), "Recall"]]
    for one in classes:
        counts = (f"{round(count, 1):g}" for count in one.predicted.values())
        rows.append([one.name, str(one.rows), *counts, wording.interval(one.recall)])
    return rows


def curve_records(learning: Mapping[str, Any]) -> list[dict[str, Any]]:
    rows = []
    for point in learning["points"]:
        row = {"share": point["share"], "people": point["people"], "tested": learning["tested"]}
        for name, own in point["metrics"].items():
            row |= {name: own["value"], f"{name}_low": own["low"], f"{name}_high": own["high"]}
        rows.append(row | {f"difference_{key}": value for key, value in (point["difference"] or {}).items()})
    return rows


def curve_cells(learning: Mapping[str, Any], metrics: Sequence[str] = ()) -> list[list[str]]:
    """The header, and a row for each number of training people."""
    points, metrics = learning["points"], metrics or [*learning["points"][0]["metrics"]]
    metric = TITLES[points[0]["difference"]["metric"]]
    rows = [["Training people", *(TITLES[name] for name in metrics), f"{metric} difference", "Verdict"]]
    for point in points:
        gap = point["difference"]
        tested = [wording.interval(gap) if gap["p"] is not None else "", wording.verdict(gap)] if gap else ["", ""]
        rows.append([f"{point['people']:.0f}", *(wording.interval(point["metrics"][one]) for one in metrics), *tested])
    return rows


def curve_notes(learning: Mapping[str, Any]) -> list[str]:
    return [
        f"Every row is scored on the same {wording.count(learning['tested'], 'person', 'people')}, with 95% intervals. "
        f"The last is the run itself, from which the others differ. {wording.correction(len(learning['points']) - 1)}",
        *(f"{own['share']:.0%} of the people could not be fitted. {own['reason']}" for own in learning["skipped"]),
    ]


def detectable_cells(found: Detectable) -> list[list[str]]:
    """The header, and a row for each rival."""
    first, *others = map(_design, found.designs)
    rows = [["Against", f"As run: {first}", *others]]
    for rival in found.rivals:
        name = rival.name + (f" (likeness {rival.likeness:g})" if rival.likeness else "")
        rows.append([name, *map(_two_digits, rival.differences)])
    return rows


def _two_digits(difference: float | None) -> str:
    if difference is None:
        return "–"
    return f"{difference:#.2g}".rstrip(".") if difference < 10 else f"{difference:.0f}"


def detectable_note(found: Detectable) -> str:
    how = (
        "Likeness is the correlation that is assumed between the two models' errors."
        if found.rivals[0].likeness
        else "How far the two runs' errors differ was measured on their predictions."
    )
    return (
        f"A true difference in {TITLES[found.metric]} of this size would get a verdict four times in five (80% power), "
        f"in a comparison of two runs. {how} Figures for more people assume that they are like these."
    ) + " They also assume that the difference is the same in each group that is left out." * found.designs[0].by_group


def _design(design: Design) -> str:
    repeats = f", {wording.count(design.repeats, 'repeat')}" if design.folds > 1 else " tested"
    return wording.count(design.people, "person", "people") + repeats
