"""Plotly figures, in one colour-blind-safe style that suits a light or a dark page."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go

from ..core import Label
from ..core.data.targets import show_label
from ..core.lab import Comparison, Course, Validity
from ..core.reporting import wording
from ..core.reporting.answer import Answer
from ..core.reporting.wording import GREY, VERDICT_COLOURS
from ..core.stages.views import COLOURS
from ..core.statistics.differences import fold_figures
from ..core.statistics.predictions import Predictions

_AXIS = {"gridcolor": "rgba(136,146,160,0.2)", "zeroline": False, "automargin": True, "title": {"standoff": 8}}
_MOST_CATEGORIES = 20
_MOST_LINES = 6


def text(value: object) -> str:
    """Plotly reads tags in its labels."""
    return escape(str(value), quote=False).replace("\n", "<br>")


def figure(traces: Sequence[Mapping[str, Any]], x: str = "", y: str = "", **layout: Any) -> go.Figure:
    axes = {
        name: {**_AXIS, "title": {**_AXIS["title"], "text": text(title)}, **layout.pop(name, {})}
        for name, title in (("xaxis", x), ("yaxis", y))
    }
    style = {
        "template": {},
        "colorway": COLOURS,
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "hovermode": "closest",
    }
    if y in ("People", "Visits"):
        # An axis that reaches at least this far has whole numbers for ticks.
        axes["yaxis"] |= {"autorangeoptions": {"include": [0, 4]}, "nticks": 5}
    # Checking every property takes longer than the rest of a page does.
    return go.Figure({"data": list(traces), "layout": style | axes | layout}, _validate=False)


def styled_json(stored: Mapping[str, Any]) -> str:
    """A plugin's figure, in the pages' style."""
    layout = {key: value for key, value in stored.get("layout", {}).items() if key not in ("template", "height")}
    return figure(stored["data"], **layout).to_json(validate=False) or ""


def _counted(visits: object) -> str:
    return "Visits" if visits else "People"


def label_distribution(name: str, groups: Mapping[str, Sequence[Label]], visits: bool = False) -> go.Figure:
    everyone = [value for values in groups.values() for value in values]
    if not any(isinstance(value, bool | str) for value in everyone):
        whole = all(float(value).is_integer() for value in everyone) and np.ptp(everyone) <= 40
        bins = {"xbins": {"size": 1}} if whole else {"nbinsx": 20}
        traces = [{"type": "histogram", "x": list(v), "name": text(group), **bins} for group, v in groups.items()]
        return figure(traces, name, _counted(visits), barmode="stack", bargap=0.08, height=220)
    shown = sorted(value for value, _ in Counter(map(show_label, everyone)).most_common(_MOST_CATEGORIES))
    counts = {group: Counter(map(show_label, values)) for group, values in groups.items()}
    traces = [
        {"type": "bar", "x": [*map(text, shown)], "y": [c[v] for v in shown], "name": text(g)}
        for g, c in counts.items()
    ]
    return figure(traces, name, _counted(visits), barmode="stack", xaxis={"type": "category"}, height=220)


def diagonal(low: float, high: float) -> dict[str, Any]:
    line = {"color": GREY, "dash": "dot", "width": 1}
    return {"x": [low, high], "y": [low, high], "mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}


def people_scatter(
    x: Sequence[float], y: Sequence[float], people: Sequence[str], links: Sequence[str], **trace: Any
) -> dict[str, Any]:
    return {
        "x": list(x),
        "y": list(y),
        "mode": "markers",
        "text": [*map(text, people)],
        "customdata": list(links),
        "marker": {"size": 8, "opacity": 0.7, "color": trace.pop("colour", COLOURS[0])},
        "hovertemplate": "%{text}: %{x} against %{y:.1f}<extra></extra>",
        **trace,
    }


def truth_against_prediction(scored: Predictions, links: Sequence[str]) -> go.Figure:
    truth, predicted, name = scored.truth.tolist(), scored.decisions().tolist(), scored.target.name
    traces = [
        diagonal(min(truth + predicted), max(truth + predicted)),
        people_scatter(truth, predicted, scored.people, links),
    ]
    return figure(traces, f"True {name}", f"Predicted {name}", showlegend=False)


def score_distributions(scored: Predictions) -> go.Figure:
    target = scored.target
    if target.classes:
        chances = scored.outputs.mean(axis=0)
        if len(target.classes) == 2:
            title, values = f"Score for {target.group_names[1]}", chances[:, 1]
        else:
            title, values = "Score for the true class", chances[np.arange(len(chances)), scored.truth.astype(int)]
        series = {f"Truly {name}": values[scored.truth == index] for index, name in enumerate(target.group_names)}
    else:
        title, series = target.name, {"True": scored.truth, "Predicted": scored.decisions()}
    shared = {"type": "histogram", "bingroup": "all", "nbinsx": 14, "opacity": 0.65}
    traces = [{**shared, "x": values.tolist(), "name": text(name)} for name, values in series.items()]
    return figure(traces, title, _counted(scored.visit_count), barmode="overlay", bargap=0.05)


def confusion_matrix(scored: Predictions) -> go.Figure | None:
    truth, predicted = scored.target.groups(scored.truth), scored.target.groups(scored.decisions())
    if truth is None or predicted is None:
        return None
    names = [*map(text, scored.target.group_names)]
    counts = np.zeros((len(names), len(names)), dtype=int)
    np.add.at(counts, (truth, predicted), 1)
    heatmap = {
        "type": "heatmap",
        "z": counts.tolist(),
        "x": names,
        "y": names,
        "zmin": 0,
        "texttemplate": "%{z}",
        "colorscale": [[0, "#eef6fb"], [1, COLOURS[0]]],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertemplate": _counted(scored.visit_count) + ": %{z}, truly %{y}, predicted %{x}<extra></extra>",
    }
    axis = {"type": "category", "showgrid": False}
    return figure([heatmap], "Predicted", "True", xaxis=axis, yaxis={**axis, "autorange": "reversed"})


def courses(course: Course) -> dict[str, go.Figure]:
    """For each number that is scored or predicted, or else the first, its lines over the visits."""
    numbers = [one for one in course.series if not any(isinstance(value, bool | str) for value in one.values)]
    names = [one.of for one in numbers if one.kind != "label"] or [one.of for one in numbers[:1]]
    styles = {"label": {"color": GREY, "width": 4}, "language model": {"dash": "dot"}, "run": {}}
    shared = {"x": [*map(text, course.visits)], "mode": "lines+markers", "connectgaps": True}
    figures = {}
    for name in dict.fromkeys(names if len(course.visits) > 1 else ()):
        lines = [one for one in numbers if one.of == name][:_MOST_LINES]
        traces = [{**shared, "y": one.values, "name": text(one.title), "line": styles[one.kind]} for one in lines]
        figures[name] = figure(traces, "", name, xaxis={"type": "category"}, showlegend=True, height=260)
    return figures


def learning_curves(curves: Sequence[Sequence[Mapping[str, float]]]) -> go.Figure | None:
    """One line for each fold and series."""
    curves = [curve for curve in curves if curve]
    traces = [
        {
            "x": list(range(1, len(curve) + 1)),
            "y": [epoch[series] for epoch in curve],
            "mode": "lines" if len(curve) > 1 else "markers",
            "line": {"color": COLOURS[index % len(COLOURS)], "width": 1.3},
            "name": text(series.capitalize()),
            "legendgroup": series,
            "showlegend": fold == 0,
        }
        for fold, curve in enumerate(curves)
        for index, series in enumerate(curve[0])
    ]
    return figure(traces, "Epoch", "Loss") if traces else None


def by_row(traces: Sequence[Mapping[str, Any]], names: Sequence[str], x: str, **layout: Any) -> go.Figure:
    """Each name has a row of its own, at y = 0, 1, 2 and so on downwards."""
    labels = [wording.wrapped(name, 30) for name in names]
    height = 14 * (2 + max(label.count("\n") for label in ["", *labels])) * len(names) + 18 * x.count("\n")
    rows = {
        "tickvals": list(range(len(names))),
        "ticktext": [*map(text, labels)],
        "range": [len(names) - 0.5, -0.5],
    }
    return figure(traces, x, yaxis=rows, height=max(200, 90 + height), **layout)


def intervals(rows: Mapping[int, Mapping[str, Any]], colour: str, **trace: Any) -> dict[str, Any]:
    above, below = ([abs(row[end] - row["value"]) for row in rows.values()] for end in ("high", "low"))
    return {
        "x": [row["value"] for row in rows.values()],
        "y": list(rows),
        "mode": "markers",
        "marker": {"size": 9, "color": colour},
        "error_x": {"array": above, "arrayminus": below, "width": 0, "color": colour},
        "text": [*map(wording.interval, rows.values())],
        "hoverinfo": "text",
        **trace,
    }


def at_a_glance(answer: Answer) -> go.Figure:
    traces = [intervals({place: own}, colour) for place, (_, own, colour) in enumerate(answer.dots)]
    return by_row(traces, [name for name, *_ in answer.dots], answer.axis, showlegend=False)


def forest(comparison: Comparison) -> go.Figure | None:
    if not (rows := comparison.tested):
        return None
    traces = [
        intervals(own, colour, name=verdict)
        for verdict, colour in VERDICT_COLOURS.items()
        if (own := {place: vars(gap) for place, (_, gap) in enumerate(rows) if gap.verdict == verdict})
    ]
    zero = {"zeroline": True, "zerolinecolor": GREY, "rangemode": "tozero"}
    axis = wording.wrapped(wording.difference_axis(comparison, wording.label(comparison.entries[0])), 36)
    return by_row(traces, [wording.label(entry) for entry, _ in rows], axis, xaxis=zero, showlegend=True)


def fold_points(comparison: Comparison) -> go.Figure | None:
    """A small point for each fold, and a diamond for each repeat."""
    metric = comparison.metric
    entries = [(e, e.judged) for e in comparison.scored if e.judged and metric in (e.run.metrics or {})]
    folds: dict[str, Any] = {"x": [], "y": [], "name": "a fold", "marker": {"size": 6, "opacity": 0.55}}
    means: dict[str, Any] = {"x": [], "y": [], "name": "a repeat's mean", "marker": {"size": 9, "symbol": "diamond"}}
    for place, (_, predictions) in enumerate(entries):
        values = np.ma.masked_invalid(fold_figures(predictions, metric))
        for trace, points in ((folds, values.compressed()), (means, values.mean(axis=1).compressed())):
            trace["x"] += points.tolist()
            trace["y"] += [place] * len(points)
    traces = [{**trace, "mode": "markers", "hoverinfo": "x"} for trace in (folds, means)]
    return (
        by_row(traces, [wording.label(entry) for entry, _ in entries], wording.judged_by(metric)) if entries else None
    )


def scores_against_totals(results: Sequence[Validity], link: Callable[[str, str], str]) -> go.Figure:
    """The results are of one instrument."""
    instrument = results[0].instrument
    traces = [diagonal(*instrument.range)]
    for index, result in enumerate(results):
        truth, scores = ([point[axis] for point in result.points.values()] for axis in (0, 1))
        links = [link(result.scorer, person) for person in result.points]
        colour = COLOURS[index % len(COLOURS)]
        traces.append(people_scatter(truth, scores, list(result.points), links, name=text(result.title), colour=colour))
    return figure(traces, f"Their {instrument.title}", "The model's score", showlegend=True)


def correlations(results: Sequence[Validity]) -> go.Figure:
    rows = {
        place: result.metrics["r"] for place, result in enumerate(results) if result.metrics["r"]["value"] is not None
    }
    return by_row([intervals(rows, COLOURS[0])], [result.title for result in results], "r", xaxis={"range": [-1, 1]})
