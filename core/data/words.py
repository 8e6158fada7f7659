"""Cuts text into words, in any script. Every stage that counts words does it here."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex
from icu4py.breakers import WordBreaker

_HAS_MEANING = regex.compile(r"[\p{L}\p{N}\p{Extended_Pictographic}\p{Regional_Indicator}]")
# ICU keeps "sad.Then" and "l'école" whole. The first lacks a space, and the second is two words.
_WITHIN = regex.compile(r"(?i)(?<=[\p{L}\p{M}])[.:](?=\p{L})|(?<=^(?:[cdjlmnst]|qu|un|\w+ll))['’](?=[aeiouyhà-ü])")


def pieces_of(text: str) -> Iterator[str]:
    """Words, and whatever lies between them. Joined, they give the text again."""
    for segment in WordBreaker(text, ""):
        start = 0
        for cut in () if segment.isalpha() else _WITHIN.finditer(segment):
            yield from (segment[start : cut.start()], cut[0])
            start = cut.end()
        yield segment[start:]


def as_word(piece: str) -> str:
    """One spelling for all the ways to type a word. It is empty for spaces and punctuation."""
    if not _HAS_MEANING.search(piece):
        return ""
    return unicodedata.normalize("NFKC", piece).lower().replace("’", "'").replace("\ufe0f", "")


# Each fold asks for the same texts again.
@lru_cache(maxsize=4096)
def words_in(text: str) -> tuple[str, ...]:
    """In lower case. ICU's dictionaries find the words of scripts that have no spaces, and an emoji is a word."""
    return tuple(word for piece in pieces_of(text) if piece != " " and (word := as_word(piece)))
