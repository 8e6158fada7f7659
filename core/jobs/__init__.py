"""Runs as processes of their own: starting, queueing, cancelling, and noticing that one has died.

A run's process holds a file lock for as long as it lives. Until it has taken that lock, whoever started it holds the
workspace's launch lock, so a run is never mistaken for dead.
"""

import contextlib
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from ...storage.records import ACTIVE
from ..support import environment
from ..support.errors import UserError
from ..workspace import Workspace
from ..workspace.results import Run, find_run, made_here
from .runners import clear_shards

RESUMABLE = ("failed", "cancelled", "interrupted")
_RESERVE_BYTES = 256 << 10
_WORKER = "ablatory.core.runs.worker"


def life_lock(workspace: Workspace, run_id: int) -> BaseFileLock:
    return FileLock(workspace.subfolder("locks") / f"{run_id}.lock")


def log_file(workspace: Workspace, run_id: int) -> Path:
    return workspace.subfolder("logs") / f"{run_id}.log"


def start(workspace: Workspace, runs: Sequence[Run]) -> list[Run]:
    """Store new runs, and give each a process. They take their turns in this order."""
    with _launch_lock(workspace):
        stored = workspace.runs.enqueue(runs)
        _spawn(workspace, [run.id for run in stored])
    return stored


def resume(workspace: Workspace, run_id: int | str) -> Run:
    run = made_here(find_run(workspace, run_id), "resumed")
    with _launch_lock(workspace):
        if not workspace.runs.update(run.id, RESUMABLE, status="queued", queued=time.time(), error=None, progress=None):
            raise UserError(f"Run {run.id} is {run.status}, so there is nothing to resume.")
        _spawn(workspace, [run.id])
    return find_run(workspace, run.id)


def cancel(workspace: Workspace, run_id: int | str) -> Run:
    """Stop at once. Every write is atomic, so only the recording or the fold in hand is lost."""
    import psutil

    with _launch_lock(workspace):
        run = find_run(workspace, run_id)
        if not stop(workspace, run.id, "cancelled"):
            raise UserError(f"Run {run.id} is {run.status}, so there is nothing to cancel.")
        if run.process and _is_alive(workspace, run.id):
            with contextlib.suppress(psutil.NoSuchProcess):
                process = psutil.Process(run.process)
                for doomed in (process, *process.children(recursive=True)):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        doomed.kill()
        with life_lock(workspace, run.id):
            clean_up(workspace, run.id)
    return find_run(workspace, run.id)


def delete(workspace: Workspace, run_id: int | str) -> None:
    run = find_run(workspace, run_id)
    for doomed in (*workspace.runs.newest(about_id=run.id), run):
        with contextlib.suppress(UserError):
            cancel(workspace, doomed.id)
        clean_up(workspace, doomed.id)
        log_file(workspace, doomed.id).unlink(missing_ok=True)
    workspace.runs.delete(run.id)
    shutil.rmtree(workspace.model_file(run.id, 0).parent, ignore_errors=True)


def mark_dead_runs(workspace: Workspace) -> None:
    if not workspace.runs.queue():
        return
    with contextlib.suppress(Timeout), _launch_lock(workspace).acquire(timeout=0.2):
        for run_id in workspace.runs.queue():
            if not _is_alive(workspace, run_id):
                error = "Its process was stopped from outside, or ran out of memory; resume it to carry on."
                stop(workspace, run_id, "interrupted", error)
                clean_up(workspace, run_id)


def up_to_date(workspace: Workspace) -> Workspace:
    """The workspace, for whatever depends on a run's status: those that have died are first marked as such."""
    mark_dead_runs(workspace)
    return workspace


def stop(workspace: Workspace, run_id: int, status: str, error: str | None = None) -> bool:
    """Record that a run has ended early, if it was still active."""
    _reserve(workspace, run_id).unlink(missing_ok=True)
    return workspace.runs.update(run_id, ACTIVE, status=status, error=error, progress=None)


def clean_up(workspace: Workspace, run_id: int) -> None:
    """Remove what a run needs only while it lives."""
    for file in (_reserve(workspace, run_id), *workspace.model_file(run_id, 0).parent.glob("*.partial")):
        file.unlink(missing_ok=True)
    clear_shards(workspace, run_id)


def wait_for_turn(workspace: Workspace, run_id: int) -> None:
    """One run already uses every core, so one runs at a time unless $ABLATORY_SLOTS says more."""
    slots = max(1, int(os.environ.get("ABLATORY_SLOTS", "1")))
    while run_id in (queue := workspace.runs.queue()) and (place := queue.index(run_id) - slots) >= 0:
        time.sleep(min(0.2 * (place + 1), 2))
        mark_dead_runs(workspace)


def _reserve(workspace: Workspace, run_id: int) -> Path:
    """Holds the space in which a run's end can still be recorded on a full disk."""
    return workspace.subfolder("locks") / f"{run_id}.reserve"


def _launch_lock(workspace: Workspace) -> BaseFileLock:
    return FileLock(workspace.subfolder("locks") / "launch.lock")


def _is_alive(workspace: Workspace, run_id: int) -> bool:
    try:
        with life_lock(workspace, run_id).acquire(blocking=False):
            return False
    except Timeout:
        return True


def _spawn(workspace: Workspace, run_ids: Sequence[int]) -> None:
    # Detached, so that closing the terminal or the dashboard does not end the run.
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP if sys.platform == "win32" else 0
    processes = []
    for run_id in run_ids:
        command = [sys.executable, "-P", "-m", _WORKER, str(workspace.folder), str(run_id)]
        _reserve(workspace, run_id).write_bytes(os.urandom(_RESERVE_BYTES))
        with log_file(workspace, run_id).open("ab") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": log}
            detached = {"start_new_session": True, "creationflags": flags}
            processes.append(subprocess.Popen(command, env=environment.for_a_run(), **streams, **detached))
    for process in processes:
        assert process.stdout
        with process.stdout:
            process.stdout.readline()  # The worker writes a line once it holds its lock.
