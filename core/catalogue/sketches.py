"""Knows a text again after it has been edited, by a sketch from which its words cannot be read."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from zlib import crc32

from ..data.corpus import Speakers, Turn, text_of
from ..data.words import words_in

# So few that each stands for countless pairs of words, and so many that two interviews seldom share one by chance.
_MARKS = 2**20


def sketch(turns: Iterable[Turn], speakers: Speakers) -> set[int]:
    """A number for each pair of neighbouring words."""
    pairs = (pair for turn in turns for pair in pairwise(["", *words_in(text_of([turn], speakers))]))
    return {crc32(" ".join(pair).encode()) % _MARKS for pair in pairs}


def likeness(first: Collection[int], second: Collection[int]) -> float:
    """The share of the shorter text that is in the other."""
    return len({*first} & {*second}) / max(1, min(len(first), len(second)))


def is_same_text(first: Collection[int], second: Collection[int]) -> bool:
    return likeness(first, second) >= 0.5
