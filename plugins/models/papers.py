"""How the four methods' papers evaluated them, faults included, and what they reported."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...core import Example, Labelled, Paper, PublishedFigures, RowSplit, Target

_PARTS = 5
# InvaCogni's release sets 23 of its 387 recordings aside.
_FOLDS, _ONE_TO_VALIDATE_IN = 10, 17
_IMAGES_PER_CLASS = 3000


def split_by_row(everyone: Labelled, _honest: Sequence[RowSplit], target: Target, seed: int) -> list[RowSplit]:
    """A stratified fifth of the rows is the test set, and the rest make five folds, with no regard to who is who."""
    groups = target.groups(everyone.labels)
    order = np.lexsort(
        (np.random.default_rng(seed).random(len(everyone.labels)), everyone.labels * 0 if groups is None else groups)
    )
    test, rest = order[::_PARTS], np.delete(order, np.s_[::_PARTS])
    return [
        RowSplit(
            everyone.take(np.delete(rest, np.s_[fold::_PARTS])), everyone.take(rest[fold::_PARTS]), everyone.take(test)
        )
        for fold in range(min(_PARTS, len(rest)))
    ]


def split_by_recording(everyone: Labelled, _honest: Sequence[RowSplit], _target: Target, seed: int) -> list[RowSplit]:
    """Stratified by the run's domains, and not by the target."""
    rows = everyone.originals().expand(Example.by_recording)
    strata = np.array([str(sorted(row.attributes.items())) for row in rows.examples])
    order = np.lexsort((np.random.default_rng(seed).random(len(strata)), strata))
    validation, rest = rows.take(order[::_ONE_TO_VALIDATE_IN]), np.delete(order, np.s_[::_ONE_TO_VALIDATE_IN])
    return [
        RowSplit(rows.take(np.delete(rest, np.s_[fold::_FOLDS])), validation, rows.take(rest[fold::_FOLDS]))
        for fold in range(min(_FOLDS, len(rest)))
    ]


def split_by_image(everyone: Labelled, _honest: Sequence[RowSplit], target: Target, seed: int) -> list[RowSplit]:
    """A corpus with fewer images than the paper drew gives, for each class, as many as its largest class has."""
    images, random = everyone.expand(lambda example: example.by_step("spectrograms")), np.random.default_rng(seed)
    groups = images.labels if target.classes else np.zeros(len(images.labels))
    classes = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    size = min(_IMAGES_PER_CLASS, max(map(len, classes)))
    drawn = np.stack([random.choice(members, size) for members in classes])
    held = images.take(drawn[:, ::_PARTS].ravel())
    train = images.take(np.delete(drawn, np.s_[::_PARTS], axis=1).ravel())
    # The paper has no cap for a person, so every image passes for a person of its own.
    strangers = [replace(image, participant=f"{image.participant}/{row}") for row, image in enumerate(train.examples)]
    return [RowSplit(Labelled(strangers, train.labels), held, held)]


def validate_on_test(_everyone: Labelled, honest: Sequence[RowSplit], _target: Target, _seed: int) -> list[RowSplit]:
    return [RowSplit(rows.train, rows.test, rows.test) for rows in honest]


def _figures(model: str) -> list[PublishedFigures]:
    """Under the names that the built-in studies give their arms."""
    table = csv.DictReader(Path(__file__).with_name("published.csv").read_text(encoding="utf-8").splitlines())
    return [
        PublishedFigures(row.pop("arm"), row.pop("corpus"), {key: float(cell) for key, cell in row.items() if cell})
        for row in table
        if row.pop("model") == model
    ]


CIEDEP_NET = Paper(
    "Augmented copies are made first, and then rows are split 80/20 with five inner folds, so that copies of one "
    "person fall on both sides.",
    split_by_row,
    _figures("ciedep-net"),
    "Rows are split 80/20 with five inner folds. The paper's leak came from augmented copies, and this run has none.",
)
INVACOGNI = Paper(
    "A few recordings are set aside for validation, and the rest are dealt into ten folds and scored one by one, so "
    "that a speaker's recordings fall on both sides.",
    split_by_recording,
    _figures("invacogni"),
)
SPECTROGRAM_CNN = Paper(
    "Everyone's spectrograms are pooled, drawn with replacement and split 80/20, so that speakers and even identical "
    "images fall on both sides. The same fifth chooses the epoch and is scored, image by image.",
    split_by_image,
    _figures("spectrogram-cnn"),
)
TOPIC_GCN = Paper(
    "The learning rate, the number of steps and the step that is kept are all chosen on the test people.",
    validate_on_test,
    _figures("topic-gcn"),
)
