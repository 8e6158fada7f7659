"""Runs many prompts through a causal model while computing what they share only once.

The prompts are merged into a tree of tokens, and the tree is fed to the model as a single row. Each token is given its
position in its own prompt and attends only to its own ancestors, so the logits are those of separate passes. Keys and
values of a shared beginning are stored once, however many samples continue from it.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import torch
from torch.nn import functional
from transformers import AttentionInterface

from ...core.compute import Budget, has_fast_product, narrowest_fast_type, product

ATTENTION = "ablatory-shared-context"
_MANY_TOKENS = 48
# The layers, as shares of them all, in which a question's words look up what the text says of them.
_LOOKING_UP = (0.3, 0.4)
# Each is tested against plain transformers. Others may keep a state, or depend on a token's place in the row.
FAMILIES = frozenset({
    "cohere", "cohere2", "exaone4", "gemma", "gemma2", "gemma3_text", "glm", "glm4", "granite", "granitemoe", "llama",
    "ministral", "ministral3", "mistral", "mixtral", "olmo", "olmo2", "olmo3", "olmoe", "phi", "phi3", "qwen2", "qwen3",
    "qwen3_moe", "smollm3",
})  # fmt: skip


def rescaled_beyond(config: Any) -> float:
    """The length past which a model with LongRoPE gives every position, also the earlier ones, another rotation."""
    rope = getattr(config, "rope_parameters", None) or {}
    return rope["original_max_position_embeddings"] if rope.get("rope_type") == "longrope" else math.inf


def shared_length(first: Sequence[Any], second: Sequence[Any]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


@dataclass
class _Tree:
    """`paths` lists the slots of each sequence, and `owners` a sequence for each slot."""

    tokens: list[int]
    positions: list[int]
    owners: list[int]
    paths: list[list[int]]

    @classmethod
    def merge(cls, sequences: Sequence[list[int]]) -> "_Tree":
        tree, children = cls([], [], [], [[] for _ in sequences]), dict[tuple[int, int], int]()
        for owner in sorted(range(len(sequences)), key=sequences.__getitem__):
            slot = -1
            for position, token in enumerate(sequences[owner]):
                if (slot := children.setdefault((slot, token), len(tree.tokens))) == len(tree.tokens):
                    tree.tokens.append(token)
                    tree.positions.append(position)
                    tree.owners.append(owner)
                tree.paths[owner].append(slot)
        return tree


class _FarEnough(Exception):
    """Ends a pass at the watched layer."""


class SharedContext:
    """After `begin`, `states` has what the `watched` layer gave at the end of each sequence."""

    def __init__(self, network: Any, watched: torch.nn.Module | None = None, *, rough: bool = False) -> None:
        """`rough` attends in bfloat16 where that is faster, which is finer than 8-bit layers round."""
        self._narrow = narrowest_fast_type() if rough else None
        self._network, self._watched, self.states = network, torch.empty(0), torch.empty(0)
        self._middle = watched
        (watched or network.get_input_embeddings()).register_forward_hook(self._watch)
        self._tokens_at_once = Budget(on_cpu=256, per_gigabyte=64)
        self._stores: dict[int, torch.Tensor] = {}
        self._previous: list[tuple[int, int]] = []
        self._cuts: list[int] = []
        self._filled, self._stops_early = 0, False
        first, last = (share * network.config.get_text_config().num_hidden_layers for share in _LOOKING_UP)
        self._looking_up = range(int(first), math.ceil(last))
        self._attention: torch.Tensor | None = None
        self._longest_plain, self._is_rescaled = rescaled_beyond(network.config.get_text_config()), False
        if self._longest_plain < math.inf:
            rotary = network.get_decoder().rotary_emb
            rotary.forward = partial(self._rotations, rotary.forward)

    def begin(
        self,
        sequences: Sequence[list[int]],
        room: int = 0,
        lasting: Sequence[int] = (),
        *,
        traced: bool = False,
        skim: bool = False,
    ) -> torch.Tensor:
        """The next-token logits of each sequence. `room` is how many tokens `extend` may add in all.

        As far as the sequences begin with `lasting`, they are read apart from the rest, so the next call can keep that.
        All must lie, and stay, on one side of `rescaled_beyond`. `traced` keeps what `trace` gives. With `skim`, the
        layers after the watched one see only what lasts and each sequence's last token, and nothing can be extended.
        """
        if (is_rescaled := len(sequences[0]) > self._longest_plain) != self._is_rescaled:
            self._is_rescaled, self._previous = is_rescaled, []
        tree = _Tree.merge(sequences)
        apart = min(shared_length(lasting, sequence[:-1]) for sequence in sequences)
        return self._tokens_at_once.attempt(lambda size: self._read(tree, room, apart, size, traced, skim))

    def trace(self, sequence: int, last: int) -> tuple[torch.Tensor, torch.Tensor]:
        """For each token of a sequence, its watched state, and the attention that the `last` tokens paid to it."""
        assert self._attention is not None
        path = self._paths[sequence]
        return self._all_states[path], self._attention[path[-last:]].mean(dim=0)[path]

    def _rotations(self, rotary: Any, hidden: torch.Tensor, position_ids: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """transformers picks the scale by the last position that it is shown, which must be the whole prompt's."""
        shown = functional.pad(position_ids, (0, 1), value=self._longest_plain if self._is_rescaled else 0)
        return tuple(part[:, :-1] for part in rotary(hidden, shown))

    def _watch(self, _layer: Any, _inputs: Any, output: Any) -> None:
        self._watched = (output[0] if isinstance(output, tuple) else output)[0]
        if self._stops_early:
            raise _FarEnough

    def _read(self, tree: _Tree, room: int, apart: int, size: int, traced: bool, skim: bool) -> torch.Tensor:
        ends, count = [path[-1] for path in tree.paths], len(tree.tokens)
        slots = list(zip(tree.tokens, tree.positions, strict=True))[: apart if traced or skim else count]
        # Only whole chunks are kept from the last call, so that no result depends on what was asked before.
        cuts = [*range(0, apart, size), *range(apart, count, size), count]
        same = min(shared_length(self._previous, slots), *ends)
        cuts, self._cuts = cuts[max(shared_length(self._cuts, [cut for cut in cuts if cut <= same]) - 1, 0) :], cuts
        self._filled, self._previous = cuts[0], []
        self._lengths = [len(path) for path in tree.paths]
        self._positions = torch.tensor(tree.positions + [0] * room, device=self._network.device)
        self._sees = torch.zeros(len(ends), len(self._positions), dtype=torch.bool, device=self._network.device)
        for row, path in zip(self._sees, tree.paths, strict=True):
            row[path] = True
        self._attention = torch.zeros(count, count, device=self._network.device) if traced else None
        logits, states, watched = {}, {}, []
        for first, stop in pairwise(cuts):
            chunk = slice(first, stop)
            wanted = sorted({end for end in ends if chunk.start <= end < chunk.stop})
            self._stops_early = skim and first >= apart
            with suppress(_FarEnough):
                outputs = self._forward(tree.tokens[chunk], tree.owners[chunk], [end - first for end in wanted])
                logits |= dict(zip(wanted, outputs, strict=True))
            states |= {end: self._watched[end - first].clone() for end in wanted}
            watched += [self._watched] * traced
        if traced:
            self._paths, self._all_states = tree.paths, functional.pad(torch.cat(watched), (0, 0, cuts[0], 0)).float()
        if skim:
            logits = dict(zip(states, self._finish(states, apart), strict=True))
        self._previous, self.states = slots, torch.stack([states[end] for end in ends]).float()
        return torch.stack([logits[end] for end in ends])

    def _finish(self, states: dict[int, torch.Tensor], lasting: int) -> torch.Tensor:
        """A Granite model's logits from these slots' watched states, each alone after the `lasting` slots."""
        decoder, hidden = self._network.get_decoder(), torch.stack([*states.values()])[None]
        alone = torch.eye(len(states), dtype=torch.bool, device=hidden.device)
        self._filled, self._visible, self._masks = (
            lasting + len(states),
            functional.pad(alone, (lasting, 0), value=True),
            {},
        )
        rotations = decoder.rotary_emb(hidden, self._positions[None, [*states]])
        for layer in decoder.layers[[*decoder.layers].index(self._middle) + 1 :]:
            hidden = layer(hidden, position_embeddings=rotations, shared_context=self)
        return self._network.lm_head(decoder.norm(hidden))[0].float() / self._network.config.logits_scaling

    def extend(self, sequences: list[int], tokens: list[int]) -> torch.Tensor:
        """Add one token to each of these sequences, and give their next-token logits."""
        for slot, sequence in enumerate(sequences, self._filled):
            self._sees[sequence, slot] = True
            self._positions[slot] = self._lengths[sequence]
            self._lengths[sequence] += 1
        return self._forward(tokens, sequences, list(range(len(tokens))))

    def _forward(self, tokens: list[int], owners: list[int], wanted: list[int]) -> torch.Tensor:
        first, self._filled = self._filled, self._filled + len(tokens)
        self._visible = self._sees[owners, : self._filled].tril(first)
        self._masks: dict[int | None, torch.Tensor] = {}
        place = self._network.device
        return (
            self._network(
                input_ids=torch.tensor([tokens], device=place),
                position_ids=self._positions[None, first : self._filled],
                logits_to_keep=torch.tensor(wanted, dtype=torch.long, device=place),
                use_cache=False,
                shared_context=self,
            )
            .logits[0]
            .float()
        )

    def attend(
        self, layer: int, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, options: dict[str, Any]
    ) -> torch.Tensor:
        scale, window, cap = options["scaling"], options.get("sliding_window"), options.get("softcap")
        (_, heads, count, width), wide = query.shape, query.dtype
        query = query.to(self._narrow or wide)
        groups, first = key.shape[1], self._filled - count
        store = self._stores.get(layer)
        if store is None or store.shape[3] < len(self._positions):
            grown = self._stores[layer] = query.new_empty(2, 1, groups, len(self._positions), width)
            if store is not None:
                grown[:, :, :, :first] = store[:, :, :, :first]
            store = grown
        store[0, :, :, first : self._filled], store[1, :, :, first : self._filled] = key, value
        keys, values = store[:, :, :, : self._filled]
        if window not in self._masks:
            positions = self._positions[: self._filled]
            visible = self._visible & (positions[first:, None] - positions < window) if window else self._visible
            bias = torch.zeros_like(visible, dtype=query.dtype).masked_fill_(~visible, -torch.inf)
            self._masks[window] = bias.repeat(heads // groups, 1)
        # Heads that share keys are stacked as extra rows, so the keys are read once and never repeated.
        stacked = query.reshape(1, groups, -1, width)
        if self._attention is not None and layer in self._looking_up:
            paid = (stacked @ keys.mT).mul_(scale).add_(self._masks[window]).softmax(dim=3, dtype=torch.float32)
            self._attention[first : self._filled, : self._filled] += paid.view(heads, count, -1).mean(dim=0)
        if cap:
            capped = (stacked @ keys.mT).mul_(scale / cap).tanh_().mul_(cap).add_(self._masks[window])
            output = capped.softmax(dim=3, dtype=torch.float32).to(values.dtype) @ values
        elif count >= _MANY_TOKENS and has_fast_product(query):
            # torch's fused kernel multiplies with MKL, which takes almost twice as long over a prompt.
            weights = (product(*own).add_(self._masks[window]) for own in zip(stacked[0] * scale, keys[0], strict=True))
            output = torch.stack([product(w.softmax(dim=1), v.T) for w, v in zip(weights, values[0], strict=True)])
        else:
            output = functional.scaled_dot_product_attention(stacked, keys, values, self._masks[window], scale=scale)
        return output.reshape(1, heads, count, width).transpose(1, 2).to(wide, memory_format=torch.contiguous_format)


def _attention(
    module: Any, query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, _mask: Any, **options: Any
) -> tuple[torch.Tensor, None]:
    return options["shared_context"].attend(module.layer_idx, query, key, value, options), None


AttentionInterface.register(ATTENTION, _attention)
