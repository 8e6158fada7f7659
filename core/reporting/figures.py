"""Figures for a paper. Matplotlib draws them, since plotly needs a browser to write a file."""

import io
from collections.abc import Mapping
from contextlib import suppress
from html import unescape

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.ticker import PercentFormatter

from ..analysis.comparison import Comparison
from ..support.errors import UserError
from . import plots, wording

_DASHES = {"solid": "-", "dot": ":", "dash": "--"}


def picture(figure: Figure, suffix: str) -> bytes:
    file = io.BytesIO()
    # The picture grows around its labels, so none is clipped.
    figure.savefig(file, format=suffix, dpi=200, bbox_inches="tight", metadata={"Title": figure.get_label()})
    return file.getvalue()


def forest(comparison: Comparison) -> Figure:
    if not comparison.tested:
        raise UserError(
            comparison.withheld or "No run can be paired with the first, so there is no difference to draw."
        )
    _, lacking = fonts_for("".join(entry.name for entry in comparison.entries))
    title = f"95% intervals, corrected for {wording.count(comparison.family, 'comparison')} (Holm)"
    return of_rows(plots.forest(comparison, lambda character: character not in lacking), title)


def of_rows(plot: plots.Plot, title: str) -> Figure:
    """A plot that has a name for each row. Print may be grey, so a verdict is also written beside its row."""
    names = plot["layout"]["yaxis"]["ticktext"]
    figure = Figure(figsize=(4, 0.3 + (0.28 + 0.17 * max(name.count("<br>") for name in names)) * len(names)))
    _draw(axes := figure.add_axes((0, 0, 1, 1)), plot, title)
    for trace in plot["data"]:
        for place in trace["y"]:
            beside = {"xycoords": ("axes fraction", "data"), "va": "center", "color": trace["marker"]["color"]}
            axes.annotate(trace["name"], (1.02, place), size=9, **beside)
    figure.set_label(" ".join(axes.get_xlabel().split()))
    return figure


def of_panels(panels: Mapping[str, plots.Plot], title: str) -> Figure:
    """Several plots by their titles, in two columns."""
    rows, columns = -(-len(panels) // 2), min(len(panels), 2)
    figure = Figure(figsize=(3.15 * columns, 2.6 * rows), layout="constrained")
    for number, (name, plot) in enumerate(panels.items(), 1):
        _draw(axes := figure.add_subplot(rows, columns, number), plot, name)
        if axes.get_legend_handles_labels()[0]:
            axes.legend(fontsize=7, frameon=False)
    if title:
        figure.suptitle(title, size=8)
    return figure


def _draw(axes: Axes, plot: plots.Plot, title: str) -> None:
    """Knows as much of plotly's language as the package `plots` uses."""
    for at, trace in enumerate(plot["data"]):
        x, y = (np.array(trace[axis], dtype=float) for axis in "xy")
        look = trace.get("line") or trace["marker"]
        step = "pre" if look.get("shape") == "vh" else None
        if "fill" in trace:
            below = np.array(plot["data"][at - 1]["y"], dtype=float)
            axes.fill_between(x, below, y, step=step, color=trace["fillcolor"], linewidth=0)
        for key, centres, places, lines in (("error_x", x, y, axes.hlines), ("error_y", y, x, axes.vlines)):
            if bars := trace.get(key):
                lines(places, centres - bars["arrayminus"], centres + bars["array"], color=bars["color"])
        axes.plot(
            x,
            y,
            "o" * ("markers" in trace["mode"]) + _DASHES[look.get("dash", "solid")] * ("lines" in trace["mode"]),
            color=look["color"],
            alpha=look.get("opacity"),
            linewidth=0.75 * look.get("width", 2),
            markersize=0.6 * look.get("size", 6),
            drawstyle="steps-pre" if step else "default",
            label=trace.get("name"),
        )
    for axis, limit, name in ((axes.xaxis, axes.set_xlim, "xaxis"), (axes.yaxis, axes.set_ylim, "yaxis")):
        own = plot["layout"][name]
        texts = [unescape(text.replace("<br>", "\n")) for text in (own["title"]["text"], *own.get("ticktext", ()))]
        families, lacking = fonts_for("".join(texts).replace("\n", ""))
        label, *ticks = ("".join("…" if one in lacking else one for one in text) for text in texts)
        axis.set_label_text(label, size=9, parse_math=False, family=families)
        if "tickvals" in own:
            axis.set_ticks(own["tickvals"], ticks, parse_math=False, family=families)
        if "tickformat" in own:
            axis.set_major_formatter(PercentFormatter(1, decimals=0))
        if "range" in own:
            limit(own["range"])
    if plot["layout"]["xaxis"].get("zeroline"):
        axes.axvline(0, color=wording.GREY, linewidth=1, linestyle=":")
    axes.tick_params(labelsize=8)
    axes.set_title(title, size=9)
    axes.spines[["top", "right"]].set_visible(False)


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """Matplotlib's own font, then whichever of this computer's have what that lacks. Also gives what none has."""
    families, lacking = [], set(f"{text}…")
    plain = {font.name: font.fname for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)}
    # The "Last Resort" font has a box for every character.
    for family in ("DejaVu Sans", *sorted(name for name in plain if "Last" not in name)):
        # A font may have been removed since matplotlib listed it, or hold only bitmaps.
        with suppress(OSError, RuntimeError, ValueError):
            if drawn := {one for one in lacking if get_font(plain[family]).get_char_index(ord(one))}:
                families, lacking = [*families, family], lacking - drawn
    return families, lacking
