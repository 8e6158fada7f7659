"""Turns messages into a model's tokens, whatever its chat template and tokenizer are like."""

import json
import re
from bisect import bisect_left
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from jinja2 import TemplateError
from transformers import AutoTokenizer

from ...core import Message, Pretrained, Question, UserError
from .conventions import PROBE, THOUGHT_MARKS, without_system_role
from .shared_context import shared_length

_DAY = datetime(2025, 7, 1)
_TODAY = re.compile(r"""strftime_now\(\s*(?:(["'])(?P<form>.*?)\1|[^()]*)\s*\)""")
_USER = PROBE[1]
_ASSISTANT: Message = {"role": "assistant", "content": "Forty-three."}


def _fixed_date(call: re.Match[str]) -> str:
    """A template that writes today's date would give other results tomorrow. Some compute with its numbers."""
    form = call["form"] or "%B"
    return json.dumps("1 July 2025" if "%B" in form else _DAY.strftime(form))


class ChatFormat:
    def __init__(self, model: Pretrained) -> None:
        folder, self._name = model.folder(), model.name
        # Mistral's Tekken tokenizers were published with a wrong pattern, which transformers mends only when asked.
        mending = {"fix_mistral_regex": (folder / "tekken.json").exists()}
        self.tokenizer: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False, **mending)
        # A model that also reads pictures may keep its template with its processor.
        if not self.tokenizer.chat_template and (file := folder / "chat_template.json").exists():
            self.tokenizer.chat_template = json.loads(file.read_bytes())["chat_template"]
        template = self.tokenizer.get_chat_template() if self.tokenizer.chat_template else ""
        self._template, self._space = _TODAY.sub(_fixed_date, template).removesuffix("\n"), ""
        if not template or not self._shows([_USER]):
            raise UserError(f"{model.name} has no chat template for plain text; name an instruction-tuned model.")
        self._has_system_role = self._shows(PROBE)
        self._openings: dict[tuple[str, ...], tuple[int, list[int], list[int]]] = {}
        # What the template puts between a prompt and an answer: a space, a channel's name, or an empty thought.
        asked, answered = self._render([_USER]), self._render([_USER, _ASSISTANT], add_generation_prompt=False)
        lead = answered[len(asked) :].partition(_ASSISTANT["content"])[0] if answered.startswith(asked) else ""
        if lead.strip():
            self._lead_with(lead)
        else:
            self._space = lead
        for opener, closer in THOUGHT_MARKS.items():
            if (asked + lead).rstrip().endswith(opener):
                self._lead_with(f"\n{closer}\n\n")

    def tokens(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False, verbose=False)

    def spans(self, text: str, pieces: Sequence[str]) -> list[range]:
        """Which of the text's tokens each of its pieces takes. They are given in order."""
        offsets = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        ends, spans, stop = [end for _, end in offsets["offset_mapping"]], [], 0
        for piece in pieces:
            start = text.index(piece, stop)
            stop = start + len(piece)
            spans.append(range(bisect_left(ends, start + 1), bisect_left(ends, stop) + 1))
        return spans

    def text(self, tokens: Sequence[int], *, controls: bool = False) -> str:
        return self.tokenizer.decode(tokens, skip_special_tokens=not controls)

    def skip_thought(self, start: str) -> None:
        """From now on, begin each reply with an empty thought, where `start` shows that the model would think."""
        for opener, closer in THOUGHT_MARKS.items():
            if start.lstrip().startswith(opener):
                self._lead_with(f"{opener}\n\n{closer}\n\n")

    def prompt(self, messages: Sequence[Message]) -> list[int]:
        messages = messages if self._has_system_role else without_system_role(messages)
        try:
            # A transcript that happens to spell a control token must not end the user's turn.
            return self._render(messages, tokenize=True, return_dict=False, sanitize_control_tokens=True)
        except TemplateError as error:
            raise UserError(f"The chat template of {self._name} refuses the prompt ({error}); reword it.") from None

    def asked(self, question: Question) -> tuple[list[int], list[int]]:
        """The tokens up to where the choices differ, and the token that each has there."""
        if (key := (question.opening, *question.choices)) not in self._openings:
            self._openings[key] = self._opening(question)
        (joined, shared, firsts), prompt = self._openings[key], self.prompt(question.messages)
        return [*prompt[: len(prompt) - joined], *shared], firsts

    def _opening(self, question: Question) -> tuple[int, list[int], list[int]]:
        """Tokenised after a prompt, since SentencePiece puts a space before a text that stands alone.

        The first number is how many of the prompt's last tokens are joined to the reply.
        """
        before = self._render([_USER])
        start = before + self._space + question.opening if question.opening or question.choices else before
        replies = [self.tokens(start + choice) for choice in question.choices]
        shared = replies[0][: shared_length(min(replies), max(replies))] if len(replies) > 1 else self.tokens(start)
        if any(len(reply) <= len(shared) for reply in replies) or len({r[len(shared)] for r in replies}) < len(replies):
            raise UserError(f"The choices {list(question.choices)} start alike for this model; reword them.")
        kept = shared_length(prompt := self.tokens(before), shared)
        return len(prompt) - kept, shared[kept:], [reply[len(shared)] for reply in replies]

    def _lead_with(self, text: str) -> None:
        self._template, self._space = self._template + "{{ " + json.dumps(text) + " }}", ""

    def _shows(self, messages: Sequence[Message]) -> bool:
        """Some templates refuse a system message, and some leave it out without a word."""
        try:
            return messages[0]["content"] in self._render(messages)
        except TemplateError:
            return False

    def _render(self, messages: Sequence[Message], **options: bool) -> Any:
        usual = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return self.tokenizer.apply_chat_template(list(messages), chat_template=self._template, **usual | options)
