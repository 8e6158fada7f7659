"""A run's process: `python -m ablatory.core.worker WORKSPACE RUN`."""

import os
import sys
import traceback

from . import jobs
from .errors import UserError, explain
from .results import find_run
from .runners import clear_tasks
from .workspace import Workspace


def work(workspace: Workspace, run_id: int) -> None:
    with jobs.life_lock(workspace, run_id):
        workspace.runs.update(run_id, ["queued"], process=os.getpid())
        print("alive", flush=True)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        try:
            jobs.wait_for_turn(workspace, run_id)
            if workspace.runs.update(run_id, ["queued"], status="running"):
                from .pipeline import Pipeline

                Pipeline(workspace, find_run(workspace, run_id)).carry_out()
        except Exception as error:
            traceback.print_exc()
            details = "" if isinstance(error, UserError) else f" (details: {jobs.log_file(workspace, run_id)})"
            workspace.runs.update(run_id, jobs.ACTIVE, status="failed", error=explain(error) + details, progress=None)
        finally:
            clear_tasks(workspace, run_id)


if __name__ == "__main__":
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    work(Workspace(sys.argv[1]), int(sys.argv[2]))
