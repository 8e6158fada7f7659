"""CIEDep-Net's four prompting strategies. Each gives a score from 0 to 1 and a first-person summary."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Literal, Self

from pydantic import Field

from ...core import Assessment, LanguageModel, Languages, Message, Pretrained, Request, Sample, Strategy, Turn
from ..encoders.sentence import Embedder
from ..readability import able_to_read, sentence_encoder
from . import prompts
from .dialogue import dialogue_budget, lines_of, split_dialogue
from .interrogation import Interrogation, Task
from .prompts import Template, fill, fillings_of

_TASKS: tuple[Task, ...] = ("score", "summary")
_SCORE_TOKENS = 32


class Standard(Strategy):
    """Asks plainly for a score and for a summary, once each."""

    name = "standard"
    version = 2
    restores = (1,)

    system_prompt: str = ""
    """The system message. Empty means none."""
    score_prompt: Template = prompts.PLAIN_SCORE
    """`{dialogue}` stands for the transcript. The answer's format is added at the end."""
    summary_prompt: Template = prompts.PLAIN_SUMMARY
    """`{dialogue}` stands for the transcript. The answer's format is added at the end."""
    summary_tokens: int = Field(default=160, ge=8)
    """The longest summary."""

    def assess(self, turns: Sequence[Turn], model: LanguageModel) -> Assessment:
        answer_tokens: dict[Task, int] = {"score": _SCORE_TOKENS, "summary": self.summary_tokens}
        log = Interrogation(model, turns, self.questionnaire, bool(self._reasoning_tokens()), answer_tokens)
        parts = split_dialogue(lines_of(turns), model.count_tokens, self._dialogue_budget(model))
        scores, summaries, failure = [], [], None
        for part, dialogue in enumerate(parts):
            counted = self._assess_part(log, part, dialogue)
            for sample in counted:
                sample.counted = True
            if part_scores := [sample.score for sample in counted if sample.score is not None]:
                scores.append(statistics.fmean(part_scores))
            else:
                # The other parts alone would leave out the very passage that a filter or a refusal was about.
                failure = failure or next(s.failure for s in log.samples if (s.task, s.part) == ("score", part))
            summaries += [sample.summary for sample in counted if sample.summary]
        return Assessment(
            score=None if failure else statistics.fmean(scores),
            summary=" ".join(summaries) or None,
            failure=failure,
            parts=len(parts),
            prompts=log.prompts,
            samples=log.samples,
        )

    def _assess_part(self, log: Interrogation, part: int, dialogue: str) -> list[Sample]:
        """The samples that count."""
        return [sample for sample in log.ask(self._requests(log, dialogue), part, "sample") if not sample.failure]

    def _reasoning_tokens(self) -> int:
        return 0

    def _requests(self, log: Interrogation, dialogue: str) -> dict[Task, Request]:
        return {task: self._request(log, task, getattr(self, f"{task}_prompt"), dialogue=dialogue) for task in _TASKS}

    def _request(self, log: Interrogation, task: Task, template: str, **fillings: str) -> Request:
        ending = (prompts.WRITTEN if log.reasons_aloud else prompts.SILENT) + prompts.ANSWER_LINES[task]
        fillings |= fillings_of(self.questionnaire)
        system = fill(self.system_prompt, **fillings)
        messages: list[Message] = [{"role": "system", "content": system}] if system else []
        messages.append({"role": "user", "content": fill(f"{template}\n\n{ending}", **fillings)})
        return Request(messages, self._reasoning_tokens() + log.answer_tokens[task])

    def _dialogue_budget(self, model: LanguageModel) -> int:
        templates = [value for key, value in self.options().items() if key.endswith("_prompt")]
        # A summary may stand in a prompt three times: as a draft, as a reply, and as the answer to a follow-up.
        replies = self._reasoning_tokens() + 3 * max(self.summary_tokens, _SCORE_TOKENS)
        return dialogue_budget(model, self.system_prompt + max(templates, key=len), replies)


class ChainOfThought(Standard):
    """Has the model weigh three revealing passages before it answers."""

    name = "cot"

    system_prompt: str = prompts.SYSTEM
    """The system message. Empty means none."""
    score_prompt: Template = prompts.STEPWISE_SCORE
    """`{dialogue}` stands for the transcript. The answer's format is added at the end."""
    summary_prompt: Template = prompts.STEPWISE_SUMMARY
    """`{dialogue}` stands for the transcript. The answer's format is added at the end."""
    reasoning: Literal["written", "silent"] = "written"
    """Written reasoning is kept for review. The paper's is silent, which is faster."""
    reasoning_tokens: int = Field(default=256, ge=8)
    """The longest written reasoning."""

    def _reasoning_tokens(self) -> int:
        return self.reasoning_tokens if self.reasoning == "written" else 0


class SelfConsistency(ChainOfThought):
    """Samples several chains of thought, averages their scores, and keeps the most central summary."""

    name = "cot-self-consistency"
    version = 3
    restores = (1, 2)

    samples: int = Field(default=5, ge=1, le=64)
    """Replies for the score, and as many for the summary."""
    temperature: float = Field(default=0.8, gt=0)
    """Higher values make the samples differ more."""
    top_p: float = Field(default=0.9, gt=0, le=1)
    """Each token is drawn from the likeliest ones that together have this probability."""
    seed: int = Field(default=128, ge=0)
    """Decides the samples."""
    embedding_model: str = "auto"
    """The sentence encoder that finds the most central summary. `auto` follows the corpus's language."""

    def for_languages(self, languages: Languages) -> Self:
        return able_to_read(self, "embedding_model", languages)

    def pretrained(self) -> list[Pretrained]:
        return [Pretrained(sentence_encoder(self.embedding_model))]

    @cached_property
    def _embedder(self) -> Embedder:
        return Embedder(self.embedding_model)

    def _assess_part(self, log: Interrogation, part: int, dialogue: str) -> list[Sample]:
        sampling = {"samples": self.samples, "temperature": self.temperature, "top_p": self.top_p, "seed": self.seed}
        requests = self._requests(log, dialogue).items()
        samples = log.ask({task: replace(request, **sampling) for task, request in requests}, part, "sample")
        counted = [sample for sample in samples if sample.score is not None]
        if summaries := [sample for sample in samples if sample.summary]:
            vectors = self._embedder.embed([sample.summary or "" for sample in summaries])
            counted.append(summaries[(vectors @ vectors.mean(axis=0)).argmax()])
        return counted


class SelfValidation(ChainOfThought):
    """Drafts an answer, then has the model check it against the dialogue. A draft outlives a failed revision."""

    name = "cot-self-validation"

    score_review_prompt: Template = prompts.REVIEW_SCORE
    """`{dialogue}` stands for the transcript, and `{draft}` for the first answer."""
    summary_review_prompt: Template = prompts.REVIEW_SUMMARY
    """`{dialogue}` stands for the transcript, and `{draft}` for the first answer."""

    def _assess_part(self, log: Interrogation, part: int, dialogue: str) -> list[Sample]:
        drafts = [sample for sample in log.ask(self._requests(log, dialogue), part, "draft") if not sample.failure]
        reviews: dict[Task, Request] = {}
        for draft in drafts:
            template, answer = getattr(self, f"{draft.task}_review_prompt"), draft.summary or f"{draft.score:.2f}"
            reviews[draft.task] = self._request(log, draft.task, template, dialogue=dialogue, draft=answer)
        revisions = log.ask(reviews, part, "revision")
        return [draft if revision.failure else revision for draft, revision in zip(drafts, revisions, strict=True)]
