"""Says what a run will download, where it will compute, and whether it fits in memory there."""

from dataclasses import dataclass, field, replace

from ..stages.stage import Stage
from ..support import devices
from ..support.errors import UserError
from ..support.placement import is_too_large_for_gpu, memory_needed, placed
from ..support.pretrained import Pretrained
from .plan import Plan

GIGABYTE = 1e9


@dataclass(frozen=True)
class Preflight:
    """`downloads` gives bytes by model. Stages load one after another, so `memory_bytes` is the largest one's.

    `free_bytes` is what other programs leave of `total_bytes`. They make room in main memory, and never on a GPU.
    """

    downloads: dict[str, int]
    unreachable: list[str]
    largest: str | None = None
    memory_bytes: float = 0
    total_bytes: float = 0
    free_bytes: float | None = None
    can_swap: bool = True
    device: str = ""
    why_no_gpu: str | None = None
    too_large_for_gpu: list[str] = field(default_factory=list)

    @property
    def fits(self) -> bool:
        return self.memory_bytes <= (self.total_bytes if self.can_swap or self.free_bytes is None else self.free_bytes)

    def sentences(self) -> list[str]:
        listed = ", ".join(f"{name} ({size / GIGABYTE:.2f} GB)" for name, size in self.downloads.items())
        download = [f"Downloads {listed}."] if listed else [] if self.unreachable else ["Nothing to download."]
        moved = [f"{name} is too large for the GPU, so it runs on the processor." for name in self.too_large_for_gpu]
        where = filter(None, [self.why_no_gpu, *moved, self.largest and self.memory_sentence()])
        return [*download, *self.unreachable, *where]

    def memory_sentence(self) -> str:
        need = f"{self.largest} needs about {self.memory_bytes / GIGABYTE:.1f} GB of memory on {self.device}"
        have = f"this machine has {self.total_bytes / GIGABYTE:.1f} GB" + " there" * (not self.can_swap)
        if self.free_bytes is not None:
            have += f", of which {self.free_bytes / GIGABYTE:.1f} GB is free"
        if self.memory_bytes > self.total_bytes:
            return f"{need}, and {have}; choose a smaller model, or force the launch."
        if not self.fits:
            return f"{need}, and {have}; end the other programs that use it, or force the launch."
        if self.free_bytes is not None and self.memory_bytes > self.free_bytes:
            return f"{need}, and {have}; close other programs, or it may be slow."
        return f"{need}, which fits: {have}."


def models_of(stage: Stage) -> list[Pretrained]:
    return [model for part in stage.stages() for model in part.pretrained()]


def models_needed(plan: Plan) -> list[Pretrained]:
    stages = [
        plan.recipe.transcriber_for(plan.people),
        plan.recipe.llm,
        *plan.recipe.encoders_for(plan.people).values(),
    ]
    models = [model for stage in stages if stage for model in models_of(stage)]
    return list(dict.fromkeys(models + plan.recipe.model.pretrained()))


def preflight(plans: list[Plan], *, queued: bool = False) -> Preflight:
    """`queued` says that other runs go first. What is free now then means nothing, since they give theirs back."""
    downloads, unreachable, models = {}, [], []
    for model in dict.fromkeys(model for plan in plans for model in models_needed(plan)):
        try:
            size = model.size()
        except UserError as error:
            unreachable.append(str(error))
            continue
        if size.download_bytes:
            downloads[model.name] = size.download_bytes
        models.append(model)
    found = Preflight(downloads, unreachable)
    # A cluster's nodes have memory of their own.
    if not models or all(plan.recipe.execution.where == "slurm" for plan in plans):
        return found
    # One that is used in fitting stays where the training is.
    fitted = {model for plan in plans for model in plan.recipe.model.pretrained()}
    moved = [model for model in models if model not in fitted and is_too_large_for_gpu(model)]
    found = replace(found, why_no_gpu=devices.why_no_gpu(), too_large_for_gpu=[model.name for model in moved])
    each = []
    for model in models:
        with placed({model} - fitted):
            each.append(_with_memory(found, model, queued))
    return max(each, key=lambda one: (not one.fits, one.memory_bytes))


def _with_memory(found: Preflight, model: Pretrained, queued: bool) -> Preflight:
    total = devices.memory_bytes()
    return replace(
        found,
        largest=model.name,
        memory_bytes=memory_needed(model),
        total_bytes=total,
        free_bytes=None if queued else min(devices.free_bytes(), total),
        can_swap=devices.device_kind() != "cuda",
        device=devices.device_name(),
    )
