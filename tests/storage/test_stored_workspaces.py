"""A workspace of each released format, which every later release must open whole. Never regenerate one."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from ablatory.core import Assessment, UserError
from ablatory.core.analysis import review
from ablatory.core.analysis.case import open_case
from ablatory.core.analysis.comparison import compare_study
from ablatory.core.analysis.predicting import predict_person
from ablatory.core.analysis.validity import validities
from ablatory.core.catalogue import find_corpus, load_person
from ablatory.core.experiment.extraction import Extraction
from ablatory.core.lab import Lab
from ablatory.core.recipes.recipe import Recipe
from ablatory.core.recipes.settings import validate
from ablatory.core.runs.follow_ups import start_learning_curve
from ablatory.core.runs.recorder import Recorder
from ablatory.core.runs.replanning import plan_of
from ablatory.core.runs.trained import load_trained
from ablatory.core.workspace import Workspace
from ablatory.core.workspace.results import find_run, load_predictions
from ablatory.storage.states import write_state
from ablatory.storage.tables import METADATA

STORED = sorted(Path(__file__).with_name("workspaces").glob("format-*"))


def unpacked(stored, tmp_path, then=""):
    folder = shutil.copytree(stored, tmp_path / "workspace")
    with closing(sqlite3.connect(folder / "ablatory.sqlite")) as connection:
        connection.executescript((stored / "ablatory.sql").read_text(encoding="utf-8") + then)
    return folder


def test_format_1_scorers_are_of_the_phq8_and_its_recipes_and_presets_lose_zero_weight(tmp_path):
    strategy = """json('{"name": "phq8-items", "zero_weight": 4.0, "passages": 3}')"""
    change = f"UPDATE runs SET recipe = json_set(recipe, '$.llm.strategy', {strategy}) WHERE id = 3;"
    folder = unpacked(Path(__file__).with_name("workspaces") / "format-1", tmp_path, change)
    (folder / "plugins").mkdir()
    preset = "kind: prompting strategy\nstage:\n  name: phq8-items\n  passages: 5\n  zero_weight: 4.0\n"
    (folder / "plugins" / "mine.preset.yaml").write_text(preset)
    workspace = Workspace(folder)
    assert validate(Recipe, find_run(workspace, 3).recipe, workspace.registry).llm.strategy.passages == 3
    mine = workspace.registry.stages["prompting strategy", "mine"]()
    assert (mine.passages, mine.instrument) == (5, "phq8")
    (validity,) = validities(workspace, find_corpus(workspace, "stored"))
    assert (validity.instrument.title, validity.points["p1"]) == ("PHQ-8", (16, 0))


def test_a_format_2_corpus_forgets_that_it_did_without_the_speaker_model(tmp_path):
    change = """UPDATE corpora SET options = '{"separator": {"name": "voice", "speaker_model": false}}';"""
    workspace = Workspace(unpacked(Path(__file__).with_name("workspaces") / "format-2", tmp_path, change))
    assert find_corpus(workspace, "stored").options == {"separator": {"name": "voice"}}


def test_a_format_1_topic_gcn_keeps_its_optimiser_and_its_choice_of_step(tmp_path):
    change = """UPDATE runs SET recipe = json_set(recipe, '$.model', json('{"name": "topic-gcn"}')) WHERE id = 1;"""
    workspace = Workspace(unpacked(Path(__file__).with_name("workspaces") / "format-1", tmp_path, change))
    model = validate(Recipe, find_run(workspace, 1).recipe, workspace.registry).model
    assert (model.optimiser, model.keep) == ("adamw", "best")


def test_a_format_1_llm_score_is_explained_from_its_stored_replies_and_is_not_fitted_again(tmp_path, monkeypatch):
    lab = Lab(unpacked(Path(__file__).with_name("workspaces") / "format-1", tmp_path))
    for fold in range(2):
        write_state(lab.workspace.model_file(3, fold), {"state": {"fallback": 9.0}, "chosen": {}})
    monkeypatch.delattr(Extraction, "assess")
    assert load_trained(lab.workspace, 3).recipe(lab.registry).llm.strategy.questionnaire.name == "phq8"
    assert lab.explain(3).folds == 2
    with pytest.raises(UserError, match=r"Ablatory's code for the language model transformers .* from version 1 to"):
        start_learning_curve(lab.workspace, 3)


def test_a_format_1_study_keeps_its_plan_with_the_gap_of_a_deleted_reference(tmp_path):
    change = """
        UPDATE arms SET position = 2 WHERE position = 1; UPDATE arms SET position = 1 WHERE position = 0;
        UPDATE studies SET refused = '{"age": "Nobody has an age."}';
    """
    workspace = Workspace(unpacked(Path(__file__).with_name("workspaces") / "format-1", tmp_path, change))
    comparison = compare_study(workspace, 1)
    assert [(entry.name, entry.difference) for entry in comparison.scored] == [("mean", None), ("words", None)]
    assert (list(comparison.absent), comparison.family) == (["Arm 1", "age"], 2)
    assert "was deleted" in comparison.withheld


def test_format_1_verdicts_against_controls_are_corrected(tmp_path):
    controls = json.dumps([{"difference": {"p": p, "verdict": "better"}} for p in (0.01, 0.04, 0.03, 0.005)])
    change = f"UPDATE runs SET controls = '{controls}' WHERE id = 2;"
    workspace = Workspace(unpacked(Path(__file__).with_name("workspaces") / "format-1", tmp_path, change))
    gaps = [control["difference"] for control in find_run(workspace, 2).controls]
    assert [gap["p"] for gap in gaps] == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert [gap["verdict"] for gap in gaps] == ["better", "cannot tell", "cannot tell", "better"]


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_the_migrations_build_exactly_the_declared_tables(stored, tmp_path):
    with Workspace(unpacked(stored, tmp_path)).database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), METADATA) == []
        assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []


@pytest.mark.parametrize("stored", STORED, ids=lambda path: path.name)
def test_its_runs_studies_models_replies_and_reviews_are_all_there(stored, tmp_path):
    workspace = Workspace(unpacked(stored, tmp_path))
    corpus = find_corpus(workspace, "stored")
    person, scorer = load_person(workspace, corpus.id, "p1"), review.choose_scorer(workspace, corpus, None)

    assert (person.turns[0].text, person.labels["phq8"]) == ("I am tired and sad every day.", 16)
    assert [entry.name for entry in compare_study(workspace, 1).scored] == ["mean", "words"]
    record = load_predictions(workspace, find_run(workspace, 2)).records()[1]
    made = predict_person(workspace, load_trained(workspace, 2), person, record["fold"])
    assert made.prediction == pytest.approx(record["prediction"])
    assert len(review.load_reading(workspace, corpus, person, scorer).assessment.samples) == 2
    rows, _ = review.review_table(workspace, corpus, workspace.reviews.everyones("stored", reviewer=""))
    assert [(row["verdict"], row["phq8_tired"]) for row in rows] == [("too low", 3)]
    assert open_case(workspace, Lab(workspace.folder).corpus("stored"), "p1").review.note == "Says so plainly."


def test_format_2_keeps_its_raters_and_withdrawals_and_a_review_is_not_of_a_score_that_replaced_its_own(tmp_path):
    lab = Lab(unpacked(Path(__file__).with_name("workspaces") / "format-2", tmp_path), reviewer="first")
    kept, replaced = (open_case(lab.workspace, lab.corpus("stored"), person) for person in ("p2", "p3"))
    assert (kept.blind, kept.review.verdict, len(kept.history)) == (True, "agree", 1)
    assert (replaced.review, replaced.history) == (None, [])
    assert [(own.verdict, own.score) for own in replaced.earlier_reviews] == [("too low", 0.25)]
    # The second rater came round only after seeing the first's verdict.
    assert lab.disagreements("stored")[0].differing == {"verdict": {"first": "agree", "second": "too high"}}
    lab.readmit("stored", "p8")


def test_a_format_2_review_whose_runs_were_deleted_returns_with_its_score(tmp_path):
    stored = Path(__file__).with_name("workspaces") / "format-2"
    lab = Lab(unpacked(stored, tmp_path, "DELETE FROM assessments;"))
    run = find_run(lab.workspace, 3)
    recorder = Recorder(lab.workspace, run, plan_of(lab.workspace, run))
    recorder.scorer = run.scorer
    recorder.assessed("p1", Assessment(score=0.25))
    assert open_case(lab.workspace, lab.corpus("stored"), "p1").review.verdict == "too low"
