"""Models: the only stages that see a label, and then only inside a training fold."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from types import MappingProxyType
from typing import Any, ClassVar

import numpy as np

from ..data.corpus import Label, Recording, Speakers, Turn
from ..data.targets import Target, Task
from ..data.visits import person_of
from ..support.errors import UserError
from .assessment import Assessment
from .kinds import Encoder
from .schedule import Schedule
from .stage import Stage
from .views import View

# What a fitted model is saved as: dictionaries, at any depth, of numpy arrays, scikit-learn estimators and what
# JSON can hold.
State = dict[str, Any]


@dataclass(frozen=True)
class Example:
    """One person or visit, without the label. `copy` is 0 for the original, and counts up for augmented copies.

    `features` has a (steps, width) array for each of the model's encoders, with the person's recordings one after
    another, and `steps` says how many rows each recording gave. A feature is absent where there was nothing to encode.
    `recordings` load their audio only when asked, and are never augmented.
    """

    participant: str
    recordings: Sequence[Recording] = ()
    features: Mapping[str, np.ndarray] = field(default_factory=dict)
    steps: Mapping[str, Sequence[int]] = field(default_factory=dict)
    assessment: Assessment | None = None
    attributes: Mapping[str, Label] = field(default_factory=dict)
    copy: int = 0

    @property
    def person(self) -> str:
        """What all of a person's visits and copies share. A split inside `fit` must keep each person whole."""
        return person_of(self.participant)

    @property
    def turns(self) -> list[Turn]:
        return [turn for recording in self.recordings for turn in recording.turns]

    def by_recording(self) -> list["Example"]:
        """An example for each recording. A feature of the whole person, such as a summary's, goes to all of them."""
        pieces = {name: np.split(self.features[name], np.cumsum(steps)[:-1]) for name, steps in self.steps.items()}
        examples = []
        for index, recording in enumerate(self.recordings):
            features = {**self.features, **{name: own[index] for name, own in pieces.items()}}
            present = {name: rows for name, rows in features.items() if len(rows)}
            examples.append(replace(self, recordings=[recording], features=present, steps={}))
        return examples

    def by_step(self, name: str) -> list["Example"]:
        """An example for each step of one feature, with no other."""
        return [replace(self, features={name: row[None]}, steps={}) for row in self.features[name]]


@dataclass(frozen=True)
class Labelled:
    examples: Sequence[Example]
    labels: np.ndarray

    def __add__(self, other: "Labelled") -> "Labelled":
        return Labelled([*self.examples, *other.examples], np.concatenate([self.labels, other.labels]))

    def take(self, indices: Iterable[int]) -> "Labelled":
        kept = list(indices)
        return Labelled([self.examples[index] for index in kept], self.labels[kept])

    def originals(self) -> "Labelled":
        return self.take(index for index, example in enumerate(self.examples) if example.copy == 0)

    def expand(self, pieces: Callable[[Example], Sequence[Example]]) -> "Labelled":
        """Replace each example by its pieces, each with its label."""
        groups = [pieces(example) for example in self.examples]
        return Labelled([piece for group in groups for piece in group], self.labels.repeat([*map(len, groups)]))


@dataclass(frozen=True)
class FoldData:
    """All that a model may learn from.

    A model that stops early or tunes fits on `train` and judges on `validation`. Any other fits on `whole`, which is
    both together unless the validation people are a corpus's official dev split.

    Only the leak audit sets `everyone`, test people included. A model that `chooses_features` then chooses on them.
    """

    train: Labelled
    validation: Labelled
    whole: Labelled
    target: Target
    schedule: Schedule
    seed: int
    report: Callable[[float, str], None] = lambda share_done, detail: None
    everyone: Labelled | None = None

    def without(self, unseen: Sequence[Example]) -> "FoldData":
        """With none of these people's visits or copies."""
        gone = {example.person for example in unseen}
        train, validation, whole = (
            side.take(row for row, example in enumerate(side.examples) if example.person not in gone)
            for side in (self.train, self.validation, self.whole)
        )
        # In a very small corpus one side may be left with nobody.
        train, validation = (side if side.examples else whole for side in (train, validation))
        return replace(self, train=train, validation=validation, whole=whole)


@dataclass(frozen=True)
class Terms:
    """Words or named features. `weights` has a row for each, and a column for each of the model's outputs.

    `values` has a row for each example and a column for each term, and may be sparse. A word's is 0 where not said.
    """

    names: Sequence[str]
    weights: np.ndarray
    values: Any
    are_words: bool = False


class Fitted(ABC):
    """`curve` has a row of losses for each epoch. `choices` names what the fit settled by itself, such as a penalty.

    `without` takes a mask over the rows of `FoldData.whole`, and gives those rows' outputs from the model as it would
    be without them. The fold's thresholds are chosen from it. `refittable` sets it for a model that is quick to fit.
    """

    curve: Sequence[Mapping[str, float]] = ()
    choices: Mapping[str, float | str] = MappingProxyType({})
    parameters: int | None = None
    without: Callable[[np.ndarray], np.ndarray] | None = None

    @abstractmethod
    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        """A row for each example: one number, or a probability for each class."""

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        """For the run's page. `held_out` are the fold's test people, whose predictions have already been made."""
        return ()

    def explain(self, example: Example) -> Sequence[View]:
        """For this test participant's page."""
        return ()

    def terms(self, examples: Sequence[Example]) -> Sequence[Terms]:
        """What the model weighs, with these examples' values. It is asked of a restored model, and only on request."""
        return ()

    def cautions(self, example: Example) -> Sequence[str]:
        """Sentences to show beside a new person's prediction."""
        return ()

    def cannot_read(self, example: Example) -> str | None:
        """Why a new person gives this model nothing to go on, in a few words. Their recording is then refused."""
        return None

    def state(self) -> State | None:
        """What `Model.restore` needs. None means that the model cannot be kept."""
        return None


def refittable(fit: Callable[[Any, FoldData], Fitted]) -> Callable[..., Fitted]:
    """Decorates a `fit` so quick that each fold can repeat it three times, to choose its thresholds."""

    @wraps(fit)
    def wrapper(self: Any, data: FoldData) -> Fitted:
        def without(left_out: np.ndarray) -> np.ndarray:
            asked = data.whole.take(np.flatnonzero(left_out)).examples
            return fit(self, replace(data.without(asked), report=lambda *_: None)).predict(asked)

        fitted = fit(self, data)
        fitted.without = without
        return fitted

    return wrapper


def predict(fitted: Fitted, examples: Sequence[Example], target: Target) -> np.ndarray:
    outputs, shape = np.asarray(fitted.predict(examples), dtype=float), (len(examples), target.outputs)
    if outputs.shape != shape:
        raise UserError(f"The model must predict an array of shape {shape}, not {outputs.shape}.")
    if not np.isfinite(outputs).all():
        raise UserError("The model predicted values that are not finite; lower its learning rate.")
    return target.on_scale(outputs)


@dataclass(frozen=True)
class RowSplit:
    train: Labelled
    validation: Labelled
    test: Labelled


@dataclass(frozen=True)
class PublishedFigures:
    """A row of a paper's table. `corpus` names a corpus format."""

    configuration: str
    corpus: str
    metrics: Mapping[str, float]


@dataclass(frozen=True)
class Paper:
    """How a method's paper evaluated it, faults included. Only the leak audit ever calls `split`.

    `split` is given every labelled example (augmented copies too), the run's honest folds, the target and a seed.
    """

    protocol: str
    split: Callable[[Labelled, Sequence[RowSplit], Target, int], Sequence[RowSplit]]
    figures: Sequence[PublishedFigures] = ()
    # In place of a `protocol` that speaks of augmented copies, for a run that has none.
    protocol_without_copies: str | None = None


class Model(Stage):
    kind = "model"
    # The forms of target that it can predict, its favourite first.
    tasks: ClassVar[tuple[Task, ...]] = ("regression", "classification")
    follows_schedule: ClassVar[bool] = False
    # Whether the target must be an instrument's total, and so have `ends`.
    needs_scale: ClassVar[bool] = False

    def possible_tasks(self) -> tuple[Task, ...]:
        """`tasks`, unless its options narrow them."""
        return self.tasks

    def encoders(self) -> dict[str, Encoder]:
        """What to extract, under which names. By default, every option that holds an encoder."""
        return {key: value for key, value in self.options().items() if isinstance(value, Encoder)}

    def reads_words_of(self) -> Speakers | None:
        """Whose words the model reads from `Example.turns` itself."""
        return None

    def reads_audio(self) -> bool:
        """Whether the model loads audio from `Example.recordings` itself."""
        return False

    def reads_attributes(self) -> Sequence[str]:
        """The corpus columns that the model wants in `Example.attributes`."""
        return ()

    def needs_llm(self) -> bool:
        return False

    def chooses_features(self) -> bool:
        """Whether `fit` picks among its features, so that the leak audit should show it picking on everyone too."""
        return False

    def spares_validation(self) -> bool:
        """Whether it never fits on `FoldData.validation`, so that those people can choose the fold's thresholds."""
        return self.follows_schedule

    def paper(self) -> Paper | None:
        return None

    @abstractmethod
    def fit(self, data: FoldData) -> Fitted: ...

    def restore(self, state: State, target: Target) -> Fitted:
        """The fitted model whose `state()` this was."""
        raise UserError(f"The model {self.name} cannot be loaded again; its plugin needs a restore method.")
