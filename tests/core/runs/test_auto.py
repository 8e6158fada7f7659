"""The recipe auto, with a plugin's encoders in place of the sentence model."""

import numpy as np
import pytest

from ablatory.core import UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_added_value, prepare_run
from ablatory.core.workspace.results import load_predictions
from helpers import COUNTER, COUNTING, COUNTING_ENCODERS, planted_rows, work_in_this_process, write_table

RECIPES = {
    "counted": "{suggested: true, model: {name: linear, encoder: counts}}",
    "noisy": "{suggested: true, model: {name: linear, encoder: noise}}",
    "noisy-svm": "{suggested: true, model: {name: svm, encoder: noise}}",
    "searching": "{model: {name: svm, encoder: noise}, search: {space: {model.cost: [1, 2]}}}",
}
REGISTERING = """
@hookimpl
def ablatory_recipes():
    from pathlib import Path
    return sorted(Path(__file__).parent.glob("recipes/*.yaml"))
"""
QUICK = {"model.members": "counted, noisy, noisy-svm"}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    folder = tmp_path / "workspace" / "plugins"
    (folder / "recipes").mkdir(parents=True)
    (folder / "counts.py").write_text(COUNTING_ENCODERS + REGISTERING, encoding="utf-8")
    for name, text in RECIPES.items():
        (folder / "recipes" / f"{name}.yaml").write_text(text, encoding="utf-8")
    lab = Lab(tmp_path / "workspace")
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path)), "planted")
    return lab


def members(launch):
    return set(launch.plans["auto"].recipe.model.models())


def with_audio(lab, folder, silent=0, unwritten=0):
    rows = planted_rows(folder, audio=True)
    rows = [
        row | {"audio": row["audio"] * (at >= silent), "text": row["text"] * (at >= unwritten)}
        for at, row in enumerate(rows)
    ]
    return import_corpus(lab.workspace, write_table(folder / "labels.csv", rows), "heard").name


def test_the_share_goes_to_the_member_that_knows_and_the_model_predicts_and_explains(lab, tmp_path):
    run = lab.result(lab.run("auto", "planted", QUICK))
    assert run.metrics["r"]["value"] > 0.99
    assert run.measures == pytest.approx({"Share of counted": 1, "Share of noisy": 0, "Share of noisy-svm": 0}, abs=0.1)
    assert [step["name"] for step in run.steps] == ["counts", "noise"]
    (tmp_path / "new.txt").write_text("gloomy " * 20 + "cheerful " * 4, encoding="utf-8")
    assert lab.predict(run.id, transcript=tmp_path / "new.txt").prediction == pytest.approx(20, abs=1)
    assert lab.explain(run.id).importances.rows[0].name == "counts"


def test_a_test_persons_label_does_not_reach_their_own_fold(lab, tmp_path):
    first = lab.run("auto", "planted", QUICK)
    tested = lab.workspace.runs.folds(first)[0].test
    rows = [row | {"phq8": 24 - row["phq8"]} if row["participant"] in tested else row for row in planted_rows(tmp_path)]
    import_corpus(lab.workspace, write_table(tmp_path / "changed.csv", rows), "changed")
    folds = [{"participant": one, "fold": fold.fold} for fold in lab.workspace.runs.folds(first) for one in fold.test]
    given = QUICK | {"folds_file": str(write_table(tmp_path / "folds.csv", folds))}
    before, after = (
        load_predictions(lab.workspace, lab.result(lab.run("auto", corpus, given))) for corpus in ("planted", "changed")
    )
    own = np.isin(before.people, tested)
    np.testing.assert_allclose(before.outputs[0, own], after.outputs[0, own])
    assert not np.allclose(before.outputs[0, ~own], after.outputs[0, ~own])


def test_the_members_follow_the_corpus_and_the_switch_says_what_it_costs(lab, tmp_path):
    words = {"tfidf", "sentence-linear", "sentence-svm", "markers"}
    assert members(launch := prepare_run(lab.workspace, "auto", "planted")) == words | {"counted", "noisy", "noisy-svm"}
    assert "“thorough” adds llm-items, and takes about 1 minute more" in " ".join(launch.sentences())
    assert launch.plans["auto"].recipe.transcriber.name == "auto"
    heard = with_audio(lab, tmp_path / "heard", unwritten=40)
    launch = prepare_run(lab.workspace, "auto", heard)
    assert (members(launch), launch.preflight.downloads, launch.plans["auto"].recipe.transcriber) == (
        {"markers", "mel-linear"},
        {},
        None,
    )
    thorough = prepare_run(lab.workspace, "auto", heard, {"model.thorough": True})
    assert members(thorough) == words | {"mel-linear", "speech-linear", "llm-items"}


@pytest.mark.parametrize(("silent", "people", "listens"), [(2, 38, True), (15, 40, False)])
def test_a_few_people_give_way_to_a_member_and_many_do_not(lab, tmp_path, silent, people, listens):
    launch = prepare_run(lab.workspace, "auto", with_audio(lab, tmp_path / "heard", silent))
    assert (len(launch.plans["auto"].people), "mel-linear" in members(launch)) == (people, listens)
    assert ("leaves out mel-linear" in " ".join(launch.runs["auto"].notices)) != listens


def test_it_answers_without_a_model_that_cannot_be_downloaded_and_says_so(lab, monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no connection")

    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda **_: None)
    monkeypatch.setattr("huggingface_hub.model_info", unreachable)
    run = lab.result(lab.run("auto", "planted"))
    assert run.metrics["r"]["value"] > 0.9
    assert run.notices[0].startswith("The blend leaves out sentence-linear and sentence-svm. The model sentence-")
    assert (run.provenance["models"], run.fingerprint) == ({}, None)
    assert lab.explain(run.id, importance=False).folds == 5
    with pytest.raises(UserError, match="cannot be downloaded"):
        lab.run("auto", "planted", {"model.members": "sentence-linear"})


def test_the_paper_describes_each_member_and_the_blend(lab, tmp_path):
    runs = [lab.run("tfidf", "planted"), lab.run("auto", "planted", QUICK)]
    lab.export_comparison(lab.comparison(runs), paper := tmp_path / "paper.html")
    text = paper.read_text(encoding="utf-8")
    assert [
        words for words in ("noisy-svm, on the encoder noise", "RBF kernel", "inner folds") if words not in text
    ] == []


def test_a_language_model_that_the_user_names_is_read_by_its_member(lab):
    (lab.workspace.subfolder("plugins") / "counting.py").write_text(COUNTER, encoding="utf-8")
    run = lab.result(lab.run("auto", "planted", {"llm": COUNTING["llm"], "model.members": "llm-items, noisy"}))
    assert (run.measures["Share of llm-items"], run.metrics["r"]["value"]) == pytest.approx((1, 1), abs=0.05)


def test_covariates_join_the_same_blend(lab):
    launch = prepare_added_value(lab.workspace, "planted", "sex", QUICK | {"repeats": 1}, recipe="auto")
    assert [plan.fits for plan in launch.plans.values()] == [30, 30]


@pytest.mark.parametrize(
    ("named", "message"),
    [("tfdif", "tfidf"), ("mel-linear", "no timed participant audio"), ("searching", "cannot have a search")],
)
def test_a_member_that_cannot_take_part_is_named_with_the_reason(lab, named, message):
    with pytest.raises(UserError, match=message):
        prepare_run(lab.workspace, "auto", "planted", {"model.members": named})
