"""ELAN's annotation files, and their export as text."""

import operator
import re
from collections import defaultdict
from collections.abc import Sequence
from xml.etree import ElementTree

from .....core import Line, Transcript, TranscriptReader, UserError, limits
from ...tables.sheets import split_lines
from ..documents import XML_BYTES
from ..shared_files import of_this_recording
from ..speakers import named
from ..tiers import Tier, speech_in, tiers_of
from ..times import in_seconds, seconds

_DEEPEST = 20
_TOP_ROWS = 30
_TIME = re.compile(r"\d{1,9}(?:[:.,]\d{1,9}){0,3}")


class Elan(TranscriptReader):
    """ELAN's `.eaf`, with a tier for each speaker. Tiers that depend on one, such as translations, are left out."""

    name = "elan"
    suffixes = (".eaf",)
    example = (
        '<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="ts1" TIME_VALUE="2500"/>'
        '<TIME_SLOT TIME_SLOT_ID="ts2" TIME_VALUE="4000"/></TIME_ORDER><TIER TIER_ID="Participant"><ANNOTATION>'
        '<ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="ts1" TIME_SLOT_REF2="ts2">'
        "<ANNOTATION_VALUE>Badly.</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER></ANNOTATION_DOCUMENT>"
    )

    def read(self, transcript: Transcript) -> list[Line]:
        limits.check_size(transcript.name, len(transcript.text), XML_BYTES)
        try:
            # ELAN declares no entities, and they are how a small file grows without bound.
            if "<!DOCTYPE" in transcript.text:
                raise ValueError
            # pympi reads only from a path, which would put a copy of the words outside the workspace.
            root = ElementTree.fromstring(transcript.text)
            tiers, children = _tiers(root)
        except (SyntaxError, KeyError, ValueError):
            raise UserError(f"{transcript.name} is not a well-formed ELAN file; save it again in ELAN.") from None
        chosen = [own for top in children[None] for own in _spoken(top, children[top.name], transcript)]
        kept = {name for name, _ in chosen}
        unused = [tier.name for tier in tiers if tier.name not in kept and _has_text(tier)]
        return speech_in([tier for _, tier in chosen], transcript, unused)


def _has_text(tier: Tier) -> bool:
    return any(line.text.strip() for line in tier.lines)


def _spoken(top: Tier, children: Sequence[Tier], transcript: Transcript) -> list[tuple[str, Tier]]:
    """The tiers to read, by their own names. The top one may only mark or number the turns, with the words below."""
    filled = [child for child in children if _has_text(child)]
    if len(speakers := [child for child in filled if child.is_a_speaker(transcript)]) > 1:
        return [(child.name, child) for child in speakers]
    only_marks = all(re.fullmatch(r"\S*\d|", line.text.strip()) for line in top.lines)
    if not (only_marks and filled):
        return [(top.name, top)]
    child = next((child for child in filled if child.is_transcription), filled[0])
    name = top.name if top.speaker and not child.speaker else child.name
    return [(child.name, Tier(name, child.lines, child.owner or top.owner))]


def _tiers(root: ElementTree.Element) -> tuple[list[Tier], dict[str | None, list[Tier]]]:
    """All of them, and by their parents those that do not hold codes from a vocabulary."""
    slots, last = {}, 0.0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):
        # A slot that was never aligned takes the time of the one before.
        slots[slot.attrib["TIME_SLOT_ID"]] = last = float(slot.get("TIME_VALUE", last))
    # The recording may start before the annotation's zero.
    origin = float(media.get("TIME_ORIGIN", 0)) if (media := root.find("HEADER/MEDIA_DESCRIPTOR")) is not None else 0
    annotations = {own.attrib["ANNOTATION_ID"]: own for own in root.iterfind("TIER/ANNOTATION/*")}

    def line_of(annotation: ElementTree.Element) -> Line:
        text = annotation.findtext("ANNOTATION_VALUE", "")
        for _ in range(_DEEPEST):
            if "ANNOTATION_REF" in annotation.attrib:
                annotation = annotations[annotation.attrib["ANNOTATION_REF"]]
        start, end = ((slots[annotation.attrib[f"TIME_SLOT_REF{n}"]] + origin) / 1000 for n in (1, 2))
        return Line(start, end, "", text)

    coded = {own.get("LINGUISTIC_TYPE_ID") for own in root.iterfind("LINGUISTIC_TYPE[@CONTROLLED_VOCABULARY_REF]")}
    tiers, children = [], defaultdict(list)
    for name, own in {own.attrib["TIER_ID"]: own for own in root.iterfind("TIER")}.items():
        tiers.append(Tier(name, [*map(line_of, own.iterfind("ANNOTATION/*"))], own.get("PARTICIPANT", "")))
        if own.get("LINGUISTIC_TYPE_REF", "") not in coded:
            children[own.get("PARENT_REF")].append(tiers[-1])
    return tiers, children


class ElanText(TranscriptReader):
    """ELAN's export as tab-delimited text or CSV, with any of its columns of times, and Audacity's labels."""

    name = "elan-text"
    suffixes = (".txt", ".tsv", ".csv")
    example = "Participant\t\t00:00:02.500\t2.5\t00:00:04.000\t4.0\tBadly.\n"

    def recognises(self, transcript: Transcript) -> bool:
        return bool(_separator(transcript))

    def read(self, transcript: Transcript) -> list[Line]:
        table = split_lines(transcript.text, _separator(transcript), transcript.name)
        rows = [cells for _, cells in table if not cells[0].startswith("#")]
        if not (columns := _columns(rows)):
            raise UserError(f"{transcript.name} has a row without its times; export it again.")
        first, forms, stop = columns
        starts, ends = ([seconds(row[at]) or 0 for row in rows] for at in (first, first + forms))
        # ELAN can leave out the end and keep the duration.
        if stop - first == 2 * forms and 4 * sum(map(operator.lt, ends, starts)) >= len(rows):
            ends = [round(start + length, 6) for start, length in zip(starts, ends, strict=True)]
        lines, owners, files = [], [], []
        has_tier_last = not first and all(len(row) > stop + 1 for row in rows)
        for row, start, end in zip(rows, starts, ends, strict=True):
            tier, owner = [*(row[stop : stop + 1] if has_tier_last else row[:first]), "", ""][:2]
            text, *more = row[stop + has_tier_last :] or [""]
            lines.append(Line(start, end, tier, text))
            owners.append(owner)
            files.append(next((cell for cell in more if cell.endswith(".eaf")), ""))
            if any(more) and not files[-1]:
                transcript.note("The columns after the text are left out.")
        if all(row[first].isdigit() for row in rows):
            lines = in_seconds(lines, transcript)
        own = of_this_recording(zip(lines, owners, strict=True), files, transcript)
        if not any(line.speaker for line in lines):
            return named([line for line, _ in own if line.text], transcript)
        return speech_in(tiers_of(own), transcript)


def _separator(transcript: Transcript) -> str:
    """The one that parts the top rows into such columns, if any does."""
    top = [row for row in transcript.text[:20_000].splitlines()[:_TOP_ROWS] if row.strip()]
    # The last may be cut short.
    top = [row for row in top[: max(1, len(top) - 1)] if not row.lstrip('"').startswith("#")]
    tables = {mark: [[cell.strip('" ') for cell in row.split(mark)] for row in top] for mark in "\t;,"}
    return next((mark for mark, rows in tables.items() if all(mark in row for row in top) and _columns(rows)), "")


def _columns(rows: Sequence[Sequence[str]]) -> tuple[int, int, int] | None:
    """Where the times begin, in how many forms each is given, and where they stop.

    After the tier and perhaps its participant come a start, an end and a duration, each in the same forms.
    """
    width = min(map(len, rows), default=0)
    is_time = [all(_TIME.fullmatch(row[at]) for row in rows) for at in range(min(width, 20))]
    if not any(is_time):
        return None
    # Each form has its own marks: 00:00:02.500, 2.5, 2500 or 00:00:02:12.
    marks = [max((row[at].count(":"), not row[at].isdigit()) for row in rows) for at in range(len(is_time))]
    for first in (0, 1, 2):
        run = [*is_time[first:], False].index(False)
        for forms, count in ((forms, count) for count in (3, 2) for forms in (4, 3, 2, 1) if forms * count <= run):
            stop, own = first + forms * count, marks[first : first + forms]
            is_alike = forms == 1 or (len(set(own)) == forms and marks[first:stop] == own * count)
            has_text = stop < max(map(len, rows)) and not any(is_time[stop : stop + 1])
            if is_alike and has_text and _adds_up(rows, first, forms, count):
                return first, forms, stop
    return None


def _adds_up(rows: Sequence[Sequence[str]], first: int, forms: int, count: int) -> bool:
    """Three columns of numbers may also be a row's number, a start and an end."""
    times = ([seconds(row[first + n * forms]) or 0 for n in range(count)] for row in rows)
    return count == 2 or all(abs(end - start - length) <= 1 for start, end, length in times)
