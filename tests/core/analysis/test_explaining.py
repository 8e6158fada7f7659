"""What a model uses: weights, their stability, permutation importance and the export."""

import numpy as np
import pytest
from scipy import sparse, stats
from simulated import simulated_rows

from ablatory.core import Example, FoldData, Labelled, Schedule, Target, UserError, jobs
from ablatory.core.analysis.explaining.association import associations
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.plugins.encoders.mel import MelStatistics
from ablatory.plugins.models.support_vectors import SupportVectors
from helpers import COUNTING_ENCODERS, HOSTILE, read_table, work_in_this_process, write_table


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    (lab.workspace.subfolder("plugins") / "counts.py").write_text(COUNTING_ENCODERS, encoding="utf-8")
    return lab


def imported(lab, rows):
    import_corpus(lab.workspace, write_table(lab.folder.parent / "labels.csv", rows), "study")
    return "study"


def noisy_rows(shuffled=False):
    """Only `gloomy` tells the score. One person, who scores highest, says `zanzibar` at each of six visits."""
    random, rows = np.random.default_rng(0), []
    for person in range(80):
        said = int(random.integers(4))
        words = ["gloomy"] * said + [f"filler{n}" for n in random.integers(60, size=15)] + ["cheerful"] * (person % 3)
        score = int(np.clip(3 + 4 * said + random.normal(0, 2), 0, 23))
        rows.append(
            {"participant": f"p{person}", "visit": 1, "text": " ".join(words), "phq8": score, "age": 20 + person}
        )
    for row, score in zip(rows, random.permutation([row["phq8"] for row in rows]), strict=True):
        row["phq8"] = score if shuffled else row["phq8"]
        row["mood"] = ("well", "so-so", HOSTILE)[min(row["phq8"] // 6, 2)]
    return rows + [{"participant": "z", "visit": n + 1, "text": f"zanzibar filler{n}", "phq8": 24} for n in range(6)]


def test_the_correlation_is_scipys_and_the_test_allows_for_many_columns():
    random = np.random.default_rng(1)
    values, people, none = random.normal(size=(100, 40)), [*map(str, range(100))], np.zeros((100, 0))
    labels = 0.35 * values[:, :1] + random.normal(size=(100, 1))
    theirs = stats.pearsonr(values, labels)
    for given in (values, sparse.csc_array(values)):
        r, p = associations(given, labels, people, none)
        np.testing.assert_allclose(r[:, 0], theirs.statistic)
        np.testing.assert_allclose(p[:, 0], 1 - (1 - theirs.pvalue) ** 40, atol=0.04)


def test_a_persons_visits_do_not_count_as_more_people():
    random, people = np.random.default_rng(2), np.arange(40).repeat(3)
    found = [
        associations(
            random.normal(size=(40, 30))[people], random.normal(size=(40, 1))[people], people, np.zeros((120, 0))
        )[1].min()
        for _ in range(60)
    ]
    assert stats.kstest(found, "uniform").pvalue > 0.01


@pytest.mark.parametrize("target", ["phq8", "depressed", "mood"])
def test_a_planted_word_comes_first_and_one_persons_word_is_never_shown(lab, tmp_path, target):
    run = lab.run("tfidf", imported(lab, noisy_rows()), {"target": target})
    (words,) = lab.explain(run).weights
    assert words.rows[0].name == "gloomy" and {row.name for row in words.rows if row.stable} == {"gloomy"}
    assert words.rows[0].people == sum("gloomy" in row["text"] for row in noisy_rows())
    files = lab.export_views(run, tmp_path / "views")
    assert [file.suffix for file in files] == [".csv", ".png", ".svg"] * 2 + [".txt"]
    assert float(read_table(files[0])[0]["weight"]) == pytest.approx(words.rows[0].weight)
    assert not any(b"zanzibar" in file.read_bytes() for file in files)
    with pytest.raises(UserError, match="not empty"):
        lab.export_views(run, tmp_path / "views")


def test_on_shuffled_labels_the_folds_agree_and_yet_nothing_is_stable(lab):
    (words,) = lab.explain(lab.run("tfidf", imported(lab, noisy_rows(shuffled=True)[:80]))).weights
    assert sum(row.agreeing == 5 for row in words.rows) > 10
    assert not any(row.stable for row in words.rows)


@pytest.mark.parametrize(
    "model", [{"name": "linear"}, {"name": "svm"}, {"name": "sklearn", "parameters": {"n_estimators": 10}}]
)
def test_a_planted_feature_comes_first_by_weight_and_by_importance(lab, model):
    changes = {"model": model | {"encoder": ["counts", "noise"]}, "folds": 3}
    explanation = lab.explain(lab.run("length", imported(lab, noisy_rows()[:80]), changes))
    (features,), importances = explanation.weights, explanation.importances.rows
    assert [row.name for row in features.rows if row.stable] == ["counts: gloomy"] and features.rows[0].weight > 0
    assert [(row.name, row.low > 0.5) for row in importances[:3]] == [
        ("counts", True),
        ("noise", False),
        ("gloomy", True),
    ]


def test_words_that_only_betray_the_site_are_not_stable_beside_that_covariate(lab):
    corpus = imported(lab, simulated_rows("site", 60))
    plain, adjusted = (
        lab.explain(lab.run("tfidf", corpus, {"covariates": own, "folds": 3})) for own in ([], ["age", "site"])
    )
    assert {row.name[:-1] for row in plain.weights[0].rows if row.stable} == {"aberdeen", "cardiff"}
    assert not any(row.stable for row in adjusted.weights[0].rows)
    assert [row.name for row in adjusted.importances.rows if row.low > 0.5] == ["site"]


class Named(MelStatistics):
    def feature_names(self):
        return ["a", "b", "c"]


def test_a_machines_weights_are_its_mean_slopes():
    rows = np.random.default_rng(0).normal(3, 2, (40, 3))

    def examples(shift=0):
        return [Example("", features={"mel-statistics": row[None]}) for row in rows + shift]

    group = Labelled(examples(), rows[:, 0] * rows[:, 1])
    fitted = SupportVectors(encoder=Named()).fit(
        FoldData(group, group, group, Target(name="y", task="regression"), Schedule(), 0)
    )
    slopes = [
        (fitted.predict(examples(step)) - fitted.predict(examples())).mean() / 1e-5
        for step in np.diag(rows.std(axis=0)) * 1e-5
    ]
    np.testing.assert_allclose(fitted.terms(examples())[0].weights[:, 0], slopes, atol=1e-3)


def test_where_sites_are_left_out_no_word_is_stable_for_labels_that_differ_by_site_alone(lab):
    changes = {"leave_out": "site", "target": "depressed", "role": "control"}
    found = lab.explain(lab.run("tfidf", imported(lab, simulated_rows("site")), changes), importance=False)
    assert found.covariates == ("site",) and not any(row.stable for row in found.weights[0].rows)
