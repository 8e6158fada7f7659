"""Thresholds, clinical comparisons and learning curves, on real runs."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from ablatory.core import Example, FoldData, Labelled, Schedule, Target, UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.experiment.learning_curve import shrunk
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.runs.follow_ups import start_learning_curve
from ablatory.core.statistics.power import Design, smallest_difference, spread_from_a_rival
from ablatory.core.statistics.screening import CLINICAL
from ablatory.core.workspace.results import load_predictions
from ablatory.plugins.models.mean import Mean
from ablatory.plugins.models.tfidf import TfIdf
from helpers import planted_rows, work_in_this_process, write_table

QUICK = {"role": "control", "transcriber": None}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    add(lab, "study", rows(tmp_path))
    return lab


def rows(folder, people=60):
    """The words tell the total only roughly."""
    made, random = planted_rows(folder, people), np.random.default_rng(0)
    for index, row in enumerate(made):
        total = row["phq8"] = int(np.clip(row["phq8"] + random.integers(-5, 6), 0, 24))
        row |= {"mmse": 30 - total // 2, "age": 20 + index, "group": "AD" if total > 11 else "control"}
        row["stage"] = ("early", "middle", "late")[min(total // 6, 2)]
    return made


def add(lab, name, table):
    import_corpus(lab.workspace, write_table(lab.folder.parent / f"{name}.csv", table), name, None, {})


@pytest.mark.parametrize(
    ("target", "case", "cut_off", "sign"), [("phq8", None, 10, 1), ("phq8", 15, 15, 1), ("mmse", None, 23, -1)]
)
def test_a_regression_is_read_at_its_cut_off_by_each_folds_own_rule(lab, target, case, cut_off, sign):
    run = lab.run("tfidf", "study", QUICK | {"target": target, "repeats": 2})
    found, table = lab.clinical(run, case), lab.predictions(run)
    rules = {(fold.repeat, fold.fold): fold.rules[str(cut_off)] for fold in lab.workspace.runs.folds(run)}
    thresholds = np.array([rules[key]["threshold"] for key in zip(table["repeat"], table["fold"], strict=True)])
    table["case"], table["flagged"] = (
        sign * table["truth"] >= sign * cut_off,
        sign * (table["prediction"] - thresholds) >= 0,
    )

    def mean(figure):
        return pytest.approx(np.mean([figure(own) for _, own in table.groupby("repeat")]))

    assert found.metrics["sensitivity"]["value"] == mean(lambda own: metrics.recall_score(own.case, own.flagged))
    assert found.metrics["ppv"]["value"] == mean(lambda own: metrics.precision_score(own.case, own.flagged))
    assert found.metrics["average_precision"]["value"] == mean(
        lambda own: metrics.average_precision_score(own.case, sign * own.prediction)
    )
    assert found.screening.at_fixed["sensitivity"]["value"] == mean(
        lambda own: metrics.recall_score(own.case, sign * own.prediction >= sign * cut_off)
    )
    assert found.metrics["youden"]["low"] > 0 and found.metrics["brier"]["value"] < found.guessing["brier"]["value"]
    assert (found.screening.chosen, found.notes, [*found.metrics]) == (10, [], [*CLINICAL])
    assert {own.metric for own in found.subgroups if own.attribute == "sex"} == set(CLINICAL)
    assert "points" not in json.loads(json.dumps(found.to_document(), allow_nan=False))


@pytest.mark.parametrize(
    ("target", "case", "column", "is_case", "score"),
    [
        ("phq8", None, "10", "truth >= 10", "prediction"),
        ("phq8", 15, "15", "truth >= 15", "prediction"),
        ("mmse", None, "23", "truth <= 23", "-prediction"),
        ("depressed", None, "True", "truth", "score_True"),
        ("stage", "middle", "middle", "truth == 'middle'", "score_middle"),
    ],
)
def test_the_figures_follow_from_the_exported_file_alone_which_still_imports(lab, target, case, column, is_case, score):
    run = lab.run("tfidf", "study", QUICK | {"target": target, "repeats": 2, "folds": 3})
    lab.export(run, predictions=(file := lab.folder.parent / "predictions.csv"))

    def figures(own):
        cases, flags, risks = own.eval(is_case), own[f"flag_{column}"], own[f"risk_{column}"]
        sign = -1 if score.startswith("-") else 1
        assert flags.equals(own.eval(score) >= sign * own[f"threshold_{column}"])
        found = {
            "sensitivity": flags[cases].mean(),
            "specificity": 1 - flags[~cases].mean(),
            "ppv": cases[flags].mean(),
            "npv": 1 - cases[~flags].mean(),
            "youden": flags[cases].mean() - flags[~cases].mean(),
            "average_precision": metrics.average_precision_score(cases, own.eval(score)),
            "calibration_slope": LogisticRegression(C=1e9, tol=1e-9).fit(logit(risks.to_frame()), cases).coef_[0, 0],
            "calibration_intercept": brentq(lambda shift: (expit(logit(risks) + shift) - cases).sum(), -9, 9),
            "brier": metrics.brier_score_loss(cases, risks),
            "net_benefit": np.mean(
                [((risks >= at) * np.where(cases, 1, -at / (1 - at))).mean() for at in np.arange(5, 51) / 100]
            ),
        }
        if "prediction" in score:
            errors = own.prediction - own.truth
            found |= {"mean_error": errors.mean(), "limits_width": 2 * 1.96 * errors.std()}
        return found

    table = pd.read_csv(file)
    recomputed = pd.DataFrame([figures(own) for _, own in table.groupby("repeat")]).mean().to_dict()
    shown = {name: own["value"] for name, own in lab.clinical(run, case).metrics.items()}
    assert recomputed == pytest.approx(shown, abs=1e-3)
    imported = lab.result(lab.import_predictions(file, "study", "again", target))
    assert {name: own["value"] for name, own in imported.metrics.items()} == pytest.approx(
        {name: own["value"] for name, own in lab.result(run).metrics.items()}
    )


def test_a_rare_classs_probabilities_come_true_in_the_export_and_for_new_people(lab, tmp_path):
    random = np.random.default_rng(0)
    cases = np.arange(160) % 4 == 0
    words = [[*random.integers(80, size=12), *[99] * int(random.random() < 0.15 + 0.5 * case)] for case in cases]
    rows = [
        {"participant": at, "text": " ".join(f"w{word}" for word in words[at]), "depressed": case}
        for at, case in enumerate(cases)
    ]
    lab.import_corpus(write_table(tmp_path / "rare.csv", rows), "rare")
    run = lab.run("tfidf", "rare", QUICK)
    table, found = lab.predictions(run), lab.clinical(run)
    assert table.score_True.mean() > 0.4 and table.probability_True.mean() == pytest.approx(0.25, abs=0.03)
    assert found.metrics["brier"]["value"] < found.guessing["brier"]["value"] and found.notes == []
    assert lab.predict(run, text="w1 w2 w3 w4 w5 w6 w7 w8").probabilities["yes"] < 0.3


@pytest.mark.parametrize(
    ("well", "ill", "is_plain"),
    [("unimpaired", "impaired", True), ("nein", "ja", True), ("control", "nonfluent", True), ("z", "a", False)],
)
def test_the_case_never_comes_from_the_alphabet_and_an_answer_is_kept(lab, tmp_path, well, ill, is_plain):
    table = [row | {"state": ill if row["phq8"] > 11 else well} for row in rows(tmp_path)]
    add(lab, "named", table)
    first = lab.run("mean", "named", {"target": "state"})
    assert bool(lab.clinical(first).screening) == is_plain
    if not is_plain:
        with pytest.raises(UserError, match="do not say who is a case"):
            lab.comparison([first, first], "youden")
        lab.clinical(first, ill)
    lab.clinical(first, well)
    add(lab, "named", [row | {"age": 50} for row in table])
    assert lab.clinical(lab.run("mean", "named", {"target": "state"})).screening.title == f"state is {ill}"


def test_classes_have_an_order_and_a_recall_and_several_are_cases_together(lab):
    run = lab.run("tfidf", "study", QUICK | {"target": "stage"})
    with pytest.raises(UserError, match="leaves out late"):
        lab.clinical(run, order="early, middle")
    lab.clinical(run, "late,middle", "early, middle, late")
    found, table, order = lab.clinical(run), lab.predictions(run), ["early", "middle", "late"]
    counts = metrics.confusion_matrix(table.truth, table.prediction, labels=order)
    assert [[*one.predicted.values()] for one in found.classes] == counts.tolist()
    assert [one.recall["value"] for one in found.classes] == pytest.approx(counts.diagonal() / counts.sum(axis=1))
    cases, flagged = table.truth != "early", table.eval("risk_late + risk_middle >= guess_late + guess_middle")
    assert (found.screening.title, found.screening.cases) == ("stage is late or middle", cases.sum())
    assert found.metrics["sensitivity"]["value"] == pytest.approx(flagged[cases].mean())
    assert found.metrics["brier"]["value"] == pytest.approx(metrics.brier_score_loss(cases, 1 - table.risk_early))


def test_any_class_can_be_the_case_and_a_number_without_a_cut_off_has_only_agreement(lab):
    two, three, age = (lab.run("tfidf", "study", QUICK | {"target": name}) for name in ("group", "stage", "age"))
    ill, well, table = lab.clinical(two), lab.clinical(two, "control"), lab.predictions(two)
    assert (ill.screening.title, ill.agreement) == ("group is AD", None)
    assert ill.screening.at_fixed["sensitivity"] == well.screening.at_fixed["specificity"]
    assert ill.metrics["brier"]["value"] == pytest.approx(
        metrics.brier_score_loss(table.truth == "AD", table.probability_AD)
    )
    assert lab.clinical(three, "late").notes == ["There are 3 classes, so late is read against all the others."]
    assert (lab.clinical(age).screening, [*lab.clinical(age).metrics]) == (None, ["mean_error", "limits_width"])
    with pytest.raises(UserError, match="AD"):
        lab.clinical(two, "MCI")
    with pytest.raises(UserError, match="no cut-off"):
        lab.clinical(age, 65)


def test_a_folds_rule_owes_nothing_to_its_test_people(lab, tmp_path):
    """Their words and totals change, within the bands that decide the folds."""
    first, *others = lab.workspace.runs.folds(lab.run("tfidf", "study", QUICK))
    changed = rows(tmp_path)
    for row in (row for row in changed if row["participant"] in first.test):
        row |= {"text": f"gloomy {row['participant']}", "phq8": max(low for low in (0, 10, 15) if low <= row["phq8"])}
    add(lab, "changed", changed)
    again, *others_again = lab.workspace.runs.folds(lab.run("tfidf", "changed", QUICK))
    assert (again.test, again.rules) == (first.test, first.rules) and first.rules["10"]["threshold"]
    assert all(one.rules != other.rules for one, other in zip(others, others_again, strict=True))


@pytest.mark.parametrize("target", ["phq8", "depressed"])
def test_on_shuffled_labels_the_chosen_threshold_finds_nothing(lab, tmp_path, target):
    table, found = rows(tmp_path, 120), []
    for draw in range(5):
        totals = np.random.default_rng(draw).permutation([row["phq8"] for row in table])
        add(lab, f"s{draw}", [row | {"phq8": total} for row, total in zip(table, totals, strict=True)])
        found.append(lab.clinical(lab.run("tfidf", f"s{draw}", QUICK | {"target": target})))
    assert all(own.screening.chosen == 5 for own in found)
    assert abs(np.mean([own.metrics["youden"]["value"] for own in found])) < 0.1


@pytest.mark.parametrize("changes", [{}, {"leave_out": "site"}, {"protocol": "holdout"}, {"protocol": "official"}])
def test_every_protocol_has_figures_and_a_curve_that_count_people_and_not_visits(lab, tmp_path, changes):
    table = rows(tmp_path, 120)
    for index, row in enumerate(table):
        person = index // 2
        row |= {"participant": f"p{person}", "visit": index % 2 + 1, "site": "abcd"[person % 4], "sex": "f", "age": 30}
        row |= {"split": ("train", "train", "train", "dev", "test")[person % 5]} if "official" in str(changes) else {}
    add(lab, "visits", table)
    run = lab.run("tfidf", "visits", QUICK | changes)
    found, folds = lab.clinical(run), lab.workspace.runs.folds(run)
    assert (found.rows, found.screening.chosen) == (2 * found.people, len(folds))
    learnt_from = len(folds[0].validation) + len(folds[0].train) * ("protocol" not in changes)
    assert folds[0].rules["10"]["rows"] == learnt_from and found.metrics["youden"]["value"] > 0.3
    assert lab.learning_curve(run, 2)["tested"].tolist() == [found.people] * 2
    assert lab.detectable(run).designs[0].people == found.people


def test_a_slow_model_is_fitted_once_in_a_fold_and_chooses_only_on_people_whom_it_spares(lab, monkeypatch):
    fits, quick = [], TfIdf.fit

    def fit(self, data):
        fits.append(data)
        return self.restore(quick(self, replace(data, whole=data.train)).state(), data.target)

    monkeypatch.setattr(TfIdf, "fit", fit)
    assert lab.clinical(lab.run("tfidf", "study", QUICK)).screening.chosen == 0
    monkeypatch.setattr(TfIdf, "follows_schedule", True)
    folds = lab.workspace.runs.folds(lab.run("tfidf", "study", QUICK))
    assert [fold.rules["10"]["rows"] for fold in folds] == [len(fold.validation) for fold in folds]
    assert len(fits) == 10


def test_a_refittable_model_chooses_on_every_training_person_without_having_seen_them(lab, planted):
    run = lab.run("mel-linear", planted, QUICK | {"model": {"name": "svm", "encoder": "mel-statistics"}})
    assert [fold.rules["10"]["rows"] for fold in lab.workspace.runs.folds(run)] == [32] * 5
    rows = Labelled([Example(name) for name in "abcd"], np.array([1.0, 3, 8, 20]))
    fitted = Mean().fit(FoldData(rows, rows.take([]), rows, Target(name="y", task="regression"), Schedule(), 0))
    assert fitted.without(np.array([False, False, True, True])).tolist() == [[2], [2]]


def test_a_run_without_rules_uses_the_cut_off_and_says_so(lab):
    run = lab.run("tfidf", "study", QUICK)
    lab.workspace.runs.save(*(replace(fold, rules={}) for fold in lab.workspace.runs.folds(run)))
    found = lab.clinical(run)
    assert (found.screening.at_threshold, found.screening.calibration) == (found.screening.at_fixed, None)
    assert "the fixed one of 10 is used" in found.notes[0] and "no calibration" in found.notes[1]
    other = lab.run("mean", "study")
    assert "undefined" in lab.comparison([run, other], "brier").entries[1].difference.reason


def test_runs_are_compared_by_every_clinical_figure(lab):
    runs = [lab.run(name, "study", QUICK | {"repeats": 3}) for name in ("sex", "tfidf")]
    figures, verdicts = [lab.clinical(run, 15).metrics for run in runs], {}
    for metric in CLINICAL:
        table = lab.compare(runs, metric, case="15")
        assert table[metric].iloc[1] == figures[1][metric]["value"]
        verdicts[metric] = lab.compare(runs, metric)["difference_verdict"].iloc[1]
    assert {verdicts[name] for name in ("youden", "average_precision", "limits_width")} == {"better"}
    before, after = (abs(own["mean_error"]["value"]) for own in figures)
    assert lab.comparison(runs, "mean_error").entries[1].difference.value == pytest.approx(after - before)
    for ending in ("csv", "md", "tex", "html"):
        lab.export_comparison(lab.comparison(runs, "calibration_slope"), file := lab.folder / f"table.{ending}")
        assert "of the distance from that" in file.read_text(encoding="utf-8")
    assert [*lab.result(runs[0]).metrics] == ["mae", "rmse", "ccc", "r", "r2"]
    classes = lab.run("tfidf", "study", QUICK | {"target": "depressed"})
    assert lab.comparison([runs[0], classes], "mean_error").entries[1].difference.reason
    with pytest.raises(UserError, match="metric"):
        lab.comparison([classes], "mean_error")


def test_a_learning_curve_grows_nested_subsets_and_ends_at_the_run(lab, planted):
    launch = prepare_run(lab.workspace, "tfidf", "study", QUICK)
    (plan,) = launch.plans.values()
    for fold in plan.folds:
        smaller = shrunk(plan, fold, 5)
        assert smaller[-1] == fold and {own.test for own in smaller} == {fold.test}
        assert all(set(a.train) < set(b.train) and set(a.validation) <= set(b.validation) for a, b in pairwise(smaller))
    run = launch.start().first.id
    curve = lab.learning_curve(run)
    assert curve["people"].is_monotonic_increasing and curve["people"].iloc[-1] == 48
    assert curve["mae"].iloc[0] > curve["mae"].iloc[-1] == lab.result(run).metrics["mae"]["value"]
    assert (curve["mae_low"] < curve["mae"]).all()
    heard = lab.run("mel-linear", planted, QUICK)
    (step,) = lab.wait(start_learning_curve(lab.workspace, heard, 2).id).steps
    assert (step["computed"], step["cached"], lab.workspace.runs.latest_about(heard, "leak audit")) == (0, 40, None)


def test_a_learning_curve_queues_is_cancelled_and_goes_with_its_run(lab, monkeypatch):
    run = lab.run("tfidf", "study", QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "_spawn", lambda *_: None)
        patch.setattr(jobs, "mark_dead_runs", lambda _: None)
        job = start_learning_curve(lab.workspace, run)
        assert (job.status, start_learning_curve(lab.workspace, run).id) == ("queued", job.id)
        assert lab.cancel(job.id).status == "cancelled"
    assert lab.wait(lab.resume(job.id).id).findings["tested"] == 60
    with pytest.raises(UserError, match="learning curve of run"):
        lab.clinical(job.id)
    lab.delete_run(run)
    assert lab.workspace.runs.newest() == []


def test_a_learning_curve_says_what_it_could_not_fit(lab, tmp_path):
    add(lab, "few", rows(tmp_path, 12))
    run = lab.run("tfidf", "few", QUICK | {"folds": 2})
    curve = lab.learning_curve(run)
    assert curve.attrs["skipped"] and len(curve) + len(curve.attrs["skipped"]) == 5
    lab.delete_participant("few", "p03", with_runs=False)
    with pytest.raises(UserError, match="has been deleted"):
        lab.learning_curve(run)


def test_more_people_more_repeats_and_a_closer_rival_all_show_smaller_differences(lab):
    words, sex = (lab.run(name, "study", QUICK) for name in ("tfidf", "sex"))
    table = np.array([rival.differences for rival in lab.detectable(words).rivals])
    assert table.shape == (3, 4) and (np.diff(table, axis=0) < 0).all() and (np.diff(table, axis=1) < 0).all()
    assert lab.detectable(words, against=sex).rivals[0].differences[0] > table[1, 0]
    assert lab.detectable(words, against=words).rivals[0].differences == [None] * 4
    with pytest.raises(UserError, match="different folds"):
        lab.detectable(words, against=lab.run("sex", "study", {"folds": 3}))


def test_another_tools_predictions_are_read_at_the_cut_off_and_need_a_larger_difference(lab, tmp_path):
    run = lab.run("tfidf", "study", QUICK)
    table = lab.predictions(run)[["participant", "prediction"]].to_dict("records")
    theirs = lab.import_predictions(write_table(tmp_path / "theirs.csv", table), "study", target="phq8")
    assert lab.clinical(theirs).screening.at_threshold == lab.clinical(run).screening.at_fixed
    assert lab.detectable(theirs, against=run).designs[0] == lab.detectable(run).designs[0]
    found = lab.detectable(theirs)
    spread = spread_from_a_rival(load_predictions(lab.workspace, lab.result(theirs)), "mae", 0.5)
    assert found.rivals[0].differences[0] > 1.3 * smallest_difference("mae", spread, Design(60, 1, 1))
