"""What a language model has in mind as it is about to answer a question on a text."""

import numpy as np
from pydantic import Field

from ...core import Question, TextEncoder
from ..strategies.dialogue import Line, halve_until
from .local import LocalChat


class HiddenState(LocalChat, TextEncoder):
    """A chat model's hidden state as it is about to answer a question on the text. A long text gives several steps."""

    name = "hidden-state"
    version = 3
    restores = (2,)

    question_prompt: str = "How much is this person struggling, from 0 (not at all) to 9 (extremely)? Give one digit."
    """Follows the text. The state holds most about what this asks."""
    step_tokens: int = Field(default=512, ge=32)
    """The most tokens of text in one step."""

    def encode(self, text: str) -> np.ndarray:
        chat = self._chat
        pieces = halve_until(Line("participant", text, (0,)), lambda piece: len(chat.tokens(piece)) <= self.step_tokens)
        questions = [Question([{"role": "user", "content": f"{p}\n\n{self.question_prompt}"}], ()) for p in pieces]
        return np.array([chat.consider([question])[0].state for question in questions])
