"""BERT as a text embedding."""

from typing import TYPE_CHECKING, Self

import numpy as np

from ...core import Languages, TextEncoder
from ..readability import able_to_read
from .tunable import TunableEncoder

if TYPE_CHECKING:
    from .pooled import Pooled


class Bert(TunableEncoder, TextEncoder):
    """BERT's pooler output. A text that is too long for the model is read in pieces, and these are averaged."""

    name = "bert"

    model: str = "google-bert/bert-base-multilingual-uncased"
    """A hub name or a folder."""

    def for_languages(self, languages: Languages) -> Self:
        return able_to_read(self, "model", languages)

    def build(self) -> "Pooled":
        from .pooled import PooledBert

        return PooledBert(self.model)

    def encode(self, text: str) -> np.ndarray:
        return self._vector(text)
