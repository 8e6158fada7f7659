import subprocess
import sys

import pytest

from helpers import ablatory, ablatory_json, read_table


@pytest.mark.slow
def test_scripts_get_the_documented_keys(workspace, planted, tmp_path):
    first = ablatory_json(workspace, "run", "mean", "--corpus", planted, "--exclude", "p00", "--set", "folds=3")
    assert (first["status"], first["people"], first["metrics"]["mae"].keys()) == (
        "finished",
        39,
        {"value", "low", "high"},
    )
    (tmp_path / "mine.yaml").write_text("recipe: mean\narms: [{name: a}, {name: b, recipe: tfidf}]")
    arms = ablatory_json(
        workspace, "study", tmp_path / "mine.yaml", "--corpus", planted, "--exclude", "p00", "--set", "folds=3"
    )["runs"]
    assert [(arm["name"], arm["reused"]) for arm in arms] == [("a", True), ("b", False)]
    assert [(s["name"], s["finished"]) for s in ablatory_json(workspace, "studies")["studies"]] == [("mine", 2)]
    (gap,) = ablatory_json(workspace, "compare", first["run"], arms[1]["run"])["differences"]
    assert (gap["run"], gap["metric"], gap["verdict"]) == (arms[1]["run"], "mae", "better")
    assert gap["low"] < gap["value"] < gap["high"] < 0 < gap["p"]
    ablatory_json(workspace, "export", first["run"], "--predictions", tmp_path / "out.csv")
    rows = read_table(tmp_path / "out.csv")
    assert (len(rows), list(rows[0])[:5]) == (39, ["participant", "repeat", "fold", "truth", "prediction"])
    audit = ablatory_json(workspace, "audit", first["run"], "--shuffles", 1)
    assert (audit["honest"]["mae"], audit["published"]) == (first["metrics"]["mae"]["value"], None)
    ablatory_json(workspace, "delete", "run", first["run"])
    assert [run["run"] for run in ablatory_json(workspace, "runs")["runs"]] == [arms[1]["run"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "meen", "--corpus", "planted"], "did you mean 'mean'"),
        (["run", "mean", "--corpus", "other"], "no corpus named 'other'"),
        (["resume", "9"], "no run 9"),
    ],
)
def test_a_failure_is_one_plain_sentence(workspace, planted, arguments, message):
    finished = ablatory(workspace, *arguments, "--json")
    assert (finished.returncode, finished.stdout, finished.stderr.count("\n")) == (1, "", 1)
    assert message in finished.stderr


@pytest.mark.parametrize("command", ["--help", "runs", "plugins"])
def test_listing_imports_no_heavy_library(workspace, command):
    words = [sys.executable, "-P", "-X", "importtime", "-m", "ablatory.ui", "--workspace", workspace.folder, command]
    imports = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"torch", "gradio", "sklearn", "pandas", "scipy", "transformers", "alembic", "plotly"})
