"""The weights of words and named features, and whether each is more than chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from ...data.targets import Target
from ...data.visits import headcount_of
from ...stages.model import Fitted, Labelled, Terms
from ...stages.stacking.blending import as_outputs
from ...stages.stacking.covariates import Covariate, columns_of
from ...stages.views import FEWEST_SPEAKERS
from .association import associations

# Lower than a verdict's, since a list of words is read as a finding without a second look.
STABLE_BELOW = 0.01


@dataclass(frozen=True)
class Weight:
    """`weight` is the mean over the folds, and `agreeing` counts the folds in which it has that sign.

    `towards` names the class that a positive weight favours. `people` counts those who said a word.
    """

    name: str
    towards: str | None
    weight: float
    lowest: float
    highest: float
    agreeing: int
    people: int
    r: float
    p: float
    stable: bool


@dataclass(frozen=True)
class Weights:
    """Stable rows come first, and then the heaviest. `withheld` counts the words that too few people said."""

    are_words: bool
    rows: list[Weight]
    withheld: int
    headcount: str


def weigh(
    models: Sequence[Fitted],
    group: Labelled,
    target: Target,
    covariates: Sequence[str],
    sites: Sequence[Sequence[str]] = (),
) -> list[Weights]:
    """Folds share most of their people, and so agree on chance weights too. Stability also asks for a test.

    `sites` are the IDs of each group that was left out. The test is made within them, since a model's values for the
    group that it never met differ from the others', and would follow any label that differs between the groups.
    """
    by_fold = [model.terms(group.examples) for model in models]
    columns = columns_of([Covariate.learn(name, group.examples) for name in covariates], group.examples)
    ids = [example.participant for example in group.examples]
    columns = np.column_stack([columns, *(np.isin(ids, site) for site in sites)])
    return [
        _weighed([[own for own in terms if own.are_words == are_words] for terms in by_fold], group, target, columns)
        for are_words in sorted({own.are_words for terms in by_fold for own in terms})
    ]


def _weighed(by_fold: Sequence[Sequence[Terms]], group: Labelled, target: Target, covariates: np.ndarray) -> Weights:
    are_words = next(own.are_words for terms in by_fold for own in terms)
    names, weights, values = _gathered(by_fold, target)
    people, headcount = [e.person for e in group.examples], headcount_of([e.participant for e in group.examples])
    speakers = _speakers(values, people) if are_words else np.full(len(names), len(set(people)))
    shown = np.flatnonzero(speakers >= FEWEST_SPEAKERS * are_words)
    if not len(shown):
        return Weights(are_words, [], len(names), headcount)
    labels, weights = as_outputs(group.labels, target), weights[:, shown]
    classes: Sequence[str | None] = target.group_names if target.classes else [None]
    if len(classes) == 2:
        labels, weights, classes = labels[:, 1:], np.diff(weights), classes[1:]
    elif target.classes:
        weights = weights - weights.mean(axis=2, keepdims=True)
    r, p = associations(values[:, shown] if are_words else values[:, shown].toarray(), labels, people, covariates)
    mean, lowest, highest = weights.mean(axis=0), weights.min(axis=0), weights.max(axis=0)
    agreeing = (weights * mean > 0).sum(axis=0)
    stable = (agreeing == len(by_fold)) & (p < STABLE_BELOW) & (r * mean > 0)
    rows = []
    for (row, term), (column, towards) in product(enumerate(shown), enumerate(classes)):
        spread = (own[row, column].item() for own in (mean, lowest, highest, agreeing))
        test = {key: own[row, column].item() for key, own in {"r": r, "p": p, "stable": stable}.items()}
        rows.append(Weight(names[term], towards, *spread, people=int(speakers[term]), **test))
    rows.sort(key=lambda row: (not row.stable, -abs(row.weight)))
    return Weights(are_words, rows, len(names) - len(shown), headcount)


def _gathered(by_fold: Sequence[Sequence[Terms]], target: Target) -> tuple[list[str], np.ndarray, Any]:
    """Every term that any fold knows, its weights by fold, and its values as the first fold to know it gives them."""
    from scipy import sparse

    places: dict[str, int] = {}
    values = []
    for own in (own for terms in by_fold for own in terms):
        fresh = {name: column for column, name in enumerate(own.names) if name not in places}
        places |= {name: place for place, name in enumerate(fresh, len(places))}
        values.append(sparse.csc_array(own.values, dtype=float)[:, [*fresh.values()]])
    weights = np.zeros((len(by_fold), len(places), target.outputs))
    for fold, terms in enumerate(by_fold):
        for own in terms:
            weights[fold, [places[name] for name in own.names]] = own.weights
    return [*places], weights, sparse.hstack(values, format="csc")


def _speakers(values: Any, people: Sequence[str]) -> np.ndarray:
    """How many people said each word, at any of their visits."""
    from scipy import sparse

    owners = np.unique(people, return_inverse=True)[1]
    by_person = sparse.csr_array((np.ones(len(owners)), (owners, np.arange(len(owners)))))
    return (by_person @ abs(values) > 0).sum(axis=0)
