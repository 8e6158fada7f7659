"""Whether intervals cover and verdicts stay honest with repeated visits, and with a site left out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ablatory.core import Target, visit_id
from ablatory.core.statistics.change import between_people, within_people
from ablatory.core.statistics.differences import difference
from ablatory.core.statistics.divisions import Division
from ablatory.core.statistics.intervals import evaluate
from ablatory.core.statistics.metrics import point_metrics
from ablatory.core.statistics.predictions import Predictions

from .verdicts import CLASS, FOLDS, METRICS, NUMBER, TRIALS, Random, _listed

# The share of every variance that is the person's, and so the same at all their visits.
_PERSONAL = 0.7
_POPULATION = 400_000


class Sample:
    """People with three visits each, or with one to five."""

    def __init__(self, people: int, random: Random, *, unequal: bool = False) -> None:
        counts = random.integers(1, 6, people) if unequal else np.full(people, 3)
        self.random, self.people, self.owners = random, people, np.repeat(np.arange(people), counts)
        places = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        self.places = {
            visit_id(f"p{p}", f"v{n}"): n for p, n in zip(self.owners.tolist(), places.tolist(), strict=True)
        }

    def normal(self, *shape: int) -> np.ndarray:
        own, passing = (self.random.normal(size=(rows, *shape)) for rows in (self.people, len(self.owners)))
        return _PERSONAL**0.5 * own[self.owners] + (1 - _PERSONAL) ** 0.5 * passing

    def folds(self) -> np.ndarray:
        return (self.random.permutation(self.people) % FOLDS)[self.owners]

    def predictions(self, target: Target, truth: np.ndarray, scores: np.ndarray, folds: np.ndarray) -> Predictions:
        outputs = (np.column_stack([1 - scores, scores]) if target.classes else scores[:, None])[None]
        return Predictions(target, [*self.places], truth, folds[None], outputs, outputs)

    def fixed_model(self, target: Target) -> Predictions:
        signal = self.normal()
        truth, scores = signal + self.normal(), signal + 0.5 * self.normal()
        if target.classes:
            truth, scores = (truth > 0.5) * 1.0, 1 / (1 + np.exp(0.5 - scores))
        return self.predictions(target, truth, scores, np.zeros(len(truth), dtype=int))

    def ridge(self, target: Target, features: np.ndarray, truth: np.ndarray, folds: np.ndarray) -> Predictions:
        design, scores = np.column_stack([np.ones(len(truth)), features]), np.zeros(len(truth))
        for test in np.unique(folds)[:, None] == folds:
            gram = design[~test].T @ design[~test] + np.diag(np.arange(design.shape[1]) > 0)
            scores[test] = design[test] @ np.linalg.solve(gram, truth[~test] @ design[~test])
        return self.predictions(target, truth, scores, folds)


def _figures(run: Predictions, sample: Sample) -> dict[str, dict[str, float]]:
    levels = {"between": between_people, "within": within_people}
    parts = {"": run.metrics()} | {f"{name} ": own(run, sample.places)["metrics"] for name, own in levels.items()}
    parts["by rows "] = {(key := run.target.primary_metric): evaluate(run.target, run.truth, run.outputs)[key]}
    return {level + name: own for level, metrics in parts.items() for name, own in metrics.items()}


def _population(target: Target, unequal: bool) -> dict[str, float]:
    """The true figures, worked out on very many people without the code that is being checked on few."""
    sample = Sample(_POPULATION, np.random.default_rng(0), unequal=unequal)
    run, owners = sample.fixed_model(target), sample.owners
    truth, scores, follows = run.truth, run.outputs[0, :, -1], owners[1:] == owners[:-1]
    change, moved = np.diff(truth)[follows], np.diff(scores)[follows]
    if target.classes:
        first = np.append(True, ~follows)
        between = point_metrics(target, truth[first], run.outputs[:, first])
        within = {"direction": np.mean((change * moved > 0)[change != 0])}
    else:
        means = [np.bincount(owners, values) / np.bincount(owners) for values in (truth, scores)]
        between = point_metrics(target, means[0], means[1][None, :, None])
        within = point_metrics(target, change, moved[None, :, None])
    whole = point_metrics(target, truth, run.outputs)
    parts = {"": whole, "by rows ": whole, "between ": between, "within ": within}
    return {level + name: value for level, figures in parts.items() for name, value in figures.items()}


def coverage(people: int, unequal: bool, trials: int = TRIALS) -> dict[str, float]:
    random, covered = np.random.default_rng([people, unequal]), Counter()
    for target in (NUMBER, CLASS):
        true = _population(target, unequal)
        for _ in range(trials):
            sample = Sample(people, random, unequal=unequal)
            for name, own in _figures(sample.fixed_model(target), sample).items():
                covered[name] += own["low"] <= true[name] <= own["high"]
    return {name: count / trials for name, count in covered.items()}


def false_verdicts(people: int, trials: int = TRIALS) -> dict[str, float]:
    """Two equally good models, refitted in every fold, and a model that knows people's levels but not their change."""
    random, wrong = np.random.default_rng(people), Counter()
    for target in (NUMBER, CLASS):
        for _ in range(trials):
            sample = Sample(people, random, unequal=True)
            features, folds = sample.normal(2, 10).swapaxes(0, 1), sample.folds()
            truth = features.sum(axis=(0, 2)) / 10**0.5 + sample.normal()
            truth = (truth > 0) * 1.0 if target.classes else truth
            arms = [sample.ridge(target, own, truth, folds) for own in features]
            wrong.update({m: int(difference(*arms, m).verdict != "cannot tell") for m in METRICS[target.task]})
            level = (np.bincount(sample.owners, truth) / np.bincount(sample.owners))[sample.owners]
            blind = sample.ridge(target, level + sample.normal(), truth, folds)
            wrong[f"change of a {target.task}"] += within_people(blind, sample.places)["verdict"] != "cannot tell"
            noise = sample.ridge(target, sample.normal(10), truth, folds)
            wrong[f"people of a {target.task}"] += between_people(noise, sample.places)["verdict"] != "cannot tell"
    return {name: count / trials for name, count in wrong.items()}


def verdicts_across_sites(sizes: Sequence[int], shift: float, gain: float = 1, trials: int = 500) -> dict[str, float]:
    """The share of trials with a verdict. Each site shifts the labels and the features by chance, by about `shift`.

    The second model's features weigh `gain` times the first's, so that with a gain of 1 every verdict is false.
    """
    random, found = np.random.default_rng([1, *sizes]), Counter()
    for _ in range(trials):
        sample = Sample(sum(sizes), random)
        sites, features = np.repeat(np.arange(len(sizes)), sizes)[sample.owners], sample.normal(2, 10).swapaxes(0, 1)
        truth = np.dot([1, gain], features.sum(axis=2)) / 10**0.5 + sample.normal()
        truth += shift * random.normal(size=len(sizes))[sites]
        features = features + shift * random.normal(size=(2, len(sizes), 10))[:, sites]
        arms = [
            replace(sample.ridge(NUMBER, own, truth, sites), division=Division(5, column="site")) for own in features
        ]
        found.update({metric: int(difference(*arms, metric).verdict != "cannot tell") for metric in ("mae", "r")})
    return {metric: count / trials for metric, count in found.items()}


def measure(_inputs: object) -> Iterator[str]:
    for unequal in (False, True):
        visits = "one to five visits" if unequal else "three visits"
        yield f"120 people, {visits}: intervals cover {_listed(coverage(120, unequal, 4 * TRIALS))}"
    for people in (40, 120):
        yield f"{people} people, one to five visits: false verdicts on {_listed(false_verdicts(people))}"
    for sizes in ((60, 60), (40, 40, 40), (85, 25, 10), (50, 30, 20, 10, 6, 4)):
        for shift in (0, 0.5, 1.5):
            wrong = verdicts_across_sites(sizes, shift)
            yield f"Sites of {sizes}, shifted by {shift}: false verdicts on {_listed(wrong)}"
        yield f"Sites of {sizes}: a real gain is found on {_listed(verdicts_across_sites(sizes, 0, gain=2))}"
