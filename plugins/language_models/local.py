"""A chat model that runs on this machine."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Self

from pydantic import Field

from ...core import (
    ChatPrecision,
    Choice,
    LanguageModel,
    Languages,
    Pretrained,
    Question,
    Reply,
    Request,
    Stage,
    Strategy,
)
from ..readability import able_to_read
from ..strategies.items import Items

if TYPE_CHECKING:
    from .chat import ChatModel


class LocalChat(Stage):
    model: str = "ibm-granite/granite-3.3-2b-instruct"
    """A hub name or a folder."""
    precision: ChatPrecision = "auto"
    """`auto` is bfloat16 on a GPU, but int8 on a small Mac. On a CPU it is int8 above a billion parameters."""
    depth: float = Field(default=0.58, gt=0, le=1)
    """The layer whose hidden state is read, as a share of the model's layers."""

    def for_languages(self, languages: Languages) -> Self:
        return able_to_read(self, "model", languages)

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.model, self.precision, may_shrink=True)]

    @cached_property
    def _chat(self) -> "ChatModel":
        from .chat import ChatModel

        return ChatModel(self.pretrained()[0], self.depth, states_only=not isinstance(self, LanguageModel))


class Transformers(LocalChat, LanguageModel):
    """A chat model from the Hugging Face hub or a folder, run on this machine."""

    name = "transformers"
    version = 3
    restores = (1, 2)
    continues_replies = True
    gives_states = True
    repeats_itself = True

    strategy: Strategy = Field(default_factory=Items)
    """How the model is questioned."""
    depth: float = Field(default=0.5, gt=0, le=1)
    """The layer whose hidden state is read, as a share of the model's layers. Skimming begins after it."""
    context: int | None = Field(default=None, ge=256)
    """Tokens that a prompt and its reply may take. Empty means the model's own limit."""

    def warm_up(self) -> None:
        _ = self._chat

    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        return self._chat.generate(requests)

    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        return [choice.probabilities for choice in self.consider(questions)]

    def consider(self, questions: Sequence[Question]) -> list[Choice]:
        return self._chat.consider(questions)

    def count_tokens(self, text: str) -> int:
        return len(self._chat.tokens(text))

    def context_tokens(self) -> int:
        return min(self.context or self._chat.context_tokens, self._chat.context_tokens)
