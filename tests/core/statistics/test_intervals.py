"""A run's own r and AUC are not biased by its folds, and its intervals allow for the fitting."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from ablatory.core import Target
from ablatory.core.statistics.divisions import Division
from ablatory.core.statistics.intervals import evaluate
from ablatory.core.statistics.metrics import RANGES, point_metrics
from ablatory.core.statistics.predictions import Predictions
from ablatory.core.statistics.subgroups import break_down
from benchmarks.intervals import CLASS, NUMBER, Design, rates, trial


def test_r_and_auc_are_those_of_the_folds():
    random = np.random.default_rng(0)
    run, _ = trial(Design(), NUMBER, 63, 1, 0.6, random)
    folds = [run.folds[0] == number for number in range(5)]
    own = [stats.pearsonr(run.truth[rows], run.outputs[0, rows, 0])[0] for rows in folds]
    assert run.metrics()["r"]["value"] == pytest.approx(np.average(own, weights=np.sum(folds, axis=1)))
    earlier = replace(run, division=Division(earlier=True)).metrics()["r"]["value"]
    assert earlier == pytest.approx(stats.pearsonr(run.truth, run.outputs[0, :, 0])[0])

    run, _ = trial(Design(skewed=True), CLASS, 63, 1, 0.6, random)
    folds = [run.folds[0] == number for number in range(5)]
    own = [roc_auc_score(run.truth[rows], run.outputs[0, rows, 1]) for rows in folds]
    pairs = [run.truth[rows].sum() * (1 - run.truth[rows]).sum() for rows in folds]
    assert run.metrics()["auc"]["value"] == pytest.approx(np.average(own, weights=pairs))


def test_noise_predicts_nothing_on_average_where_pooled_folds_make_it_predict_backwards():
    random = np.random.default_rng(1)
    runs = [trial(Design(1, 1), NUMBER, 40, 1, 0, random)[0] for _ in range(200)]
    pooled, within = (
        np.mean([point_metrics(NUMBER, run.truth, run.outputs, run.folds if apart else None)["r"] for run in runs])
        for apart in (False, True)
    )
    assert pooled < -0.05 and abs(within) < 0.03


def test_on_noise_intervals_hold_the_truth_and_seldom_exclude_chance():
    for name, rate in rates(Design(), 60, 1, 0, trials=100, seed=2).items():
        assert rate <= 0.1 if name.startswith("false") else rate >= 0.9, name


@pytest.mark.parametrize("seed", range(6))
def test_no_interval_leaves_what_is_possible(seed):
    random = np.random.default_rng(seed)
    for target in (NUMBER, CLASS):
        run, _ = trial(Design(2, 2, folds=2), target, int(random.integers(12, 30)), 1, random.choice([0, 0.99]), random)
        for name, own in run.metrics().items():
            lowest, highest = RANGES.get(name, (-np.inf, 1) if name == "r2" else (0, np.inf))
            assert lowest <= own["low"] <= own["value"] <= own["high"] <= highest
    flags = random.integers(2, size=(1, len(run.truth), 1)).repeat(3, axis=2).astype(float)
    labels = {person: {"language": "abc"[at % 3]} for at, person in enumerate(run.people)}
    for own in break_down(replace(run, outputs=flags), labels, ["sensitivity", "ppv"]):
        assert own.gap["value"] is None or -1 <= own.gap["low"] <= own.gap["high"] <= 1


def test_no_error_is_said_to_reach_beyond_its_scale():
    scale = Target(name="worry", task="regression", ends=(1, 9))
    found = evaluate(scale, np.array([1.0, 5, 9]), np.array([[[1.2], [4.0], [4.0]]]))
    assert found["mae"]["value"] < found["mae"]["high"] == found["rmse"]["high"] == 8


def test_a_perfect_score_on_few_people_leaves_doubt():
    truth = np.arange(20.0) % 2
    outputs, folds = np.eye(2)[truth.astype(int)][None], np.arange(20)[None] // 4
    found = Predictions(CLASS, [*map(str, range(20))], truth, folds, outputs, outputs).metrics()
    assert all(own["value"] == 1 and own["low"] < 0.8 for own in found.values())
