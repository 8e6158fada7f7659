"""Asks for scores and summaries, and keeps every prompt and reply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ...core import Instrument, LanguageModel, Message, Request, Sample, Turn
from . import prompts
from .replies import check_quotations, read_score, read_summary

Task = Literal["score", "summary", "item"]
Round = Literal["sample", "draft", "revision"]


@dataclass
class Interrogation:
    model: LanguageModel
    turns: Sequence[Turn]
    instrument: Instrument
    reasons_aloud: bool
    answer_tokens: Mapping[Task, int]
    prompts: list[list[Message]] = field(default_factory=list)
    samples: list[Sample] = field(default_factory=list)

    def ask(self, requests: Mapping[Task, Request], part: int, round: Round) -> list[Sample]:
        samples = []
        for (task, request), replies in zip(
            requests.items(), self.model.generate(list(requests.values())), strict=True
        ):
            prompt = self._record(request.messages)
            for reply in replies:
                sample = Sample(task=task, round=round, part=part, prompt=prompt, reply=reply.text)
                sample.failure = reply.failure
                if task == "score":
                    sample.score, sample.reasoning = read_score(reply.text, self.instrument)
                else:
                    sample.summary, sample.reasoning = read_summary(reply.text, needs_label=self.reasons_aloud)
                # A number at the very end of a reply that was cut short may have lost its last digits.
                if reply.cut_short and task == "score" and reply.text.rstrip()[-1:] in "0123456789.,":
                    sample.score = None
                sample.quotations = check_quotations(sample.reasoning, self.turns)
                samples.append(sample)
        unread = [sample for sample in samples if not _answered(sample) and not sample.failure]
        # Only one summary is kept, so where most gave one, no other is worth the time that it takes to write.
        if sum(bool(sample.summary) for sample in samples) > sum(sample.task == "summary" for sample in unread):
            unread = [sample for sample in unread if sample.task == "score"]
        self._follow_up(unread, requests)
        for sample in samples:
            if not _answered(sample):
                sample.failure = sample.failure or f"No {sample.task} could be read from the reply."
        self.samples += samples
        return samples

    def _follow_up(self, samples: list[Sample], requests: Mapping[Task, Request]) -> None:
        """The reasoning was free, and only now is the answer constrained. The model may still decline."""
        follow_ups = [
            replace(
                requests[sample.task],
                messages=[
                    *self.prompts[sample.prompt],
                    {"role": "assistant", "content": sample.reply},
                    {"role": "user", "content": prompts.FOLLOW_UPS[sample.task]},
                ],
                max_tokens=self.answer_tokens[sample.task],
                samples=1,
                temperature=0.0,
                schema=prompts.SCORE_SCHEMA if sample.task == "score" else None,
            )
            for sample in samples
        ]
        for sample, request, (reply,) in zip(samples, follow_ups, self.model.generate(follow_ups), strict=True):
            sample.follow_up_prompt, sample.follow_up_reply = self._record(request.messages), reply.text
            sample.failure = reply.failure
            if sample.task == "score":
                sample.score = read_score(reply.text, self.instrument)[0]
            else:
                sample.summary = read_summary(reply.text, needs_label=False)[0]

    def _record(self, messages: Sequence[Message]) -> int:
        self.prompts.append(list(messages))
        return len(self.prompts) - 1


def _answered(sample: Sample) -> bool:
    return sample.score is not None or sample.summary is not None
