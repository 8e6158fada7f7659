"""Trying a strategy on one person, in a process of its own, so that it can be stopped whatever it is waiting for."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count

from ..data.corpus import Turn
from ..experiment.extraction import assess
from ..recipes.registry import Registry
from ..recipes.settings import validate
from ..stages.assessment import Assessment
from ..stages.language import LanguageModel, Reply, Request
from ..support import environment
from ..support.errors import UserError, explain, log
from ..support.leftovers import end_with_the_caller
from ..workspace import Workspace
from ..workspace.consent import require_consent
from .review import Reading


class Trial:
    """Checked, and not yet started. It ends with a `reading`, or else `failure` says why not. Nothing is stored."""

    def __init__(self, workspace: Workspace, llm: LanguageModel, participant: str, turns: tuple[Turn, ...]) -> None:
        for stage in llm.stages():
            stage.check()
        require_consent(workspace, llm)
        self._plugins, self._llm, self._turns = workspace.folder / "plugins", llm, turns
        self.participant, self.failure = participant, ""
        self.replies: list[str] = []
        self.reading: Reading | None = None

    def __iter__(self) -> Iterator[list[str] | Reading]:
        """Starts it, and yields the replies so far, again and again, and at last the reading."""
        self.start()
        try:
            while self._listener.is_alive():
                self._listener.join(0.05)
                if self.replies:
                    yield self.replies
        finally:
            self.stop()
        if not self.reading:
            raise UserError(self.failure)
        yield self.reading

    def start(self) -> None:
        command, pipe, variables = [sys.executable, "-P", "-m", __name__], subprocess.PIPE, environment.for_a_run()
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=variables, start_new_session=True)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def stop(self) -> None:
        self.failure = self.failure or "The try was stopped."
        self._process.kill()

    def _listen(self) -> None:
        llm, instrument = self._llm, self._llm.strategy.questionnaire
        with suppress(EOFError, OSError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            pickle.dump((self._plugins, llm.settings(), instrument, self._turns), process.stdin)
            process.stdin.flush()
            while isinstance(news := pickle.load(process.stdout), list):
                self.replies = news
            if isinstance(news, Assessment):
                self.reading = Reading(llm.title, instrument, news, self._turns)
            else:
                self.failure = news
        self.failure = self.failure or "The try ended without an answer; memory may have run out."


def _answer() -> None:
    """The process's side. It ends when its input closes, so it never outlives whoever asked."""
    plugins, settings, instrument, turns = pickle.load(sys.stdin.buffer)
    end_with_the_caller()
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    replies, numbers = dict[int, str](), count()

    def send(news: object) -> None:
        pipe.write(pickle.dumps(news))
        pipe.flush()

    def report(number: int, text: str) -> None:
        replies[number] = text
        send([text for _, text in sorted(replies.copy().items())])

    def watched(requests: Sequence[Request]) -> list[list[Reply]]:
        return type(llm).generate(llm, [replace(one, on_text=partial(report, next(numbers))) for one in requests])

    try:
        llm = validate(LanguageModel, settings, Registry(plugins))
        vars(llm).update(strategy=llm.strategy.about(instrument), generate=watched)
        send(assess(llm, turns))
    except BaseException as error:
        if not isinstance(error, UserError):
            log(error)
        send(explain(error))


if __name__ == "__main__":
    _answer()
