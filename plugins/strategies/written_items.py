"""Scores the eight PHQ-8 items from written answers, for models large enough to reason and cite."""

import json
import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pydantic import Field

from ...core import Assessment, Finding, LanguageModel, Message, Request, Sample, Strategy, Turn
from .dialogue import Line, dialogue_budget, split_dialogue
from .prompts import SYSTEM, Template, fill
from .replies import check_quotations, locate
from .symptoms import NAMES

_PROMPT = (
    "<dialogue>\n{dialogue}\n</dialogue>\n\nOver the last two weeks, how often has the participant had {symptom}? "
    "It may be described indirectly. A problem that is denied, past or someone else's is 0."
)
_FORMAT = (
    'Reply in JSON with the keys "reasoning" (one or two sentences), "quotation" (the participant\'s exact words, or '
    'nothing), "turn" (the number of the turn that shows it, or null) and "answer" ("0" not at all, "1" several days, '
    '"2" more than half the days, "3" nearly every day, or "not discussed").'
)
_ANSWERS = ("0", "1", "2", "3", "not discussed")
_ANSWER_TOKENS = 120


class WrittenItems(Strategy):
    """The model reads the whole dialogue, and writes a reason, a quotation, a turn and an answer for each item."""

    name = "phq8-items-written"

    system_prompt: str = SYSTEM
    """The system message."""
    item_prompt: Template = _PROMPT
    """`{dialogue}` stands for the numbered transcript, and `{symptom}` for the item. The format is added at the end."""
    reasoning_characters: int = Field(default=400, ge=20)
    """The longest reasoning for one item."""

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        lines = [
            Line(turn.role, " ".join(turn.text.split()), (index,), numbered=True)
            for index, turn in enumerate(turns)
            if turn.text
        ]
        own_turns = [line.turns[0] for line in lines if line.role == "participant"]
        reply_tokens = self.reasoning_characters // 2 + _ANSWER_TOKENS
        budget = dialogue_budget(model, self.system_prompt + self.item_prompt + _FORMAT, reply_tokens)
        parts, assessment = split_dialogue(lines, model.count_tokens, budget), Assessment()
        found: dict[str, list[Finding]] = {symptom: [] for symptom in NAMES}
        for part, dialogue in enumerate(parts):
            requests = [
                Request(self._messages(dialogue, name), reply_tokens, schema=self._schema(own_turns))
                for name in NAMES.values()
            ]
            for symptom, request, (reply,) in zip(NAMES, requests, model.generate(requests), strict=True):
                sample = Sample(task="item", item=symptom, part=part, prompt=len(assessment.prompts), reply=reply.text)
                assessment.prompts.append(list(request.messages))
                assessment.samples.append(sample)
                found[symptom].append(_read(sample, turns, own_turns))
        # A symptom that shows in any part is there, and a failed part is never taken for silence.
        assessment.findings = [
            max(own, key=lambda f: (f.answer is not None, f.answer or 0, f.status == "failed"))
            for own in found.values()
        ]
        answers = [finding.answer for finding in assessment.findings if finding.answer is not None]
        cited = sorted({turn for finding in assessment.findings for turn in finding.turns})
        assessment.score = fmean(answers) / 3 if answers else None
        assessment.summary = " ".join(turns[turn].text for turn in cited) or None
        assessment.failure = None if answers else "No item was answered."
        assessment.parts = len(parts)
        return assessment

    def _messages(self, dialogue: str, symptom: str) -> list[Message]:
        content = f"{fill(self.item_prompt, dialogue=dialogue, symptom=symptom)}\n\n{_FORMAT}"
        return [{"role": "system", "content": self.system_prompt}, {"role": "user", "content": content}]

    def _schema(self, own_turns: list[int]) -> dict[str, Any]:
        properties = {
            "reasoning": {"type": "string", "maxLength": self.reasoning_characters},
            "quotation": {"type": "string", "maxLength": 160},
            "turn": {"enum": [*own_turns, None]},
            "answer": {"enum": list(_ANSWERS)},
        }
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


def _read(sample: Sample, turns: Sequence[Turn], own_turns: list[int]) -> Finding:
    """Fills the sample in, too. A server may have ignored the schema, so nothing is taken on trust."""
    symptom = sample.item or ""
    try:
        reply = json.loads(re.findall(r"\{.*\}", sample.reply, re.S)[0])
        answer = _ANSWERS.index(str(reply["answer"]).lower())
    except (ValueError, LookupError):
        sample.failure = "No answer could be read from the reply."
        return Finding(item=symptom, status="failed")
    sample.reasoning, sample.counted = str(reply.get("reasoning") or ""), True
    quotation = locate(str(reply.get("quotation") or ""), turns)
    sample.quotations = check_quotations(sample.reasoning, turns) + ([quotation] if quotation else [])
    if _ANSWERS[answer] == "not discussed":
        return Finding(item=symptom, status="not discussed")
    # Words that were really said are better evidence than a turn's number.
    cited = [turn for turn in (quotation and quotation.turn, reply.get("turn")) if turn in own_turns][:1]
    status = "present" if answer else "denied"
    return Finding(item=symptom, status=status, answer=answer, expected=answer, turns=cited, quotation=quotation)
