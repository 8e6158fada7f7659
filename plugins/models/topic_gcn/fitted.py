"""One fold's graph model, as plain arrays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np
from scipy.special import softmax

from ....core import Example, Fitted, State, Target, UserError, View
from . import GraphModel, views
from .documents import LAST_OF_THE_ALPHABETS, Document
from .nodes import Matrix, SharedNodes
from .topics import Topics
from .vectors import WordVectors
from .vocabulary import Vocabulary


@dataclass(frozen=True)
class Network:
    """`votes` has the logits that each node passes on: its hidden state times `second`."""

    first: np.ndarray
    first_bias: np.ndarray
    second: np.ndarray
    second_bias: np.ndarray
    votes: np.ndarray

    def hidden(self, gathered: Matrix) -> np.ndarray:
        return np.maximum(gathered @ self.first + self.first_bias, 0)

    def logits(self, edges: Matrix, gathered: Matrix) -> np.ndarray:
        """Of documents outside the graph, from what `SharedNodes.attach` gives."""
        return self.received(edges) + self.hidden(gathered) @ self.second

    def received(self, edges: Matrix) -> np.ndarray:
        """With rows of the graph's adjacency, those nodes' logits."""
        return edges @ self.votes[: edges.shape[1]] + self.second_bias


@dataclass
class FittedGraph(Fitted):
    """`node_probabilities` covers the shared nodes and then `people`. A restored model has neither.

    `common` are the words that enough training people said for a view to show them.
    """

    model: GraphModel
    nodes: SharedNodes
    network: Network
    target: Target
    common: frozenset[str]
    node_probabilities: np.ndarray = field(default_factory=lambda: np.zeros(0))
    people: Sequence[str] = ()

    @classmethod
    def restore(cls, model: GraphModel, state: State, target: Target) -> "FittedGraph":
        words, vectors, topics = (state["nodes"][part] for part in ("vocabulary", "vectors", "topics"))
        nodes = SharedNodes(Vocabulary(**words), vectors and WordVectors(**vectors), topics and Topics(**topics))
        # A stored model from before ICU met the same words only in the scripts that have spaces and no vowel signs.
        if "words" not in state and max(nodes.vocabulary.words) > LAST_OF_THE_ALPHABETS:
            raise UserError("An earlier release cut this model's script into words differently; launch its run again.")
        return cls(model, nodes, Network(**state["network"]), target, frozenset(state.get("common", ())))

    def state(self) -> State:
        parts = {"nodes": asdict(self.nodes), "network": asdict(self.network), "common": sorted(self.common)}
        return parts | {"words": "icu"}

    def logits(self, examples: Sequence[Example]) -> np.ndarray:
        return self.network.logits(*self.nodes.attach(documents_of(self.model, examples)))

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        return softmax(self.logits(examples), axis=1)

    def cannot_read(self, example: Example) -> str | None:
        (document,) = documents_of(self.model, [example])
        is_known = self.nodes.vocabulary.weights([document.tokens]).count_nonzero()
        return None if is_known else "it has no word that the model knows"

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        if not self.people:
            return ()
        return views.of_graph(self.nodes, self.common, self.people, self.node_probabilities, self.target.group_names)

    def explain(self, example: Example) -> Sequence[View]:
        """Once it is known which hidden units fire, the log-odds are a sum over words and topics, plus the biases."""
        nodes, network, documents = self.nodes, self.network, documents_of(self.model, [example])
        edges, (own_words, amounts) = nodes.edges(documents), nodes.ingredients(documents)
        neighbours, own_features = nodes.features[edges.indices], nodes.embed(own_words)
        amounts = amounts.toarray()[0]
        gathered = (edges.data @ neighbours + amounts @ own_features).astype(np.float32)[None]
        winner, rival = np.argsort(-network.logits(edges, gathered)[0], kind="stable")[:2]
        firing = network.hidden(gathered)[0] > 0
        by_feature = network.first @ (firing * (network.second[:, winner] - network.second[:, rival]))
        votes = network.votes[edges.indices]
        pushes = edges.data * (votes[:, winner] - votes[:, rival] + neighbours @ by_feature)
        words = Counter(dict(zip(own_words, (amounts * (own_features @ by_feature)).tolist(), strict=True)))
        topics, vocabulary, topic_names = {}, nodes.vocabulary.words, views.topic_names(nodes, self.common)
        for node, push in zip(edges.indices.tolist(), pushes.tolist(), strict=True):
            if node < len(vocabulary):
                words[vocabulary[node]] += push
            else:
                topics[topic_names[node - len(vocabulary)]] = push
        names = self.target.group_names
        return [views.of_prediction(words, topics, self.common, names[winner], names[rival])]


def documents_of(model: GraphModel, examples: Sequence[Example]) -> tuple[Document, ...]:
    return tuple(Document.of(example, model.speakers, model.stop_words) for example in examples)
