"""A limit on the size of files makes real writes fail half way, as a full disk does."""

import subprocess
import sys

import pytest

from ablatory.core.lab import Lab
from helpers import ablatory, command_line, run_here, wait_until

resource = pytest.importorskip("resource")


def with_little_room(workspace, *arguments):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, 200))

    return subprocess.run(command_line(workspace, *arguments), capture_output=True, text=True, preexec_fn=limit)


def test_an_export_that_fails_leaves_what_was_there_and_can_be_tried_again(workspace, planted, tmp_path):
    run, out = run_here(workspace, "tfidf", planted), tmp_path / "out"
    out.mkdir()
    # The first export also notes in the database that labels were shown, which would fail before the file does.
    assert ablatory(workspace, "export", run.id, "--predictions", tmp_path / "first.csv").returncode == 0
    (file := out / "good.csv").write_text("the earlier export")
    for arguments in (
        ("export", run.id, "--predictions", file),
        ("compare", run.id, run.id, "--export", file),
        ("export", run.id, "--model", out / "model"),
    ):
        failed = with_little_room(workspace, *arguments)
        assert (failed.returncode, "File too large" in failed.stderr) == (1, True)
    assert [(own.name, own.read_text()) for own in out.iterdir()] == [("good.csv", "the earlier export")]
    assert ablatory(workspace, "export", run.id, "--model", out / "model").returncode == 0


def test_a_damaged_fold_is_not_exported(workspace, planted, tmp_path):
    file = workspace.model_file(run_here(workspace, "tfidf", planted).id, 3)
    file.write_bytes(file.read_bytes()[:-50])
    failed = ablatory(workspace, "export", 1, "--model", tmp_path / "model")
    assert ("damaged" in failed.stderr, (tmp_path / "model").exists()) == (True, False)


def test_a_database_that_cannot_grow_gives_the_cause_and_no_sql(workspace, planted, tmp_path):
    failed = with_little_room(workspace, "import", tmp_path / "planted" / "labels.csv", "--name", "again")
    assert ("disk" in failed.stderr, "sqlite3" in failed.stderr, "SQL:" in failed.stderr) == (True, False, False)


@pytest.mark.parametrize("opening", ["replacing(Path('out', 'reviews.csv'))", "scratch_folder(Workspace('workspace'))"])
def test_an_export_or_a_reproduction_that_is_killed_leaves_no_copy(tmp_path, opening):
    (tmp_path / "out").mkdir()
    script = f"""
import os
from pathlib import Path
from ablatory.core.support.saving import replacing
from ablatory.core.workspace import Workspace
from ablatory.core.workspace.scratch import scratch_folder

with {opening} as place:
    (place / "words.sqlite" if place.is_dir() else place).write_text("what they said")
    os.killpg(0, 9)
"""
    assert subprocess.run([sys.executable, "-P", "-c", script], cwd=tmp_path, start_new_session=True).returncode == -9
    wait_until(lambda: not [*tmp_path.glob("out/*"), *tmp_path.glob("workspace/temporary/*")], 15)


def test_what_a_power_cut_left_goes_when_the_workspace_is_next_opened(workspace):
    (left := workspace.subfolder("temporary") / "0123").mkdir()
    Lab(workspace.folder)
    assert not left.exists()
