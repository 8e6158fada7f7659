"""How Topic-GCN's paper evaluated it, and what its release reports."""

from collections.abc import Sequence

from ....core import Labelled, Paper, PublishedFigures, RowSplit, Target

# Test macro-F1 on DAIC-WOZ and E-DAIC, under the names that the built-in study gives its arms.
_TABLE = {
    "Baseline": (0.816, 0.696),
    "FastText": (0.870, 0.694),
    "LSA": (0.832, 0.697),
    "LDA": (0.864, 0.721),
    "BERTopic": (0.951, 0.827),
}


def validate_on_test(_everyone: Labelled, honest: Sequence[RowSplit], _target: Target, _seed: int) -> list[RowSplit]:
    return [RowSplit(rows.train, rows.test, rows.test) for rows in honest]


PAPER = Paper(
    "The learning rate, the number of steps and the step that is kept are all chosen on the test people.",
    validate_on_test,
    [
        PublishedFigures(name, corpus, {"f1_macro": f1})
        for name, row in _TABLE.items()
        for corpus, f1 in zip(("daic-woz", "e-daic"), row, strict=True)
    ],
)
