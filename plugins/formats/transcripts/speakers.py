"""Finds the speakers' names at the start of lines, as in `Name: text`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import NamedTuple

from ....core import Line, Transcript, UserError, shortlist
from .names import UNKNOWN, could_be_name, is_field, is_stock, key_of, looks_like_name

# A colon inside brackets, a time or an address ends no name.
_COLON = re.compile(r"((?:\([^()]{0,60}\)|[^:：\t\n]){1,80}+)(?:(?<!\d):(?!//)|:(?!//|\d)|：)\**")
TAB = re.compile(r"([^\t\n]{1,80}?)(?:\t| {3})")
_ROW = re.compile(r"(.{1,80})\n")
_BRACKETS = re.compile(r"[\[({【<]((?:\([^()]{0,30}\)|[^\[\](){}【】<>]){1,80}+)[\])}】>]")
_DASH = re.compile(r"(.{1,40}?)(?: [-–—] |(?<=^[A-Z])[.)] )")
# What a typist may put in place of the colon.
_SLIP = re.compile(r"([^;\t]{2,60}?)(?:[;\t]| [-–—] |$)")
_LATER = re.compile(r"(?<=[.?!…。？！])\s?([^:：.?!…。？！]{1,60})[:：]")
_ASIDE = re.compile(r"[(\[]([^:()\[\]]{1,40}): ?([^()\[\]]{0,200})[)\]]")
_NUMBERED_TURN = re.compile(r"([^\W\d_]{1,12}) ?\d{1,4}")
_MAY_PART = re.compile("[:：\n]")
_SURE_NAME = re.compile(r"\b(?:Interviewer|INTERVIEWER|Participant|PARTICIPANT|(?:Speaker|SPEAKER)[_ ]?\d+)\b")
# With a label on this share of the lines, it seems that every turn has one.
_NEARLY_ALL = 0.8
_MOST = 0.5
_SOME = 0.2


class Labelled(NamedTuple):
    label: str
    rest: str


def label_of(text: str, separator: re.Pattern[str] = _COLON) -> Labelled | None:
    """What may be a name, and what follows it."""
    if text.startswith("//") or not (match := separator.match(text := text.lstrip(">*-– "))):
        return None
    label = match[1].strip("* ")
    label = whole[1] if (whole := _BRACKETS.fullmatch(label)) else label
    return Labelled(" ".join(label.split()), text[match.end() :].strip()) if label.strip() else None


def separator_of(texts: Sequence[str], transcript: Transcript) -> re.Pattern[str]:
    """The colon, unless more lines have a name before a tab or a dash, in brackets, or on a cue's first row."""

    def sure(separator: re.Pattern[str]) -> int:
        # `[Music]` on a line of its own names nobody.
        labels = (own for text in texts if (own := label_of(text, separator)))
        counts = Counter(own.label for own in labels if own.rest or separator is not _BRACKETS)
        firm = _firm(counts, transcript)
        known = {label for label in firm if transcript.is_speaker(label) or is_stock(label)}
        if separator is _BRACKETS and len(tags := _tags(texts)) > 1:
            return tags.total()
        count = sum(counts[label] for label in firm)
        is_clear = count >= _MOST * len(texts) or len(firm if separator is TAB else known) > 1
        return count if separator is _COLON or is_clear else 0

    if sure(_COLON) > _MOST * len(texts):
        return _COLON
    return max((_COLON, TAB, _BRACKETS, _DASH, _ROW), key=sure)


def _tags(texts: Sequence[str]) -> Counter[str]:
    """The labels in square or curly brackets, if they head too much of the text to be remarks such as `[laughs]`."""
    labels = [own.label for text in texts if text.startswith(("[", "{")) and (own := label_of(text, _BRACKETS))]
    tags = Counter(label for label in labels if could_be_name(label) and ":" not in label)
    recurring = [count for count in tags.values() if count > 1]
    take_turns = len(recurring) > 1 and sum(recurring) >= _SOME * len(texts)
    return tags if take_turns or tags.total() == len(texts) else Counter()


def named(lines: Sequence[Line], transcript: Transcript, *, are_cues: bool = True) -> list[Line]:
    """Gives lines their speakers. One with no name goes on from the one before, and a line may have several rows.

    A typist's paragraphs are not cues: they name a speaker only where another begins.
    """
    separator = separator_of([line.text for line in lines if not line.speaker], transcript)
    labels = [None if line.speaker else label_of(line.text, separator) for line in lines]
    labels = _without_turn_numbers(labels)
    names = {key_of(name): name for name in dict.fromkeys(line.speaker for line in lines) if name}
    # Where the layout has a place for names, a colon in the speech is only a colon.
    found = set() if names else _speakers(labels, transcript, are_cues)
    found |= {own.label for own in labels if own and (key_of(own.label) in names or transcript.is_speaker(own.label))}
    if not (names := names | {key_of(name): name for name in sorted(found)}):
        _check_nobody_is_named(lines, transcript)
        return list(lines)
    if doubtful := {own.label for own in labels if own and key_of(own.label) not in names and could_be_name(own.label)}:
        starts = shortlist((f"'{label}'" for label in sorted(doubtful)), 3)
        transcript.note(f"Lines that start with {starts} are read as part of the turn above; check that they are.")
    lines = [_with_speaker(line, own, names) for line, own in zip(lines, labels, strict=True)]
    return _continued(lines, names, transcript, are_cues)


def _without_turn_numbers(labels: list[Labelled | None]) -> list[Labelled | None]:
    """`T1`, `C1`, `T2`, `C2` are two speakers' numbered turns, since no such label ever comes again."""
    numbered = {at: match for at, own in enumerate(labels) if own and (match := _NUMBERED_TURN.fullmatch(own.label))}
    names = {match[1] for match in numbered.values()}
    if not 4 <= 2 * len(names) <= len(numbered) == len({match[0] for match in numbered.values()}):
        return labels
    return [Labelled(numbered[at][1], own.rest) if own and at in numbered else own for at, own in enumerate(labels)]


def _check_nobody_is_named(lines: Sequence[Line], transcript: Transcript) -> None:
    seen = [match[0].casefold() for line in lines if (match := _SURE_NAME.search(line.text[:40]))]
    if len(set(seen)) > 1 and 3 * len(seen) > len(lines):
        raise UserError(
            f"{transcript.name} names its speakers in a layout that is not known; write each turn as Name: text, or "
            "add a transcript reader."
        )


def _firm(counts: Counter[str], transcript: Transcript) -> set[str]:
    def recurs(label: str) -> bool:
        return counts[label] > 1 and looks_like_name(label) and (" " in label or not is_field(label))

    return {label for label in counts if transcript.is_speaker(label) or is_stock(label) or recurs(label)}


def _speakers(labels: Sequence[Labelled | None], transcript: Transcript, are_cues: bool) -> set[str]:
    """Which labels are names. The fewer are certain, and the more lines have one, the less it takes."""
    counts = Counter(own.label for own in labels if own)
    firm = _firm(counts, transcript)
    possible = {
        label
        for label in counts.keys() - firm
        if could_be_name(label) and (not is_field(label) or (are_cues and " " in label))
    }
    if counts.total() == len(labels):
        possible |= {label for label in counts.keys() - firm if counts[label] > 1 and not is_field(label)}
    is_dense = sum(counts[label] for label in firm | possible) >= _NEARLY_ALL * len(labels)
    opening = labels[0].label if labels and labels[0] else ""
    if not (firm or opening in possible or any(counts[label] > 1 for label in possible)):
        return set()

    def is_name(label: str) -> bool:
        if counts[label] > 1:
            return is_dense or len(firm) < 2 or " " not in label
        if looks_like_name(label):
            return is_dense or len(firm) < 2 or " " in label or label.isupper()
        return (
            is_dense
            and (len(firm) < 2 or (are_cues and len(label.partition("(")[0].split()) < 4))
            and not label.isdigit()
        )

    names = firm | set(filter(is_name, possible))
    is_dialogue = len(names) > 1 or is_dense or opening in firm
    return names if is_dialogue else set()


def _with_speaker(line: Line, own: Labelled | None, names: dict[str, str]) -> Line:
    if not line.speaker:
        for found in chain([own], (label_of(line.text, separator) for separator in (_COLON, _SLIP))):
            if found and (name := names.get(key_of(found.label))) and (found.rest or found is own or name == line.text):
                return Line(line.start, line.end, name, found.rest, line.role)
    elif line.text.startswith(f"{line.speaker}:") and not line.speaker.startswith("//"):
        return replace(line, text=line.text.removeprefix(f"{line.speaker}:"))
    return line


def _continued(lines: Sequence[Line], names: dict[str, str], transcript: Transcript, are_cues: bool) -> list[Line]:
    # A program that names the speaker even where they stay the same, and then names none, did not know who spoke.
    repeats = any(first.speaker and first.speaker == second.speaker for first, second in pairwise(lines))
    names_all = are_cues and repeats and sum(bool(line.speaker) for line in lines) >= _NEARLY_ALL * len(lines)
    done, speaker, waiting = [], "", None
    for line in lines:
        if not (speaker := line.speaker or (UNKNOWN if names_all else speaker)) and not line.text.startswith("//"):
            transcript.note("The text above the first speaker's name is left out.")
        elif not line.text:
            waiting = line
        else:
            # A name on a row of its own hands its time to the row below.
            if waiting and not line.speaker and line.start is None:
                line = replace(line, start=waiting.start, end=waiting.end)
            line = line if line.speaker else replace(line, speaker=speaker)
            parts, asides = _parts(line, names, transcript) if _MAY_PART.search(line.text) else ([line], [])
            done += parts + asides
            speaker, waiting = parts[-1].speaker if parts else speaker, None
    return done


def _parts(line: Line, names: dict[str, str], transcript: Transcript) -> tuple[list[Line], list[Line]]:
    """Another speaker may start in a later row of a cue or after a sentence, or put in an aside, as in `(I: mhm)`."""

    def name_in(label: str) -> str | None:
        if "//" in label:
            return None
        if len(names) < 2 and transcript.is_speaker(label) and not label.islower():
            return label.strip()
        name = names.get(key_of(label))
        return name if name == label.strip() or not label.islower() else None

    asides = []

    def set_aside(match: re.Match[str]) -> str:
        if name := name_in(match[1]):
            asides.append(Line(line.start, line.start, name, match[2].strip()))
        return " " if name else match[0]

    parts: list[tuple[str, list[str]]] = [(line.speaker, [])]
    for at, row in enumerate(_ASIDE.sub(set_aside, line.text).split("\n")):
        if at and (own := label_of(row)) and (name_in(own.label) or is_stock(own.label)):
            parts.append((name_in(own.label) or own.label, []))
            row = own.rest
        elif at and row.startswith("- "):
            transcript.note("A dash marks another speaker without naming them; check whose words those are.")
        used = 0
        for match in _LATER.finditer(row):
            if name := name_in(match[1]):
                parts[-1][1].append(row[used : match.start()])
                parts.append((name, []))
                used = match.end()
        parts[-1][1].append(row[used:])
    said = [replace(line, speaker=speaker, text=" ".join(rows).strip()) for speaker, rows in parts]
    return [own for own in said if own.text], asides
