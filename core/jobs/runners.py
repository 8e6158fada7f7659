"""Starts a shard's process, on this machine or on Slurm."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from ...storage.cache import fingerprint
from ..recipes.execution import Execution
from ..support.devices import usable_gpus
from ..support.errors import UserError
from ..workspace import Workspace

# Says whether the shard's process is still waiting or working.
IsAlive = Callable[[], bool]
# Carries out the shard of this name in this folder. Its module does the same when it is run as a program.
Perform = Callable[[Path, str], None]
_SLURM_WORKERS, _LOCAL_WORKERS = 8, 2
_JOB_LIST = "slurm-jobs.txt"
_KEPT = ("SLURM_CONF", "SLURM_JWT", "SLURM_CLUSTERS", "SBATCH_")
_OF_AN_ALLOCATION = ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL", "OMP_NUM_THREADS", "TMPDIR")


class LocalRunner:
    seconds_between_looks = 0.1

    def __init__(self, execution: Execution, folder: Path, perform: Perform) -> None:
        import torch

        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
        self._gpus = [visible[index] if visible[0] else str(index) for index in usable_gpus()]
        self.slots = execution.workers or len(self._gpus) or _LOCAL_WORKERS
        self._threads = max(1, torch.get_num_threads() // self.slots)
        self._folder, self._module = folder, perform.__module__

    def start(self, name: str, slot: int) -> IsAlive:
        environment = {**os.environ, "OMP_NUM_THREADS": str(self._threads)}
        if self._gpus:
            environment["CUDA_VISIBLE_DEVICES"] = self._gpus[slot % len(self._gpus)]
        process = subprocess.Popen([sys.executable, "-P", "-m", self._module, self._folder, name], env=environment)
        return lambda: process.poll() is None


class SlurmRunner:
    seconds_between_looks = 2.0

    def __init__(self, execution: Execution, folder: Path, perform: Perform) -> None:
        import submitit

        try:
            self._executor = submitit.SlurmExecutor(folder / "logs")
        except RuntimeError:
            raise UserError("Slurm's commands are not on this machine's PATH; run this on a login node.") from None
        wanted = {
            "job_name": "ablatory",
            "partition": execution.partition,
            "account": execution.account,
            "qos": execution.qos,
            "time": execution.minutes,
            "cpus_per_task": execution.cpus,
            "gpus_per_node": execution.gpus,
            "mem": execution.gigabytes and f"{execution.gigabytes}G",
        }
        given = {key: value for key, value in wanted.items() if value}
        self._executor.update_parameters(**given)
        # sbatch would let these variables win over the recipe.
        self._overruled = {
            "SBATCH_" + {"time": "timelimit", "mem": "mem_per_node"}.get(key, key).upper() for key in given
        }
        self.slots, self._folder, self._perform = execution.workers or _SLURM_WORKERS, folder, perform

    def start(self, name: str, slot: int) -> IsAlive:
        from submitit.core.utils import FailedJobError

        try:
            with _outside_any_allocation(self._overruled):
                job = self._executor.submit(self._perform, self._folder, name).job_id
        except FailedJobError as error:
            raise UserError(
                f"Slurm refused a job ({' '.join(str(error).split())}); check the execution options."
            ) from None
        with (self._folder / _JOB_LIST).open("a") as jobs:
            print(job, file=jobs)
        return lambda: _is_queued(job)


@contextmanager
def _outside_any_allocation(overruled: Collection[str]) -> Iterator[None]:
    """A job inherits its submitter's variables, and those of another job would have it ask for that job's resources."""
    from submitit.helpers import clean_env

    # submitit would also hide where the cluster is, and the user's own defaults.
    kept = {name: value for name, value in os.environ.items() if name.startswith(_KEPT) and name not in overruled}
    with clean_env(_OF_AN_ALLOCATION if "SLURM_JOB_ID" in os.environ else ()):
        os.environ.update(kept)
        yield


def shard_folder(workspace: Workspace, run_id: int) -> Path:
    # In the cache, since that is the one folder that a cluster's nodes share.
    return workspace.cache.folder / f"tasks-{fingerprint(str(workspace.folder), run_id)}"


def clear_shards(workspace: Workspace, run_id: int) -> None:
    """Cancel whatever jobs a run still has, and remove their brief, which holds transcripts and labels."""
    folder = shard_folder(workspace, run_id)
    if (folder / _JOB_LIST).exists():
        subprocess.run(["scancel", "--quiet", *(folder / _JOB_LIST).read_text().split()], check=False)
    shutil.rmtree(folder, ignore_errors=True)


def _is_queued(job: str) -> bool:
    """Asks squeue, since sacct needs accounting. While the controller is down, a job counts as alive."""
    answer = subprocess.run(["squeue", "--noheader", "--jobs", job], capture_output=True, text=True, check=False)
    return bool(answer.stdout.strip()) if answer.returncode == 0 else "Invalid job id" not in answer.stderr
