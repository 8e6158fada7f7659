"""The JSON of Whisper and of the speech services: lists of timed words or segments, under keys that differ."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from statistics import median
from typing import Any

from .....core import Line, Transcript, TranscriptReader, UserError, limits
from ..speakers import named
from ..times import in_seconds, scaled, seconds
from ..words import Word, attributed, joined

# Keys are in lower case and without underscores, and the earlier of two is preferred.
_WORDS = ("words", "items", "elements", "spans")
_SEGMENTS = (
    *("", "speakers", "segments", "transcription", "chunks", "utterances", "entries", "results", "audiosegments"),
    *("transcript", "recognizedphrases", "phrases", "segmentresults", "speechtranscriptions", "sentences"),
)
_GUESSES = ("alternatives", "nbest")
_TEXT = ("text", "transcript", "display", "displaytext", "punctuatedword", "word", "content", "value")
_SPEAKER = (
    *("speakername", "speakerdisplayname", "speaker", "speakerlabel", "speakerid", "speakertag", "participantrole"),
    "role",
)
_CHANNEL = ("channel", "channellabel", "channeltag", "channelnumber")
# The keys of a start, an end and a duration, and their unit in seconds.
_TIMES = (
    ("start", "end", "duration", 1),
    ("starttime", "endtime", "duration", 1),
    ("startoffset", "endoffset", "", 1),
    ("ts", "endts", "", 1),
    ("time", "", "duration", 1),
    ("startms", "endms", "durationms", 1e-3),
    ("beginoffsetmillis", "endoffsetmillis", "", 1e-3),
    ("offsetmilliseconds", "", "durationmilliseconds", 1e-3),
    ("offsetinticks", "", "durationinticks", 1e-7),
    ("offset", "", "duration", 1e-7),
)
# What the OpenAI service answers, unless it is asked for segments.
_TEXT_ALONE = {"text", "language", "duration", "task", "usage", "segments"}
# A list with less than this share of the longest one's letters is only an extract.
_WHOLE = 0.8
# No word lasts this many seconds, and few last so few milliseconds.
_TOO_LONG = 20

Item = dict[str, Any]
Place = tuple[str, ...]


class TimedJson(TranscriptReader):
    """The JSON of Whisper, its relatives and the speech services, or any list of `start`, `end`, `speaker`, `text`."""

    name = "whisper-json"
    suffixes = (".json",)
    example = '{"segments": [{"start": 0.5, "end": 2, "text": " How do you sleep?", "speaker": "SPEAKER_00"}]}'

    def recognises(self, transcript: Transcript) -> bool:
        return any(_is_speech(place, items) for place, items in _lists(transcript).items())

    def read(self, transcript: Transcript) -> list[Line]:
        lists = _lists(transcript)
        limits.check_rows(transcript.name, max(map(len, lists.values()), default=0))
        try:
            told = [item for place, items in lists.items() if place[-1] not in _WORDS for item in items]
            # Some services list who speaks when, or what each is called, apart from the words.
            turns = [Line(*_span(i), "", who) for i in told if (who := _name(i)) and _text(i) is None and _is_timed(i)]
            names = {_first(i, ("id", "spkid")): _first(i, ("name",)) for i in lists.get(("speakers",), ())}
            found = [_reading(at, items, turns, transcript) for at, items in lists.items() if _is_speech(at, items)]
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
            raise UserError(f"{transcript.name} has a segment with a broken text or time; export it again.") from None
        lines = _best(found)
        if not any(line.speaker for line in lines):
            return named(lines, transcript)
        return [replace(line, speaker=line.speaker and (names.get(line.speaker) or line.speaker)) for line in lines]


def _lists(transcript: Transcript) -> dict[Place, list[Item]]:
    """The items of each list that may hold speech, by the keys that lead to it."""
    plain, lists = cache(lambda key: key.lower().replace("_", "")), defaultdict(list)

    def collect(value: Any, place: Place, inherited: Item) -> None:
        if isinstance(value, list):
            for at, item in enumerate(value):
                collect(item, place, inherited | {"channel": at} if place[-1] == "channels" else inherited)
        elif isinstance(value, dict):
            guesses = next((value.pop(key) for key in _GUESSES if isinstance(value.get(key), list)), None)
            item = value | guesses[0] if guesses and isinstance(guesses[0], dict) else value
            own = {"channel": _first(item, _CHANNEL), "speaker": _first(item, _SPEAKER)}
            inherited = inherited | {key: said for key, said in own.items() if said}
            if place[-1] in (*_WORDS, *_SEGMENTS):
                spelt = {"word": item["name"]} if place[-1] == "words" and "name" in item else {}
                lists[place[1:] or place].append(item | own | inherited | spelt)
            for key, inner in item.items():
                if isinstance(inner, list | dict):
                    collect(inner, (*place, key), inherited)

    try:
        written = json.loads(transcript.text, strict=False, object_hook=lambda own: {plain(k): own[k] for k in own})
        collect(written, ("",), {})
    except (ValueError, RecursionError) as error:
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise UserError(f"{transcript.name} is not well-formed JSON{where}; export it again.") from None
    if isinstance(written, dict):
        del lists["",]
        if not lists and written.keys() <= _TEXT_ALONE and written.keys() & {"text", "segments"}:
            lists["",] = [{"text": written.get("text", ""), "speaker": ""}]
    return lists


def _is_speech(place: Place, items: Sequence[Item]) -> bool:
    """A program's settings may have items with a value too."""
    keys = () if place[-1] in _WORDS else _TEXT[:2]
    return any(_text(item) is not None and (_is_timed(item) or item["speaker"] or item.keys() & keys) for item in items)


def _reading(place: Place, items: list[Item], turns: list[Line], transcript: Transcript) -> tuple[list[Line], bool]:
    """With whether its turns are made up from words."""
    # The two sides of a call may be told apart by their channels alone.
    if len({item.get("speaker") for item in items}) < 2 and len({item.get("channel") for item in items}) > 1:
        items = [item | {"speaker": f"Channel {item.get('channel')}", "words": []} for item in items]
    lines = [line for item in items for line in _lines(item) if line.text]
    if are_words := place[-1] in _WORDS or any(item.get("type") == "word" for item in items):
        lines = _whole_words([Word(line.start, line.end, line.speaker, line.text) for line in lines])
    elif not any("offsets" in item for item in items):
        lines = in_seconds(lines, transcript)
    # Google gives all the words again with their speakers, and Azure gives both channels of one sound.
    distinct = {(own.start, own.end, own.text) if own.start != own.end else at: own for at, own in enumerate(lines)}
    lines = sorted(distinct.values(), key=lambda line: line.start or 0) if are_words else [*distinct.values()]
    if turns and lines and not any(line.speaker for line in lines):
        lines = attributed(lines, turns)
    return joined(lines), are_words


def _best(found: Sequence[tuple[list[Line], bool]]) -> list[Line]:
    """Of those that hold all the speech, one with speakers and times. A service's own segments are as it punctuated."""
    sizes = [sum(len(line.text) for line in lines) for lines, _ in found]

    def worth(lines: list[Line], are_words: bool) -> tuple[bool, ...]:
        speakers = {line.speaker for line in lines} - {""}
        return len(speakers) > 1, all(line.start is not None for line in lines), not are_words

    whole = [own for own, size in zip(found, sizes, strict=True) if size >= _WHOLE * max(sizes)]
    return max(whole, key=lambda own: worth(*own))[0] if whole else []


def _whole_words(tokens: Sequence[Line]) -> list[Line]:
    """In seconds, and each with its punctuation. One with no times follows the one before."""
    words: list[Line] = []
    is_timed = any(token.end is not None for token in tokens)
    for token in tokens:
        if words and not any(map(str.isalnum, token.text)):
            words[-1] = replace(words[-1], text=words[-1].text + token.text)
        elif token.start is None:
            time = words[-1].end if words else (0 if is_timed else None)
            words.append(replace(token, start=time, end=token.end or time))
        else:
            words.append(token)
    lengths = [word.end - word.start for word in words if word.end is not None and word.start is not None]
    return [scaled(word, 1e-3) for word in words] if lengths and median(lengths) > _TOO_LONG else words


def _lines(segment: Item) -> Iterator[Line]:
    """WhisperX gives a segment to whoever says most of it, so it is cut where its words change speaker."""
    text, (start, end) = (_text(segment) or "").strip(), _span(segment)
    words, speakers = [word for word in segment.get("words") or [] if isinstance(word, dict)], []
    first = next(filter(None, (_first(word, _SPEAKER) for word in words)), "")
    for word in words:
        speakers.append(_first(word, _SPEAKER) or (speakers[-1] if speakers else first))
    spelt = [(_text(word) or "").strip() for word in words]
    # If the text has been corrected, the words no longer match it.
    if len(set(speakers)) < 2 or "".join(spelt) != "".join(text.split()):
        yield Line(start, end, segment.get("speaker") or first, text)
        return
    for speaker, places in groupby(range(len(words)), speakers.__getitem__):
        own = list(places)
        times = [time for at in own for time in _span(words[at]) if time is not None]
        said = (" " if " " in text else "").join(spelt[at] for at in own)
        yield Line(min(times, default=start), max(times, default=start), speaker, said)


def _first(item: Item, keys: Sequence[str]) -> str:
    given = (item[key] for key in keys if isinstance(item.get(key), str | int | float) and item[key] != "")
    return str(next(given, "")).removesuffix(".0")


def _name(item: Item) -> str:
    return _first(item, ("speaker", "name"))


def _text(item: Item) -> str | None:
    return next((str(item[key]) for key in _TEXT if isinstance(item.get(key), str | int | float)), None)


def _is_timed(item: Item) -> bool:
    return any(start in item for start, *_ in _TIMES)


def _span(item: Item) -> tuple[float | None, float | None]:
    if "offsets" in item:
        return item["offsets"]["from"] / 1000, item["offsets"]["to"] / 1000
    pair = [item.get("timestamp"), item["endtimestamp"]] if "endtimestamp" in item else item.get("timestamp")
    if isinstance(pair, list):
        start, end = map(_seconds, pair)
        return start, end
    for *keys, unit in _TIMES:
        if keys[0] in item or keys[1] in item:
            start, end, length = (own if own is None else own * unit for own in (_seconds(item.get(k)) for k in keys))
            end = start + length if end is None and start is not None and length is not None else end
            return start and round(start, 6), end and round(end, 6)
    return None, None


def _seconds(time: object) -> float | None:
    if isinstance(time, dict):
        return int(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    if (found := None if time is None else seconds(str(time))) is None and time is not None:
        raise ValueError
    return found
