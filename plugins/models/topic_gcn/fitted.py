"""One fold's graph model."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from scipy.special import softmax

from ....core import FEWEST_SPEAKERS, Example, Fitted, Labelled, State, Target, UserError, View
from . import GraphModel, views
from .documents import LAST_OF_THE_ALPHABETS, Document
from .network import Network, Trained
from .nodes import SharedNodes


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
    node_probabilities: np.ndarray | None = None
    people: Sequence[str] = ()

    @classmethod
    def of(
        cls, model: GraphModel, nodes: SharedNodes, trained: Trained, people: Labelled, target: Target
    ) -> "FittedGraph":
        documents = (Document.of(example, model.speakers, model.stop_words) for example in people.examples)
        ids = [example.participant for example in people.examples]
        said = defaultdict(set)
        for example, document in zip(people.examples, documents, strict=True):
            said[example.person].update(document.tokens)
        speakers = Counter(word for words in said.values() for word in words)
        common = frozenset(word for word, count in speakers.items() if count >= FEWEST_SPEAKERS)
        fitted = cls(model, nodes, trained.network, target, common, trained.node_probabilities, ids)
        fitted.curve, fitted.parameters = trained.curve, trained.parameters
        return fitted

    @classmethod
    def restore(cls, model: GraphModel, state: State, target: Target) -> "FittedGraph":
        nodes, network = SharedNodes.restore(state["nodes"]), Network(**state["network"])
        # A stored model from before ICU met the same words only in the scripts that have spaces and no vowel signs.
        if "words" not in state and max(nodes.vocabulary.words) > LAST_OF_THE_ALPHABETS:
            raise UserError("An earlier release cut this model's script into words differently; launch its run again.")
        return cls(model, nodes, network, target, frozenset(state.get("common", ())))

    def state(self) -> State:
        parts = {"nodes": self.nodes.state(), "network": asdict(self.network), "common": sorted(self.common)}
        return parts | {"words": "icu"}

    def predict(self, examples: Sequence[Example]) -> np.ndarray:
        return softmax(self.network.logits(*self.nodes.attach([*map(self._document, examples)])), axis=1)

    def cannot_read(self, example: Example) -> str | None:
        documents = [self._document(example)]
        is_known = self.nodes.vocabulary.weights([documents[0].tokens]).count_nonzero()
        return None if is_known else "it has no word that the model knows"

    def views(self, held_out: Sequence[Example]) -> Sequence[View]:
        if self.node_probabilities is None:
            return ()
        return views.of_graph(self.nodes, self.common, self.people, self.node_probabilities, self.target.group_names)

    def explain(self, example: Example) -> Sequence[View]:
        """Once it is known which hidden units fire, the log-odds are a sum over words and topics, plus the biases."""
        nodes, network, documents = self.nodes, self.network, [self._document(example)]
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

    def _document(self, example: Example) -> Document:
        return Document.of(example, self.model.speakers, self.model.stop_words)
