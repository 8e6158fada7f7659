"""An interview as the lines that a language model reads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from ...core import LanguageModel, Role, Turn, UserError

# The chat template, and any follow-up question.
_FRAMING_TOKENS = 160
_SMALLEST_BUDGET = 64


@dataclass(frozen=True)
class Line:
    """One speaker's consecutive turns. `turns` holds their positions in the transcript."""

    role: Role
    text: str
    turns: tuple[int, ...]
    numbered: bool = False

    def __str__(self) -> str:
        return f"[{self.turns[0]}] " * self.numbered + f"{self.role.capitalize()}: {self.text}"


def lines_of(turns: Sequence[Turn]) -> list[Line]:
    lines = []
    for _, run in groupby(range(len(turns)), key=lambda index: turns[index].role):
        if spoken := tuple(index for index in run if turns[index].text):
            lines.append(
                Line(turns[spoken[0]].role, " ".join(" ".join(turns[index].text.split()) for index in spoken), spoken)
            )
    return lines


def dialogue_budget(model: LanguageModel, wording: str, reply_tokens: int) -> int:
    """How many tokens of dialogue fit beside a prompt's own words and its replies."""
    budget = model.context_tokens() - model.count_tokens(wording) - reply_tokens - _FRAMING_TOKENS
    if budget < _SMALLEST_BUDGET:
        raise UserError(
            f"The prompt and the replies fill the model's {model.context_tokens()} tokens of context, which leaves "
            "no room for the dialogue; shorten them, or use a model with a longer context."
        )
    return budget


def split_dialogue(lines: Sequence[Line], count_tokens: Callable[[str], int], budget: int) -> list[str]:
    """The fewest parts that each fit the budget, of like size. Every word is in exactly one."""
    pieces = [piece for line in lines for piece in halve_until(line, lambda text: count_tokens(text) + 1 <= budget)]
    sizes = [count_tokens(str(piece)) + 1 for piece in pieces]
    even = sum(sizes) / -(-sum(sizes) // budget)
    parts: list[list[str]] = [[]]
    used = 0
    for piece, size in zip(pieces, sizes, strict=True):
        if used and (used + size > budget or used >= even):
            parts.append([])
            used = 0
        parts[-1].append(str(piece))
        used += size
    return ["\n".join(part) for part in parts]


def halve_until(line: Line, fits: Callable[[str], bool]) -> Iterator[Line]:
    if fits(str(line)) or len(line.text) < 2:
        yield line
        return
    middle = len(line.text) // 2
    cut = line.text.rfind(" ", middle // 2, middle) + 1 or middle
    for half in (line.text[:cut], line.text[cut:]):
        yield from halve_until(replace(line, text=half.strip()), fits)
