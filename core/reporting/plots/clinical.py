"""The plots of a run's clinical figures, and of its learning curve."""

from collections.abc import Mapping, Sequence
from typing import Any

from ...analysis.clinical import ClinicalFigures
from ...stages.views import COLOURS
from ...statistics.clinical import Agreement, DecisionCurve, Point
from ...statistics.metrics import TITLES
from .. import wording
from . import Plot, Trace, bars, guide, plot

_SHADE = f"{COLOURS[0]}26"
_SHARES = {"xaxis": {"range": [-0.02, 1.02], "hoverformat": ".2f"}, "yaxis": {"range": [-0.02, 1.02]}}


def clinical_plots(found: ClinicalFigures, *, points: bool) -> dict[str, Plot]:
    """Whichever of the four the run has, by title. Without `points`, none marks a single person."""
    plots = {}
    if (test := found.screening) and 0 < test.cases < found.rows:
        curve, guessing = test.precision_recall.curve, guide([0, 1], [test.cases / found.rows] * 2, "Guessing")
        traces = [*_band(curve, "vh"), _line(curve, "This run", shape="vh"), guessing]
        plots["Precision and recall"] = plot(traces, "Recall (sensitivity)", "Precision (PPV)", **_SHARES)
        if test.calibration and test.decision_curve:
            traces = [guide([0, 1], [0, 1]), _with_bars(test.calibration.curve, "")]
            plots["Calibration"] = plot(traces, "Predicted probability", "Share who are cases", **_SHARES)
            plots["Decision curve"] = _decision_curve(test.decision_curve)
    if found.agreement:
        plots["Bland-Altman plot"] = _bland_altman(found.agreement, found.points if points else [], found.target)
    return plots


def learning_curve(learning: Mapping[str, Any], metric: str, guessing: float | None) -> Plot:
    points = [Point(round(own["people"]), own["metrics"][metric]) for own in learning["points"]]
    traces = [_with_bars(points, "This recipe"), guide([0, points[-1].x], [guessing] * 2, "Guessing")]
    return plot(traces, "People to learn from", TITLES[metric])


def _decision_curve(own: DecisionCurve) -> Plot:
    traces = [
        *_band(own.model),
        _line(own.model, "Act on this run"),
        _line(own.everyone, "On everyone", color=COLOURS[1], dash="dash", width=1.5),
        guide([own.model[0].x, own.model[-1].x], [0, 0], "On nobody"),
    ]
    # Acting on everyone soon falls far below 0, where nothing is of interest.
    top = max(0.05, *_heights(own.model, "high"))
    axes = {"xaxis": {"tickformat": ".0%"}, "yaxis": {"range": [min(-top / 4, *_heights(own.model)) * 1.05, top * 1.1]}}
    return plot(traces, "Risk at which one acts", "Net benefit", **axes)


def _bland_altman(limits: Agreement, points: Sequence[tuple[float, float]], target: str) -> Plot:
    means, errors = ([point[axis] for point in points] for axis in (0, 1))
    marker = {"size": 7, "opacity": 0.6, "color": COLOURS[0]}
    traces = [{"x": means, "y": errors, "mode": "markers", "marker": marker, "hoverinfo": "skip", "showlegend": False}]
    ends = [min(means, default=0) - 0.5, max(means, default=0) + 0.5]
    for name, own in (("Mean error", limits.mean_error), ("Limits", limits.lower_limit), ("", limits.upper_limit)):
        level = guide(ends, [own["value"]] * 2, name, "solid" if own is limits.mean_error else "dash")
        traces += [*_band([Point(end, own) for end in ends]), level]
    axis = {} if points else {"tickvals": [], "ticktext": []}
    return plot(traces, f"Mean of predicted and true {target}", "Predicted less true", xaxis=axis)


def _heights(points: Sequence[Point], end: str = "value") -> list[Any]:
    return [point.y[end] for point in points]


def _line(points: Sequence[Point], name: str, **line: Any) -> Trace:
    return {
        "x": [point.x for point in points],
        "y": _heights(points),
        "mode": "lines" if len(points) > 1 else "markers",
        "name": name,
        "showlegend": bool(name),
        "line": {"color": COLOURS[0], **line},
        "text": [wording.interval(point.y) for point in points],
        "hovertemplate": "%{text} at %{x}<extra></extra>",
    }


def _band(points: Sequence[Point], shape: str = "linear") -> list[Trace]:
    edge = _line(points, "", width=0, shape=shape) | {"mode": "lines", "hovertemplate": "", "hoverinfo": "skip"}
    return [
        edge | {"y": _heights(points, "low")},
        edge | {"y": _heights(points, "high"), "fill": "tonexty", "fillcolor": _SHADE},
    ]


def _with_bars(points: Sequence[Point], name: str) -> Trace:
    points = [point for point in points if point.y["value"] is not None]
    return _line(points, name) | {"mode": "lines+markers", "error_y": bars([one.y for one in points], COLOURS[0])}
