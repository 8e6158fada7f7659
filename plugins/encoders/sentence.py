"""Sentence embeddings."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Self

import numpy as np

from ...core import Languages, Pretrained, TextEncoder, device
from ..readability import able_to_read, sentence_encoder

_TEXTS_IN_A_BATCH = 32


class Embedder:
    def __init__(self, model: str, *, rough: bool = False) -> None:
        """`rough` computes in 8 bits, which is twice as fast on many CPUs and good enough to rank passages."""
        from sentence_transformers import SentenceTransformer

        from ...core.compute import Budget, for_inference, to_eight_bits

        network = SentenceTransformer(str(Pretrained(sentence_encoder(model)).folder()), device=str(device()))
        if rough and device().type == "cpu":
            to_eight_bits(network.float())
        self._network = for_inference(network)
        # One person's passages and sentences differ much in length, so a large batch of them would be mostly padding.
        self._texts_at_once = Budget(on_cpu=3 if rough else 32, per_gigabyte=16)

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each text. One that is too long for the model is read in pieces, and these are averaged."""
        pieces = [self._pieces(text) for text in texts]
        flat = [piece for own in pieces for piece in own]
        encode = partial(self._network.encode, flat, show_progress_bar=False, normalize_embeddings=True)
        vectors = np.asarray(self._texts_at_once.attempt(lambda size: encode(batch_size=size)))
        weighted = vectors * np.array([[len(piece) or 1] for piece in flat], dtype=np.float32)
        sums = np.add.reduceat(weighted, np.cumsum([0, *map(len, pieces[:-1])]))
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def _pieces(self, text: str) -> list[str]:
        spans = self._network.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        # Some room is left, since a piece that starts inside a word is tokenised differently.
        room = (self._network.max_seq_length or 512) - 8
        cuts = [0, *(start for start, _ in spans["offset_mapping"][room::room]), len(text)]
        return [text[start:end] for start, end in pairwise(cuts)]


class Sentence(TextEncoder):
    """One sentence-transformers embedding of the whole text."""

    name = "sentence"

    model: str = "auto"
    """A hub name or a folder. `auto` and `auto-small` choose a model that reads the corpus's language."""

    def for_languages(self, languages: Languages) -> Self:
        return able_to_read(self, "model", languages)

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(sentence_encoder(self.model))]

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(self.model)

    def encode(self, text: str) -> np.ndarray:
        return self._embedder.embed([text])

    def encode_each(self, texts: Sequence[str]) -> Iterator[np.ndarray]:
        for start in range(0, len(texts), _TEXTS_IN_A_BATCH):
            yield from self._embedder.embed(texts[start : start + _TEXTS_IN_A_BATCH])[:, None]
