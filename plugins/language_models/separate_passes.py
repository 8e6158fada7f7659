"""Runs prompts one after another, as transformers does, for models that cannot read a tree of them in one row."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import groupby
from typing import Any

import torch

from .shared_context import shared_length

# Each is tested to go on rightly from a copy of its cache. Some others can do that only a token at a time.
RESUMING_FAMILIES = frozenset({"gemma4_text", "gpt_oss", "granitemoehybrid", "lfm2", "llama4_text", "qwen3_5_text"})

Tokens = tuple[int, ...]
# The logits, the hidden state and the cache after some tokens.
Outcome = tuple[torch.Tensor, torch.Tensor, Any]


class SeparatePasses:
    """Stands in for `SharedContext`, whose methods say what these do. It neither traces nor skims."""

    def __init__(self, network: Any, watched: torch.nn.Module) -> None:
        self._network, self._watched, self.states = network, torch.empty(0), torch.empty(0)
        self._caches: list[Any] = []
        self._resumes = network.config.get_text_config().model_type in RESUMING_FAMILIES
        watched.register_forward_hook(self._watch)

    def begin(
        self, sequences: Sequence[list[int]], room: int = 0, lasting: Sequence[int] = (), **_: bool
    ) -> torch.Tensor:
        distinct, self._caches = sorted(set(map(tuple, sequences))), []
        outcomes = {
            tokens: (logits, state, cache if room else None)
            for group in ([distinct] if self._resumes else [[own] for own in distinct])
            for tokens, (logits, state, cache) in self._branches(group, 0, None)
        }
        logits, states, caches = zip(*(outcomes[tuple(sequence)] for sequence in sequences), strict=True)
        self._caches, self.states = [*map(deepcopy, caches)], torch.stack(states)
        return torch.stack(logits)

    def extend(self, sequences: list[int], tokens: list[int]) -> torch.Tensor:
        pairs = zip(sequences, tokens, strict=True)
        return torch.stack([self._forward([token], self._caches[own])[0] for own, token in pairs])

    def _branches(self, group: Sequence[Tokens], first: int, cache: Any) -> Iterator[tuple[Tokens, Outcome]]:
        """Reads what the sorted sequences share after `first`, and then each branch from a copy of the cache."""
        if (shared := shared_length(group[0], group[-1])) > first:
            _, _, cache = outcome = self._forward(group[0][first:shared], cache)
            if len(group[0]) == shared:
                yield group[0], outcome
        for _, branch in groupby((own for own in group if len(own) > shared), lambda own: own[shared]):
            yield from self._branches(list(branch), shared, deepcopy(cache))

    def _watch(self, _layer: Any, _inputs: Any, output: Any) -> None:
        hidden = output[0] if isinstance(output, tuple) else output
        self._watched = hidden[..., -1, :].flatten(end_dim=-2)[0].to(torch.float32, copy=True)

    def _forward(self, tokens: Sequence[int], cache: Any) -> Outcome:
        row = torch.tensor([tokens], device=self._network.device)
        output = self._network(input_ids=row, cache=cache, use_cache=True, logits_to_keep=1)
        return output.logits[0, -1].float(), self._watched, output.cache
