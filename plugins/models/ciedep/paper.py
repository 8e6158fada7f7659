"""How CIEDep-Net's paper evaluated it, and what it reported."""

from collections.abc import Sequence

import numpy as np

from ....core import Labelled, Paper, PublishedFigures, RowSplit, Target

_PARTS = 5
# CCC, MAE, RMSE and r on DAIC-WOZ, under the names that the built-in studies give their arms.
_TABLE = {
    "CIEDep-Net": (0.884, 1.98, 2.78, 0.906),
    "Baseline 1, late fusion": (0.755, 3.06, 4.05, 0.809),
    "Baseline 2, early fusion": (0.862, 2.24, 3.15, 0.889),
    "Baseline 3, concat fusion": (0.800, 2.50, 3.57, 0.850),
    "Baseline 4, Transformer expression": (0.880, 2.13, 2.89, 0.900),
    "Cognition only": (0.765, 2.73, 3.71, 0.805),
    "Interpretation only": (0.720, 3.12, 4.05, 0.750),
    "Expression only": (0.702, 3.23, 4.15, 0.805),
    "Without cognition": (0.862, 2.32, 3.08, 0.901),
    "Without interpretation": (0.690, 3.02, 4.14, 0.790),
    "Without expression": (0.860, 2.23, 2.94, 0.902),
    "Without score": (0.741, 2.74, 3.81, 0.814),
    "Without summary": (0.873, 2.01, 2.87, 0.890),
}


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


PAPER = Paper(
    "Augmented copies are made first, and then rows are split 80/20 with five inner folds, so that copies of one "
    "person fall on both sides.",
    split_by_row,
    [
        *(
            PublishedFigures(name, "daic-woz", dict(zip(("ccc", "mae", "rmse", "r"), row, strict=True)))
            for name, row in _TABLE.items()
        ),
        PublishedFigures("CIEDep-Net", "e-daic", {"ccc": 0.780, "mae": 2.72}),
    ],
    "Rows are split 80/20 with five inner folds. The paper's leak came from augmented copies, and this run has none.",
)
