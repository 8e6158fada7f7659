"""The plots that only pages show, and the colour-blind-safe style that suits a light or a dark page."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from plotly.io.json import to_json_plotly

from ...core.analysis.comparison import Comparison
from ...core.analysis.course import Course
from ...core.analysis.markers import Markers
from ...core.analysis.validity import Validity
from ...core.data.targets import show_label
from ...core.data.visits import count_people, person_of
from ...core.reporting import wording
from ...core.reporting.plots import Plot, Trace, by_row, dot_plot, guide, plot, text
from ...core.stages.views import COLOURS
from ...core.statistics.differences import fold_figures
from ...core.statistics.predictions import Predictions
from ...storage.records import Person

_AXIS = {"gridcolor": "rgba(136,146,160,0.2)", "zeroline": False, "automargin": True, "title": {"standoff": 8}}
_STYLE = {
    "colorway": COLOURS,
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
    "font": {"family": "system-ui, sans-serif", "size": 12},
    "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
    "xaxis": _AXIS,
    "yaxis": _AXIS,
}
_MOST_CATEGORIES = 20
_MOST_LINES = 6


def styled_json(figure: Plot) -> str:
    """One of ours, or a plugin's, in the pages' style."""
    return to_json_plotly(figure | {"layout": figure.get("layout", {}) | {"template": {"layout": _STYLE}}}) or ""


def _counts(traces: Sequence[Trace], x: str, visits: object, **layout: Any) -> Plot:
    # An axis that reaches at least this far has whole numbers for ticks.
    whole = {"autorangeoptions": {"include": [0, 4]}, "nticks": 5}
    return plot(traces, x, "Visits" if visits else "People", yaxis=whole, **layout)


def label_distribution(name: str, people: Sequence[Person], by: str) -> Plot:
    """`by` is "split" or "sex". A label that changes for nobody is counted once for each person."""
    labelled = [person for person in people if name in person.labels]
    distinct = {(person_of(person.id), person.labels[name]): person for person in labelled}
    visits, found = len(distinct) > count_people(person.id for person in labelled), defaultdict(list)
    for person in labelled if visits else distinct.values():
        group = person.split if by == "split" else person.labels.get("sex")
        found[f"no {by}" if group is None else show_label(group)].append(person.labels[name])
    groups, everyone = dict(sorted(found.items())), [value for values in found.values() for value in values]
    if not any(isinstance(value, bool | str) for value in everyone):
        whole = all(float(value).is_integer() for value in everyone) and np.ptp(everyone) <= 40
        bins = {"xbins": {"size": 1}} if whole else {"nbinsx": 20}
        traces = [{"type": "histogram", "x": list(v), "name": text(group), **bins} for group, v in groups.items()]
        return _counts(traces, name, visits, barmode="stack", bargap=0.08, height=220)
    shown = sorted(value for value, _ in Counter(map(show_label, everyone)).most_common(_MOST_CATEGORIES))
    counts = {group: Counter(map(show_label, values)) for group, values in groups.items()}
    traces = [
        {"type": "bar", "x": [*map(text, shown)], "y": [c[v] for v in shown], "name": text(g)}
        for g, c in counts.items()
    ]
    return _counts(traces, name, visits, barmode="stack", xaxis={"type": "category"}, height=220)


def _against_truth(
    truth: Sequence[float], scores: Sequence[float], people: Sequence[str], links: Sequence[str], name: str = ""
) -> Trace:
    return {
        "x": truth,
        "y": scores,
        "name": text(name),
        "mode": "markers",
        "text": [*map(text, people)],
        "customdata": links,
        "marker": {"size": 8, "opacity": 0.7},
        "hovertemplate": "%{text}: %{x} against %{y:.1f}<extra></extra>",
    }


def truth_against_prediction(scored: Predictions, links: Sequence[str]) -> Plot:
    truth, predicted, name = scored.truth.tolist(), scored.decisions().tolist(), scored.target.name
    ends = [min(truth + predicted), max(truth + predicted)]
    traces = [_against_truth(truth, predicted, scored.people, links), guide(ends, ends)]
    return plot(traces, f"True {name}", f"Predicted {name}", showlegend=False)


def score_distributions(scored: Predictions) -> Plot:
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
    return _counts(traces, title, scored.visit_count, barmode="overlay", bargap=0.05)


def confusion_matrix(scored: Predictions) -> Plot | None:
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
        "hovertemplate": "%{z} truly %{y}, predicted %{x}<extra></extra>",
    }
    axis = {"type": "category", "showgrid": False}
    return plot([heatmap], "Predicted", "True", xaxis=axis, yaxis={**axis, "autorange": "reversed"})


def courses(course: Course) -> dict[str, Plot]:
    """For each number that is scored or predicted, or else the first, its lines over the visits."""
    numbers = [one for one in course.series if not any(isinstance(value, bool | str) for value in one.values)]
    names = [one.of for one in numbers if one.kind != "label"] or [one.of for one in numbers[:1]]
    styles = {"label": {"color": wording.GREY, "width": 4}, "language model": {"dash": "dot"}, "run": {}}
    shared = {"x": [*map(text, course.visits)], "mode": "lines+markers", "connectgaps": True}
    figures = {}
    for name in dict.fromkeys(names if len(course.visits) > 1 else ()):
        lines = [one for one in numbers if one.of == name][:_MOST_LINES]
        traces = [{**shared, "y": one.values, "name": text(one.title), "line": styles[one.kind]} for one in lines]
        figures[name] = plot(traces, "", name, xaxis={"type": "category"}, showlegend=True, height=260)
    return figures


def learning_curves(curves: Sequence[Sequence[Mapping[str, float]]]) -> Plot | None:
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
    return plot(traces, "Epoch", "Loss") if traces else None


def fold_points(comparison: Comparison) -> Plot | None:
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
    names = [wording.label(entry) for entry, _ in entries]
    return by_row(traces, names, wording.judged_by(metric)) if entries else None


def scores_against_totals(results: Sequence[Validity], link: Callable[[str, str], str]) -> Plot:
    """The results are of one instrument."""
    instrument, traces = results[0].instrument, []
    for result in results:
        truth, scores = ([point[axis] for point in result.points.values()] for axis in (0, 1))
        links = [link(result.scorer, person) for person in result.points]
        traces.append(_against_truth(truth, scores, list(result.points), links, result.title))
    traces.append(guide(instrument.range, instrument.range))
    return plot(traces, f"Their {instrument.title}", "The model's score", showlegend=True)


def correlations(results: Sequence[Validity]) -> Plot:
    figure = dot_plot([(result.title, result.metrics["r"], COLOURS[0]) for result in results], "r")
    figure["layout"]["xaxis"]["range"] = [-1, 1]
    return figure


def marker_against_target(found: Markers, marker: str) -> Plot:
    values = found.used.values[:, list(found.used.meanings).index(marker)]
    truth, values, target = found.truth[np.isfinite(values)], values[np.isfinite(values)], found.target
    trace = {"y": values.tolist(), "marker": {"size": 7, "opacity": 0.6}}
    if not target.classes:
        return plot([trace | {"x": truth.tolist(), "mode": "markers"}], target.name, marker)
    order = [*map(text, target.group_names)]
    boxes = trace | {"x": [order[int(place)] for place in truth], "type": "box", "boxpoints": "all", "pointpos": 0}
    return plot([boxes], target.name, marker, xaxis={"type": "category", "categoryarray": order})
