"""How often a verdict is false, and how often a real gain is found. Every model is refitted in every fold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ablatory.core import Target
from ablatory.core.statistics.differences import difference, paired_test
from ablatory.core.statistics.guessing import guess
from ablatory.core.statistics.predictions import Predictions
from ablatory.core.statistics.subgroups import break_down

NUMBER, CLASS = Target(name="y", task="regression"), Target(name="y", task="classification", classes=(False, True))
METRICS = {NUMBER.task: ("mae", "rmse", "ccc", "r", "r2"), CLASS.task: ("accuracy", "uar", "f1_macro", "auc")}
FOLDS, TRIALS = 5, 1000
Random = np.random.Generator


def folds_for(truth: np.ndarray, repeats: int, random: Random) -> np.ndarray:
    """Dealt like cards within quartiles or classes, as a run's are."""
    strata = np.searchsorted(np.quantile(truth, [0.25, 0.5, 0.75]), truth)
    orders = (np.lexsort((random.random(len(truth)), strata)) for _ in range(repeats))
    return np.array([np.argsort(order) % FOLDS for order in orders])


def ridge(features: np.ndarray, truth: np.ndarray, folds: np.ndarray, target: Target, penalty: float) -> Predictions:
    design = np.column_stack([np.ones(len(truth)), features])
    training = design * (folds[:, None, :] != np.arange(FOLDS)[:, None])[..., None]
    gram = training.swapaxes(2, 3) @ design + penalty * np.diag(np.arange(design.shape[1]) > 0)
    weights = np.linalg.solve(gram, (truth @ training)[..., None])[..., 0]
    fitted = (weights[np.arange(len(folds))[:, None], folds] * design).sum(axis=2)
    outputs = np.stack([1 - fitted, fitted], axis=2) if target.classes else fitted[..., None]
    return Predictions(target, [f"p{n}" for n in range(len(truth))], truth, folds, outputs, outputs)


def pair(kind: str, people: int, repeats: int, target: Target, random: Random) -> tuple[Predictions, Predictions]:
    """Two arms that are equally good, at least on the metrics that `cells` asks about."""
    features, noise = random.normal(size=(2, people, 10)), random.normal(size=people)
    signal = features.sum(axis=(0, 2)) / 10**0.5 * (kind not in ("unrelated on noise", "penalties on noise"))
    truth = (signal + noise > 0) * 1.0 if target.classes else signal + noise
    folds, penalties = folds_for(truth, repeats, random), (1.0, 1.0)
    if kind == "near twins":
        features = features[0] + 0.1 * random.normal(size=features.shape)
    elif kind == "penalties on noise":
        features, penalties = features[[0, 0]], (10.0, 100.0)
    elif kind == "own calibration":
        second = ridge(score := features[0].sum(axis=1), truth, folds, target, 0)
        raw = np.stack([-score, score], axis=1) if target.classes else score[:, None]
        return replace(second, outputs=np.broadcast_to(raw, second.outputs.shape)), second
    first, second = (
        ridge(own, truth, folds, target, penalty) for own, penalty in zip(features, penalties, strict=True)
    )
    return first, second


def false_verdicts(kind: str, people: int, repeats: int, trials: int = TRIALS) -> dict[str, float]:
    only = {"penalties on noise": ("r", "ccc", "auc"), "own calibration": ("r", "auc")}.get(kind)
    random, wrong = np.random.default_rng([people, repeats]), Counter()
    for target in (NUMBER, CLASS):
        for _ in range(trials):
            arms = pair(kind, people, repeats, target, random)
            for metric in (metric for metric in METRICS[target.task] if not only or metric in only):
                wrong[metric] += difference(*arms, metric).verdict != "cannot tell"
    return {metric: count / trials for metric, count in wrong.items()}


def gains_found(people: int, repeats: int, trials: int = TRIALS) -> tuple[float, float]:
    """The share of trials, and the ratio of the two models' MAE, which is meant to be 0.75."""
    random, found, errors = np.random.default_rng(0), 0, []
    for _ in range(trials):
        features = random.normal(size=(2, people, 10))
        truth = np.dot([1, (2 / 0.75**2 - 1) ** 0.5], features.sum(axis=2)) / 10**0.5 + random.normal(size=people)
        folds = folds_for(truth, repeats, random)
        arms = [ridge(own, truth, folds, NUMBER, 0) for own in features]
        found += difference(*arms, "mae").verdict == "better"
        errors.append([np.abs(arm.outputs[..., 0] - truth).mean() for arm in arms])
    return found / trials, float(np.divide(*np.mean(errors, axis=0)[::-1]))


def _beats_guessing(run: Predictions, medians: np.ndarray, metric: str) -> bool:
    return paired_test([(-1, guess(run, medians, metric)), (1, run)], metric, of_guessing=True).verdict == "better"


def constants_that_beat_guessing(people: int, repeats: int, trials: int = TRIALS) -> float:
    """On skewed labels, the worst rate among the true median, the training median and a model of noise."""
    random, wrong = np.random.default_rng(1), np.zeros(3)
    for _ in range(trials):
        truth = np.floor(random.exponential(6, people))
        noise = ridge(random.normal(size=people), truth, folds := folds_for(truth, repeats, random), NUMBER, 10)
        medians = np.array([np.array([np.median(truth[own != n]) for n in range(FOLDS)])[own] for own in folds])[
            ..., None
        ]
        arms = (replace(noise, outputs=outputs) for outputs in (np.full_like(medians, 4), medians, noise.outputs))
        wrong += [_beats_guessing(arm, medians, "mae") for arm in arms]
    return wrong.max() / trials


def false_gaps(people: int, groups: int, trials: int = TRIALS) -> dict[str, float]:
    """Groups of unequal sizes, which have nothing to do with the errors."""
    random, wrong = np.random.default_rng(groups), Counter()
    sizes = np.arange(groups, 2 * groups) / np.arange(groups, 2 * groups).sum()
    for target, metrics in ((NUMBER, ["mae", "ccc"]), (CLASS, ["uar", "f1_macro"])):
        for _ in range(trials):
            run, _ = pair("unrelated", people, 1, target, random)
            labels = {
                person: {"language": f"l{n}"}
                for person, n in zip(run.people, random.choice(groups, people, p=sizes), strict=True)
            }
            wrong.update({own.metric: int((own.gap["low"] or 0) > 0) for own in break_down(run, labels, metrics)})
    return {metric: count / trials for metric, count in wrong.items()}


def _listed(rates: dict[str, float]) -> str:
    return ", ".join(f"{metric} {rate:.1%}" for metric, rate in rates.items())


def measure(_inputs: object) -> Iterator[str]:
    for people in (40, 189):
        for repeats in (1, 5):
            cell = f"{people} people, {repeats} x 5 folds"
            for kind in ("unrelated", "unrelated on noise", "near twins", "penalties on noise", "own calibration"):
                yield f"{cell}, {kind}: false verdicts on {_listed(false_verdicts(kind, people, repeats))}"
            yield f"{cell}: a constant beats guessing in {constants_that_beat_guessing(people, repeats):.1%}"
            yield "{}: found in {:.1%}, where the MAE is {:.2f} times the other's".format(
                cell, *gains_found(people, repeats)
            )
        for groups in range(2, 6):
            yield f"{people} people in {groups} groups: false gaps on {_listed(false_gaps(people, groups))}"
