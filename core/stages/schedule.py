"""The options of the training loop. They are apart from it, since it imports torch."""

from typing import Literal

from pydantic import Field

from ..data.targets import Target
from ..support.devices import Precision
from ..support.options import Options


class Schedule(Options):
    """How a network is trained. The defaults are CIEDep-Net's."""

    epochs: int = Field(default=500, ge=1)
    """The most passes over the training people."""
    patience: int = Field(default=15, ge=1)
    """Stop after this many epochs without a better one."""
    keep: Literal["loss", "accuracy", "f1-and-uar", "last"] = "loss"
    """Which epoch's weights are kept: the best by this measure on the validation people, or the last, with no early
    stop. For a numeric target, every measure is the loss."""
    batch_size: int = Field(default=64, ge=1)
    """Examples in each optimiser step."""
    optimiser: Literal["adamw", "sgd", "adadelta"] = "adamw"
    """`sgd` has no momentum."""
    learning_rate: float = Field(default=1e-4, gt=0)
    """The peak rate. It warms up from a tenth of this."""
    warmup_epochs: int = Field(default=10, ge=0)
    """Epochs until the peak rate."""
    decay: Literal["cosine", "linear", "none"] = "cosine"
    """After the peak, the rate falls along a cosine to a hundredth, falls step by step to zero, or stays."""
    weight_decay: float = Field(default=5e-5, ge=0)
    """The optimiser's own decay of the weights."""
    decay_biases: bool = True
    """Whether weight decay also reaches biases and normalisation layers."""
    clip_norm: float | None = Field(default=None, gt=0)
    """Scale a step's gradient down to at most this norm."""
    loss: Literal["huber", "mse"] = "huber"
    """For a numeric target. Classes use cross-entropy."""
    weigh_classes: bool = True
    """Make each class count equally in the loss."""
    scale_target: bool = False
    """Standardise a numeric target with the training people's mean and deviation."""
    precision: Precision = "auto"
    """Of the training passes. `auto` is bfloat16 on a CUDA GPU that has it. Weights and predictions stay float32."""

    def describe(self, target: Target) -> str:
        weighted = ", with each class counting equally" if self.weigh_classes else ", with no class weights"
        numeric = {"huber": "Huber's loss", "mse": "the squared error"}[self.loss]
        numeric += " on the standardised outcome" * self.scale_target
        loss = f"cross-entropy{weighted}" if target.classes else numeric
        kept = (
            "The last epoch's weights were kept."
            if self.keep == "last"
            else f"It stopped after {self.patience} epochs without a better {self.keep if target.classes else 'loss'} "
            "on the validation people, and the best weights were kept."
        )
        return (
            f"The network minimised {loss}, by {self.optimiser} in batches of {self.batch_size} for at most "
            f"{self.epochs} epochs, with a weight decay of {self.weight_decay:g} and a peak learning rate of "
            f"{self.learning_rate:g} ({self.warmup_epochs} epochs of warm-up; decay: {self.decay}). {kept}"
        )
