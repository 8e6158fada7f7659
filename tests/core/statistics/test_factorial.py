from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests

from ablatory.core.statistics.differences import contrast, difference
from ablatory.core.statistics.factorial import effects
from benchmarks.factorial import GRID, cells, rates
from benchmarks.verdicts import NUMBER, folds_for, ridge


def mae(run):
    return np.abs(run.outputs[..., 0] - run.truth).mean()


def test_effects_of_three_factors_are_the_coefficients_of_a_linear_model_with_simple_coding():
    grid, random = {"a": ["0", "1", "2"], "b": ["0", "1"], "c": ["0", "1"]}, np.random.default_rng(0)
    folds = folds_for(truth := random.normal(size=30), 2, random)
    runs = [ridge(random.normal(size=(30, 3)), truth, folds, NUMBER, 1) for _ in range(12)]
    table = pd.DataFrame(product(*grid.values()), columns=[*grid]).assign(y=[*map(mae, runs)])
    three, two = (np.eye(n)[:, 1:] - 1 / n for n in (3, 2))  # noqa: RUF059
    fitted = ols("y ~ C(a, three) * C(b, two) * C(c, two)", table).fit().params.drop("Intercept")
    found = effects(grid, runs, "mae")
    assert sorted(effect.difference.value for effect in found) == pytest.approx(sorted(fitted))
    assert [len(effect.changes) for effect in found] == [1] * 4 + [2] * 5 + [3] * 2
    means = table.groupby("a")["y"].mean()
    assert (found[1].name, found[1].difference.value) == ("a (2 against 0)", pytest.approx(means["2"] - means["0"]))


@pytest.mark.parametrize("cross_validated", [True, False])
def test_an_effect_gets_the_paired_test_and_holms_correction(cross_validated):
    runs = cells(60, 2, NUMBER, np.random.default_rng(1))
    runs = [run if cross_validated else replace(run, folds=run.folds * 0) for run in runs]
    shares = ([-0.5, -0.5, 0.5, 0.5], [-0.5, 0.5, -0.5, 0.5], [1, -1, -1, 1])
    raw = [contrast([*zip(own, runs, strict=True)], "mae").p for own in shares]
    assert [e.difference.p for e in effects(GRID, runs, "mae")] == pytest.approx(multipletests(raw, method="holm")[1])
    planted, idle, both = (e.difference for e in effects(GRID, [runs[0], runs[0], runs[2], runs[2]], "mae"))
    assert planted.p == pytest.approx(3 * difference(runs[0], runs[2], "mae").p)
    assert (idle.value, idle.p, both.value, both.p) == (0, 1, 0, 1)


@pytest.mark.slow
def test_a_planted_main_effect_is_found_and_neither_the_other_nor_the_interaction():
    found = rates(120, 3, "mae", trials=200)
    assert found["the planted effect"] > 0.8
    assert found["either"] <= 0.07
