"""Sampling and choice probabilities from a transformers chat model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import llguidance
import llguidance.hf
import numpy as np
import torch

from ...core import Choice, Pretrained, Question, Reply, Request, UserError, free_memory
from .chat_format import ChatFormat
from .conventions import PROBE, may_start_thought, split_thought
from .loading import layers_of, load_network, shares_context
from .separate_passes import SeparatePasses
from .shared_context import SharedContext, rescaled_beyond, shared_length

# What transformers' `generate` samples from when a checkpoint does not say.
_DEFAULT_TOP_K = 50
# For a model that states no limit.
_DEFAULT_CONTEXT = 4096
_LONGEST_MARK = 6
# Attention is computed over the whole tree of prompts and then masked, so a very large tree is slow.
_QUESTIONS_AT_ONCE = 64
# By kind, width and layers, the models that rate a text as well if only the first half of their layers read it.
_SKIMMERS, _LEAST_SKIMMED_DEPTH = {("granite", 2048, 40)}, 0.5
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

    @property
    def room(self) -> int:
        return 0 if self.ended else self.request.max_tokens - len(self.tokens)

    @property
    def length(self) -> int:
        return len(self.prompt) + len(self.tokens)


class ChatModel:
    def __init__(self, model: Pretrained, depth: float = 1.0, *, states_only: bool = False) -> None:
        """Hidden states are those after `depth` of the layers. `states_only` drops the layers after that."""
        network, self._format = load_network(model), ChatFormat(model)
        config = network.config.get_text_config()
        # Dynamic rotary scaling begins only beyond this, so it never does.
        self.context_tokens: int = getattr(config, "max_position_embeddings", _DEFAULT_CONTEXT)
        self._longest_plain = rescaled_beyond(config)
        self._defaults = network.generation_config
        self._stops = {*np.ravel(self._defaults.eos_token_id).tolist(), self._format.tokenizer.eos_token_id}
        layers = layers_of(network)
        kept = max(1, round(depth * len(layers)))
        shared = partial(SharedContext, rough=model.resolved_precision() == "int8")
        self._context = (shared if shares_context(config) else SeparatePasses)(network, layers[kept - 1])
        shape = config.model_type, getattr(config, "hidden_size", None), len(layers)
        self._skims = shape in _SKIMMERS and depth >= _LEAST_SKIMMED_DEPTH
        self._format.skip_thought(self._unprompted_start())
        if states_only and shares_context(config):
            del layers[kept:]
        free_memory()

    def tokens(self, text: str) -> list[int]:
        return self._format.tokens(text)

    @torch.inference_mode()
    def _unprompted_start(self) -> str:
        """How the model begins a reply, for as long as that may be the mark that opens a thought."""
        tokens = [int(self._context.begin([self._format.prompt(PROBE)], room=_LONGEST_MARK).argmax())]
        while may_start_thought(start := self._format.text(tokens, controls=True)) and len(tokens) < _LONGEST_MARK:
            tokens.append(int(self._context.extend([0], tokens[-1:]).argmax()))
        return start

    @torch.inference_mode()
    def consider(self, questions: Sequence[Question]) -> list[Choice]:
        asked, choices = [self._format.asked(question) for question in questions], {}
        for rescaled in (False, True):
            alike = [at for at, (prompt, _) in enumerate(asked) if (len(prompt) > self._longest_plain) == rescaled]
            for first in range(0, len(alike), _QUESTIONS_AT_ONCE):
                batch = alike[first : first + _QUESTIONS_AT_ONCE]
                answers = self._consider_together([questions[at] for at in batch], [asked[at] for at in batch])
                choices.update(zip(batch, answers, strict=True))
        return [choices[at] for at in range(len(questions))]

    def _consider_together(
        self, questions: Sequence[Question], asked: Sequence[tuple[list[int], list[int]]]
    ) -> Iterator[Choice]:
        # What comes before the last message is the same for every person, so it is read once for all of them.
        preamble = self._format.prompt([*questions[0].messages[:-1], {"role": "user", "content": ""}])
        logits = self._context.begin(
            [self._fitting(prompt, 1) for prompt, _ in asked],
            lasting=preamble,
            traced=any(question.sentences for question in questions),
            skim=self._skims and all(question.may_skim for question in questions),
        )
        states = self._context.states.cpu().numpy()
        for row, (question, (prompt, digits)) in enumerate(zip(questions, asked, strict=True)):
            chances = logits[row].softmax(dim=0)
            choice = Choice.among(chances[digits].tolist(), float(chances.max()), states[row])
            yield self._with_sentences(choice, question, row, shared_length(preamble, prompt))

    def _with_sentences(self, choice: Choice, question: Question, row: int, start: int) -> Choice:
        """The question's last message begins at the token `start`."""
        if not question.sentences or not isinstance(self._context, SharedContext):
            return choice
        traced = self._context.trace(row, len(self.tokens(question.opening)) or 1)
        states, attention = (own[start:].cpu().numpy() for own in traced)
        spans = self._format.spans(question.messages[-1]["content"], question.sentences)
        # Tokens may join otherwise within a prompt than in the message alone.
        spans = [np.minimum(span, len(states) - 1) for span in spans]
        return replace(
            choice,
            attention=np.array([attention[span].sum() for span in spans]),
            sentence_states=np.array([states[span].mean(axis=0) for span in spans]),
        )

    @torch.inference_mode()
    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        groups = [self._continuations(request) for request in requests]
        # A reply that grows past the length where the rotary scale changes is read anew, with the longer ones.
        for longest in (self._longest_plain, self.context_tokens):
            if rows := [row for group in groups for row in group if row.room and row.length <= longest]:
                self._write(rows, longest, [group[0] for group in groups])
        return [[Reply(split_thought(self._text(row))[1], not row.ended) for row in group] for group in groups]

    def _write(self, rows: Sequence[_Continuation], longest: float, shown: Sequence[_Continuation]) -> None:
        logits = self._context.begin([row.prompt + row.tokens for row in rows], room=sum(row.room for row in rows))
        active = list(range(len(rows)))
        while True:
            for index, scores in zip(active, logits.cpu(), strict=True):
                self._add_token(rows[index], scores)
            for row in shown:
                if row.request.on_text:
                    row.request.on_text(self._text(row))
            if not (active := [index for index in active if rows[index].room and rows[index].length <= longest]):
                return
            logits = self._context.extend(active, [rows[index].tokens[-1] for index in active])

    def _text(self, row: _Continuation) -> str:
        return self._format.text(row.tokens)

    def _fitting(self, prompt: list[int], reply_tokens: int) -> list[int]:
        if len(prompt) + reply_tokens > self.context_tokens:
            raise UserError(f"A prompt of {len(prompt)} tokens leaves the model no room to reply; shorten it.")
        return prompt

    def _continuations(self, request: Request) -> list[_Continuation]:
        prompt = self._fitting(self._format.prompt(request.messages), request.max_tokens)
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
        return llguidance.hf.from_tokenizer(self._format.tokenizer)

    def _add_token(self, row: _Continuation, scores: torch.Tensor) -> None:
        if (penalty := self._defaults.repetition_penalty or 1.0) != 1.0:
            seen = torch.tensor(row.prompt + row.tokens)
            scores[seen] = torch.where(scores[seen] < 0, scores[seen] * penalty, scores[seen] / penalty)
        if row.grammar:
            allowed = torch.from_numpy(np.frombuffer(row.grammar.compute_logit_bias(), dtype=np.uint8) > 0)
            scores = scores[: len(allowed)].masked_fill(~allowed[: len(scores)], -torch.inf)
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
