"""Models: the only stages that see a label, and then only inside a training fold."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from .assessment import Assessment
from .corpus import Label, Speakers, Turn
from .kinds import Encoder
from .stage import Options, Stage
from .targets import Target, Task


@dataclass(frozen=True)
class Example:
    """One person, without the label. `copy` is 0 for the original, and counts up for augmented copies.

    `features` has a (steps, width) array for each of the model's encoders, with the person's recordings one after
    another. A summary's is absent where the language model gave none.
    """

    participant: str
    turns: Sequence[Turn] = ()
    features: Mapping[str, np.ndarray] = field(default_factory=dict)
    assessment: Assessment | None = None
    attributes: Mapping[str, Label] = field(default_factory=dict)
    copy: int = 0


@dataclass(frozen=True)
class Labelled:
    examples: Sequence[Example]
    labels: np.ndarray

    def __add__(self, other: "Labelled") -> "Labelled":
        return Labelled([*self.examples, *other.examples], np.concatenate([self.labels, other.labels]))

    def originals(self) -> "Labelled":
        kept = [index for index, example in enumerate(self.examples) if example.copy == 0]
        return Labelled([self.examples[index] for index in kept], self.labels[kept])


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


@dataclass(frozen=True)
class FoldData:
    """All that a model may learn from.

    A model that stops early or tunes fits on `train` and judges on `validation`. Any other fits on `whole`, which is
    both together unless the validation people are a corpus's official dev split.
    """

    train: Labelled
    validation: Labelled
    whole: Labelled
    target: Target
    schedule: Schedule
    seed: int
    report: Callable[[float, str], None] = lambda share_done, detail: None


class Fitted(ABC):
    """`curve` has a row of figures for each epoch."""

    curve: Sequence[Mapping[str, float]] = ()
    parameters: int | None = None

    @abstractmethod
    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        """A row for each example: one number, or a probability for each class."""


class Model(Stage):
    kind = "model"
    # The forms of target that it can predict, its favourite first.
    tasks: ClassVar[tuple[Task, ...]] = ("regression", "classification")
    follows_schedule: ClassVar[bool] = False

    def encoders(self) -> dict[str, Encoder]:
        """What to extract, under which names. By default, every option that holds an encoder."""
        return {key: value for key, value in self.options().items() if isinstance(value, Encoder)}

    def reads_words_of(self) -> Speakers | None:
        """Whose words the model reads from `Example.turns` itself."""
        return None

    def reads_attributes(self) -> Sequence[str]:
        """The corpus columns that the model wants in `Example.attributes`."""
        return ()

    def needs_llm(self) -> bool:
        return False

    @abstractmethod
    def fit(self, data: FoldData) -> Fitted: ...
