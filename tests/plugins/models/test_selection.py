"""Choosing features inside the folds, and what the leak audit makes of choosing them on everyone."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, lars_path
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from ablatory.core import Example, FoldData, Labelled, Schedule, Target, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.plugins.encoders.mel import MelStatistics
from ablatory.plugins.models.estimators import ScikitLearn
from ablatory.plugins.models.linear import Linear
from ablatory.plugins.models.support_vectors import SupportVectors
from helpers import work_in_this_process, write_table

RANDOM = np.random.default_rng(0)
ROWS = RANDOM.normal(3, 2, (70, 25))
SCORES = ROWS[:, 3] - ROWS[:, 7] + RANDOM.normal(0, 2, 70)
EXAMPLES = [Example(f"p{at}", features={"mel-statistics": row[None]}) for at, row in enumerate(ROWS)]
NUMBER, CLASSES = Target(name="y", task="regression"), Target(name="y", task="classification", classes=(0, 1))


def fitted(model, labels, target=NUMBER):
    group = Labelled(EXAMPLES[:60], labels[:60])
    return model.fit(FoldData(group, group, group, target, Schedule(), 0))


@pytest.mark.parametrize(("select", "step"), [("strongest", SelectKBest(k=4)), ("components", PCA(4))])
def test_it_is_scikit_learns_pipeline(select, step):
    labels = (SCORES > 0) * 1.0
    theirs = make_pipeline(StandardScaler(), step, LogisticRegression(class_weight="balanced"))
    np.testing.assert_allclose(
        fitted(Linear(select=select, keep=4), labels, CLASSES).predict(EXAMPLES[60:]),
        theirs.fit(ROWS[:60], labels[:60]).predict_proba(ROWS[60:]),
        atol=1e-4,
    )


@pytest.mark.parametrize("kind", [Linear, SupportVectors, ScikitLearn])
def test_every_vector_model_keeps_what_the_lasso_takes_up_first(kind):
    model = kind(encoder=MelStatistics(), select="lasso", keep=3)
    first = lars_path(StandardScaler().fit_transform(ROWS[:60]), SCORES[:60] - SCORES[:60].mean(), max_iter=3)[1]
    state = (own := fitted(model, SCORES)).state()
    assert state["inputs"]["kept"].tolist() == sorted(first)
    np.testing.assert_allclose(model.restore(state, NUMBER).predict(EXAMPLES[60:]), own.predict(EXAMPLES[60:]))


def test_those_who_set_the_thresholds_have_no_part_in_the_choice():
    left_out, other = np.arange(60) < 20, np.concatenate([10 * ROWS[:20, 11], SCORES[20:]])
    model = Linear(select="strongest", keep=1)
    np.testing.assert_allclose(fitted(model, SCORES).without(left_out), fitted(model, other).without(left_out))


@pytest.mark.parametrize("select", ["strongest", "lasso", "components"])
def test_asking_for_more_than_there_is_or_giving_nothing_to_choose_by_still_predicts(select):
    assert np.isfinite(fitted(Linear(select=select, keep=500), np.zeros(70)).predict(EXAMPLES[60:])).all()


def test_the_audit_shows_what_choosing_among_noise_on_everyone_would_claim(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab, noise = Lab(tmp_path / "workspace"), np.random.default_rng(1).normal(size=(60, 101))
    rows = [
        {"participant": f"p{at}", "score": own[0]} | {f"f{n}": own[n] for n in range(1, 101)}
        for at, own in enumerate(noise)
    ]
    import_corpus(lab.workspace, write_table(tmp_path / "noise.csv", rows), "noise")
    run = lab.run("feature-table", "noise", {"target": "score", "model.select": "strongest", "model.keep": 5})
    figures = lab.audit(run, 3)["r"]
    assert max(figures["honest"], figures["honest_shuffled"]) < 0.2
    assert min(figures["chosen_on_everyone"], figures["chosen_on_everyone_shuffled"]) > 0.35
    weights = lab.explain(run, importance=False).weights[0].rows
    assert 5 <= len(weights) <= 25
