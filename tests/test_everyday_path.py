"""A study's everyday commands, each in a real process. `scripts/test_under_wine.sh` runs these on Windows' Python."""

import json
import subprocess

import httpx
import pytest

from ablatory.core.catalogue import import_corpus
from helpers import (
    COUNTER,
    TINY_WHISPER,
    ablatory,
    ablatory_json,
    command_line,
    planted_rows,
    short_interviews,
    write_table,
)

# On Windows, SciPy's library never finishes loading while another thread waits on standard input.
WITH_SCIPY = COUNTER.replace("        words = text_of", "        import scipy.linalg\n        words = text_of")


@pytest.fixture(autouse=True)
def western_code_page(monkeypatch):
    monkeypatch.delenv("PYTHONUTF8")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")


@pytest.fixture
def imported(workspace, tmp_path):
    rows = [row | {"Łódź": row["sex"]} for row in planted_rows(tmp_path, 20)]
    finished = ablatory(workspace, "import", write_table(tmp_path / "Łódź 1" / "labels.csv", rows), "--name", "mine")
    assert finished.returncode == 0, finished.stderr
    assert "łódź" in finished.stdout.lower()
    return "mine"


def test_a_study_is_run_shown_bundled_reproduced_and_deleted(workspace, imported, tmp_path):
    (study := tmp_path / "study.yaml").write_text("recipe: tfidf\nset: {folds: 2}\narms: [{name: Łódź}]", "utf-8")
    (run,) = ablatory_json(workspace, "study", study, "--corpus", imported)["runs"]
    assert (run["name"], run["metrics"]["r"]["value"] > 0.5) == ("Łódź", True)
    ablatory_json(workspace, "export", "--study", 1, "--bundle", bundle := tmp_path / "study.zip")
    assert ablatory_json(workspace, "reproduce", bundle, "--corpus", imported)["matches"]

    command = command_line(workspace, "serve", "--no-browser", "--port=0", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as server, httpx.Client(trust_env=False) as client:
        try:
            address = json.loads(server.stdout.readline())["address"]
            assert "Ablatory" in client.get(address, follow_redirects=True, timeout=60).text
            ablatory_json(workspace, "delete", "participant", imported, "p07")
        finally:
            server.kill()
    assert ablatory_json(workspace, "runs")["runs"] == []
    assert b"name7" not in workspace.database.path.read_bytes()


def test_a_strategy_is_tried_on_one_person(workspace, imported):
    (workspace.subfolder("plugins") / "counting.py").write_text(WITH_SCIPY, encoding="utf-8")
    tried = ablatory_json(workspace, "try-prompt", imported, "p01", "--set", "llm={name: server, strategy: counting}")
    assert tried["summary"] == "name1"


@pytest.mark.slow
def test_whisper_and_then_torch_compute_in_one_run(workspace, tmp_path, monkeypatch):
    """On Windows, each brings an OpenMP library of its own."""
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    import_corpus(workspace, short_interviews(tmp_path), "short")
    changes = ["--set", f"transcriber={{name: whisper, model: {TINY_WHISPER}}}", "--set", "folds=2"]
    run = ablatory_json(workspace, "run", "topic-gcn", "--corpus", "short", *changes)
    assert (run["status"], run["steps"][0]["computed"]) == ("finished", 8)
