"""How InvaCogni's release evaluated it, and what it reported."""

from collections.abc import Sequence

import numpy as np

from ....core import Example, Labelled, Paper, PublishedFigures, RowSplit, Target

_FOLDS = 10
# The release sets 23 of its 387 recordings aside.
_ONE_TO_VALIDATE_IN = 17
# Macro F1 and UAR on TAUKADIAL, under the names that the built-in study gives its arms.
_TABLE = {"Setting 1": (0.850, 0.853), "Setting 2": (0.807, 0.808), "Setting 3": (0.809, 0.809)}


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


PAPER = Paper(
    "A few recordings are set aside for validation, and the rest are dealt into ten folds and scored one by one, so "
    "that a speaker's recordings fall on both sides.",
    split_by_recording,
    [PublishedFigures(name, "taukadial", {"f1_macro": f1, "uar": uar}) for name, (f1, uar) in _TABLE.items()],
)
