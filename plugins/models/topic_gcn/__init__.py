"""Graph convolution over words, documents and topics: Topic-GCN, and its ancestor InducT-GCN."""

import importlib.util
from typing import ClassVar, Literal, Self

from pydantic import Field

from ....core import Encoder, Fitted, FoldData, Languages, Model, Paper, Speakers, State, Target, UserError, refittable
from ...readability import able_to_read
from ..papers import TOPIC_GCN
from .documents import PASSAGES, PassageEmbeddings, StopWords


class GraphModel(Model):
    tasks = ("classification",)
    weight_decay: ClassVar[float] = 0
    # Each class counts equally in the loss, and the best step is that with the best macro-F1.
    balanced: ClassVar[bool] = False
    biases: ClassVar[bool] = False
    # Dropout also reaches the first layer's messages.
    input_dropout: ClassVar[bool] = False

    speakers: Speakers = "participant"
    """Whose words are read."""
    stop_words: StopWords = "grammar"
    """The English words to ignore. The papers' lists, `scikit-learn` and `nltk`, drop `not` and the like."""
    window: int = Field(default=3, ge=2)
    """Two words are joined where they share a window of this many words more often than by chance."""
    width: int = Field(default=64, ge=1)
    """Of the hidden layer."""
    dropout: float = Field(default=0.5, ge=0, lt=1)
    """The share of the hidden layer that each training step leaves out."""
    learning_rate: float = Field(default=6e-3, gt=0)
    """Constant over the steps for AdamW. Otherwise it falls to 0."""
    steps: int = Field(default=50, ge=1)
    """The most optimiser steps. Each one sees the whole graph."""
    patience: int = Field(default=2500, ge=1)
    """Where the best step is kept, stop after this many steps without a better one."""

    def reads_words_of(self) -> Speakers:
        return self.speakers

    def restore(self, state: State, target: Target) -> Fitted:
        from .fitted import FittedGraph

        return FittedGraph.restore(self, state, target)


class TopicGCN(GraphModel):
    """A graph of the training interviews, their most telling words and their topics. Others attach to it one by one."""

    name = "topic-gcn"
    version = 3
    restores = (1, 2)
    weight_decay = 0.01
    balanced = True

    words: int = Field(default=1000, ge=1)
    """How many words become nodes: those that differ most between the classes, by ANOVA."""
    features: Literal["fasttext", "one-hot"] = "one-hot"
    """What a node starts with. FastText is an extra, and is trained on the training people's words."""
    topics: Literal["lsa", "lda", "bertopic"] | None = "lda"
    """How the topic nodes are found. BERTopic is an extra."""
    topic_count: int | None = Field(default=13, ge=2)
    """For LSA and LDA. Empty means the most coherent by Cv of 2 to 20, 30 and 40."""
    passage_words: int = Field(default=300, ge=5)
    """Topics are found in passages of this many words."""
    lda_passes: int = Field(default=10, ge=1)
    """LDA's passes over the passages."""
    embedding_model: str = "auto-small"
    """For BERTopic: a hub name or a folder. `auto-small` chooses a model that reads the corpus's language."""
    smallest_topic: int | None = Field(default=None, ge=2)
    """For BERTopic, in passages. Empty means 10, or a tenth of the passages (at least 2) where that is fewer."""
    graph: Literal["symmetric", "one-way"] = "symmetric"
    """In the `one-way` graph of the authors' release, documents receive nothing from words during training."""
    optimiser: Literal["proportional", "adamw"] = "proportional"
    """The paper's AdamW learns as much from a word that one person said as from a common one. The default does not."""
    keep: Literal["last", "best"] = "last"
    """`last` learns from all the training people. `best` is the paper's: the step with the best validation macro-F1."""
    noisy_states: bool = False
    """Predict from the word and topic states of a training step, dropout included, as the authors' release does."""

    def for_languages(self, languages: Languages) -> Self:
        return able_to_read(self, "embedding_model", languages) if self.topics == "bertopic" else self

    def encoders(self) -> dict[str, Encoder]:
        if self.topics != "bertopic":
            return {}
        return {PASSAGES: PassageEmbeddings(reads=self.speakers, model=self.embedding_model, words=self.passage_words)}

    def check(self) -> None:
        if self.features == "fasttext" and not importlib.util.find_spec("gensim"):
            raise UserError(
                "FastText is an extra; run `python launch.py install fasttext` (it needs Python 3.13 or earlier), or "
                "set model.features to one-hot."
            )
        if self.topics == "bertopic" and not importlib.util.find_spec("bertopic"):
            raise UserError(
                "BERTopic is an extra; run `python launch.py install bertopic`, or set model.topics to lda."
            )

    def describe(self, target: Target) -> str:
        return f"{self.__doc__} Each class counted equally in the loss, and the weight decay was {self.weight_decay}."

    def paper(self) -> Paper | None:
        return TOPIC_GCN if self.keep == "best" else None

    def spares_validation(self) -> bool:
        return self.keep == "best"

    def fit(self, data: FoldData) -> Fitted:
        from .methods import fit_topic_gcn

        return (refittable(fit_topic_gcn) if self.keep == "last" else fit_topic_gcn)(self, data)


class InducTGCN(GraphModel):
    """Topic-GCN's ancestor: a graph of the training texts and all their recurring words, with no topics."""

    name = "induct-gcn"
    version = 2
    restores = (1,)
    biases = input_dropout = True
    optimiser: ClassVar[str] = "adamw"
    noisy_states: ClassVar[bool] = False

    window: int = Field(default=20, ge=2)
    """Two words are joined where they share a window of this many words more often than by chance."""
    width: int = Field(default=200, ge=1)
    """Of the hidden layer."""
    learning_rate: float = Field(default=0.02, gt=0)
    """Constant over the steps."""
    steps: int = Field(default=200, ge=1)
    """The most optimiser steps. Each one sees the whole graph."""
    patience: int = Field(default=50, ge=1)
    """Stop after this many steps without a lower loss on a tenth of the training people. The best is kept."""

    def fit(self, data: FoldData) -> Fitted:
        from .methods import fit_induct_gcn

        return fit_induct_gcn(self, data)


MODELS = [TopicGCN, InducTGCN]
