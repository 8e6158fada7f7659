import contextlib
import json
import socket
import sqlite3
import time

import numpy as np
import psutil
import pytest
from sqlalchemy import event

from ablatory.core import Pretrained, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.runs import erasure
from ablatory.core.support.errors import explain
from ablatory.core.workspace import Workspace
from ablatory.core.workspace.results import find_run, load_predictions
from helpers import ablatory, planted_rows, prepare, run_here, wait_for_run, write_table

SMALL_NETWORK = {"llm": None, "model.ssl": None, "model.width": 16, "train.epochs": 6}
FAULTY_MODEL = """
from pathlib import Path

import torch
from ablatory.core import hookimpl
from ablatory.plugins.models.mean import Mean

class Faulty(Mean):
    name = "faulty"
    fault: str = ""

    def fit(self, data):
        marks = Path(__file__).with_name("marks")
        with marks.open("a") as file:
            file.write("x")
        if marks.read_text() == "xxx":
            if self.fault == "memory":
                torch.empty(1 << 60, dtype=torch.uint8)
            if self.fault == "disk":
                Path("/dev/full").write_bytes(b"x")
            raise KeyError(data.train.examples[0].turns[0].text)
        return super().fit(data)

@hookimpl
def ablatory_models():
    return [Faulty]
"""


def integrity(workspace):
    with contextlib.closing(sqlite3.connect(workspace.database.path)) as database:
        return database.execute("PRAGMA integrity_check").fetchall()


@pytest.mark.slow
def test_twenty_kills_at_random_moments_change_no_prediction(workspace, planted):
    def start_cold():
        erasure.prune_cache(workspace, everything=True)
        return prepare(workspace, "ciedep-net-laptop", planted, SMALL_NETWORK).start().first.id

    straight = wait_for_run(workspace, start_cold())
    expected, random, phases = load_predictions(workspace, straight).outputs, np.random.default_rng(0), []
    seconds = straight.seconds
    while len(phases) < 20:
        run_id = start_cold()
        # More kills of one run would all fall in its last phase.
        for _ in range(2):
            time.sleep(random.uniform(0, seconds))
            if not (run := find_run(workspace, run_id)).is_active:
                seconds = min(seconds, run.seconds)  # The first run may have shared the machine.
                break
            with contextlib.suppress(psutil.NoSuchProcess):
                psutil.Process(run.process).kill()
            if (status := wait_for_run(workspace, run_id).status) == "finished":
                break
            assert (status, integrity(workspace)) == ("interrupted", [("ok",)])
            phases.append(run.progress["phase"] if run.progress else "Starting")
            jobs.resume(workspace, run_id)
        np.testing.assert_array_equal(load_predictions(workspace, wait_for_run(workspace, run_id)).outputs, expected)
    print(phases)
    assert len(set(phases)) > 1
    assert integrity(workspace) == [("ok",)]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "message"), [("memory", "Memory ran out"), ("disk", "The disk is full"), ("bug", "KeyError: 'gloomy")]
)
def test_a_fault_is_named_loses_no_fold_and_puts_no_words_in_the_log(workspace, planted, fault, message):
    (workspace.subfolder("plugins") / "faulty.py").write_text(FAULTY_MODEL)
    workspace.rescan_plugins()
    started = prepare(workspace, "mean", planted, {"model": {"name": "faulty", "fault": fault}}).start()
    run = wait_for_run(workspace, started.first.id)
    assert (run.status, run.error[: len(message)], len(workspace.runs.folds(run.id))) == ("failed", message, 2)
    with jobs.life_lock(workspace, run.id):
        log = jobs.log_file(workspace, run.id).read_text()
    assert "faulty.py" in log
    assert "gloomy" not in log
    assert (
        wait_for_run(workspace, jobs.resume(workspace, run.id).id).metrics
        == run_here(workspace, "mean", planted).metrics
    )


def test_a_database_that_cannot_grow_says_so_and_stays_whole(workspace, planted, tmp_path):
    workspace.database.engine.dispose()
    event.listen(workspace.database.engine, "connect", lambda raw, _: raw.execute("PRAGMA max_page_count = 1"))
    with pytest.raises(OSError) as caught:
        import_corpus(workspace, write_table(tmp_path / "more.csv", planted_rows(tmp_path, 400)), "more")
    assert explain(caught.value).startswith(f"The disk is full at {workspace.database.path};")
    assert ([corpus.name for corpus in workspace.corpora.latest()], integrity(workspace)) == ([planted], [("ok",)])


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "ablatory.sqlite").write_bytes(content := b"not a database" * 100)
    with pytest.raises(OSError, match="database is damaged"):
        Workspace(tmp_path)
    assert (tmp_path / "ablatory.sqlite").read_bytes() == content


def test_damaged_cache_files_are_computed_again(workspace, planted):
    first = run_here(workspace, "mel-linear", planted)
    zeroed, cut, emptied, *_ = sorted(workspace.cache.folder.rglob("*.safetensors"))
    zeroed.write_bytes(zeroed.read_bytes()[:-40] + bytes(40))
    cut.write_bytes(cut.read_bytes()[:-1])
    emptied.write_bytes(b"")
    (half := cut.with_suffix(".1.partial")).write_bytes(b"half")
    second = run_here(workspace, "mel-linear", planted)
    assert (second.steps[0]["computed"], second.metrics) == (3, first.metrics)
    erasure.prune_cache(workspace)
    assert (half.exists(), cut.exists()) == (False, True)


@pytest.mark.slow
def test_a_failed_download_fails_the_run_plainly_and_can_be_resumed(workspace, planted, tmp_path, monkeypatch):
    name = "sentence-transformers/all-MiniLM-L6-v2"
    Pretrained(name).folder()
    with socket.socket() as closed, monkeypatch.context() as patch:
        closed.bind(("127.0.0.1", 0))
        patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed.getsockname()[1]}")
        patch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        patch.setenv("NO_PROXY", "127.0.0.1")
        failed = ablatory(workspace, "run", "sentence-linear", "--corpus", planted, f"--set=model.encoder.model={name}")
    assert f"Run 1 failed: The model {name} cannot be downloaded" in failed.stderr
    assert json.loads(ablatory(workspace, "resume", 1, "--json").stdout)["status"] == "finished"
