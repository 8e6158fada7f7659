"""Transcripts in which each turn has a heading with its speaker's name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .....core import Line, Transcript, TranscriptReader
from ..documents import TEXTS
from ..margins import NOBODY_SAID, Row, roles_in, rows_of, without_footer
from ..names import MOST_SPEAKERS, could_be_name, ends_a_sentence, is_field, is_stock, looks_like_name
from ..speakers import label_of, named
from ..times import STAMP, span_of
from .typed import finished

_NAME = r"(?P<name>[^\s:](?:[^:\t]{0,98}?[^\s:])??)"
# Otter, Teams, Rev and Zoom; the same with speech on the row, as in Trint; and Word's own transcription.
_NAME_FIRST = re.compile(rf"{_NAME}:?(?P<gap>[ \t]{{1,12}}(?:[-–|•·] )?){STAMP}:?(?P<text>)$")
_WITH_SPEECH = re.compile(rf"{_NAME}(?P<gap>[ \t]{{1,12}}){STAMP}:?(?P<text>(?:\s.*|[A-Z].*)?)$")
_TIME_FIRST = re.compile(rf"{STAMP}(?P<gap>[ \t]{{1,12}}(?:[-–|•·] )?){_NAME}:?(?P<text>)$")
_TIME = re.compile(STAMP)
_CLOCK = re.compile(r":\d")
_LONGEST_EVENT = 60
_LONGEST_HEADER = 40
# The share of the turns that must have a name above them, and the most rows that a turn may have on average.
_MOST = 0.6
_ROWS_A_TURN = 12


# The headings, by the positions of their rows.
Headings = dict[int, Line]


class Headed(TranscriptReader):
    """A name, often with a time, above each turn, as Otter, Rev, Teams, Word and Zoom's captions write it."""

    name = "headed"
    suffixes = TEXTS
    example = "Maren Voss  0:01\nHow do you sleep?\n\nTobias Quill  0:03\nBadly.\n"

    def recognises(self, transcript: Transcript) -> bool:
        rows = rows_of(transcript)
        if not (headings := _headings(rows, transcript)):
            return False
        labels = Counter(
            own.label for at, row in enumerate(rows) if at not in headings and (own := label_of(row.text)) and own.rest
        )
        inline = sum(
            n for label, n in labels.items() if transcript.is_speaker(label) or (n > 1 and could_be_name(label))
        )
        return len(headings) > inline

    def read(self, transcript: Transcript) -> list[Line]:
        rows = without_footer(rows_of(transcript), transcript)
        if not (headings := _headings(rows, transcript)):
            return []
        first = min(headings)
        if not all(_TIME.fullmatch(row.text) for row in rows[:first]):
            transcript.note("The header is left out.")
        names = tuple(dict.fromkeys(heading.speaker for heading in headings.values()))[:MOST_SPEAKERS]
        lines, time = [], _TIME.fullmatch(rows[first - 1].text) if first else None
        for at, row in enumerate(rows[first:], first):
            line = headings.get(at, Line(None, None, "", row.text))
            stamp = None if at in headings else _TIME.fullmatch(row.text.rstrip(":"))
            if at not in headings and at - 1 not in headings and _is_event(row, names):
                transcript.note(NOBODY_SAID)
            elif stamp and not _is_answer(at, headings, rows):
                time = stamp
            else:
                start, end = span_of(time) if time else (line.start, line.end)
                lines.append(replace(line, start=start, end=end))
                time = None
        return finished(named(lines, transcript, are_cues=False), roles_in(rows[:first]), transcript)


def _is_event(row: Row, names: tuple[str, ...]) -> bool:
    """Such as `Maren Voss joined the meeting`, in any language."""
    name = next((name for name in names if len(name) > 3 and row.text.startswith(f"{name} ")), None)
    if not (name and row.opens) or len(row.text) > len(name) + _LONGEST_EVENT:
        return False
    return not (ends_a_sentence(row.text) or label_of(row.text))


def _is_answer(at: int, headings: Headings, rows: Sequence[Row]) -> bool:
    """A time that is all of a turn was said, as when someone is asked when they wake."""
    is_all = at - 1 in headings and not headings[at - 1].text and (at + 1 in headings or at + 1 == len(rows))
    return is_all and headings[at - 1].start is not None


def _headings(rows: Sequence[Row], transcript: Transcript) -> Headings:
    stamped = [at for at, row in enumerate(rows) if _CLOCK.search(row.text, 0, 130)]
    shapes = (_NAME_FIRST, _WITH_SPEECH, _TIME_FIRST) if stamped else ()
    timed = max((_timed(rows, stamped, shape, transcript) for shape in shapes), key=len, default={})
    bare = _bare(rows, transcript)
    return timed if len(timed) >= len(bare) else bare


def _timed(rows: Sequence[Row], stamped: Sequence[int], shape: re.Pattern[str], transcript: Transcript) -> Headings:
    matches = {at: match for at in stamped if (match := shape.match(rows[at].text))}
    names = {at: re.sub(r"^\[(.*)\]$", r"\1", match["name"]) for at, match in matches.items()}
    counts = Counter(names.values())
    talk_begins = next((at for at, name in names.items() if counts[name] > 1), len(rows))

    def is_heading(at: int) -> bool:
        """Speech may end in a time too, as in `I woke at 3:30`, but has neither brackets nor a wide gap before it."""
        name, match = names[at], matches[at]
        if transcript.is_speaker(name) or is_stock(name):
            return True
        if counts[name] == 1 and at < talk_begins and (is_field(name) or re.search(r"\b(?:19|20)\d\d\b", name)):
            return False
        is_set_off = match["gap"] != " " or name != match["name"] or match[0][match.start("start") - 1] in "[("
        if shape is _TIME_FIRST or (match["text"] and not is_set_off):
            return (
                not ends_a_sentence(name) and looks_like_name(name) and (is_set_off or counts[name] > 1 or " " in name)
            )
        if shape is _NAME_FIRST and is_set_off and (counts[name] > 1 or rows[at].opens):
            return match["gap"] != " " or not ends_a_sentence(name)
        return looks_like_name(name) or (could_be_name(name) and (is_set_off or (counts[name] > 1 and rows[at].opens)))

    found = {at: Line(*span_of(own), names[at], own["text"].strip()) for at, own in matches.items() if is_heading(at)}
    if shape is _TIME_FIRST and (
        2 * len(found) <= len(matches) or 2 * sum(at + 1 in matches for at in found) > len(found)
    ):
        return {}
    # A header's `Interviewer: Maren  10:02` or `Length  30:15` is later than the first turn.
    while len(found) > 1 and (found[(order := list(found)[:2])[0]].start or 0) > (found[order[1]].start or 0):
        if counts[names[order[0]]] > 1 or order[0] > _LONGEST_HEADER:
            break
        del found[order[0]]
    return found if len(found) > 1 or (0 in found and len(rows) > 1 and shape is _NAME_FIRST) else {}


def _bare(rows: Sequence[Row], transcript: Transcript) -> Headings:
    """Names on rows of their own. A recogniser's short rows look much the same, so they must head most of the text."""
    short = {
        at: row.text
        for at, row in enumerate(rows[:-1])
        if len(row.text) <= 100 and not (re.search(r"[:：\t]|^[\[(]|^\d+$", row.text) or ends_a_sentence(row.text))
    }
    if not short:
        return {}
    known = {
        name
        for name in set(short.values())
        if is_stock(name) or (transcript.is_speaker(name) and name[1:] and not name.islower())
    }
    found = _opening_blocks(rows, short, known) or _recurring(len(rows), short, known)
    return {at: Line(None, None, name, "") for at, name in found.items()}


def _opening_blocks(rows: Sequence[Row], short: dict[int, str], known: set[str]) -> dict[int, str]:
    """Where empty rows or times part the turns, a name is the first row of one."""
    times = {at for at, row in enumerate(rows) if _TIME.fullmatch(row.text)}
    starts = [at for at in range(len(rows) - 1) if at - 1 in times or (rows[at].opens and not rows[at + 1].opens)]
    starts = [at for at in starts if at not in times]
    counts = Counter(short[at] for at in starts if at in short)
    firm = {name for name in counts if name in known or (counts[name] > 1 and could_be_name(name))}
    first = next((at for at in starts if short.get(at) in firm or at - 1 in times), len(rows))
    places = [at for at in starts if at >= first]
    found = {at: name for at in places if (name := short.get(at)) and (name in firm or looks_like_name(name))}
    is_sure = (firm or all(map(_is_full_name, found.values()))) and (times or len(set(found.values())) > 1)
    return found if is_sure and len(found) > max(1, _MOST * len(places)) else {}


def _recurring(length: int, short: dict[int, str], known: set[str]) -> dict[int, str]:
    """Where nothing parts the turns, a name is a row that comes again and again."""
    counts = Counter(short.values())
    firm = known | {name for name in counts if counts[name] > 1 and looks_like_name(name) and name != name.lower()}
    most = max((counts[name] for name in firm), default=0)
    firm = {name for name in firm if name in known or " " in name or 4 * counts[name] > most}
    found: dict[int, str] = {}
    for at, name in short.items():
        is_likely = _is_full_name(name) or (2 * counts[name] > max(2, most) and could_be_name(name))
        if name in firm or (found and at - 1 not in found and is_likely and not is_field(name)):
            found[at] = name
    is_sure = len(set(found.values())) > 1 and len(found) * _ROWS_A_TURN >= length and min(found) <= _LONGEST_HEADER
    return found if is_sure else {}


def _is_full_name(name: str) -> bool:
    return " " in name and name != name.lower() and looks_like_name(name)
