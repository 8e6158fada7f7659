from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from ablatory.core.statistics.divisions import Division, Imported
from ablatory.core.statistics.two_targets import across_targets, specificity
from benchmarks.two_targets import false_partials, pair, verdicts
from benchmarks.verdicts import CLASS, NUMBER


@pytest.fixture
def runs():
    return pair((0.4, 1), 150, 2, NUMBER, np.random.default_rng(0))


def test_the_partial_correlation_is_that_of_the_residuals(runs):
    own, other = runs

    def in_folds(figure):
        """The folds are of one size."""
        repeats = zip(own.outputs[..., 0], own.folds, strict=True)
        return np.mean([figure(made, folds == number) for made, folds in repeats for number in range(5)])

    def partial(made, rows):
        design = sm.add_constant(other.truth[rows])
        return stats.pearsonr(*(sm.OLS(values[rows], design).fit().resid for values in (made, own.truth)))[0]

    found = specificity(own, other)
    assert found.partial["value"] == pytest.approx(in_folds(partial), abs=0.02)
    assert found.partial["low"] < found.partial["value"] < found.partial["high"]
    crossed = in_folds(lambda made, rows: stats.pearsonr(made[rows], other.truth[rows])[0])
    assert found.with_other["value"] == pytest.approx(crossed)


def test_on_a_fixed_test_set_the_error_is_that_of_scipys_paired_bootstrap(runs):
    first, other = (replace(run, folds=run.folds[:1] * 0, outputs=run.outputs[:1]) for run in runs)

    def gap(a, x, b, y, axis=-1):
        return stats.pearsonr(b, y, axis=axis)[0] - stats.pearsonr(a, x, axis=axis)[0]

    columns = [column for run in (first, other) for column in (run.truth, run.outputs[0, :, 0])]
    expected = stats.bootstrap(columns, gap, paired=True, method="percentile", random_state=0).standard_error
    found = across_targets(first, other, "r")
    assert (found.value, found.evidence.error) == (pytest.approx(gap(*columns)), pytest.approx(expected, rel=0.05))


def test_only_people_with_both_labels_count_and_the_scale_does_not(runs):
    first, other = runs
    kept = np.arange(150) >= 20
    rescaled = replace(other, truth=other.truth * 10, outputs=other.outputs * 10).select(kept)
    expected = across_targets(first.select(kept), other.select(kept), "r")
    assert across_targets(first, rescaled, "r").p == pytest.approx(expected.p)
    assert specificity(first, rescaled).people == 130
    assert "only r can compare" in across_targets(first, other, "mae").reason
    assert "in common" in across_targets(first.select(~kept), rescaled, "r").reason


def test_runs_that_leave_sites_out_get_the_test_for_sites(runs):
    first, other = (replace(run, folds=runs[0].folds[[0, 0]], division=Division(5, column="site")) for run in runs)
    assert across_targets(first, other, "r").evidence.freedom < 50 < across_targets(*runs, "r").evidence.freedom
    assert "same leave_out" in across_targets(first, runs[1], "r").reason


def test_false_verdicts_are_rare_and_a_real_gap_is_found():
    assert verdicts("no signal", 60, 2, trials=200) <= 0.07
    assert verdicts("a weak signal", 40, 1, CLASS, trials=100) <= 0.07
    assert false_partials(60, 1, trials=200) <= 0.07
    assert verdicts("a real gap", 189, 1, trials=40) > 0.7


def test_another_tools_predictions_without_folds_get_no_narrower_an_interval(runs):
    bare = [replace(run, folds=np.zeros_like(run.folds), division=Imported()) for run in runs]
    errors = (across_targets(*own, "r").evidence.error for own in (bare, runs))
    assert next(errors) == pytest.approx(next(errors), rel=0.05)
