"""Word counts with a linear model."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from ...core import CHINESE, Example, Speakers, State, Target, text_of, words_in
from .linear import LinearModel, describe_regression

# Marks a term that is part of a word, and so is not listed among the words.
_PART = " "
# What the vocabularies in workspaces of formats 1 and 2 were cut by.
_VERSION_1_WORD = rf"[{CHINESE}]|[^\W{CHINESE}]+"


class TfIdf(LinearModel):
    """A linear model on TF-IDF word weights, with the vocabulary taken from the training people."""

    name = "tfidf"
    version = 2
    restores = (1,)

    speakers: Speakers = "participant"
    """Whose words are counted."""
    ngrams: int = Field(default=1, ge=1, le=5)
    """The longest run of words that is counted. With 2, "not happy" counts as well as "not" and "happy"."""

    def describe(self, target: Target) -> str:
        whose = "Both speakers'" if self.speakers == "both" else f"The {self.speakers}'s"
        runs = f", and every run of up to {self.ngrams} words," * (self.ngrams > 1)
        return (
            f"{whose} turns in all their recordings were joined, put in lower case, and cut into words at Unicode's "
            "word boundaries (by ICU), which keep “don't” whole. Punctuation was dropped, and a Chinese word's "
            "characters also counted singly. "
            f"Every word{runs} in the training texts was a term, with no stop list and no least frequency. A term's "
            "value was (1 + ln count) × (1 + ln((1 + n) / (1 + d))), where d of the n training texts held it, and "
            f"each text's values were scaled to unit Euclidean length. {describe_regression(target)}"
        )

    def reads_words_of(self) -> Speakers:
        return self.speakers

    def learn_inputs(self, examples: Sequence[Example]) -> State:
        texts = self._texts(examples)
        # A fold in which nobody says a word still needs one column.
        counter = _counter(analyzer=self._terms).fit(texts if any(map(words_in, texts)) else ["nothing"])
        return {"vocabulary": counter.get_feature_names_out().tolist(), "idf": counter.idf_, "words": "icu"}

    def matrix(self, examples: Sequence[Example], inputs: State) -> Any:
        earlier = {"token_pattern": _VERSION_1_WORD, "ngram_range": (1, self.ngrams)}
        counter = _counter(
            vocabulary=inputs["vocabulary"], **{"analyzer": self._terms} if "words" in inputs else earlier
        )
        counter.idf_ = inputs["idf"]
        return counter.transform(self._texts(examples))

    def names(self, inputs: State) -> Sequence[str | None]:
        return [None if term.startswith(_PART) else term for term in inputs["vocabulary"]]

    def _texts(self, examples: Sequence[Example]) -> list[str]:
        return [text_of(example.turns, self.speakers) for example in examples]

    def _terms(self, text: str) -> list[str]:
        """A Chinese character has a meaning of its own, by which a rare word is like the common ones that share it."""
        words = words_in(text)
        runs = [" ".join(words[at : at + n]) for n in range(2, self.ngrams + 1) for at in range(len(words) - n + 1)]
        longer = "" if text.isascii() else "".join(word for word in words if len(word) > 1)
        return [*words, *runs, *(_PART + character for character in re.findall(f"[{CHINESE}]", longer))]


def _counter(**options: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer

    return TfidfVectorizer(sublinear_tf=True, **options)
