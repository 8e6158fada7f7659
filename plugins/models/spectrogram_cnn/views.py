"""A recording's spectrograms, under the score that each was given."""

from html import escape

import numpy as np
from PIL import Image

from ....core import Example, Recording, Target, View
from ...encoders.spectrograms import Spectrograms
from ...pictures import backdrop

_THUMBNAIL = (96, 96)


def scores_over_time(title: str, heard: Example, scores: np.ndarray, drawn: Spectrograms, target: Target) -> View:
    """`heard` is one recording."""
    starts, ends = recording_times(heard.recordings[0], heard.features["times"]).round(2).T
    colours = np.round(255 * np.broadcast_to(drawn.palette, (256, 3))).astype(np.uint8)
    pictures = (Image.fromarray(colours[row.reshape(drawn.shape)]) for row in heard.features["spectrograms"])
    images = [
        backdrop(picture.resize(_THUMBNAIL), start, 1, end - start, 1)
        for picture, start, end in zip(pictures, starts, ends, strict=True)
    ]
    names = [f"P({target.name} = {name})" for name in target.group_names] if target.classes else [target.name]
    # Of two classes, one says it all.
    shown = list(zip(names, scores.T.astype(float).round(3), strict=True))[len(names) == 2 :]
    spans = {"x": (starts + ends) / 2, "error_x": {"array": (ends - starts) / 2, "width": 0}}
    traces = [{"mode": "markers", "name": escape(name), "y": values, "yaxis": "y2", **spans} for name, values in shown]
    layout = {
        "xaxis": {"title": {"text": "Seconds into the recording"}, "range": [starts.min(), ends.max()]},
        "yaxis": {"domain": [0, 0.55], "range": [0, 1], "visible": False, "fixedrange": True},
        "yaxis2": {"domain": [0.6, 1], "automargin": True, **({"range": [-0.05, 1.05]} if target.classes else {})},
        "images": images,
        "showlegend": True,
    }
    rule = "vote on the class" if target.classes else "are averaged"
    table = [
        {"Start": float(start), "End": float(end), **{name: float(values[index]) for name, values in shown}}
        for index, (start, end) in enumerate(zip(starts, ends, strict=True))
    ]
    text = (
        f"Each spectrogram has its score above it, and the scores {rule}. It is stretched from its start to its end, "
        "over any silence or interviewer's turn that was cut from it."
    )
    return View(title, text, {"data": traces, "layout": layout}, table)


def recording_times(recording: Recording, times: np.ndarray) -> np.ndarray:
    """Starts and ends in the participant's joined speech, as seconds into the recording."""
    starts, ends = np.array(recording.speech_spans).T
    joined_ends = np.cumsum(ends - starts)
    # A time on the seam of two turns starts the later one, or ends the earlier. The slack is for rounding.
    turns = np.searchsorted(joined_ends[:-1], times + np.array([0.01, -0.01]))
    return times + (ends - joined_ends)[turns]
