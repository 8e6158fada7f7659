"""A person's spectrograms one by one, and which of them an epoch trains on."""

from collections import Counter
from dataclasses import replace

import numpy as np

from ....core import Example, Labelled


def one_by_one(example: Example) -> list[Example]:
    return [
        replace(example, features={"spectrograms": row[None]}, steps={}) for row in example.features["spectrograms"]
    ]


def draw(pieces: Labelled, per_person: int, per_class: int | None, random: np.random.Generator) -> Labelled:
    """Without replacement. With `per_class`, classes are cut to one size, at the cost of those who have the most."""
    order, seen = random.permutation(len(pieces.labels)), Counter[str]()
    turns = np.empty(len(order), dtype=int)
    for index in order:
        person = pieces.examples[index].participant
        turns[index] = seen[person]
        seen[person] += 1
    # Everyone's first spectrogram comes before anyone's second.
    order = order[np.argsort(turns[order], kind="stable")]
    order = order[turns[order] < per_person]
    if per_class is None:
        return pieces.take(order)
    classes = [order[pieces.labels[order] == label] for label in np.unique(pieces.labels)]
    size = min(per_class, *map(len, classes))
    return pieces.take(np.concatenate([members[:size] for members in classes]))
