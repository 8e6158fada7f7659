"""How Shenoy and Ghosh evaluated their network, and what they and Kiefer reported."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....core import Labelled, Paper, PublishedFigures, RowSplit, Target
from .sampling import one_by_one

_PER_CLASS = 3000
_PARTS = 5


def split_by_image(everyone: Labelled, _honest: Sequence[RowSplit], target: Target, seed: int) -> list[RowSplit]:
    """A corpus with fewer images than the paper drew gives, for each class, as many as its largest class has."""
    images, random = everyone.expand(one_by_one), np.random.default_rng(seed)
    groups = images.labels if target.classes else np.zeros(len(images.labels))
    classes = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    size = min(_PER_CLASS, max(map(len, classes)))
    drawn = np.stack([random.choice(members, size) for members in classes])
    held = images.take(drawn[:, ::_PARTS].ravel())
    train = images.take(np.delete(drawn, np.s_[::_PARTS], axis=1).ravel())
    # The paper has no cap for a person, so every image passes for a person of its own.
    strangers = [replace(image, participant=f"{image.participant}/{row}") for row, image in enumerate(train.examples)]
    return [RowSplit(Labelled(strangers, train.labels), held, held)]


PAPER = Paper(
    "Everyone's spectrograms are pooled, drawn with replacement and split 80/20, so that speakers and even identical "
    "images fall on both sides. The same fifth chooses the epoch and is scored, image by image.",
    split_by_image,
    [
        PublishedFigures("Shenoy and Ghosh", "daic-woz", {"accuracy": 0.75}),
        PublishedFigures("Kiefer", "daic-woz", {"accuracy": 0.643}),
    ],
)
