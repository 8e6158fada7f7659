"""A chat model that runs on this machine."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import Field

from ...core import LanguageModel, Precision, Pretrained, Question, Reply, Request, Strategy
from ..strategies.items import Phq8Items

if TYPE_CHECKING:
    from .chat import ChatModel


class Transformers(LanguageModel):
    """A chat model from the Hugging Face hub or a folder, run on this machine."""

    name = "transformers"

    model: str = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
    """A hub name or a folder."""
    strategy: Strategy = Field(default_factory=Phq8Items)
    """How the model is questioned."""
    precision: Precision = "auto"
    """`auto` is bfloat16 on a GPU and float32 on a CPU. bfloat16 halves the memory."""
    context: int | None = Field(default=None, ge=256)
    """Tokens that a prompt and its reply may take. Empty means the model's own limit."""

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(self.model, self.precision)]

    @cached_property
    def _chat(self) -> "ChatModel":
        from .chat import ChatModel

        return ChatModel(self.pretrained()[0])

    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        return self._chat.generate(requests)

    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        return self._chat.choose(questions)

    def count_tokens(self, text: str) -> int:
        return len(self._chat.tokens(text))

    def context_tokens(self) -> int:
        return min(self.context or self._chat.context_tokens, self._chat.context_tokens)
