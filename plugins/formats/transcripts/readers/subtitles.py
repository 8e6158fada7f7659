"""Subtitles, as video calls and speech recognisers write them."""

import html
import io
import re
from collections.abc import Iterator
from dataclasses import replace

from .....core import Line, Transcript, TranscriptReader, UserError, limits
from ..documents import TEXTS, trimmed
from ..speakers import named
from ..times import seconds, with_usual_times

_TIMING = re.compile(r"^[ \t]*[\d:.,]+ *-->.*\n", re.M)
# A cue with no empty row above its number.
_UNPARTED = re.compile(r"(?<=[^\n]\n)(?=\d{1,6}\n[\d:.,]{5,20} -->)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]{1,60})?\s([^<>]{1,200})>")
# Only these are markup: a `<` in speech stays.
_TAG = re.compile(r"</?(?:[biuvc]|font|lang|ruby|rt|span)(?:[ .][^<>]{0,200})?>|<[\d:.]{5,14}>|\{\\an?\d\}", re.I)
# Webex puts the speaker in the cue's identifier.
_WEBEX = re.compile(r'\d+ "(.+)" \(\d+\)')


class Subtitles(TranscriptReader):
    """SRT and WebVTT, with speakers as `Name: text` or `<v Name>`. Cues that highlight word by word are joined."""

    name = "subtitles"
    suffixes = (".vtt", ".srt", *TEXTS)
    example = "WEBVTT\n\n00:00.500 --> 00:02.000\n<v Interviewer>How do you sleep?\n"

    def recognises(self, transcript: Transcript) -> bool:
        opening = r"\s*(?:WEBVTT|\d+\s*\n\d+:\d\d:\d\d[,.]\d+ --> |[\d:.]+ --> [\d:.]+\s+<v )"
        return transcript.suffix not in TEXTS or bool(re.match(opening, transcript.text[:200]))

    def read(self, transcript: Transcript) -> list[Line]:
        cues = _without_highlights(list(_cues(transcript)))
        if "<c>" in transcript.text:
            cues = _without_rolling(cues)
        return named([line for cue in cues for line in _voices(cue)], transcript)


def _cues(transcript: Transcript) -> Iterator[Line]:
    """Each with its markup."""
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text = _UNPARTED.sub("\n", trimmed(with_usual_times(transcript.text)))
    kind = "srt" if re.match(r"\d+\n\d+:\d+:", text) else "vtt"
    # Cues without SRT's numbers or hours, as Teams once saved them in Word, are WebVTT without its first line.
    if kind == "vtt" and not text.startswith("WEBVTT") and _TIMING.search(text[:200]):
        text = "WEBVTT\n\n" + _TIMING.sub(lambda timing: timing[0].replace(",", "."), text)
    limits.check_rows(transcript.name, expected := len(_TIMING.findall(text)))
    try:
        # The library drops an empty cue as it does a broken one, so each is given a tag to hold.
        cues = webvtt.from_buffer(io.StringIO(_TIMING.sub(r"\g<0><b></b>\n", text)), format=kind).captions
    except (MalformedCaptionError, MalformedFileError, ValueError):
        cues = []
    if len(cues) != expected or (text.strip() and not cues and not text.startswith("WEBVTT")):
        kind = kind if transcript.suffix in TEXTS else transcript.suffix[1:]
        raise UserError(f"{transcript.name} has cues that are not well-formed {kind.upper()}; export it again.")
    for cue in cues:
        if any(re.search(r"\d:\d\d.{0,12}->", row[:40]) for row in cue.lines):
            raise UserError(f"{transcript.name} has a broken time after {cue.start}; mend it, or export it again.")
        speaker = match[1] if (match := _WEBEX.fullmatch(cue.identifier or "")) else ""
        yield Line(seconds(cue.start), seconds(cue.end), speaker, "\n".join(cue.lines[1:]))


def _without_highlights(cues: list[Line]) -> list[Line]:
    """With highlighted words, Whisper repeats a sentence for each word, which it underlines, and for each pause."""
    if not any("<u>" in cue.text for cue in cues):
        return cues
    joined, reached = [], -1
    for cue in cues:
        text, underlined = re.sub("</?u>", "", cue.text), cue.text.find("<u>")
        # If the underlining starts again, the sentence was said again.
        if joined and joined[-1].text.split() == text.split() and (underlined < 0 or underlined > reached):
            joined[-1] = replace(joined[-1], end=cue.end)
            reached = max(reached, underlined)
        else:
            joined.append(replace(cue, text=text))
            reached = underlined
    return joined


def _without_rolling(cues: list[Line]) -> list[Line]:
    """Automatic captions show the last row again, above the new one."""
    fresh, shown = [], ""
    for cue in cues:
        rows = [row for row in cue.text.split("\n") if row.strip()]
        fresh.append(replace(cue, text="\n".join(rows[bool(rows) and _TAG.sub("", rows[0]) == shown :])))
        shown = _TAG.sub("", rows[-1]) if rows else shown
    return fresh


def _voices(cue: Line) -> Iterator[Line]:
    parts = [cue.speaker, *_VOICE.split(cue.text)]
    for speaker, marked in zip(parts[::2], parts[1::2], strict=True):
        if text := html.unescape(_TAG.sub("", marked)).strip().removeprefix("- "):
            yield Line(cue.start, cue.end, html.unescape(speaker).strip(), text)
