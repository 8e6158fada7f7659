"""The options of the training loop. They are apart from it, since it imports torch."""

from typing import Literal

from pydantic import Field

from .stage import Options


class Schedule(Options):
    """How a network is trained. The defaults are CIEDep-Net's."""

    epochs: int = Field(500, ge=1)
    """The most passes over the training people."""
    patience: int = Field(15, ge=1)
    """Stop after this many epochs without a lower validation loss. The best epoch's weights are kept."""
    batch_size: int = Field(64, ge=1)
    """Examples in each optimiser step."""
    learning_rate: float = Field(1e-4, gt=0)
    """AdamW's peak rate. It warms up from a tenth of this, then falls along a cosine to a hundredth."""
    warmup_epochs: int = Field(10, ge=0)
    """Epochs until the peak rate."""
    weight_decay: float = Field(5e-5, ge=0)
    """AdamW's decay, on every parameter."""
    loss: Literal["huber", "mse"] = "huber"
    """For a numeric target. Classes use cross-entropy, weighted so that each class counts equally."""
    scale_target: bool = False
    """Standardise a numeric target with the training people's mean and deviation."""
