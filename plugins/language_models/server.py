"""A language model behind an OpenAI-compatible server."""

import ipaddress
import math
import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import Field, field_validator

from ...core import Choice, LanguageModel, Question, Reply, Request, Strategy
from ..strategies.items import Items

if TYPE_CHECKING:
    from .client import ChatClient
    from .completions import Completions

# The tokenizer is on the server. English takes about four bytes a token and Chinese about three, so this errs high.
_BYTES_PER_TOKEN = 2.8
_VOTE_TOKENS = 16


class Server(LanguageModel):
    """Ollama, vLLM, llama.cpp or any other server with OpenAI's chat completions."""

    name = "server"
    version = 2
    restores = (1,)
    incidental = ("key_variable", "concurrency", "timeout", "patience")

    url: str = "http://127.0.0.1:11434/v1"
    """Up to and including /v1. A host other than this machine must be confirmed first."""
    model: str = "qwen2.5:7b-instruct"
    """The model's name on the server. Replies are cached under it, so give other weights another name."""
    strategy: Strategy = Field(default_factory=Items)
    """How the model is questioned."""
    context: int = Field(default=4096, ge=256)
    """The server's context length in tokens. Longer dialogues are read in parts."""
    key_variable: str = Field(default="ABLATORY_API_KEY", pattern=r"^[A-Z][A-Z0-9_]*$")
    """The environment variable that holds the key, if the server wants one. The key itself is never stored."""
    concurrency: int = Field(default=4, ge=1, le=64)
    """Requests in flight at once."""
    timeout: float = Field(default=300, gt=0)
    """Seconds to wait for one reply. A request is given up after this and `patience` together, whatever it does."""
    patience: float = Field(default=120, ge=0)
    """About how many seconds a failed request is retried for, with growing pauses."""
    votes: int = Field(default=8, ge=1)
    """Where the server gives no log-probabilities, a choice is sampled this often instead."""
    thinking_tokens: int = Field(default=4096, ge=1)
    """What is added to each reply's limit for a model whose thinking cannot be switched off."""

    @field_validator("url")
    @classmethod
    def _is_plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or "@" in parts.netloc or parts.query:
            raise ValueError("Give an address such as http://127.0.0.1:8080/v1, with no key in it")
        return url.rstrip("/")

    def remote_host(self) -> str | None:
        host = urlsplit(self.url).hostname or ""
        # Ollama answers for its cloud models on this machine, and passes the transcript on.
        relayed = "ollama.com" if self.model.strip().lower().endswith((":cloud", "-cloud")) else None
        try:
            return relayed if host == "localhost" or ipaddress.ip_address(host).is_loopback else host
        except ValueError:
            return host

    def _client(self) -> "ChatClient":
        from .client import ChatClient

        options = {key: getattr(self, key) for key in ("url", "model", "context", *Server.incidental)}
        return ChatClient(**options, is_remote=bool(self.remote_host()))

    @cached_property
    def _completions(self) -> "Completions":
        from .completions import Completions

        return Completions(self.thinking_tokens)

    def generate(self, requests: Sequence[Request]) -> list[list[Reply]]:
        reply = self._completions.reply
        # One request a sample, since many servers ignore `n`. Those that cache prompts still read each only once.
        jobs = [partial(reply, request, sample) for request in requests for sample in range(request.samples)]
        replies = iter(self._client().ask(jobs))
        return [[next(replies) for _ in range(request.samples)] for request in requests]

    def choose(self, questions: Sequence[Question]) -> list[list[float] | None]:
        return [choice.probabilities for choice in self.consider(questions)]

    def consider(self, questions: Sequence[Question]) -> list[Choice]:
        openings = self._client().ask([partial(self._completions.first_tokens, own.messages) for own in questions])
        choices = [_from_tokens(question, own) for question, own in zip(questions, openings, strict=True)]
        # Where the first token does not tell, the model may still name a choice after it.
        unsettled = [question for question, choice in zip(questions, choices, strict=True) if not choice]
        if unsettled:
            self._completions.dialect = self._completions.dialect.knowing("votes")
        ballots = [Request(own.messages, _VOTE_TOKENS, samples=self.votes, temperature=1.0) for own in unsettled]
        voted = map(_from_votes, unsettled, self.generate(ballots) if ballots else [])
        return [choice or next(voted) for choice in choices]

    def concessions(self) -> list[str]:
        return self._completions.dialect.concessions()

    def count_tokens(self, text: str) -> int:
        return math.ceil(len(text.encode()) / _BYTES_PER_TOKEN)

    def context_tokens(self) -> int:
        return self.context


def _from_tokens(question: Question, tokens: Sequence[tuple[str, float]] | str) -> Choice | None:
    if isinstance(tokens, str):
        return Choice(None, failure=tokens)
    chances = [0.0] * len(question.choices)
    for token, chance in tokens:
        start = token.strip("▁Ġ* \n").casefold()
        if len(fits := [n for n, choice in enumerate(question.choices) if choice.casefold().startswith(start)]) == 1:
            chances[fits[0]] += chance
    choice = Choice.among(chances, max((chance for _, chance in tokens), default=1))
    return choice if choice.probabilities else None


def _from_votes(question: Question, replies: Sequence[Reply]) -> Choice:
    """A vote is a reply that begins with a choice, or with a short label and then one."""
    # Without the replies that were filtered, or thought about longest, the others would lean to the harmless choices.
    if failure := next((reply.failure for reply in replies if reply.failure), None):
        return Choice(None, failure=failure)
    forms = [rf"\W*([^\d:\n]{{1,40}}:\W*)?{re.escape(choice)}(?!\w|[.,–-]\d)" for choice in question.choices]
    votes = [next((n for n, form in enumerate(forms) if re.match(form, one.text, re.I)), None) for one in replies]
    return Choice.among([votes.count(n) / len(votes) for n in range(len(forms))], votes.count(None) / len(votes))
