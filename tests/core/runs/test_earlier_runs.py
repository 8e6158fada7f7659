"""Work on a finished run follows what the run stored, whatever would be drawn or chosen today."""

import sqlite3
from contextlib import closing

import pytest
from own_plugins import write_own_plugin

from ablatory.core import UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.runs.follow_ups import start_audit, start_learning_curve
from ablatory.core.runs.replanning import plan_of
from helpers import ROOT, planted_rows, read_table, work_in_this_process, write_table

FORMAT_2 = ROOT / "tests" / "storage" / "workspaces" / "format-2"
QUICK = {"role": "control", "transcriber": None, "folds": 3, "repeats": 1}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    rows = [row | {"mood": row["phq8"]} for row in planted_rows(tmp_path, 30)]
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study")
    return lab


def test_a_run_keeps_its_folds_and_its_target_when_the_bands_are_drawn_elsewhere(lab, tmp_path):
    run = lab.run("tfidf", "study", QUICK | {"target": "mood"})
    scale = "title: Mood\nmeasures: low mood\nrange: [0, 24]\nbands: {well: 0, low: 12}\ncut_offs: [12]\n"
    (lab.workspace.subfolder("plugins") / "mood.instrument.yaml").write_text(scale)
    today = lab.run("tfidf", "study", QUICK | {"target": "mood"})
    tested = [fold.test for fold in lab.workspace.runs.folds(run)]
    assert tested != [fold.test for fold in lab.workspace.runs.folds(today)]

    lab.export(run, folds=tmp_path / "folds.csv")
    rows = [row for row in read_table(tmp_path / "folds.csv") if row["side"] == "test"]
    assert [[row["participant"] for row in rows if row["fold"] == str(n)] for n in range(3)] == tested
    assert lab.explain(run).target.bands == {}
    (folds,) = lab.export_bundle(tmp_path / "bundle.zip", run=run).manifest.folds
    assert [len(fold.test) for fold in folds] == [*map(len, tested)]
    for job in (start_learning_curve(lab.workspace, run, 2), start_audit(lab.workspace, run, 1)):
        assert (lab.result(job.id).status, lab.result(job.id).target["bands"]) == ("finished", {})


def test_a_run_on_a_file_of_folds_needs_the_file_no_more_and_names_nobody_who_was_deleted(lab, tmp_path):
    sides = [{"participant": f"p{n:02}", "fold": 0, "side": ("train", "dev", "test")[n % 4 % 3]} for n in range(30)]
    run = lab.run("mean", "study", {"folds_file": str(file := write_table(tmp_path / "given.csv", sides))})
    file.unlink()
    lab.export(run, folds=file)
    assert {(row["participant"], row["side"]) for row in read_table(file)} == {
        (row["participant"], row["side"]) for row in sides
    }
    file.unlink()
    assert lab.result(start_audit(lab.workspace, run, 1).id).status == "finished"
    lab.delete_participant("study", "p01", with_runs=False)
    with pytest.raises(UserError, match="someone in its folds has been deleted"):
        lab.export(run, folds=file)


@pytest.mark.parametrize("start", [start_audit, start_learning_curve])
def test_fitting_again_refuses_a_plugin_that_was_edited_before_or_while_it_waits(lab, monkeypatch, start):
    def edit_and_work(workspace, runs):
        write_own_plugin(workspace, answer="7.0")
        work_in_this_process(workspace, runs)

    write_own_plugin(lab.workspace)
    run = lab.run("flat", "study", QUICK)
    monkeypatch.setattr(jobs, "_spawn", edit_and_work)
    for _ in range(2):
        with pytest.raises(UserError, match="because the model flat has changed since the run"):
            start(lab.workspace, run)
    assert len(lab.workspace.runs.newest()) == 2


def test_the_migration_finds_which_validation_people_were_kept_from_training(lab, tmp_path):
    def given(side):
        rows = [{"participant": f"p{n:02}", "fold": 0, "side": ("train", side, "test")[n % 4 % 3]} for n in range(30)]
        return {"folds_file": str(write_table(tmp_path / f"{side}.csv", rows))}

    splits = [row | {"split": ("train", "dev", "test")[n % 4 % 3]} for n, row in enumerate(planted_rows(tmp_path, 30))]
    import_corpus(lab.workspace, write_table(tmp_path / "split.csv", splits), "split")
    runs = [lab.run("mean", "study", own) for own in ({}, {"protocol": "holdout"}, given("validation"), given("dev"))]
    runs.append(lab.run("mean", "split", {"protocol": "official"}))
    fitted = [plan_of(lab.workspace, lab.result(run)).folds for run in runs]
    assert [own[0].inner_validation for own in fitted] == [True, False, True, False, False]

    # These runs, in the tables of format 2.
    (older := tmp_path / "older").mkdir()
    with closing(sqlite3.connect(older / "ablatory.sqlite")) as connection, connection:
        connection.executescript((FORMAT_2 / "ablatory.sql").read_text(encoding="utf-8"))
        connection.execute("ATTACH ? AS today", [str(lab.workspace.database.path)])
        for table in ("corpora", "participants", "runs", "folds", "predictions"):
            names = [row[1] for row in connection.execute(f"PRAGMA main.table_info({table})")]
            columns = ", ".join(f'"{name}"' for name in names if name not in ("audited_id", "audit", "learning"))
            connection.execute(f"DELETE FROM main.{table}")
            connection.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM today.{table}")
        for table in ("studies", "assessments", "transcripts", "views", "measurements", "marker_names"):
            connection.execute(f"DELETE FROM main.{table}")
    migrated = Lab(older)
    assert [plan_of(migrated.workspace, migrated.result(run)).folds for run in runs] == fitted
