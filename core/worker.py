"""A run's process: `python -m ablatory.core.worker WORKSPACE RUN`."""

import gc
import os
import sys

from . import jobs
from .errors import UserError, explain, log
from .results import find_run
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
            details = "" if isinstance(error, UserError) else f" (details: {jobs.log_file(workspace, run_id)})"
            jobs.stop(workspace, run_id, "failed", explain(error) + details)
            log(error)
        finally:
            jobs.clean_up(workspace, run_id)


if __name__ == "__main__":
    # Most of what a run's libraries make lasts, so garbage is seldom worth looking for.
    gc.set_threshold(100_000)
    work(Workspace(sys.argv[1]), int(sys.argv[2]))
