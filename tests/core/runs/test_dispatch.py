import getpass
import json
import os
import socket
import subprocess
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from ablatory.core import UserError, jobs
from ablatory.core.jobs.runners import SlurmRunner
from ablatory.core.recipes.execution import Execution
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.runs import launching, shard
from ablatory.core.workspace.results import find_run, load_predictions
from helpers import command_line, prepare, program, run_here, wait_for_run, wait_until

SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
SlurmUser={user}
SlurmdUser={user}
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ReturnToService=2
KillWait=2
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 State=UNKNOWN
PartitionName=main Nodes=localhost Default=YES State=UP
"""


def same_predictions(workspace, *runs):
    return np.allclose(*(load_predictions(workspace, run).outputs for run in runs), atol=1e-6)


def workers_of(run):
    """Libraries start short-lived programs of their own as they load, which are children of the run too."""
    everyone = psutil.process_iter(["ppid", "cmdline"])
    return [
        one for one in everyone if one.info["ppid"] == run.process and shard.__name__ in (one.info["cmdline"] or [])
    ]


@pytest.mark.slow
def test_local_workers_give_the_same_result_although_one_is_killed(workspace, planted):
    run = prepare(workspace, "mel-linear", planted, {"folds": 2, "execution.where": "workers"}).start().first
    wait_until(lambda: workers_of(find_run(workspace, run.id)))[0].kill()
    run = wait_for_run(workspace, run.id)
    assert (run.status, run.steps[0]["computed"]) == ("finished", 40)
    assert "ended without a result" in jobs.log_file(workspace, run.id).read_text()
    assert same_predictions(workspace, run, run_here(workspace, "mel-linear", planted, {"folds": 2}))
    wait_until(lambda: not list(workspace.cache.folder.glob("tasks-*")))


def slurm_says(*command):
    return subprocess.run([*command, "--noheader"], capture_output=True, text=True).stdout.split()


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    (folder := tmp_path / "slurm").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        ports = [free.getsockname()[1] for free in (first, second)]
    (folder / "slurm.conf").write_text(SLURM_CONF.format(ports=ports, user=getpass.getuser(), folder=folder))
    (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
    monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
    with ExitStack() as stack:
        for command in ([program("slurmctld"), "-D"], [program("slurmd"), "-D", "-N", "localhost"]):
            stack.callback(stack.enter_context(subprocess.Popen(command)).terminate)
        wait_until(lambda: slurm_says("sinfo", "--format=%t") == ["idle"], 60)
        yield


@pytest.mark.slow
def test_a_study_on_slurm_gives_the_local_predictions_although_a_job_is_cancelled(workspace, planted, slurm):
    study = Study(recipe="mel-linear", arms=(Arm(name="mel"), Arm(name="words", recipe="tfidf")))
    changes = {"folds": 2, "execution": {"where": "slurm", "partition": "main", "minutes": 10, "workers": 2}}
    started = launching.prepare(workspace, planted, study.recipes(workspace.registry, changes), "study").start()
    subprocess.run(["scancel", wait_until(lambda: slurm_says("squeue", "--format=%i"))[0]], check=True)
    for run, recipe in zip(started.runs.values(), ("mel-linear", "tfidf"), strict=True):
        assert wait_for_run(workspace, run.id).status == "finished"
        assert same_predictions(workspace, run, run_here(workspace, recipe, planted, {"folds": 2}))
    assert "ended without a result" in jobs.log_file(workspace, started.first.id).read_text()

    run = prepare(workspace, "tfidf", planted, changes | {"repeats": 50}).start().first
    job = wait_until(lambda: slurm_says("squeue", "--format=%i"))[0]
    wait_until(lambda: len(slurm_says("squeue", "--format=%i")) == 2)
    jobs.cancel(workspace, run.id)
    wait_until(lambda: slurm_says("squeue", "--states=all", f"--jobs={job}", "--format=%T") == ["CANCELLED"], 30)


@pytest.mark.slow
def test_a_run_that_is_launched_inside_an_allocation_gets_jobs_of_its_own(workspace, planted, slurm):
    changes = {"folds": 2, "execution.where": "slurm", "execution.workers": 1, "execution.account": "mood-lab"}
    run = command_line(workspace, "run", "mean", "--corpus", planted, *(f"--set={k}={v}" for k, v in changes.items()))
    # Its jobs would inherit this memory request, which their own allocations do not have.
    inside = ["srun", "--ntasks=1", "env", "SLURM_MEM_PER_CPU=1", "SLURM_MEM_PER_NODE=1", "SBATCH_ACCOUNT=other"]
    said = subprocess.run([*inside, *run, "--json"], check=True, stdout=subprocess.PIPE, timeout=200).stdout
    assert json.loads(said)["status"] == "finished"
    assert slurm_says("squeue", "--states=all", "--name=ablatory", "--format=%a") == ["mood-lab"] * 2


@pytest.mark.slow
def test_a_job_has_the_recipes_account_and_qos_and_nothing_of_the_allocation(slurm, tmp_path, monkeypatch):
    def note_variables(folder, name):
        (folder / name).write_text(json.dumps(dict(os.environ)))

    inherited = {
        "SLURM_JOB_ID": "999",
        "SLURM_GPUS_PER_TASK": "4",
        "CUDA_VISIBLE_DEVICES": "3",
        "OMP_NUM_THREADS": "64",
    }
    for name, value in (inherited | {"SBATCH_ACCOUNT": "usual", "HF_TOKEN": "mine"}).items():
        monkeypatch.setenv(name, value)
    before = dict(os.environ)
    for execution, account in ((Execution(account=4711, qos="long"), "4711"), (Execution(), "usual")):
        is_alive = SlurmRunner(execution, tmp_path, note_variables).start(account, 0)
        wait_until(lambda alive=is_alive: not alive())
        seen = json.loads((tmp_path / account).read_text())
        assert (seen["SLURM_JOB_ACCOUNT"], seen["HF_TOKEN"]) == (account, "mine")
        assert not inherited.items() & seen.items()
    assert dict(os.environ) == before
    # Without a database of accounts, Slurm accepts a QOS and keeps no record of it but the script.
    assert "#SBATCH --qos=long" in (tmp_path / "logs" / "1_submission.sh").read_text()


@pytest.mark.parametrize("key", ["account", "qos"])
def test_an_account_or_a_qos_cannot_add_a_line_to_the_job(workspace, planted, key):
    with pytest.raises(UserError, match=f"'execution.{key}' cannot be"):
        prepare(workspace, "mean", planted, {f"execution.{key}": "lab\necho"})
