"""Language models, and the strategies that question them about an interview."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np

from ..data.corpus import Turn
from ..data.instrument import Instrument
from ..support.errors import UserError
from .assessment import Assessment, Message
from .kinds import Extractor
from .stage import Stage

# Choices that together are this much less likely than the model's favourite token say nothing of its answer.
_LEAST_ODDS = 0.02


@dataclass(frozen=True)
class Request:
    """A temperature of 0 is greedy. `schema` is a JSON schema that the reply should follow, where the model can be held
    to one. `on_text` may be called with the first sample's text as it grows. If it raises, the request ends with
    that error."""

    messages: Sequence[Message]
    max_tokens: int
    samples: int = 1
    temperature: float = 0.0
    top_p: float = 1.0
    seed: int = 0
    schema: Mapping[str, Any] | None = None
    on_text: Callable[[str], None] | None = None


@dataclass(frozen=True)
class Reply:
    """`failure` is a sentence that says why there is no answer, such as a server's content filter."""

    text: str
    cut_short: bool = False
    failure: str | None = None


@dataclass(frozen=True)
class Question:
    """A request whose reply starts with one of `choices`. No two choices may start with the same token.

    `opening` is written into the reply before the choice. Only a model that `continues_replies` is given one.
    `sentences` are pieces of the last message, in order, which the model may report on. With `may_skim`, a model that
    is known to have taken a text in by its middle layer may spare the later ones.
    """

    messages: Sequence[Message]
    choices: Sequence[str]
    opening: str = ""
    sentences: Sequence[str] = ()
    may_skim: bool = False

    def as_messages(self) -> list[Message]:
        opened: list[Message] = [{"role": "assistant", "content": self.opening}] if self.opening else []
        return [*self.messages, *opened]


@dataclass(frozen=True)
class Choice:
    """The probabilities of a question's choices, and the model's hidden state as it chose.

    `held` is how much of all the model's probability the choices had. `failure` says why there are no probabilities.
    For each of the question's `sentences`, `attention` is the share that the opening paid to it, and `sentence_states`
    has the mean hidden state of its tokens.
    """

    probabilities: list[float] | None
    state: np.ndarray | None = None
    held: float | None = None
    failure: str | None = None
    attention: np.ndarray | None = None
    sentence_states: np.ndarray | None = None

    @classmethod
    def among(cls, chances: Sequence[float], likeliest: float, state: np.ndarray | None = None) -> Self:
        """From each choice's probability among all tokens, and that of the likeliest token of all."""
        if not (held := sum(chances)) > _LEAST_ODDS * likeliest:
            return cls(None, state, held, "The model gave the choices almost no probability; try another model.")
        return cls([chance / held for chance in chances], state, held)


class Strategy(Stage):
    kind = "prompting strategy"

    speakers: Literal["both", "participant"] = "participant"
    """Whose words the model is shown. An interviewer's follow-up questions can give the label away."""
    instrument: str | None = None
    """The instrument that is scored. Empty means the target's, or else the corpus's first."""

    _questionnaire: Instrument | None = None

    def about(self, instrument: Instrument) -> Self:
        """A copy that scores this instrument."""
        copy = self.model_copy()
        copy.release()
        copy._questionnaire = instrument
        return copy

    @property
    def questionnaire(self) -> Instrument:
        """The instrument to score, which a run sets before it asks anything."""
        if not self._questionnaire:
            raise UserError(f"The strategy {self.name} has no instrument yet; give it one with `about`.")
        return self._questionnaire

    def identity(self) -> Any:
        return [super().identity(), self.questionnaire.wording()]

    def prepare(self, dialogues: Iterable[Sequence[Turn]]) -> None:
        """Do the work that needs another model now, and let that go, before the language model is loaded."""

    @abstractmethod
    def assess(self, turns: Sequence[Turn], model: "LanguageModel") -> Assessment:
        """Record every prompt and reply. A reply that gives no answer is a failed sample, never a default score."""


class LanguageModel(Extractor):
    """Requests come in batches, so that an implementation can read their common beginning once."""

    kind = "language model"
    # Whether it heeds a question's `opening`, and whether `consider` gives hidden states.
    continues_replies: ClassVar[bool] = False
    gives_states: ClassVar[bool] = False
    # Whether asking again always gives the same reply. If not, a new run asks again wherever a reply failed.
    repeats_itself: ClassVar[bool] = False

    model: str
    strategy: Strategy
    """How the model is questioned."""

    @abstractmethod
    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        """The samples of each request."""

    @abstractmethod
    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        """For each question, probabilities over its choices that sum to 1, or None if the model gave none of them."""

    def consider(self, questions: Sequence[Question]) -> list[Choice]:
        return [Choice(probabilities) for probabilities in self.choose(questions)]

    def warm_up(self) -> None:
        """Get ready to be asked, if that takes long. A run then shows it as a step of its own."""

    def concessions(self) -> list[str]:
        """A sentence for each thing that has so far been done otherwise than asked. The run's page shows them."""
        return []

    @abstractmethod
    def count_tokens(self, text: str) -> int: ...

    @abstractmethod
    def context_tokens(self) -> int:
        """How long a prompt and its reply may be together."""

    @property
    def title(self) -> str:
        return f"{self.strategy.name} on {self.model.rstrip('/').rpartition('/')[2]}"
