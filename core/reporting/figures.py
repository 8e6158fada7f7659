"""Figures for a paper. Matplotlib draws them, since plotly needs a browser to write a file."""

import io
from collections.abc import Sequence
from contextlib import suppress

from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font

from ..analysis.comparison import Comparison
from ..support.errors import UserError
from . import wording


def picture(figure: Figure, suffix: str) -> bytes:
    file = io.BytesIO()
    # The picture grows around its labels, so none is clipped.
    figure.savefig(file, format=suffix, dpi=200, bbox_inches="tight", metadata={"Title": figure.get_label()})
    return file.getvalue()


def forest(comparison: Comparison) -> Figure:
    if not (rows := comparison.tested):
        raise UserError(
            comparison.withheld or "No run can be paired with the first, so there is no difference to draw."
        )
    entries = [comparison.entries[0], *(entry for entry, _ in rows)]
    families, lacking = fonts_for("".join(entry.name for entry in entries))
    reference, *names = (wording.label(entry, lambda character: character not in lacking) for entry in entries)
    names = [wording.wrapped(name, 32) for name in names]
    lines = max(name.count("\n") for name in names)
    figure = Figure(figsize=(4, 0.3 + (0.32 + 0.17 * lines) * len(rows)))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.axvline(0, color=wording.GREY, linewidth=1, linestyle=":")
    for place, (_, gap) in enumerate(rows):
        colour = wording.VERDICT_COLOURS[gap.verdict]
        axes.plot([gap.low or 0, gap.high or 0], [place, place], color=colour)
        axes.plot(gap.value or 0, place, "o", color=colour)
        axes.annotate(gap.verdict, (1.02, place), xycoords=("axes fraction", "data"), va="center", color=colour)
    axes.set_yticks(range(len(rows)), names, parse_math=False, family=families)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axis = wording.wrapped(wording.difference_axis(comparison, reference), 64)
    axes.set_xlabel(axis, parse_math=False, family=families)
    title = f"95% intervals, corrected for {wording.count(comparison.family, 'comparison')} (Holm)"
    axes.set_title(title, size=8)
    axes.spines[["top", "right"]].set_visible(False)
    figure.set_label(axis)
    return figure


def dot_plot(
    dots: Sequence[tuple[str, float, float, float, str]], title: str, axis: str, *, zero: bool = True
) -> Figure:
    """Each dot has a name, a value, the two ends of its range, and a colour."""
    families, lacking = fonts_for("".join([*(name for name, *_ in dots), axis]))
    names = [wording.wrapped(wording.drawable(name, lambda one: one not in lacking), 48) for name, *_ in dots]
    figure = Figure(figsize=(4, 0.3 + (0.24 + 0.17 * max(name.count("\n") for name in names)) * len(dots)))
    axes = figure.add_axes((0, 0, 1, 1))
    if zero:
        axes.axvline(0, color=wording.GREY, linewidth=1, linestyle=":")
    for place, (_, value, low, high, colour) in enumerate(dots):
        axes.plot([low, high], [place, place], color=colour)
        axes.plot(value, place, "o", color=colour)
    axes.set_yticks(range(len(dots)), names, parse_math=False, family=families)
    axes.set_ylim(len(dots) - 0.4, -0.6)
    axes.set_xlabel(axis, parse_math=False, family=families)
    axes.set_title(title, size=10)
    axes.spines[["top", "right"]].set_visible(False)
    figure.set_label(title)
    return figure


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
