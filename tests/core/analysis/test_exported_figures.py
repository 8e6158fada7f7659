"""The figures of a run's overview follow from its exported predictions alone, by scipy and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from ablatory.core import jobs
from ablatory.core.lab import Lab
from ablatory.core.lab.results import subgroups_of
from ablatory.core.workspace.results import load_predictions
from helpers import planted_rows, work_in_this_process, write_table


def of_numbers(own, column):
    truth, made = own.truth, own[column]
    folds = [fold for _, fold in own.groupby("fold")]
    within = [stats.pearsonr(fold.truth, fold[column])[0] if fold[column].std() > 1e-9 else 0 for fold in folds]
    distance = truth.var(ddof=0) + made.var(ddof=0) + (truth.mean() - made.mean()) ** 2
    return {
        "mae": metrics.mean_absolute_error(truth, made),
        "rmse": metrics.root_mean_squared_error(truth, made),
        "ccc": 2 * np.cov(truth, made, ddof=0)[0, 1] / distance,
        "r": np.average(within, weights=[*map(len, folds)]),
        "r2": metrics.r2_score(truth, made),
    }


def of_classes(own, column):
    made, folds = own[f"{column}_True"] > own[f"{column}_False"], [fold for _, fold in own.groupby("fold")]
    mixed = [fold for fold in folds if fold.truth.nunique() > 1]
    areas = [metrics.roc_auc_score(fold.truth, fold[f"{column}_True"]) for fold in mixed]
    return {
        "accuracy": metrics.accuracy_score(own.truth, made),
        "uar": metrics.balanced_accuracy_score(own.truth, made),
        "f1_macro": metrics.f1_score(own.truth, made, average="macro"),
        "auc": np.average(areas, weights=[fold.truth.sum() * (~fold.truth).sum() for fold in mixed]),
    }


@pytest.mark.parametrize(
    ("target", "figures", "column"), [("phq8", of_numbers, "prediction"), ("depressed", of_classes, "score")]
)
def test_the_run_its_controls_and_its_subgroups(tmp_path, monkeypatch, target, figures, column):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab, random = Lab(tmp_path / "workspace"), np.random.default_rng(0)
    rows = [row | {"age": 20 + at % 40} for at, row in enumerate(planted_rows(tmp_path, 60))]
    rows = [row | {"phq8": int(np.clip(row["phq8"] + random.integers(-6, 7), 0, 24))} for row in rows]
    lab.import_corpus(write_table(tmp_path / "study.csv", rows), "study")
    changes = {"target": target, "role": "method", "transcriber": None, "folds": 3, "repeats": 2}
    run = lab.result(lab.run("tfidf", "study", changes))
    lab.export(run.id, predictions=tmp_path / "predictions.csv")
    table = pd.read_csv(tmp_path / "predictions.csv")

    def recomputed(part, name):
        return pd.DataFrame([figures(own, name) for _, own in part.groupby("repeat")]).mean().to_dict()

    def values(estimates):
        return pytest.approx({name: own["value"] for name, own in estimates.items()})

    assert recomputed(table, column) == values(run.metrics)
    guessing, *controls = run.controls
    assert len(controls) > 2
    for control in controls:
        assert recomputed(table, f"control_{control['name']}") == values(control["metrics"])
    metric, best = ("mae", "control_median") if target == "phq8" else ("uar", "guess")
    assert recomputed(table, best)[metric] == pytest.approx(guessing["metrics"][metric]["value"])
    breakdowns = subgroups_of(lab.workspace, run, load_predictions(lab.workspace, lab.result(run.id)), [metric])
    assert {own.attribute for own in breakdowns} == {"sex", "age"}
    for own in breakdowns:
        groups = table.groupby(f"group_{own.attribute}")
        assert {name: recomputed(part, column)[metric] for name, part in groups} == values(own.groups)
