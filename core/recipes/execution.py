"""Where a run's shards are carried out."""

from typing import Literal

from pydantic import Field

from ..support.options import Options


class Execution(Options):
    """It never changes a result."""

    where: Literal["here", "workers", "slurm"] = "here"
    """`here` is the run's own process, `workers` are processes on this machine, and `slurm` submits jobs."""
    workers: int | None = Field(default=None, ge=1)
    """Processes at work at once. Empty means one for each GPU or else 2 on this machine, and 8 on Slurm."""
    partition: str | None = Field(default=None, pattern=r"^[\w.,-]+$")
    """Slurm's partition. Empty means its default."""
    account: str | None = Field(default=None, pattern=r"^[\w.@:/+-]+$")
    """The Slurm account that the jobs are charged to. Empty means your default."""
    qos: str | None = Field(default=None, title="QOS", pattern=r"^[\w.+-]+$")
    """Slurm's quality of service, which sets the jobs' priority and limits. Empty means your default."""
    gpus: int = Field(default=0, title="GPUs", ge=0)
    """GPUs for each Slurm job."""
    cpus: int = Field(default=1, title="CPUs", ge=1)
    """Processors for each Slurm job."""
    gigabytes: int | None = Field(default=None, ge=1)
    """Memory for each Slurm job. Empty means the cluster's default."""
    minutes: int = Field(default=240, ge=1)
    """Each Slurm job's time limit."""
    attempts: int = Field(default=3, ge=1)
    """How often a process that is killed, pre-empted or crashes is tried."""
