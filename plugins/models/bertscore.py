"""BERTScore F1, with no IDF weights and no rescaling."""

from collections.abc import Sequence
from itertools import count
from statistics import fmean
from typing import Any

import torch
from transformers import AutoModel, AutoTokenizer

from ...core import SUMMARY_SIMILARITY, Example, Pretrained, View, text_of
from ...core.compute import for_inference

_CHUNK_TOKENS = 510
_COLUMNS = {"own": "the person's own", "other": "another person's"}


class BertScorer:
    def __init__(self, model: str, layer: int) -> None:
        folder = Pretrained(model).folder()
        Pretrained(model).check_layer(layer)
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        self._network: Any = for_inference(
            AutoModel.from_pretrained(folder, trust_remote_code=False, num_hidden_layers=layer, dtype="float32")
        )

    @torch.inference_mode()
    def embed(self, text: str) -> torch.Tensor:
        """A unit vector for each token. A long text is read in chunks, so none of it is cut off."""
        tokenizer, states = self._tokenizer, []
        tokens = tokenizer.encode(f" {text.strip()}", add_special_tokens=False, verbose=False)
        for first in range(0, len(tokens), _CHUNK_TOKENS):
            chunk = [tokenizer.cls_token_id, *tokens[first : first + _CHUNK_TOKENS], tokenizer.sep_token_id]
            states.append(self._network(torch.tensor([chunk], device=self._network.device)).last_hidden_state[0, 1:-1])
        return torch.nn.functional.normalize(torch.cat(states), dim=1)

    def view_of(self, summaries: Sequence[tuple[Example, str]]) -> View:
        """Each summary against the person's own words, and against someone else's."""
        words, rows = [self.embed(text_of(person.turns)) for person, _ in summaries], []
        for index, (person, summary) in enumerate(summaries):
            embedded = self.embed(summary)
            other = next(at for at in count(index - 1, -1) if summaries[at][0].person != person.person)
            scores = {"own": f1(embedded, words[index]), "other": f1(embedded, words[other])}
            rows.append({"participant": person.participant, **scores})
        measures = {f"BERTScore against {who} words": fmean(row[key] for row in rows) for key, who in _COLUMNS.items()}
        text = "BERTScore is high between any two texts in one language, so read `own` beside `other`."
        return View(SUMMARY_SIMILARITY, text, table=rows, measures=measures)


def f1(candidate: torch.Tensor, reference: torch.Tensor) -> float:
    similarity = candidate @ reference.T
    precision, recall = similarity.amax(dim=1).mean(), similarity.amax(dim=0).mean()
    return float(2 * precision * recall / (precision + recall))
