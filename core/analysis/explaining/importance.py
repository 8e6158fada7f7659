"""Permutation importance: how much worse held-out people are predicted when one input is someone else's."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle, islice

import numpy as np

from ...data.visits import headcount_of
from ...experiment.examples import Examples
from ...recipes.recipe import Recipe
from ...stages.model import Example, Fitted, predict
from ...statistics.metrics import LOWER_IS_BETTER, estimate, weighted_metrics
from ...statistics.predictions import Predictions
from ...support.grouping import grouped

_SHUFFLES, _SHUFFLES_FOR_A_NETWORK = 10, 3
MOST_FEATURES = 100
# Gives the first example one input of the second's.
Swap = Callable[[Example, Example], Example]


@dataclass(frozen=True)
class Importance:
    """How much worse the metric becomes, with a 95% interval. `part_of` names the encoder of a single feature."""

    name: str
    part_of: str | None
    value: float | None
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Importances:
    """Whole inputs come first. `only_whole` names the encoders that have too many features to shuffle one by one."""

    metric: str
    rows: list[Importance]
    shuffles: int
    headcount: str
    only_whole: list[str]


def measure_importance(
    recipe: Recipe, models: Mapping[int, Fitted], examples: Examples, scored: Predictions
) -> Importances:
    """`models` are those of the first repeat, by fold. Each sees only the people that it was not fitted on."""
    target, people = scored.target, [examples[person][0] for person in scored.people]
    shuffles = _SHUFFLES_FOR_A_NETWORK if recipe.model.follows_schedule else _SHUFFLES
    metric, weights, donors = target.primary_metric, scored.weights(), _donors(people, scored.folds[0], shuffles)

    def badness(swap: Swap, givers: np.ndarray) -> np.ndarray:
        outputs = np.zeros((*givers.shape, target.outputs))
        for fold in np.unique(scored.folds[0]).tolist():
            rows = np.flatnonzero(scored.folds[0] == fold)
            changed = [swap(people[row], people[own[row]]) for own in givers for row in rows]
            outputs[:, rows] = predict(models[fold], changed, target).reshape(len(givers), len(rows), -1)
        figures = weighted_metrics(target, scored.truth, outputs, weights, auc=False)[metric]
        return figures if metric in LOWER_IS_BETTER else -figures

    usual = badness(lambda example, _: example, donors[:1])
    rows = [
        Importance(name, whole, **estimate(badness(swap, donors) - usual))
        for name, whole, swap in _inputs(recipe, people)
    ]
    rows.sort(key=lambda row: (row.part_of is not None, -(row.value or 0)))
    only_whole = [name for name, own in recipe.encoders().items() if len(own.feature_names()) > MOST_FEATURES]
    return Importances(metric, rows, shuffles, headcount_of(scored.people), only_whole)


def _donors(people: Sequence[Example], folds: np.ndarray, shuffles: int) -> np.ndarray:
    """For each shuffle and row, a row of another person in the same fold, or in any if the fold has nobody else."""
    random, donors = np.random.default_rng(0), np.zeros((shuffles, len(people)), dtype=int)
    everyone, rows_of = np.arange(len(people)), grouped((example.person, row) for row, example in enumerate(people))
    in_fold = {fold: np.flatnonzero(folds == fold) for fold in np.unique(folds)}
    for row, (example, fold) in enumerate(zip(people, folds, strict=True)):
        own = np.array(rows_of[example.person])
        pools = (in_fold[fold], own[folds[own] == fold]), (everyone, own), (own, own[:0])
        pool, barred = next((pool, barred) for pool, barred in pools if len(pool) > len(barred))
        # A draw steps over the barred rows, since copying the pool without them for each row is quadratic.
        drawn = random.integers(len(pool) - len(barred), size=shuffles)
        gaps = np.searchsorted(pool, barred) - np.arange(len(barred))
        donors[:, row] = pool[drawn + np.searchsorted(gaps, drawn, side="right")]
    return donors


def _inputs(recipe: Recipe, people: Sequence[Example]) -> Iterator[tuple[str, str | None, Swap]]:
    model = recipe.model
    encoders = {name: own for name, own in recipe.encoders().items() if any(name in e.features for e in people)}
    for name, encoder in encoders.items():
        yield name, None, partial(_with_features, name, slice(None))
        if 1 < len(features := encoder.feature_names()) <= MOST_FEATURES:
            measured = np.isfinite(np.vstack([e.features[name] for e in people if name in e.features])).any(axis=0)
            for at in np.flatnonzero(measured).tolist():
                yield features[at], name, partial(_with_features, name, at)
    if recipe.llm:
        yield "the language model's answers", None, lambda example, donor: replace(example, assessment=donor.assessment)
    # A model that declares no input can only be reading the recordings themselves.
    declares = encoders or recipe.llm or model.reads_attributes() or recipe.role == "covariates alone"
    if model.reads_words_of() or model.reads_audio() or not declares:
        only_words = model.reads_words_of() and not model.reads_audio()
        yield "the words" if only_words else "the recordings", None, _with_speech
    for name in recipe.attributes():
        yield name, None, partial(_with_attribute, name)


def _with_features(name: str, columns: slice | int, example: Example, donor: Example) -> Example:
    """The donor's steps are stretched to the example's number, so that they still line up with its other features."""
    if name not in example.features or name not in donor.features:
        return example
    rows, given = example.features[name].copy(), donor.features[name]
    rows[:, columns] = given[np.linspace(0, len(given) - 1, len(rows)).round().astype(int), columns]
    return replace(example, features={**example.features, name: rows})


def _with_speech(example: Example, donor: Example) -> Example:
    # Features that are kept by recording need as many recordings as before.
    count = len(example.recordings if example.steps else donor.recordings)
    return replace(example, recordings=tuple(islice(cycle(donor.recordings), count)))


def _with_attribute(name: str, example: Example, donor: Example) -> Example:
    others = {key: value for key, value in example.attributes.items() if key != name}
    return replace(example, attributes=others | {key: value for key, value in donor.attributes.items() if key == name})
