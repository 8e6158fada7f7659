"""Scores an instrument's items from written answers, for models large enough to reason and cite."""

import json
import re
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from pydantic import Field

from ...core import Assessment, Finding, Item, LanguageModel, Message, Request, Sample, Strategy, Turn, UserError
from .dialogue import Line, dialogue_budget, split_dialogue
from .prompts import SYSTEM, Template, fill, fillings_of
from .replies import check_quotations, locate

_PROMPT = (
    "<dialogue>\n{dialogue}\n</dialogue>\n\nHow much has the participant had this{time_frame}: {symptom}? "
    "It may be described indirectly. A problem that is denied, past or someone else's gets the lowest answer."
)
_FORMAT = (
    'Reply in JSON with the keys "reasoning" (one or two sentences), "quotation" (the participant\'s exact words, or '
    'nothing), "turn" (the number of the turn that shows it, or null) and "answer" ({answers}, '
    'or "not discussed").'
)
_NOT_DISCUSSED = "not discussed"
_ANSWER_TOKENS = 120


class WrittenItems(Strategy):
    """The model reads the whole dialogue, and writes a reason, a quotation, a turn and an answer for each item."""

    name = "items-written"
    version = 2
    restores = (1,)

    system_prompt: str = SYSTEM
    """The system message."""
    item_prompt: Template = _PROMPT
    """`{dialogue}` stands for the numbered transcript, and `{symptom}` for the item. The format is added at the end."""
    reasoning_characters: int = Field(default=400, ge=20)
    """The longest reasoning for one item."""

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        instrument = self.questionnaire
        if not (items := {item.key: item for item in instrument.items}):
            raise UserError(f"The {instrument.title} is registered without its items; choose the strategy items.")
        lines = [
            Line(turn.role, " ".join(turn.text.split()), (index,), numbered=True)
            for index, turn in enumerate(turns)
            if turn.text
        ]
        own_turns = [line.turns[0] for line in lines if line.role == "participant"]
        reply_tokens = self.reasoning_characters // 2 + _ANSWER_TOKENS
        budget = dialogue_budget(model, self.system_prompt + self.item_prompt + _FORMAT, reply_tokens)
        parts, assessment = split_dialogue(lines, model.count_tokens, budget), Assessment()
        withheld = None
        found: dict[str, list[Finding]] = {symptom: [] for symptom in items}
        for part, dialogue in enumerate(parts):
            requests = [
                Request(self._messages(dialogue, item), reply_tokens, schema=self._schema(own_turns))
                for item in instrument.items
            ]
            for symptom, request, (reply,) in zip(items, requests, model.generate(requests), strict=True):
                sample = Sample(task="item", item=symptom, part=part, prompt=len(assessment.prompts), reply=reply.text)
                assessment.prompts.append(list(request.messages))
                assessment.samples.append(sample)
                found[symptom].append(_read(sample, turns, own_turns, self._choices()))
                sample.failure, withheld = reply.failure or sample.failure, withheld or reply.failure
        # A symptom that shows in any part is there, and a failed part is never taken for silence.
        assessment.findings = [
            max(own, key=lambda f: (f.answer is not None, f.answer or 0, f.status == "failed"))
            for own in found.values()
        ]
        answers = [instrument.trouble(items[f.item], f.answer) for f in assessment.findings if f.answer is not None]
        cited = sorted({turn for finding in assessment.findings for turn in finding.turns})
        # A mean of only the answers that got through would lean away from the items that a filter stops.
        assessment.failure = withheld or (None if answers else "No item was answered.")
        if not assessment.failure:
            for finding in assessment.findings:
                estimate = round(instrument.answer(items[finding.item], fmean(answers)), 1)
                finding.rating = estimate if finding.answer is None else finding.answer
            assessment.score = instrument.score_of(assessment.ratings())
        assessment.summary = " ".join(turns[turn].text for turn in cited) or None
        assessment.parts = len(parts)
        return assessment

    def _messages(self, dialogue: str, item: Item) -> list[Message]:
        answers = ", ".join(f'"{n}" {answer.lower()}' for n, answer in self.questionnaire.numbered_answers.items())
        fillings = {**fillings_of(self.questionnaire), "symptom": item.asks or item.title, "answers": answers}
        content = fill(f"{self.item_prompt}\n\n{_FORMAT}", dialogue=dialogue, **fillings)
        system = fill(self.system_prompt, **fillings)
        return [{"role": "system", "content": system}, {"role": "user", "content": content}]

    def _choices(self) -> list[str]:
        return [*map(str, self.questionnaire.numbered_answers), _NOT_DISCUSSED]

    def _schema(self, own_turns: list[int]) -> dict[str, Any]:
        properties = {
            "reasoning": {"type": "string", "maxLength": self.reasoning_characters},
            "quotation": {"type": "string", "maxLength": 160},
            "turn": {"enum": [*own_turns, None]},
            "answer": {"enum": self._choices()},
        }
        return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class Phq8WrittenItems(WrittenItems):
    """`items-written`, which scores the PHQ-8 whatever the target is."""

    name = "phq8-items-written"

    instrument: str | None = "phq8"
    """The instrument that is scored."""


def _read(sample: Sample, turns: Sequence[Turn], own_turns: list[int], choices: list[str]) -> Finding:
    """Fills the sample in, too. A server may have ignored the schema, so nothing is taken on trust."""
    symptom = sample.item or ""
    try:
        reply = json.loads(re.findall(r"\{.*\}", sample.reply, re.S)[0])
        place = choices.index(str(reply["answer"]).lower())
    except (ValueError, LookupError):
        sample.failure = "No answer could be read from the reply."
        return Finding(item=symptom, status="failed")
    sample.reasoning, sample.counted = str(reply.get("reasoning") or ""), True
    quotation = locate(str(reply.get("quotation") or ""), turns)
    sample.quotations = check_quotations(sample.reasoning, turns) + ([quotation] if quotation else [])
    if choices[place] == _NOT_DISCUSSED:
        return Finding(item=symptom, status="not discussed")
    # Words that were really said are better evidence than a turn's number.
    cited = [turn for turn in (quotation and quotation.turn, reply.get("turn")) if turn in own_turns][:1]
    status, answer = "present" if place else "denied", int(choices[place])
    return Finding(item=symptom, status=status, answer=answer, expected=answer, turns=cited, quotation=quotation)
