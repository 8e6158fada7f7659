"""How often a run's own intervals hold the truth, and how often they exclude chance on noise.

The truth is what the fitted models score on 4,000 new people, averaged over the folds. On noise, chance is exact.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ablatory.core import Target
from ablatory.core.statistics.divisions import choose_division
from ablatory.core.statistics.metrics import point_metrics
from ablatory.core.statistics.predictions import Predictions
from ablatory.core.statistics.splits import Splitter

NUMBER, CLASS = Target(name="y", task="regression"), Target(name="y", task="classification", classes=(False, True))
CHANCE = {"r": 0.0, "ccc": 0.0, "uar": 0.5, "auc": 0.5}
# The correlation of the best possible prediction with what the labels are made from.
SIGNALS = {"no": 0.0, "weak": 0.4, "strong": 0.85}
NEW_PEOPLE = 4000
Model = Callable[[np.ndarray], np.ndarray]


def ridge(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
    centre, mean = np.average(rows, 0, weights), np.average(labels, 0, weights)
    centred = rows - centre
    slopes = np.linalg.solve(centred.T * weights @ centred + 20 * np.eye(len(centre)), centred.T * weights @ labels)
    return lambda new: mean + (new - centre) @ slopes


def best_feature(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
    """An unstable learner, whose choice can differ from fold to fold."""
    best = [np.abs((labels - labels.mean()) @ rows).argmax()]
    fitted = ridge(rows[:, best], labels, weights)
    return lambda new: fitted(new[:, best])


def neighbours(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
    def predict(new: np.ndarray) -> np.ndarray:
        nearest = np.argpartition((rows**2).sum(axis=1) - 2 * new @ rows.T, 7, axis=1)[:, :7]
        return (labels * weights)[nearest].sum(axis=1) / weights[nearest].sum(axis=1)

    return predict


def stumps(rows: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> Model:
    """A linear model on whether each feature is above its median."""
    medians = np.median(rows, axis=0)
    fitted = ridge(2.0 * (rows > medians), labels, weights)
    return lambda new: fitted(2.0 * (new > medians))


@dataclass(frozen=True)
class Design:
    """`informative` features share the signal. A `skewed` total is long-tailed, and its cases are one in four."""

    features: int = 20
    informative: int = 20
    learner: Callable[[np.ndarray, np.ndarray, np.ndarray], Model] = ridge
    skewed: bool = False
    protocol: str = "cv"
    folds: int = 5

    def people(self, count: int, signal: float, target: Target, random: np.random.Generator) -> tuple[np.ndarray, ...]:
        rows = random.normal(size=(count, self.features))
        told = rows[:, : self.informative].sum(axis=1) / self.informative**0.5
        trait = signal * told + (1 - signal**2) ** 0.5 * random.normal(size=count)
        if target.classes:
            return rows, (trait > 0.6745 * self.skewed) * 1.0
        return rows, np.minimum(27, np.floor(5 * np.exp(0.7 * trait))) if self.skewed else trait


# The intervals were shaped on these.
TUNED_ON = {
    "20 features": Design(),
    "one feature, skewed": Design(1, 1, skewed=True),
    "the best of 10, skewed": Design(10, 2, best_feature, skewed=True),
    "60 features, 10 folds": Design(60, 5, folds=10),
    "a holdout, skewed": Design(8, 4, skewed=True, protocol="holdout"),
    "seven neighbours, skewed": Design(6, 3, neighbours, skewed=True),
}
DESIGNS = {
    "12 stumps, skewed": Design(12, 4, stumps, skewed=True),
    "35 features, 4 folds": Design(35, 8, folds=4),
}
# People, repeats and trials.
SIZES = ((40, 1, 400), (40, 5, 300), (150, 1, 300), (150, 5, 200), (500, 1, 200), (500, 5, 100))


def trial(
    design: Design, target: Target, people: int, repeats: int, signal: float, random: np.random.Generator
) -> tuple[Predictions, dict[str, float]]:
    """A run, and the true value of each of its metrics."""
    rows, labels = design.people(people, signal, target, random)
    new, their_labels = design.people(NEW_PEOPLE, signal, target, random)
    ids = [f"{number:04}" for number in range(people)]
    division = choose_division(design.protocol, design.folds, repeats, None, None)
    drawn = division.draw(Splitter(dict(zip(ids, labels, strict=True)), target, int(random.integers(2**31))), [], {})
    outputs, folds = np.full((drawn[-1].repeat + 1, people), np.nan), np.zeros((drawn[-1].repeat + 1, people), int)
    elsewhere = []
    for fold in drawn:
        train, test = ([*map(int, side)] for side in (fold.train + fold.validation * fold.inner_validation, fold.test))
        known = labels[train]
        weights = 1 / np.where(known, known.mean(), 1 - known.mean()) / 2 if target.classes else np.ones(len(train))
        model = design.learner(rows[train], known, weights)
        outputs[fold.repeat, test], folds[fold.repeat, test] = model(rows[test]), fold.number
        elsewhere.append(model(new))

    def shaped(values: np.ndarray) -> np.ndarray:
        return np.stack([1 - values, values], axis=-1) if target.classes else values[..., None]

    run = Predictions(target, ids, labels, folds, shaped(outputs), shaped(outputs), division)
    truths = point_metrics(target, their_labels, shaped(np.array(elsewhere)))
    exact = {} if signal else {name: value for name, value in CHANCE.items() if name in truths}
    return run.select(np.isfinite(outputs[0])), truths | exact


def rates(design: Design, people: int, repeats: int, signal: float, trials: int, seed: int) -> dict[str, float]:
    """For each metric the share of intervals that hold the truth, and on noise the share that exclude chance."""
    random, found = np.random.default_rng([seed, people, repeats]), defaultdict(list)
    for target in (NUMBER, CLASS):
        for _ in range(trials):
            run, truths = trial(design, target, people, repeats, signal, random)
            for metric, own in run.metrics().items():
                if own["value"] is not None:
                    found[metric].append(own["low"] <= truths[metric] <= own["high"])
                    if not signal and metric in CHANCE:
                        found[f"false {metric}"].append(not own["low"] <= CHANCE[metric] <= own["high"])
    return {name: float(np.mean(own)) for name, own in found.items()}


def measure(_inputs: object, designs: Mapping[str, Design] = DESIGNS) -> Iterator[str]:
    """By default on designs that the intervals were not shaped on."""
    for name, design in designs.items():
        for people, repeats, trials in SIZES:
            for strength, signal in SIGNALS.items():
                found = rates(design, people, repeats, signal, trials, seed=1)
                listed = ", ".join(f"{metric} {rate:.1%}" for metric, rate in found.items())
                yield f"{name}, {people} people, {repeats} repeats, {strength} signal: {listed}"
