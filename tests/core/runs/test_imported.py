"""Another tool's predictions as a run."""

import numpy as np
import pandas
import pytest
from scipy import stats
from sklearn import metrics

from ablatory.core import UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from helpers import planted_rows, work_in_this_process, write_table

MARK = "not checked for leakage"


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    rows = [row | {"split": "test" if at < 8 else "train"} for at, row in enumerate(planted_rows(tmp_path, 38))]
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study")
    return lab


@pytest.fixture
def bring(lab, tmp_path):
    def imported(frame, corpus="study", **options):
        frame.to_csv(tmp_path / "theirs.csv", index=False)
        return lab.import_predictions(tmp_path / "theirs.csv", corpus, **options)

    return imported


def theirs(lab, noise=2.0, seed=0):
    people = lab.people("study")
    return people[["participant"]].assign(prediction=people.phq8 + np.random.default_rng(seed).normal(0, noise, 38))


@pytest.mark.parametrize(
    "changes",
    [{"repeats": 2}, {"target": "depressed"}, {"target": "sex"}, {"protocol": "official"}, {"protocol": "holdout"}],
)
def test_our_own_export_comes_back_as_it_was(lab, tmp_path, changes):
    base, own = (lab.run(recipe, "study", {"folds": 3} | changes) for recipe in ("mean", "tfidf"))
    lab.export(own, predictions=tmp_path / "own.csv")
    back = lab.import_predictions(tmp_path / "own.csv", "study")
    # An imported run is not calibrated and has the fixed thresholds, since nobody knows how its folds were fitted.
    tables = (
        lab.predictions(run).filter(regex="^(?!threshold_|flag_|risk_|probability_|control_|guess)")
        for run in (back, own)
    )
    pandas.testing.assert_frame_equal(*tables)
    direct, imported = (lab.comparison([base, run]).entries[1].difference for run in (own, back))
    assert (imported.value, imported.p) == pytest.approx((direct.value, direct.p))
    assert lab.workspace.runs.test_scorings("study") == 3 * (changes.get("protocol") == "official")


def test_predictions_without_folds_are_tested_on_ours(lab, bring):
    own, frame = lab.run("mean", "study", {"repeats": 2}), theirs(lab)
    run = bring(frame.rename(columns={"participant": "Subject", "prediction": "y_pred"}))
    assert lab.result(run).excluded["p00"].startswith("In the official test split")
    both = lab.predictions(own).merge(frame, on="participant", suffixes=("", "_theirs"))
    gaps = (
        both.eval("abs(prediction_theirs - truth) - abs(prediction - truth)").groupby([both.repeat, both.fold]).mean()
    )
    error = np.sqrt((1 + 6 / 30) * gaps.var() * (1 / 10 + 1 / 4))
    forwards, backwards = (lab.comparison(pair).entries[1].difference for pair in ([own, run], [run, own]))
    assert (forwards.value, forwards.p) == pytest.approx((gaps.mean(), 2 * stats.t.sf(abs(gaps.mean()) / error, 9)))
    assert (forwards.verdict, backwards.verdict, backwards.p) == ("better", "worse", pytest.approx(forwards.p))
    assert lab.comparison([run, bring(theirs(lab, seed=1))]).entries[1].difference.verdict == "cannot tell"


def test_a_file_of_more_people_is_paired_when_it_takes_a_runs_people(lab, bring):
    own = lab.run("mean", "study", {"protocol": "holdout"})
    assert (
        "import the file for that run's people"
        in lab.comparison([own, bring(theirs(lab))]).entries[1].difference.reason
    )
    assert lab.comparison([own, bring(theirs(lab), like=own)]).entries[1].difference.p is not None


def test_classes_come_as_words_numbers_or_probabilities(lab, bring):
    people = lab.people("study").query("split == 'train'")
    chance = np.clip(people.phq8 / 24 + np.random.default_rng(0).normal(0, 0.2, 30), 0.01, 0.99)
    uar = metrics.balanced_accuracy_score(people.depressed, chance > 0.5)
    hard = {"prediction": np.where(chance > 0.5, "Yes", "no")}, {"pred": (chance > 0.5) * 1.0}
    soft = {"prediction": chance}, {"prob": chance}, {"p_0": 1 - chance, "p_1": chance, "pred": chance > 0.5}
    for at, columns in enumerate((*hard, *soft)):
        figures = lab.metrics(run := bring(people[["participant"]].assign(**columns))).value
        sensitivity = lab.clinical(run).metrics["sensitivity"]["value"]
        assert sensitivity == pytest.approx(metrics.recall_score(people.depressed, chance > 0.5))
        assert figures["uar"] == pytest.approx(uar)
        assert at < 2 or figures["auc"] == pytest.approx(metrics.roc_auc_score(people.depressed, chance))


def test_visits_are_matched_and_folds_that_part_them_are_pointed_out(lab, bring, tmp_path):
    rows = [row | {"participant": f"p{at // 2}", "visit": at % 2 + 1} for at, row in enumerate(planted_rows(tmp_path))]
    import_corpus(lab.workspace, write_table(tmp_path / "visits.csv", rows), "visits")
    own = lab.run("tfidf", "visits", {"folds": 2})
    frame = lab.predictions(own)
    run = lab.result(bring(frame.assign(fold=frame.visit), "visits"))
    assert (run.people, run.visits, run.metrics["mae"]) == (20, 40, lab.result(own).metrics["mae"])
    assert "visits in different folds" in " ".join(run.notices)
    with pytest.raises(UserError, match="add a column visit"):
        bring(frame.query("visit == '1'")[["participant", "prediction"]], "visits")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda own: own.rename(columns={"prediction": "x"}), "is named prediction"),
        (lambda own: own.assign(truth=99), "has '99' as truth"),
        (lambda own: own.assign(prediction=["inf", *own.prediction[1:]][::-1]), "Line 39 of theirs.csv has 'inf'"),
        (lambda own: pandas.concat([own, own]), "several predictions for p08"),
        (lambda own: pandas.concat([own.assign(repeat=1), own[:-1].assign(repeat=2)]), "no row for p37"),
        (lambda own: own[["participant"]].assign(prob_true=0.9, prob_false=0.9), "do not add up to 1"),
    ],
)
def test_a_bad_file_is_refused_and_stores_nothing(lab, bring, spoil, message):
    with pytest.raises(UserError, match=message):
        bring(spoil(theirs(lab)))
    assert lab.workspace.runs.count() == 0


def test_it_is_marked_in_every_export_and_refuses_what_needs_a_model(lab, bring, tmp_path):
    own, run = lab.run("mean", "study"), bring(theirs(lab), name="Theirs")
    for pair in ([own, run], [run, own]):
        for suffix in ("csv", "md", "tex", "html", "svg"):
            lab.export_comparison(lab.comparison(pair), file := tmp_path / f"compared.{suffix}")
            assert "leakage" in file.read_text(encoding="utf-8")
    lab.export_comparison(lab.comparison([run]), file := tmp_path / "alone.html")
    assert MARK in (paper := file.read_text(encoding="utf-8")) and "on both sides of a split" not in paper
    assert MARK in lab.clinical(run).notes[-1]
    assert lab.result(run).name == f"Theirs ({MARK})"
    lab.export(run, predictions=tmp_path / "out.csv")
    assert not pandas.read_csv(tmp_path / "out.csv").checked_for_leakage.any()
    for act in (
        lab.resume,
        lab.audit,
        lab.learning_curve,
        lambda run: lab.export_bundle(tmp_path / "bundle.zip", run=run),
        lambda run: lab.predict_corpus(run, "study"),
        lambda run: lab.predict(run, text="Hello"),
        lambda run: lab.export(run, model=tmp_path / "m"),
    ):
        with pytest.raises(UserError, match="holds only another tool's predictions"):
            act(run)
    erased = lab.delete_participant("study", "p20", rerun=True)
    assert (erased.runs_deleted, len(erased.runs_started), len(erased.not_started)) == ([own, run], 1, 1)


def test_a_test_split_that_is_scored_among_other_people_is_counted(lab, tmp_path, bring):
    others = [{"participant": f"q{at}", "text": f"gloomy other{at}", "phq8": at} for at in range(12)]
    import_corpus(lab.workspace, write_table(tmp_path / "others.csv", others), "others")
    bring(theirs(lab), like=lab.run("mean", "others", {"test_corpus": "study"}))
    assert lab.workspace.runs.test_scorings("study") == 2


def test_people_whom_the_file_lacks_are_counted_in_a_notice(lab, bring):
    def notices(frame):
        return [notice for notice in lab.result(bring(frame)).notices if "has no prediction for" in notice]

    whole = theirs(lab)
    # The first eight are the official test split, which is scored only by itself.
    assert notices(whole) == notices(whole[8:]) == notices(whole[:8]) == []
    assert "for 4 people" in notices(whole[:35].assign(prediction=whole.prediction.mask(whole.index == 20)))[0]
    assert "for 2 people" in notices(whole[:6])[0]
