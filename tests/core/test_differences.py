import numpy as np
import pytest
from scipy import stats

from ablatory.core import Target
from ablatory.core.differences import Difference, difference, holm
from ablatory.core.results import Predictions

NUMBER = Target(name="y", task="regression")
PEOPLE = [f"p{index}" for index in range(189)]


def predictions(truth, folds, outputs, target=NUMBER):
    outputs = np.reshape(outputs, (*folds.shape, -1))
    return Predictions(target, PEOPLE[: len(truth)], truth, folds, outputs, outputs)


def cross_validate(features, truth, folds):
    """Least squares, really refitted in each fold, since shared training people are what fools a plain t-test."""
    design = np.column_stack([np.ones(len(truth)), features])
    training = design * (folds[:, None, :] != np.arange(5)[:, None])[..., None]
    weights = np.linalg.solve(training.swapaxes(2, 3) @ design, (truth @ training)[..., None])[..., 0]
    return predictions(truth, folds, (weights[np.arange(len(folds))[:, None], folds] * design).sum(axis=2))


def verdicts(strengths, trials=1000):
    """Two models each see ten features of their own, of these strengths. Gives their MAE ratio too."""
    random, found, errors = np.random.default_rng(0), [], []
    for _ in range(trials):
        features = random.normal(size=(2, 189, 10))
        truth = np.dot(strengths, features.sum(axis=2)) / 10**0.5 + random.normal(size=189)
        folds = np.array([random.permutation(189) % 5 for _ in range(5)])
        first, second = (cross_validate(own, truth, folds) for own in features)
        found.append(difference(first, second, "mae").verdict)
        errors.append([np.abs(run.outputs[..., 0] - truth).mean() for run in (first, second)])
    return np.array(found), np.divide(*np.mean(errors, axis=0)[::-1])


def test_equally_good_models_are_told_apart_in_at_most_7_percent_of_trials(record_property):
    found, ratio = verdicts([1.0, 1.0])
    record_property("wrong", float(np.mean(found != "cannot tell")))
    assert ratio == pytest.approx(1, abs=0.01)
    assert np.mean(found != "cannot tell") <= 0.07


def test_a_model_whose_mae_is_a_quarter_lower_is_found_in_at_least_80_percent_of_trials(record_property):
    found, ratio = verdicts([1.0, (2 / 0.75**2 - 1) ** 0.5])
    record_property("found", float(np.mean(found == "better")))
    assert ratio == pytest.approx(0.75, abs=0.01)
    assert np.mean(found == "better") >= 0.8


def test_the_corrected_t_test_on_a_worked_example():
    gaps, folds = np.array([1.0, 2, 3, 4, 5]), np.arange(10)[None] // 2
    found = difference(
        *(predictions(np.zeros(10), folds, errors) for errors in (np.ones(10), 1 + gaps.repeat(2))), "mae"
    )
    error = (2.5 * (1 / 5 + 2 / 8)) ** 0.5
    assert (found.value, found.p) == pytest.approx((3, 2 * stats.t.sf(3 / error, 4)))
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, 4, 3, error))
    assert found.verdict == "worse"


def test_a_fixed_test_set_gets_scipys_paired_bootstrap():
    random = np.random.default_rng(1)
    errors = np.abs(random.normal(0, [[3], [2]], (2, 120)))
    found = difference(*(predictions(np.zeros(120), np.zeros((1, 120), int), own) for own in errors), "mae")
    theirs = stats.bootstrap((errors[1] - errors[0],), np.mean, method="percentile", rng=0).confidence_interval
    assert (found.low, found.high) == pytest.approx(tuple(theirs), abs=0.05)
    assert found.verdict == "better"


def test_identical_predictions_and_three_lucky_people_cannot_be_told_apart():
    same = predictions(np.arange(10.0), np.arange(10)[None] % 5, np.ones(10))
    assert (difference(same, same, "mae").p, difference(same, same, "mae").verdict) == (1, "cannot tell")
    few = (predictions(np.zeros(3), np.zeros((1, 3), int), errors) for errors in ([5.0, 6, 7], [1.0, 1, 1]))
    assert difference(*few, "mae").verdict == "cannot tell"


def test_runs_on_other_folds_or_people_are_not_paired():
    first = predictions(np.arange(10.0), np.arange(10)[None] % 5, np.ones(10))
    assert (
        "different folds"
        in difference(first, predictions(first.truth, np.arange(10)[None] // 2, np.ones(10)), "mae").reason
    )
    assert "different people" in difference(first, first.select(np.arange(10) > 0), "mae").reason


def test_holm_on_a_worked_example():
    adjusted = holm([Difference("mae", 1, p=p) for p in (0.01, 0.04, None, 0.03, 0.005)])
    assert [gap.p for gap in adjusted] == pytest.approx([0.03, 0.06, None, 0.06, 0.02])
