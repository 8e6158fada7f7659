"""A person's words as tokens and as passages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from ....core import Example, Speakers, pieces_of, text_of, words_in
from ...encoders.sentence import Sentence

StopWords = Literal["grammar", "scikit-learn", "nltk", "none"]
Tokens = Sequence[str]
PASSAGES = "passages"
# Latin, Greek, Cyrillic and Armenian letters come before this character.
LAST_OF_THE_ALPHABETS = "\u058f"

# NLTK's English list, which is a download of its own, less the entries that can never be a token.
NLTK_STOP_WORDS = frozenset(
    words_in("""
    about above after again against ain all am an and any are aren as at be because been before being below between
    both but by can couldn did didn do does doesn doing don down during each few for from further had hadn has hasn
    have haven having he her here hers herself him himself his how if in into is isn it its itself just ll ma me mightn
    more most mustn my myself needn no nor not now of off on once only or other our ours ourselves out over own re same
    shan she should shouldn so some such than that the their theirs them themselves then there these they this those
    through to too under until up ve very was wasn we were weren what when where which while who whom why will with won
    wouldn you your yours yourself yourselves
    """)
)
# What is left of that list without negations and words of degree or direction, all of which tell of mood.
_GRAMMAR = NLTK_STOP_WORDS - frozenset(
    words_in("""
    no nor not ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan shouldn wasn weren won wouldn
    can against down up off out over under all few more most only too very again me my myself
    """)
)


def tokenise(text: str, stop_words: StopWords) -> list[str]:
    if stop_words == "scikit-learn":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS as ignored
    else:
        ignored = {"grammar": _GRAMMAR, "nltk": NLTK_STOP_WORDS, "none": frozenset()}[stop_words]
    # As in the papers, "don't" is "don", and a single letter of an alphabet is no word.
    parts = (part for word in words_in(text) for part in word.split("'"))
    return [part for part in parts if part not in ignored and (len(part) > 1 or part > LAST_OF_THE_ALPHABETS)]


def chunks(texts: Sequence[Tokens], size: int) -> list[Tokens]:
    return [tokens[first : first + size] for tokens in texts for first in range(0, len(tokens), size)]


def passages(text: str, words: int) -> list[str]:
    """The text as it was written, cut after every so many words."""
    pieces = [*pieces_of(text)]
    places = zip(accumulate(map(len, pieces), initial=0), pieces, strict=False)
    starts = [start for start, piece in places if tokenise(piece, "none")]
    return [text[start:end] for start, end in pairwise([0, *starts[words::words], len(text)])]


class PassageEmbeddings(Sentence):
    """A sentence embedding of each passage."""

    name = "passage-embeddings"

    words: int

    def encode(self, text: str) -> np.ndarray:
        return self._embedder.embed(passages(text, self.words))


@dataclass(frozen=True)
class Document:
    """One person's words, with a text for each recording. `embeddings` has a row for each passage, if any is needed."""

    texts: tuple[str, ...]
    stop_words: StopWords
    embeddings: np.ndarray | None = field(default=None, compare=False)

    @classmethod
    def of(cls, example: Example, speakers: Speakers, stop_words: StopWords) -> "Document":
        texts = (text_of(recording.turns, speakers) for recording in example.recordings)
        return cls(tuple(filter(None, texts)), stop_words, example.features.get(PASSAGES))

    @cached_property
    def tokens(self) -> list[str]:
        return tokenise(" ".join(self.texts), self.stop_words)
