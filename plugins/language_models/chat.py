"""Sampling and choice probabilities from a transformers chat model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, cast

import llguidance
import llguidance.hf
import numpy as np
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer

from ...core import Message, Pretrained, Question, Reply, Request, UserError, device, dtype
from ...core.acceleration import for_inference
from ...core.devices import free_memory
from .shared_context import ATTENTION, SharedContext

# What transformers' `generate` samples from when a checkpoint does not say.
_DEFAULT_TOP_K = 50
# Attention is computed over the whole tree of prompts and then masked, so a very large tree is slow.
_QUESTIONS_AT_ONCE = 32
# Free white space lets a small model spend its whole reply on line breaks.
_JSON_STYLE: Any = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


@dataclass
class _Continuation:
    request: Request
    prompt: list[int]
    random: torch.Generator
    grammar: llguidance.LLMatcher | None
    tokens: list[int] = field(default_factory=list)
    ended: bool = False


def _load(model: Pretrained) -> Any:
    folder, wanted = model.folder(), dtype(model.precision)
    load = partial(AutoModelForCausalLM.from_pretrained, folder, trust_remote_code=False, attn_implementation=ATTENTION)
    stored: Any = AutoConfig.from_pretrained(folder, trust_remote_code=False).dtype or wanted
    if device().type == "cpu" and stored.itemsize < wanted.itemsize:
        # Widened one tensor at a time, since a mapped file would stay in memory beside the whole of its copy.
        return cast(Any, load(dtype=stored, disable_mmap=True)).to(wanted)
    return load(dtype=wanted)


class ChatModel:
    def __init__(self, model: Pretrained) -> None:
        folder = model.folder()
        self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        if not self._tokenizer.chat_template:
            raise UserError(f"{model.name} has no chat template; name an instruction-tuned model.")
        network = _load(model)
        config = network.config.get_text_config()
        if set(getattr(config, "layer_types", None) or []) - {"full_attention", "sliding_attention"}:
            raise UserError(f"{model.name} has layers other than attention; serve it with Ollama or vLLM instead.")
        self.context_tokens: int = config.max_position_embeddings
        self._defaults = network.generation_config
        self._stops = {*np.ravel(self._defaults.eos_token_id).tolist(), self._tokenizer.eos_token_id}
        self._context = SharedContext(for_inference(network, repack=True))
        free_memory()

    def tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False, verbose=False)

    @torch.inference_mode()
    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        answers: list[list[float] | None] = []
        for first in range(0, len(questions), _QUESTIONS_AT_ONCE):
            batch = questions[first : first + _QUESTIONS_AT_ONCE]
            logits = self._context.begin([self._prompt(question.messages, 1) for question in batch])
            for question, row in zip(batch, logits, strict=True):
                openings = [self.tokens(choice)[0] for choice in question.choices]
                if len(set(openings)) < len(openings):
                    raise UserError(f"The choices {list(question.choices)} start alike for this model; reword them.")
                answers.append(row[openings].softmax(dim=0).tolist())
        return answers

    @torch.inference_mode()
    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        groups = [self._continuations(request) for request in requests]
        rows = [row for group in groups for row in group]
        if not rows:
            return []
        logits = self._context.begin([row.prompt for row in rows], room=sum(row.request.max_tokens for row in rows))
        active = list(range(len(rows)))
        while True:
            for index, scores in zip(active, logits.cpu(), strict=True):
                self._add_token(rows[index], scores)
            for first, *_ in groups:
                if first.request.on_text:
                    first.request.on_text(self._text(first))
            active = [i for i in active if not rows[i].ended and len(rows[i].tokens) < rows[i].request.max_tokens]
            if not active:
                break
            logits = self._context.extend(active, [rows[index].tokens[-1] for index in active])
        return [[Reply(self._text(row), not row.ended) for row in group] for group in groups]

    def _text(self, row: _Continuation) -> str:
        return self._tokenizer.decode(row.tokens, skip_special_tokens=True)

    def _prompt(self, messages: Sequence[Message], reply_tokens: int) -> list[int]:
        # A transcript that happens to spell a control token must not end the user's turn.
        plain = [{**message, "content": message["content"].replace("<|", "< |")} for message in messages]
        text = self._tokenizer.apply_chat_template(
            plain, tokenize=False, add_generation_prompt=True, enable_thinking=False
        )
        tokens = self.tokens(text)
        if len(tokens) + reply_tokens > self.context_tokens:
            raise UserError(f"A prompt of {len(tokens)} tokens leaves the model no room to reply; shorten it.")
        return tokens

    def _continuations(self, request: Request) -> list[_Continuation]:
        prompt = self._prompt(request.messages, request.max_tokens)
        grammar = (
            llguidance.LLMatcher.grammar_from_json_schema(dict(request.schema), _JSON_STYLE) if request.schema else None
        )
        return [
            _Continuation(
                request,
                prompt,
                torch.Generator().manual_seed(request.seed + sample),
                llguidance.LLMatcher(self._vocabulary, grammar) if grammar else None,
            )
            for sample in range(request.samples)
        ]

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer)

    def _add_token(self, row: _Continuation, scores: torch.Tensor) -> None:
        if (penalty := self._defaults.repetition_penalty or 1.0) != 1.0:
            seen = torch.tensor(row.prompt + row.tokens)
            scores[seen] = torch.where(scores[seen] < 0, scores[seen] * penalty, scores[seen] / penalty)
        if row.grammar:
            allowed = torch.from_numpy(np.frombuffer(row.grammar.compute_logit_bias(), dtype=np.uint8) > 0)
            scores = scores[: len(allowed)].masked_fill(~allowed, -torch.inf)
        token = self._sample(row, scores) if row.request.temperature else int(scores.argmax())
        if token in self._stops:
            row.ended = True
            return
        row.tokens.append(token)
        if row.grammar:
            row.grammar.consume_token(token)
            row.ended = row.grammar.is_stopped()

    def _sample(self, row: _Continuation, scores: torch.Tensor) -> int:
        top_k = _DEFAULT_TOP_K if self._defaults.top_k is None else self._defaults.top_k
        best = scores.topk(top_k or len(scores))
        chances = (best.values / row.request.temperature).softmax(dim=0)
        chances[1:][chances.cumsum(dim=0)[:-1] >= row.request.top_p] = 0
        return int(best.indices[torch.multinomial(chances, 1, generator=row.random)])
