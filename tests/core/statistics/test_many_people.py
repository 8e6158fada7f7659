"""What is done in parts for many people gives what the whole would."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import RidgeCV

from ablatory.core import Example, Target
from ablatory.core.analysis.explaining import association
from ablatory.core.statistics import resampling
from ablatory.core.statistics.intervals import evaluate
from ablatory.core.statistics.metrics import weighted_metrics, weights_for
from ablatory.core.statistics.screening import weighted_figure
from ablatory.plugins.models.linear import ridge


@pytest.mark.parametrize("visits", [1, 3])
def test_resamples_in_blocks_are_those_drawn_at_once(monkeypatch, visits):
    monkeypatch.setattr(resampling, "_CELLS_AT_ONCE", 5000)
    resampling.resampling_weights.cache_clear()
    random = np.random.default_rng(0)
    drawn = [np.bincount(row, minlength=37) for row in random.integers(37, size=(2000, 37))]
    whole = np.vstack([np.ones(37), drawn]).repeat(visits, axis=1)
    weights = weights_for([f"p{person} @ {visit}" for person in range(37) for visit in range(visits)])
    truth, outputs = np.arange(37.0 * visits) % 2, random.dirichlet([1, 1], (2, 37 * visits))
    np.testing.assert_allclose(weights.means(truth), whole @ truth / whole.sum(axis=1))
    target = Target(name="y", task="classification", classes=(False, True))
    for name, expected in weighted_metrics(target, truth, outputs, whole).items():
        np.testing.assert_allclose(weighted_metrics(target, truth, outputs, weights)[name], expected)
    np.testing.assert_allclose(*(weighted_figure("average_precision", truth, outputs, own) for own in (weights, whole)))


def test_a_bootstrap_of_many_people_never_holds_every_resample_as_numbers():
    truth = np.random.default_rng(0).normal(size=20_000)
    tracemalloc.start()
    error = evaluate(Target(name="y", task="regression"), truth, np.zeros((1, len(truth), 1)))["rmse"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * truth.nbytes / 2
    assert error["high"] - error["low"] == pytest.approx(2 * 1.96 / np.sqrt(2 * len(truth)), rel=0.1)


def test_shuffles_in_parts_give_the_same_p_values(monkeypatch):
    random = np.random.default_rng(0)
    values, people = random.normal(size=(60, 5)), [f"p{row // 2}" for row in range(60)]
    given = (values, 0.3 * values[:, :1] + random.normal(size=(60, 1)), people, np.zeros((60, 0)))
    at_once = association.associations(*given)[1]
    monkeypatch.setattr(association, "_NUMBERS_AT_ONCE", 1000)
    np.testing.assert_allclose(association.associations(*given)[1], at_once, atol=0.04)


@pytest.mark.parametrize("noise", [0.1, 1, 30])
def test_ridge_on_many_peoples_words_is_as_good_as_by_leave_one_out(noise):
    random = np.random.default_rng(0)
    words = sparse.random_array((3200, 400), density=0.03, format="csr", rng=random)
    labels = words @ random.normal(size=400) + random.normal(0, noise, 3200)
    weights, bias = ridge(words[:1200], labels[:1200], [Example(f"p{row}", []) for row in range(1200)])
    expected = RidgeCV(np.logspace(-3, 5, 17)).fit(words[:1200], labels[:1200]).predict(words[1200:])
    ours, theirs = (np.std(own - labels[1200:]) for own in (words[1200:] @ weights[:, 0] + bias, expected))
    assert ours < 1.02 * theirs
