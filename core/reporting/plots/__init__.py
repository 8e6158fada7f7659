"""Each plot is described once, as plotly's data and layout. A page hands that to plotly, and figures.py prints it."""

from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

import numpy as np

from ...analysis.comparison import Comparison
from .. import wording

Plot = dict[str, Any]
Trace = dict[str, Any]
# A name, a figure with its interval, and a colour.
Dot = tuple[str, Mapping[str, Any], str]


def text(value: object) -> str:
    """Plotly reads tags in its labels."""
    return escape(str(value), quote=False).replace("\n", "<br>")


def plot(traces: Sequence[Trace], x: str = "", y: str = "", **layout: Any) -> Plot:
    for axis, title in (("xaxis", x), ("yaxis", y)):
        layout[axis] = {"title": {"text": text(title)}, **layout.get(axis, {})}
    return {"data": list(traces), "layout": layout}


def guide(x: Sequence[float], y: Sequence[float | None], name: str = "", dash: str = "dot") -> Trace:
    """A grey line to read the others against."""
    line = {"color": wording.GREY, "dash": dash, "width": 1.3}
    return {"x": x, "y": y, "mode": "lines", "line": line, "name": name, "showlegend": bool(name), "hoverinfo": "skip"}


def bars(estimates: Sequence[Mapping[str, Any]], colour: str) -> dict[str, Any]:
    value, low, high = (np.array([own[key] for own in estimates], dtype=float) for key in ("value", "low", "high"))
    return {"array": (high - value).tolist(), "arrayminus": (value - low).tolist(), "width": 0, "color": colour}


def by_row(traces: Sequence[Trace], names: Sequence[str], x: str, **layout: Any) -> Plot:
    """Each name has a row of its own, at y = 0, 1, 2 and so on downwards."""
    labels = [wording.wrapped(name, 30) for name in names]
    # Long names leave less room for the axis.
    x = wording.wrapped(x, 56 - min(30, max(map(len, names), default=0)))
    height = 14 * (2 + max(label.count("\n") for label in ["", *labels])) * len(names) + 18 * x.count("\n")
    rows = {"tickvals": [*range(len(names))], "ticktext": [*map(text, labels)], "range": [len(names) - 0.5, -0.5]}
    return plot(traces, x, yaxis=rows, height=max(200, 90 + height), **layout)


def dot_plot(dots: Sequence[Dot], axis: str, verdicts: Mapping[str, str] | None = None, *, zero: bool = True) -> Plot:
    """`verdicts` gives the colour of each, where the colours stand for those."""
    traces, meanings = [], {colour: verdict for verdict, colour in (verdicts or {}).items()}
    for colour in dict.fromkeys(colour for *_, colour in dots):
        rows = {place: own for place, (_, own, its) in enumerate(dots) if its == colour and own["value"] is not None}
        traces.append(
            {
                "x": [own["value"] for own in rows.values()],
                "y": list(rows),
                "name": meanings.get(colour, ""),
                "mode": "markers",
                "marker": {"size": 9, "color": colour},
                "error_x": bars(list(rows.values()), colour),
                "text": [*map(wording.interval, rows.values())],
                "hoverinfo": "text",
            }
        )
    from_zero = {"zeroline": True, "zerolinecolor": wording.GREY, "rangemode": "tozero"} if zero else {}
    return by_row(traces, [name for name, *_ in dots], axis, xaxis=from_zero, showlegend=bool(verdicts))


def forest(comparison: Comparison, is_drawable: Callable[[str], object] = bool) -> Plot:
    """Each tested run's difference from the first."""
    colours = wording.VERDICT_COLOURS
    dots = [(wording.label(entry, is_drawable), vars(gap), colours[gap.verdict]) for entry, gap in comparison.tested]
    axis = wording.difference_axis(comparison, wording.label(comparison.entries[0], is_drawable))
    return dot_plot(dots, axis, colours)
