"""What someone puts in while another speaks, which noScribe writes as `so I left //S01: Right.// and went home`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ....core import Line, Transcript
from .names import UNKNOWN, is_stock, key_of

# With a name it opens an interruption, and without one it gives the floor back.
_MARK = re.compile(r"(?<!:)//(?:([^\s/:][^/:.?!]{0,39}):)?")


def with_interruptions_apart(lines: Sequence[Line], transcript: Transcript) -> list[Line]:
    """Typists also use the slashes without a name, and those stay in the text."""
    talk = Counter(line.speaker.lstrip("/") for line in lines)
    speakers = set(map(key_of, talk))
    labels = {label for line in lines for label in _MARK.findall(line.text) if label}
    names = {name for name in labels if key_of(name) in speakers or is_stock(name) or transcript.is_speaker(name)}
    if not names:
        return list(lines)
    done, guest = [], ""
    for above, line in zip([lines[0], *lines], lines, strict=False):
        parts = list(_parts(line.text, guest if line.speaker == above.speaker else "", names))
        guest = parts[-1][0]
        host = line.speaker.lstrip("/")
        if host != line.speaker and parts[0][1].strip() and parts[1:2] and parts[1][0]:
            # Its subtitles call a whole turn after whoever has the last word in it.
            others = (name for name, _ in talk.most_common() if name not in (above.speaker, *dict(parts)))
            host = next(others, UNKNOWN)
            transcript.note(f"A turn that names only who interrupts it is taken for that of '{host}'; check it.")
        said = [(name or host, text.strip()) for name, text in parts if text.strip()]
        done += _turns(replace(line, speaker=host), said)
    return done


def _parts(text: str, guest: str, names: set[str]) -> Iterator[tuple[str, str]]:
    used = 0
    for mark in _MARK.finditer(text):
        yield guest, text[used : mark.start()]
        guest, used = (mark[1], mark.end()) if mark[1] in names else ("", mark.start() + 2)
    yield guest, text[used:]


def _turns(line: Line, parts: list[tuple[str, str]]) -> Iterator[Line]:
    """A timed line stays whole, and keeps its audio, since nothing says when in it the other spoke."""
    if line.start is not None:
        parts.sort(key=lambda part: part[0] != line.speaker)
    for at, (name, own) in enumerate(groupby(parts, lambda part: part[0])):
        turn = replace(line, speaker=name, text=" ".join(text for _, text in own), end=line.start if at else line.end)
        yield turn if name == line.speaker else replace(turn, role=None)
