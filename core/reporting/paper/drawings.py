"""The picture of the flow of participants. It names nobody."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from .. import wording
from ..figures import fonts_for

_LINE, _GAP = 0.19, 0.3


def flow(boxes: Sequence[tuple[str, bool]]) -> Figure:
    """Each box's text, and whether its people leave the study there. Lengths are in inches."""
    families, lacking = fonts_for("".join(text for text, _ in boxes).replace("\n", ""))
    lines = [[wording.wrapped(line, 42) for line in text.split("\n")] for text, _ in boxes]
    texts = [wording.drawable("\n".join(own), lambda character: character not in lacking) for own in lines]
    heights = np.array([_LINE * (text.count("\n") + 1.4) for text in texts])
    tops = np.cumsum(heights + _GAP) - heights - _GAP
    figure = Figure(figsize=(5, tops[-1] + heights[-1]))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, 5), ylim=(tops[-1] + heights[-1], 0))
    axes.axis("off")
    arrow, above = partial(axes.annotate, "", arrowprops={"arrowstyle": "-|>", "color": "black"}), None
    for text, (_, leaves), top, height in zip(texts, boxes, tops, heights, strict=True):
        box = {"boxstyle": "square,pad=0.5", "facecolor": "white", "edgecolor": wording.GREY if leaves else "black"}
        place = {"x": 1.9, "ha": "left"} if leaves else {"x": 1.3, "ha": "center"}
        axes.text(**place, y=top + height / 2, s=text, va="center", size=9, bbox=box, parse_math=False, family=families)
        if leaves:
            arrow((1.84, top + height / 2), (1.28, top + height / 2))
            continue
        if above is not None:
            arrow((1.3, top), (1.3, above))
        above = top + height
    return figure
