"""Word counts with a linear model."""

from collections.abc import Sequence

from ...core import Example, Fitted, FoldData, Model, Speakers, text_of
from .linear import FittedLinear


class TfIdf(Model):
    """A linear model on TF-IDF word weights, with the vocabulary taken from the training people."""

    name = "tfidf"

    speakers: Speakers = "participant"
    """Whose words are counted."""

    def reads_words_of(self) -> Speakers:
        return self.speakers

    def fit(self, data: FoldData) -> Fitted:
        from sklearn.feature_extraction.text import TfidfVectorizer

        def texts(examples: Sequence[Example]) -> list[str]:
            return [text_of(example.turns, self.speakers) for example in examples]

        # Chinese has no spaces, so each of its characters counts as a word.
        counter = TfidfVectorizer(token_pattern=r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+", sublinear_tf=True)
        counter.fit(texts(data.whole.originals().examples))
        return FittedLinear(lambda examples: counter.transform(texts(examples)), data)
