import numpy as np
import pytest
from scipy import stats
from sklearn import metrics as reference

from ablatory.core import Target
from ablatory.core.statistics.intervals import evaluate
from ablatory.core.statistics.metrics import weighted_metrics
from ablatory.core.statistics.resampling import resampling_weights

NUMBER = Target(name="y", task="regression")


def values(estimates):
    return {name: estimate["value"] for name, estimate in estimates.items()}


def regression_reference(truth, predicted):
    covariance = np.cov(truth, predicted, bias=True)
    return {
        "mae": reference.mean_absolute_error(truth, predicted),
        "rmse": reference.root_mean_squared_error(truth, predicted),
        "ccc": 2 * covariance[0, 1] / (np.trace(covariance) + (truth.mean() - predicted.mean()) ** 2),
        "r": stats.pearsonr(truth, predicted).statistic,
        "r2": reference.r2_score(truth, predicted),
    }


def test_regression_metrics_agree_with_scikit_learn_on_the_people_and_on_a_resample():
    random = np.random.default_rng(0)
    truth = random.integers(0, 25, 60).astype(float)
    predicted = 0.6 * truth + random.normal(2, 3, 60)
    weights = resampling_weights(60).counts[:2].astype(float)
    figures = weighted_metrics(NUMBER, truth, predicted[None, :, None], weights)
    for row, counts in enumerate(weights.astype(int)):
        expected = regression_reference(truth.repeat(counts), predicted.repeat(counts))
        assert {name: figure[row] for name, figure in figures.items() if name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 4])
def test_classification_metrics_agree_with_scikit_learn_despite_ties(classes):
    random = np.random.default_rng(1)
    truth = random.integers(0, classes, 80)
    chances = random.integers(1, 4, (80, classes)) + np.eye(classes)[truth]
    chances /= chances.sum(axis=1, keepdims=True)
    chosen = chances.argmax(axis=1)
    target = Target(name="y", task="classification", classes=tuple(range(classes)))
    assert values(evaluate(target, truth.astype(float), chances[None])) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(truth, chosen),
            "uar": reference.balanced_accuracy_score(truth, chosen),
            "f1_macro": reference.f1_score(truth, chosen, average="macro"),
            "auc": reference.roc_auc_score(truth, chances[:, 1] if classes == 2 else chances, multi_class="ovr"),
        }
    )


def test_the_interval_agrees_with_scipys_bootstrap():
    errors = np.random.default_rng(2).normal(0, 3, 150)
    ours = evaluate(NUMBER, np.arange(150.0), (np.arange(150.0) + errors)[None, :, None])["mae"]
    theirs = stats.bootstrap((np.abs(errors),), np.mean, method="percentile", rng=0).confidence_interval
    assert (ours["low"], ours["high"]) == pytest.approx(tuple(theirs), abs=0.04)


def test_repeating_the_same_predictions_does_not_narrow_the_interval():
    truth, outputs = np.arange(20.0), np.random.default_rng(3).normal(10, 5, (1, 20, 1))
    assert evaluate(NUMBER, truth, outputs.repeat(5, axis=0))["mae"] == pytest.approx(
        evaluate(NUMBER, truth, outputs)["mae"]
    )


def test_an_undefined_metric_is_none():
    constant = values(evaluate(NUMBER, np.arange(9.0), np.full((1, 9, 1), 0.1)))
    assert constant["r"] is None
    assert constant["ccc"] == 0
    two_classes = Target(name="y", task="classification", classes=(False, True))
    only_one_seen = values(evaluate(two_classes, np.zeros(4), np.tile([0.9, 0.1], (1, 4, 1))))
    assert (only_one_seen["accuracy"], only_one_seen["uar"], only_one_seen["auc"]) == (1, None, None)
