"""Makes turns of timed words."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ....core import Line

# Words further apart than this many seconds are separate turns.
_LONGEST_PAUSE = 1.0


class Word(Line):
    """A line that is a single word."""


def attributed(lines: Sequence[Line], turns: Sequence[Line]) -> list[Line]:
    """Each line is theirs in whose turn its middle lies. A turn's text is its speaker."""
    spans = sorted(turns, key=lambda turn: turn.start or 0)
    if not lines:
        return [Line(turn.start, turn.end, turn.text, "") for turn in spans]
    starts = [turn.start or 0 for turn in spans]

    def speaker(line: Line) -> str:
        middle = ((line.start or 0) + (line.end or 0)) / 2
        turn = spans[bisect_right(starts, middle) - 1]
        return turn.text if (turn.start or 0) <= middle <= (turn.end or 0) else ""

    return [replace(line, speaker=speaker(line)) for line in lines]


def joined(lines: Iterable[Line]) -> list[Line]:
    """Words make up a turn until a pause, or until someone else speaks."""
    turns: list[list[Line]] = []
    for line in lines:
        last = turns[-1][-1] if turns and isinstance(line, Word) else None
        if last and last.speaker == line.speaker and (line.start or 0) - (last.end or 0) <= _LONGEST_PAUSE:
            turns[-1].append(line)
        else:
            turns.append([line])
    return [replace(own[0], end=own[-1].end, text=" ".join(word.text for word in own)) for own in turns]
