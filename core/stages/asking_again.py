"""Completes an assessment that lacks its score or its summary, by asking only for the replies that failed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ...storage.cache import fingerprint
from .assessment import Assessment
from .language import Choice, LanguageModel, Question, Reply, Request


class Remembering:
    """Stands in for a language model, and answers from an earlier assessment wherever that has an answer.

    A failure behind a score or a summary that was given is repeated too, so that neither changes.
    """

    def __init__(self, model: LanguageModel, earlier: Assessment) -> None:
        self._model = model
        keys: dict[int | None, str] = dict(enumerate(map(fingerprint, earlier.prompts)))
        # By prompt, in the order of their samples. None is to be asked for again.
        self._replies: dict[str | None, list[Reply | None]] = defaultdict(list)
        for sample in earlier.samples:
            stands = not sample.failure or (earlier.summary if sample.task == "summary" else earlier.score) is not None
            last, followed = Reply(sample.reply, failure=sample.failure), sample.follow_up_prompt is not None
            first = Reply(sample.reply, cut_short=True) if followed else last
            self._replies[keys.get(sample.prompt)].append(first if stands else None)
            if followed and stands:
                self._replies[keys.get(sample.follow_up_prompt)].append(
                    replace(last, text=sample.follow_up_reply or "")
                )
        asked = (*earlier.questions, *(one for finding in earlier.findings for one in finding.questions))
        self._choices = {keys.get(one.prompt): Choice([*one.probabilities.values()], held=one.held) for one in asked}

    def __getattr__(self, name: str) -> object:
        return getattr(self._model, name)

    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        known, missing = [], []
        for request in requests:
            waiting = self._replies[fingerprint(request.messages)]
            known.append(own := [waiting.pop(0) if waiting else None for _ in range(request.samples)])
            missing += [replace(request, samples=1, seed=request.seed + n) for n, one in enumerate(own) if not one]
        fresh = iter(self._model.generate(missing) if missing else ())
        return [[reply or next(fresh)[0] for reply in own] for own in known]

    def consider(self, questions: Sequence[Question]) -> list[Choice]:
        known = [self._choices.get(fingerprint(question.as_messages())) for question in questions]
        # An assessment does not hold the hidden state behind each answer.
        missing = [at for at, choice in enumerate(known) if not choice or self._model.gives_states]
        fresh = dict(zip(missing, self._model.consider([questions[at] for at in missing]), strict=True))
        answers = [own or fresh[at] for at, own in enumerate(known)]
        return [
            replace(fresh.get(at, own), probabilities=own.probabilities, held=own.held, failure=own.failure)
            for at, own in enumerate(answers)
        ]

    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        return [choice.probabilities for choice in self.consider(questions)]
