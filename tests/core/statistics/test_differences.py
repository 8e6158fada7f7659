import numpy as np
import pytest
from scipy import stats

from ablatory.core import Target
from ablatory.core.statistics.differences import Difference, difference, holm
from ablatory.core.statistics.predictions import Predictions
from benchmarks import verdicts

NUMBER = Target(name="y", task="regression")
PEOPLE = [f"p{index}" for index in range(189)]


def predictions(truth, folds, outputs, target=NUMBER):
    outputs = np.reshape(outputs, (*folds.shape, -1))
    return Predictions(target, PEOPLE[: len(truth)], truth, folds, outputs, outputs)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["near twins", "penalties on noise", "own calibration"])
def test_arms_that_are_nearly_one_model_are_seldom_told_apart_on_any_metric(kind):
    assert max(verdicts.false_verdicts(kind, 40, 5, trials=100).values()) <= 0.1


def test_a_model_whose_mae_is_a_quarter_lower_is_found():
    found, ratio = verdicts.gains_found(189, 5, trials=300)
    assert (found >= 0.9, ratio) == (True, pytest.approx(0.75, abs=0.01))


def test_a_constant_seldom_beats_guessing_on_skewed_labels():
    assert verdicts.constants_that_beat_guessing(189, 5, trials=100) <= 0.07


def test_chance_seldom_opens_a_gap_among_four_groups():
    assert max(verdicts.false_gaps(189, 4, trials=100).values()) <= 0.07


def test_an_interval_excludes_zero_exactly_when_there_is_a_verdict_also_after_holm():
    random, seen = np.random.default_rng(0), set()
    for trial in range(150):
        folds = random.permutation(40)[None] % (5 if trial % 2 else 1)
        first, *others = (predictions(np.zeros(40), folds, random.exponential(size, 40)) for size in (1, 1.5, 2, 2.5))
        gaps = [difference(first, other, "mae") for other in others]
        for gap in (*gaps, *holm(gaps)):
            seen.add(gap.verdict)
            assert gap.low <= gap.value <= gap.high
            assert (gap.low > 0 or gap.high < 0) == (gap.verdict != "cannot tell")
    assert seen >= {"worse", "cannot tell"}


def test_the_corrected_t_test_on_a_worked_example():
    gaps, folds = np.array([1.0, 2, 3, 4, 5]), np.arange(10)[None] // 2
    found = difference(
        *(predictions(np.zeros(10), folds, errors) for errors in (np.ones(10), 1 + gaps.repeat(2))), "mae"
    )
    error = (2.5 * (1 / 5 + 2 / 8) * (1 + 6 / 10)) ** 0.5
    assert (found.value, found.p) == pytest.approx((3, 2 * stats.t.sf(3 / error, 4)))
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, 4, 3, error))
    assert found.verdict == "cannot tell"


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


def test_holm_on_a_worked_example_in_which_one_test_is_still_to_come():
    # By hand, of five: 5 x 0.005, 4 x 0.01, 3 x 0.03, and 2 x 0.04 raised to the 0.09 before it.
    adjusted = holm([Difference("mae", 1, p=p) for p in (0.01, 0.04, None, 0.03, 0.005)])
    assert [gap.p for gap in adjusted] == pytest.approx([0.04, 0.09, None, 0.09, 0.025])


def test_holm_on_a_published_example_rejects_the_first_and_the_last():
    adjusted = holm([Difference("mae", 1, p=p) for p in (0.01, 0.04, 0.03, 0.005)])
    assert [gap.p for gap in adjusted] == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert [gap.verdict for gap in adjusted] == ["worse", "cannot tell", "cannot tell", "worse"]
