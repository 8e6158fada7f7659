"""One short interview, as the programs that people use would save it."""

import io
import json
from pathlib import Path, PurePosixPath
from xml.sax.saxutils import escape

from ablatory.core import AudioFile
from ablatory.plugins.formats.files import File
from ablatory.plugins.formats.transcripts.roles import Cast

Q1, A1 = "What did you cook on Sunday?", "A lentil soup, though I had no appetite and gave most of it away."
Q2, A2 = "And after that?", "I sat on the balcony until it got dark, and did not ring anyone."
ASKED, SAID = f"{Q1} {Q2}", f"{A1} {A2}"
TURNS = [(2, 5, 0, Q1), (6, 15, 1, A1), (16, 19, 0, Q2), (20, 31, 1, A2)]
NAMES, ROLES = ("Ilse Marten", "Ravi Okafor"), ("Interviewer", "Participant")


class Read:
    """A transcript's recording, with what was noted about it."""

    def __init__(self, name, content, seconds=None, person="p07", **speakers):
        content = content.encode() if isinstance(content, str) else content
        audio, notes = seconds and AudioFile("visit.wav", None, "digest", seconds), []
        file = File(PurePosixPath(name), Path(), content=content, encoding="utf-8")
        self.recording = Cast(speakers).recording(person, [file], audio, notes.append)
        self.notes, self.turns = " ".join(notes), self.recording.turns
        self.said, self.asked = (
            " ".join(turn.text for turn in self.turns if turn.role == role) for role in ("participant", "interviewer")
        )
        self.spans = [(turn.start, turn.end) for turn in self.turns if turn.role == "participant"]


def each(layout, names=NAMES, turns=TURNS):
    """`layout` may use {name}, {text}, {n}, and {a} and {b} for the start and the end in whole seconds."""
    return "".join(
        layout.format(a=start, b=end, name=names[who], text=text, n=n)
        for n, (start, end, who, text) in enumerate(turns, 1)
    )


def srt(payload="{name}: {text}", names=NAMES, turns=TURNS):
    return each("{n}\n00:00:{a:02},000 --> 00:00:{b:02},000\n" + payload + "\n\n", names, turns)


def vtt(payload="{name}: {text}", names=NAMES, turns=TURNS, identifier="{n}"):
    return "WEBVTT\n\n" + each(identifier + "\n00:{a:02}.000 --> 00:{b:02}.000\n" + payload + "\n\n", names, turns)


def docx(*blocks):
    """Each block is a list of a table's rows, or text with a line for each paragraph and `\\v` for a line break."""
    import docx

    document = docx.Document()
    for block in blocks:
        if isinstance(block, str):
            for paragraph in block.removesuffix("\n").split("\n"):
                document.add_paragraph(paragraph.replace("\v", "\n"))
        else:
            for row, cells in zip(document.add_table(len(block), len(block[0])).rows, block, strict=True):
                for cell, text in zip(row.cells, cells, strict=True):
                    cell.text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def rows(layout, names=NAMES):
    return [row.split("|") for row in each(layout + "\n", names).splitlines()]


def rtf(text):
    body = text.replace("\n", "\\par\n").replace("ü", "\\'fc")
    return "{\\rtf1\\ansi\\ansicpg1252{\\fonttbl{\\f0\\fswiss\\fcharset0 Arial;}}\\f0 " + body + "}"


def tier(who, words=False):
    """One speaker's intervals."""
    own = [(start, end, text) for start, end, speaker, text in TURNS if speaker == who]
    if not words:
        return own
    return [
        (round(start + at * step, 3), round(start + (at + 1) * step, 3), word)
        for start, end, text in own
        for step in [(end - start) / len(text.split())]
        for at, word in enumerate(text.split())
    ]


def textgrid(tiers, pause=""):
    """In Praat's long form."""
    text = 'File type = "ooTextFile"\nObject class = "TextGrid"\n\nxmin = 0\nxmax = 40\ntiers? <exists>\n'
    text += f"size = {len(tiers)}\nitem []:\n"
    for number, (name, own) in enumerate(tiers.items(), 1):
        labels, edges = {start: label for start, _, label in own}, sorted({0, 40, *(t for o in own for t in o[:2])})
        text += f'item [{number}]:\nclass = "IntervalTier"\nname = "{name}"\nxmin = 0\nxmax = 40\n'
        text += f"intervals: size = {len(edges) - 1}\n"
        for at, start in enumerate(edges[:-1], 1):
            text += f'intervals [{at}]:\nxmin = {start}\nxmax = {edges[at]}\ntext = "{labels.get(start, pause)}"\n'
    return text


def eaf(*tiers):
    """Each tier is its name, its XML attributes, and its intervals, or else its texts for its parent's annotations."""
    times, body = set(), ""
    for name, attributes, own in tiers:
        body += f'<TIER TIER_ID="{name}" {attributes}>'
        for at, one in enumerate(own):
            if isinstance(one, str):
                parent = attributes.partition('PARENT_REF="')[2].partition('"')[0]
                kind, link, text = "REF", f'ANNOTATION_REF="{parent}{at}"', one
            else:
                times |= {*one[:2]}
                kind, link, text = "ALIGNABLE", f'TIME_SLOT_REF1="t{one[0]}" TIME_SLOT_REF2="t{one[1]}"', one[2]
            value = f"<ANNOTATION_VALUE>{escape(text)}</ANNOTATION_VALUE>"
            body += f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{name}{at}" {link}>{value}</{kind}_ANNOTATION>'
            body += "</ANNOTATION>\n"
        body += "</TIER>\n"
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{t}" TIME_VALUE="{t * 1000:.0f}"/>\n' for t in sorted(times))
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{body}'
        '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="coded" CONTROLLED_VOCABULARY_REF="cv"/></ANNOTATION_DOCUMENT>'
    )


def segments(shape):
    return [shape(start, end, who, f" {text}") for start, end, who, text in TURNS]


def highlighted():
    cues = []
    for start, end, who, text in TURNS:
        words = text.split()
        for at, word in enumerate(words):
            marked = " ".join([*words[:at], f"<u>{word}</u>", *words[at + 1 :]])
            cues += [(start, start, who, marked), (start, end, who, text)]
    return srt("[{name}]: {text}", ("SPEAKER_00", "SPEAKER_01"), cues)


def page(body):
    """As noScribe saves it."""
    head = "<html><head><style>p {margin: 0}</style></head><body>"
    return (
        f"{head}<p>visit</p><p><span>{'<br />'.join(NOSCRIBE.splitlines()[2:])}</span></p><p>{body}</p></body></html>"
    )


def workbook(cells):
    import openpyxl

    book = openpyxl.Workbook()
    for row in cells:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def words(shape, mark=None, only=None):
    """Every word, or those of one turn. With `mark`, punctuation is an item of its own."""
    items = []
    for start, end, who, _ in [only] if only else TURNS:
        for a, b, word in (own for own in tier(who, words=True) if start <= own[0] < end):
            bare = word.rstrip(",.?") if mark else word
            items += [shape(a, b, who, bare), *([mark(word[-1])] if bare != word else [])]
    return items


def said_as(key, text, **more):
    return {"alternatives": [{key: text, **more}]}


def _google(a, b, _, word):
    return {"startTime": f"{a}s", "endTime": {"seconds": int(b), "nanos": round(b % 1 * 1e9)}, "word": word}


def _deepgram(a, b, who, word):
    return {"start": a, "end": b, "word": word.lower().strip(",.?"), "punctuated_word": word, "speaker": who}


def _aws(word):
    return {"start_time": f"{word[0]}", "end_time": f"{word[1]}", **said_as("content", word[2])}


def _assembly(a, b, who, text):
    return {"text": text, "start": round(a * 1000), "end": round(b * 1000), "speaker": "AB"[who]}


def _in_turn(shape, mark=None):
    return [(turn[2], words(shape, mark, turn)) for turn in TURNS]


_SERVICES = {
    "aws": {
        "results": {
            "transcripts": [{"transcript": f"{Q1} {A1} {Q2} {A2}"}],
            "speaker_labels": {
                "segments": segments(
                    lambda a, b, who, _: {"start_time": f"{a}", "end_time": f"{b}", "speaker_label": f"spk_{who}"}
                )
            },
            "items": words(
                lambda a, b, _, word: {"start_time": f"{a}", "end_time": f"{b}", **said_as("content", word)},
                lambda mark: {"type": "punctuation", **said_as("content", mark)},
            ),
        }
    },
    "google": {
        "results": [
            *(said_as("transcript", turn[3], words=words(_google, only=turn)) for turn in TURNS),
            said_as("words", words(lambda *own: _google(*own) | {"speakerTag": own[2] + 1})),
        ]
    },
    "azure": {
        "combinedRecognizedPhrases": [{"channel": 0, "display": f"{Q1} {A1} {Q2} {A2}"}],
        "recognizedPhrases": segments(
            lambda a, b, who, text: {
                **{"channel": 0, "speaker": who + 1, "offset": f"PT{a}S", "duration": f"PT{b - a}S"},
                **{
                    "offsetInTicks": a * 1e7,
                    "durationInTicks": (b - a) * 1e7,
                    "nBest": [{"display": text}, {"display": "No."}],
                },
            }
        ),
    },
    "deepgram": {
        "results": {
            "channels": [said_as("transcript", f"{Q1} {A1} {Q2} {A2}", words=words(_deepgram))],
            "utterances": segments(lambda a, b, who, text: {"start": a, "end": b, "speaker": who, "transcript": text}),
        }
    },
    "deepgram, channels": {
        "results": {
            "channels": [
                said_as("words", [_deepgram(a, b, 0, word) for a, b, word in tier(who, words=True)]) for who in (0, 1)
            ]
        }
    },
    "assemblyai": {
        "text": f"{Q1} {A1} {Q2} {A2}",
        "utterances": None,
        "words": words(_assembly),
    },
    "rev": {
        "speakers": [{"id": who, "name": name} for who, name in enumerate(NAMES)],
        "monologues": [
            {"speaker": who, "spans": [item for word in own for item in (word, {"value": " "})]}
            for who, own in _in_turn(lambda a, b, _, word: {"value": word, "ts": a, "endTs": b})
        ],
        "segments": [],
    },
    "speechmatics": {
        "results": words(
            lambda a, b, who, word: {
                "type": "word",
                "start_time": a,
                "end_time": b,
                **said_as("content", word, speaker=f"S{who + 1}"),
            },
            lambda mark: {"type": "punctuation", **said_as("content", mark)},
        )
    },
    "aws, channels": {
        "results": {
            "channel_labels": {
                "channels": [
                    {"channel_label": f"ch_{who}", "items": [*map(_aws, tier(who, words=True))]} for who in (0, 1)
                ]
            },
            "items": words(lambda a, b, _, word: _aws((a, b, word))),
        }
    },
    "google, batch": {
        "response": {
            "results": {
                "gs://visit": {
                    "inlineResult": {
                        "transcript": {
                            "results": [
                                said_as(
                                    "transcript",
                                    f"{Q1} {A1} {Q2} {A2}",
                                    words=words(
                                        lambda a, b, who, word: {
                                            "word": word,
                                            "startOffset": f"{a}s",
                                            "endOffset": f"{b}s",
                                            "speakerLabel": f"{who}",
                                        }
                                    ),
                                )
                            ]
                        }
                    }
                }
            }
        }
    },
    "azure, older": {
        "AudioFileResults": [
            {
                "CombinedResults": [{"ChannelNumber": None, "Display": f"{Q1} {A1} {Q2} {A2}"}],
                "SegmentResults": segments(
                    lambda a, b, who, text: {
                        "SpeakerId": f"{who + 1}",
                        "Offset": a * 10**7,
                        "Duration": (b - a) * 10**7,
                        "NBest": [{"Lexical": text.lower(), "Display": text, "Words": None}],
                    }
                ),
            }
        ]
    },
    "deepgram, words": {
        "results": {
            "channels": [
                said_as(
                    "transcript",
                    f"{Q1} {A1} {Q2} {A2}",
                    words=words(_deepgram),
                    paragraphs={
                        "transcript": "Speaker 0: ...",
                        "paragraphs": segments(
                            lambda a, b, who, text: {
                                "speaker": who,
                                "start": a,
                                "end": b,
                                "sentences": [{"text": text, "start": a, "end": b}],
                            }
                        ),
                    },
                )
            ]
        }
    },
    "assemblyai, utterances": {
        "words": words(_assembly),
        "utterances": [_assembly(*turn) | {"words": words(_assembly, only=turn)} for turn in TURNS],
    },
    "rev, typed": {
        "monologues": segments(
            lambda a, b, who, text: {
                "speaker_name": NAMES[who],
                "elements": [{"value": text, "timestamp": f"00:00:{a:02},000", "end_timestamp": f"00:00:{b:02},000"}],
            }
        )
    },
    "rev ai": {
        "monologues": [
            {"speaker": who, "elements": own}
            for who, own in _in_turn(
                lambda a, b, _, word: {"type": "text", "value": word, "ts": a, "end_ts": b},
                lambda mark: {"type": "punct", "value": mark},
            )
        ]
    },
    "speechmatics, older": {
        "speakers": segments(lambda a, b, who, _: {"name": ("F1", "M1")[who], "time": f"{a}", "duration": f"{b - a}"}),
        "words": words(lambda a, b, _, word: {"name": word, "time": f"{a}", "duration": f"{b - a:.3f}"}),
    },
    "amberscript, no durations": {
        "startTimeOffset": 0.0,
        "speakers": [{"spkid": f"spk{n}", "name": f"Speaker {n}"} for n in (1, 2, 3)],
        "segments": [
            {"speaker": f"spk{who + 1}", "words": own}
            for who, own in _in_turn(
                lambda a, b, _, word: {"text": word, "start": a, "end": b, "duration": None, "conf": None}
            )
        ],
    },
    "amberscript": {
        "speakers": [{"spkid": f"spk{who}", "name": name} for who, name in enumerate(NAMES)],
        "segments": [
            {"speaker": f"spk{who}", "words": own}
            for who, own in _in_turn(lambda a, b, _, word: {"start": a, "end": b, "text": word})
        ],
    },
}
NOSCRIBE = (
    "visit\n\nTranscribed with noScribe vers. 0.7\nAudio file: ./visit.wav\n(Language: English (en) | Timestamps: 1)\n"
)
ANCHOR = '<a name="ts_{a}000_{b}000_{name}" >{text}</a>'
_OTTER_HEADER = (
    "Kitchen study 7\nWed, Mar 04, 2026 10:02AM • 0:40\n\nSUMMARY KEYWORDS\nsoup, balcony, appetite\n\nSPEAKERS\n"
    "Ilse Marten, Ravi Okafor\n\n"
)
_OTTER_FOOTER = "Transcribed by https://otter.ai\n"
_HEADER = "Kitchen study\nInterviewer: Ilse Marten (IM)\nParticipant: P07, male, 61\nDate: 4 March 2026\n"
_PHONES = [(start, end, "AH0") for start, end, _ in tier(1, words=True)]
_NOTES = [(7, 9, "a kettle boils for a long while, and somebody out in the hall drops what sounds like a tray of cups")]
_CHAT = "@UTF8\n@Begin\n@Participants:\tILS Ilse Investigator, RAV Participant\n"

# Every turn has a start and an end.
TIMED = {
    **{f"{name}.json": json.dumps(written) for name, written in _SERVICES.items()},
    "noscribe.html": page(each(ANCHOR.replace("{text}", "{name}: <span>[00:00:{a:02}]</span> {text}") + "</p><p>")),
    "old teams, titled.txt": "Kitchen study\n" + each("0:0:{a}.0 --> 0:0:{b}.0\n{name}\n{text}\n\n"),
    "old teams, saved by.docx": docx(each("0:0:{a}.0 --> 0:0:{b}.0\v{name}\v{text}\n"), [["saved-by", "Ida Brandt"]]),
    "short headings.txt": "Line\tSpkr\tStTime\tContent\tEnTime\n"
    + each("{n}\t{name}\t{a}.0\t{text}\t{b}.0\n", ("int_01", "p07"))
    + "5\tp07\t31.0\t(pause 0.35)\t31.35\n",
    "unknown headings.csv": "rad;till;vem;från;yttrande\n" + each("{n};{b},0;{name};{a},0;{text}\n", "AB"),
    "no headings.xlsx": workbook(rows("{name}|{text}|0:{a:02}.0|0:{b:02}.0")),
    "zoom.vtt": vtt(),
    "teams.vtt": vtt("<v {name}>{text}</v>", identifier="5a1c-77/{n}-0"),
    "webex.vtt": vtt("{text}", identifier='{n} "{name}" (4021)'),
    "meet.srt": srt("({name})\n{text}"),
    "name above.srt": srt("{name}:\n<i>{text}</i>"),
    "chevrons.srt": srt(">> {name}: {text}"),
    "empty cues.srt": "7\n00:00:00,000 --> 00:00:01,000\n\n" + srt() + "9\n00:00:33,000 --> 00:00:34,000\n",
    "whisperx highlighted.srt": highlighted(),
    "name alone.srt": srt("{name}\n{text}"),
    "no numbers.srt": each("00:00:{a:02},000 --> 00:00:{b:02},000\n{name}: {text}\n\n"),
    "no empty rows.vtt": vtt().replace("\n\n2", "\n2"),
    "praat.csv": "tmin,tier,text,tmax\n" + each('{a},{name},"{text}",{b}\n') + "7,notes,a kettle,9\n",
    "excel's clock.csv": "start,end,participant,text\n" + each('12:{a:02}:00 AM,12:{b:02}:00 AM,{name},"{text}"\n'),
    "clips.csv": "start,end,speaker,text,file\n" + each('{a},{b},{name},"{text}",clip{n}.wav\n'),
    "one name twice.TextGrid": textgrid({"Speaker": tier(0), "B": tier(1)}).replace('"B"', '"Speaker"'),
    "names like kinds.TextGrid": textgrid({"Kan": tier(0), "Tim Ge": tier(1)}),
    "subtitles.txt": srt(),
    "old teams.docx": docx(each("0:0:{a}.0 --> 0:0:{b}.0\v{name}\v{text}\n")),
    "old teams, voices.docx": docx(each("00:00:{a:02}.000 --> 00:00:{b:02}.000\v<v {name}>{text}</v>\n")),
    "zoom, ranges.txt": each("00:00:{a:02} --> 00:00:{b:02}\n{name}: {text}\n\n"),
    "premiere.txt": each("00:00:{a:02}:00 - 00:00:{b:02}:00\n{name}\n{text}\n\n"),
    "whisper.cpp.txt": "whisper_init_from_file: loading model\n\n"
    + each("[00:00:{a:02}.000 --> 00:00:{b:02}.000]  (speaker {name}) {text}\n", "01"),
    "coloured.txt": each("[00:00:{a:02}.000 --> 00:00:{b:02}.000] \x1b[38;5;160m{name}: {text}\x1b[0m\n"),
    "from pandas.json": json.dumps(
        segments(lambda a, b, who, text: {"start": a, "end": b, "text": text, "speaker": who / 1})
    ),
    "faster-whisper.txt": each("[{a}.00s -> {b}.00s] {name}: {text}\n"),
    "whisper.cpp.csv": "start,end,speaker,text\n" + each('{a}000,{b}000,{name}," {text}"\n', "01"),
    "whisper.cpp.json": json.dumps(
        {
            "transcription": segments(
                lambda a, b, who, text: {"offsets": {"from": a * 1000, "to": b * 1000}, "text": text, "speaker": who}
            )
        }
    ),
    "whisperx.json": json.dumps(
        {"segments": segments(lambda a, b, who, text: {"start": a, "end": b, "text": text, "speaker": f"S_{who}"})}
    ),
    "pipeline.json": json.dumps(
        {"speakers": segments(lambda a, b, who, text: {"timestamp": [a, b], "text": text, "speaker": NAMES[who]})}
    ),
    "named inside.tsv": "start\tend\ttext\n" + each("{a}000\t{b}000\t{name}: {text}\n"),
    "durations.csv": "onset;duration;who;words\n"
    + "".join(f"{a};{b - a};{NAMES[who]};{text}\n" for a, b, who, text in TURNS),
    "excel's hours.csv": "start,end,speaker,text\n" + each('0:{a:02}:00,0:{b:02}:00,{name},"{text}"\n'),
    "nvivo.docx": docx([["", "Timespan", "Content", "Speaker"], *rows("{n}|0:{a:02}.0 - 0:{b:02}.0|{text}|{name}")]),
    "bare table.docx": docx(rows("0:{a:02}|0:{b:02}|{name}|{text}")),
    "audacity.txt": each("{a}.000000\t{b}.000000\t{name}: {text}\n"),
    "elan, clock.txt": each("{name}\t\t00:00:{a:02}.000\t00:00:{b:02}.000\t{text}\n"),
    "elan, three forms.txt": '"#file:///visit.wav -- offset: 0"\n\n'
    + each("speech\t{name}\t00:00:{a:02}.000\t{a}.0\t{a}000\t00:00:{b:02}.000\t{b}.0\t{b}000\t{text}\n"),
    "elan, milliseconds.txt": "".join(
        f"{NAMES[who]}\t{a}000\t{b}000\t{b - a}000\t{text}\n" for a, b, who, text in TURNS
    )
    + "comments\t7000\t9000\t2000\t42\n",
    "elan, durations.txt": "".join(f"{NAMES[who]}\t\t{a}.0\t{b - a}.0\t{text}\n" for a, b, who, text in TURNS),
    "elan, saved by excel.csv": each("{name};;{a},0;{b},0;{text}\n"),
    "elan.csv": each('"{name}","",{a}.0,{b}.0,"{text}"\n'),
    "elan, a column a tier.txt": "Begin Time - msec\tEnd Time - msec\tDuration - msec\tIlse\tRavi\tnotes\n"
    + "".join(
        f"{a}000\t{b}000\t{b - a}000\t{chr(9) * who}{text}\t{chr(9) * (1 - who)}x\n" for a, b, who, text in TURNS
    ),
    "participants.eaf": eaf(
        ("A-speech", 'PARTICIPANT="Ilse"', tier(0)),
        ("B-speech", 'PARTICIPANT="Ravi"', tier(1)),
        ("B-French", 'PARTICIPANT="Ravi" PARENT_REF="B-speech"', ["Une soupe.", "Au balcon."]),
        ("hands", 'PARTICIPANT="Ravi"', _NOTES),
        ("mood", 'LINGUISTIC_TYPE_REF="coded"', _NOTES),
    ),
    "one ID on both.eaf": eaf(*((name, 'PARTICIPANT="p07"', tier(who)) for who, name in enumerate(NAMES))),
    "words below.eaf": eaf(
        *(
            own
            for who, name in enumerate("XY")
            for own in (
                (f"ref@{name}", "", [(a, b, f"visit.{a:03}") for a, b, _ in tier(who)]),
                (f"ft@{name}", f'PARENT_REF="ref@{name}"', ["Translated."] * 2),
                (f"tx@{name}", f'PARENT_REF="ref@{name}"', [text for *_, text in tier(who)]),
            )
        )
    ),
    **{f"pause {n}.TextGrid": textgrid({"Ilse": tier(0), "Ravi": tier(1)}, p) for n, p in enumerate(["sp", "<p:>"])},
    "aligner.TextGrid": textgrid(
        {"Doctor - words": tier(0, True), "Patient - words": tier(1, True), "Patient - phones": _PHONES}, "sil"
    ),
    "aligner, utterances.TextGrid": textgrid(
        {"Ilse": tier(0), "Ravi_words": tier(1, True), "Ravi_phones": _PHONES, "Ravi": tier(1), "Comments": _NOTES}
    ),
    "tobi.TextGrid": textgrid(
        {
            "words": tier(1, True),
            "tones": [(6, 7, "H*")],
            "breaks": [(a, b, "1") for a, b, _ in tier(1, True)],
            "misc": _NOTES,
            "Ilse - words": tier(0, True),
        }
    ),
    "unheard-of tier.TextGrid": textgrid({"INV": tier(0), "PAR": tier(1), "kitchen": _NOTES}),
    "a tier of speakers.TextGrid": textgrid(
        {"text": [(a, b, text) for a, b, _, text in TURNS], "speaker": [(a, b, NAMES[w]) for a, b, w, _ in TURNS]}
    ),
    "one tier.TextGrid": textgrid({"interview": [(a, b, f"{ROLES[w]}: {text}") for a, b, w, text in TURNS]}),
    "bullets.cha": _CHAT
    + "".join(
        f"*{('ILS', 'RAV')[who]}:\t{text.split(' ', 1)[0]} \x15{a}000_{a}500\x15\n\t{text.split(' ', 1)[1][:-1]} "
        f"{text[-1]} \x15{a}500_{b}000\x15\n%com:\tnods\n".replace(",", " ,")
        for a, b, who, text in TURNS
    )
    + "@End\n",
}
# Each turn has a start, and lasts until the next.
STARTED = {
    "otter.txt": each("{name}  0:{a:02}  \n{text}\n\n") + _OTTER_FOOTER,
    "otter.docx": docx(_OTTER_HEADER + each("{name} 00:{a:02}\n{text}\n\n")),
    "otter, unknown.txt": each("{name}  0:{a:02}\n{text}\n\n", ("Ilse Marten", "Unknown Speaker")),
    "rev.txt": each("{name} (00:{a:02}):\n{text}\n\n", ("Speaker 1", "Speaker 2")),
    "rev, older.txt": each("{name}: ({a:02})\n{text}\n\n").replace("(", "(00:"),
    "rev, one row.txt": each("{name} (00:00:{a:02}): {text}\n"),
    "temi.txt": each("{name}:    00:{a:02}    {text}\n"),
    "trint.txt": each("{name} [00:00:{a:02}] {text}\n\n"),
    "sonix.txt": each("{name}: [00:00:{a:02}] {text}\n\n"),
    "descript.txt": "Kitchen study\n\n" + each("[00:00:{a:02}] **{name}:** {text}\n\n"),
    "happy scribe.txt": each("[00:00:{a:02}.000] - {name}\n{text}\n\n"),
    "time, name.txt": each("0:{a:02} {name}: {text}\n"),
    "teams, pasted.txt": each(
        "{name[0]}\n\n{name}\n0 minutes {a} seconds0:{a:02}\n{name} 0 minutes {a} seconds\n{text}\n"
    ),
    "teams, pasted whole.txt": "Transcript. Use arrow keys to navigate between transcript entries.\n\n\nSearch\n\n"
    "AI-generated content may be incorrect\n\nIlse Marten started transcription\n"
    + each("\n{name}\n\n0 minutes {a} seconds0:{a:02}\n\n{name} 0 minutes {a} seconds\n\n{text}\n").replace(
        ", and", ",\nRavi Okafor 0 minutes 24 seconds\nand"
    ),
    "noscribe, older.html": "<p>visit</p><p>Transcribed with noScribe vers. 0.4.1</p>"
    + each("<p>{name} <span>[00:00:{a:02}]</span>: {text}</p>", ("S00", "S01")),
    "qualcoder.txt": each("[00.00.{a:02}] [{name}] {text}\n", ("id1", "id2")),
    "qualcoder, curly.txt": each("{{00:{a:02}}}\n{{{name}}} {text}\n"),
    "no headings.csv": each('0:{a:02},{name},"{text}"\n'),
    "time below.txt": each("{name}\n00:{a:02}\n{text}\n"),
    "word.docx": docx("Audio file\nvisit.wav\nTranscript\n" + each("00:00:{a:02} Speaker {name}\n{text}\n", "12")),
    "teams.docx": docx(
        "Kitchen study-20260304_100211-Besprechungsaufzeichnung\n4. März 2026, 10:02\n0 Min. 40 Sek.\n"
        "\vIlse Marten Transkription gestartet\n"
        + each("\v{name}   0:{a:02}\v{text}\n").replace(", ", ",\v")
        + "\vIlse Marten Transkription beendet\n"
    ),
    "teams, devices.docx": docx(each("\v{name}   0:{a:02}\v{text}\n", ("Marten, Ilse (Uni)", "iphone de ravi"))),
    "table.docx": docx(
        [["Date", "4 March"], ["Interviewer", "Ilse Marten"]],
        "Transcript\n",
        [["Time", "Speaker", "Text", "Codes"], *rows("0:{a:02}|{name}|{text}|food")],
        "Checked by Ida.\n",
    ),
    "name, time.docx": docx(rows("{name}|00:00:{a:02}|{text}")),
}
# The end of each turn is the start of the next.
ENDED = {
    "f4.txt": each("{name}: {text} #00:00:{b:02}-0#\r\n\r\n", "IB"),
    "f4.rtf": rtf("Interview mit Frau Müller\n\n" + each("{name}: {text} #00:00:{b:02}-0#\n\n", "IB")),
    "f4, paragraphs.txt": each("{name}: {text} #00:00:{b:02}-0#\n", "IB").replace(", and", ", #00:00:24-1#\nand"),
    "maxqda.docx": docx(each("{name}: {text} [0:00:{b:02}.0]\n")),
}
UNTIMED = {
    "otter.txt": _OTTER_HEADER + each("{name}\n{text}\n\n") + _OTTER_FOOTER,
    "otter, thai.txt": each("{name}\n{text}\n\n", ("สมชาย ใจดี", "มาลี")),
    "names above.docx": docx("Kitchen Study\n" + each("{name}\n{text}\n")),
    "names with a colon above.txt": each("{name}:\n{text}\n\n"),
    "zoom captions.txt": each("[{name}] 14:20:{a:02}\n{text}\n\n", ("Ilse Marten (she/her)", "ravi's phone")),
    "meet.docx": docx(
        "Kitchen study - 2026/03/04 10:02 CET - Transcript\nAttendees\nIlse Marten, Ravi Okafor\nTranscript\n00:00:00\n"
        + each("{name}: {text}\n").replace(f"{A1}\n", f"{A1}\n00:05:00\n")
        + "Meeting ended after 00:07:31\nThis editable transcript was computer generated and might contain errors.\n"
    ),
    "header.docx": docx(_HEADER + each("{name}: {text}\n", ROLES) + "[End of interview]\nThank you for your order.\n"),
    "header, initials.txt": _HEADER + "\n" + each("{name}: {text}\n", ("IM", "RO")) + "\nTyped by: Ida Brandt\n",
    "header of roles.txt": "Interviewer: Ilse Marten\nParticipant: Ravi Okafor\n" + each("{name}: {text}\n", ROLES),
    "header, lower case.txt": "Date: 4 March\nParticipant: male, retired\n\n" + each("{name}: {text}\n", ROLES),
    "header, legend.txt": "I: Interviewer\nP: Participant\n-----\n" + each("{name}: {text}\n", "IP"),
    "header, subject.txt": "Subject: What people cook\nDuration: 30:15\n" + each("{name}: {text}\n"),
    "header, first names.txt": "Interviewer: Ilse\nParticipant: Ravi\n\n" + each("{name}: {text}\n", ROLES),
    "header, full stops.txt": "Date: 4 March\nParticipant: Mr R. Okafor, a teacher.\n\n"
    + each("{name}: {text}\n", ROLES),
    "header, chinese.txt": "访谈记录\n日期：3月4日\n受访者：王小明\n\n"
    + each("{name}：{text}\n", ("访谈者", "受访者")),
    "footer.txt": each("{name}: {text}\n") + "[Recording stops]\nDuration: 30 min\nWord count: 33\n",
    "shortened.txt": each("{name}: {text}\n", turns=TURNS[:2]) + each("{name}: {text}\n", ("IM", "Ravi"), TURNS[2:]),
    "remarks.txt": each("{name}: {text}\n").replace(f": {A2}", f" (quietly): {A2}"),
    "times of day.txt": each("[10:{a:02} AM] {name}: {text}\n"),
    "header table.docx": docx([["Participant", "P07"], ["Date", "4 March"]], each("{name}: {text}\n", ROLES)),
    "two columns.docx": docx(rows("{name}|{text}")),
    "numbered.docx": docx(rows("{n}|{name}:|{text}")),
    "a column each.docx": docx([list(ROLES), [Q1, A1], [Q2, A2]]),
    "line numbers.txt": each("{n}  {name}: {text}\n", "IP"),
    "dashes.txt": each("{name} – {text}\n", ROLES),
    "questions.txt": each("{name}. {text}\n", "QA"),
    "brackets.txt": each("[{name}] {text}\n"),
    "qualcoder.txt": each("[{name}] {text}\n\n", ("id1", "id2")).replace(", ", ",\n"),
    "no headings.xlsx": workbook(rows("{name}:|{text}", ROLES)),
    "no headings.tsv": each("{name}\t{text}\n"),
    "titled.xlsx": workbook([["Kitchen study"], [], *rows("{name}|{text}")]),
    "rev.json": json.dumps(
        {"monologues": segments(lambda a, b, who, text: {"speaker": who, "elements": [{"value": text}]})}
    ),
    "one column.xlsx": workbook(rows("{name}: {text}")),
    "table.html": "<table>" + each("<tr><td><p>{name}</p></td><td>\n{text}</td></tr>") + "</table>",
    "a slip.txt": each("{name}: {text}\n", ROLES).replace(f": {Q2}", f"; {Q2}"),
    "one row.txt": each("{name}: {text} ", ROLES),
    "french.txt": each("{name}\u00a0: {text}\n", ("Enquêtrice", "Mme Roux")),
    "whisperx.txt": each("[SPEAKER_0{name}]: {text}\n", "10"),
}
