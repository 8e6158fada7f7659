import datetime
import io
import json
import re
import zipfile

import openpyxl
import pytest
from transcript_files import (
    A1,
    A2,
    ANCHOR,
    ASKED,
    ENDED,
    NAMES,
    NOSCRIBE,
    Q1,
    Q2,
    ROLES,
    SAID,
    STARTED,
    TIMED,
    TURNS,
    UNTIMED,
    Read,
    docx,
    each,
    page,
    rtf,
    srt,
    textgrid,
    tier,
    vtt,
)

from ablatory.core import UserError

SPANS = [(6, 15), (20, 31)]


@pytest.mark.parametrize("seconds", [None, 40])
@pytest.mark.parametrize("name", TIMED)
def test_layouts_with_starts_and_ends(name, seconds):
    read = Read(name, TIMED[name], seconds)
    assert (read.said, read.asked, read.spans) == (SAID, ASKED, SPANS)


@pytest.mark.parametrize("name", STARTED)
def test_a_turn_with_only_a_start_lasts_until_the_next(name):
    read = Read(name, STARTED[name], 40)
    assert (read.said, read.asked, read.spans) == (SAID, ASKED, [(6, 16), (20, 40)])
    assert "does not say when turns end" in read.notes


@pytest.mark.parametrize("name", ENDED)
def test_a_stamp_after_a_paragraph_ends_it_and_starts_the_next(name):
    read = Read(name, ENDED[name], 40)
    assert (read.said, read.asked, read.spans[0], read.spans[-1][1]) == (SAID, ASKED, (5, 15), 31)


@pytest.mark.parametrize("name", UNTIMED)
def test_layouts_without_times_of_the_recording(name):
    read = Read(name, UNTIMED[name], 40)
    assert (read.said, read.asked, set(read.spans)) == (SAID, ASKED, {(None, None)})


CALLERS = [
    "Ravi Okafor (he/him)",
    "Ravi (he/they) | Uni Leeds",
    "Ravi he/him",
    "Okafor, Ravi",
    "Okafor, R. (Psychology)",
    "Ravi’s iPad (2)",
    "iPhone de Ravi",
    "ravi",
    "ravi okafor",
    "Galaxy S23+",
    "María José de la Cruz Ortega",
    "Dr. J.-P. O'Neill Jr.",
    "ravi.okafor@example.org",
    "+44 7700 900123",
    "Call-in User_1",
    "Ravi 🌻",
    'Robert "Bob" Lee',
    "अनिल कुमार",
    "มาลี ใจดี",
    "王小明",
    "محمد الأحمد",
    "김민준",
    "He Jing",
    "Anna Place",
]


@pytest.mark.parametrize("name", CALLERS)
def test_any_name_that_a_video_call_allows_is_a_speaker_of_its_own(name):
    for names in ((name, "Ilse Marten"), ("Ilse Marten", name)):
        for file, content in {
            "a.vtt": vtt(names=names),
            "a.txt": each("{name}: {text}\n", names),
            "otter.txt": each("{name}  0:{a:02}\n{text}\n\n", names),
            "zoom.txt": each("[{name}] 09:30:{a:02}\n{text}\n\n", names),
        }.items():
            read = Read(file, content)
            assert (read.said, read.asked, read.recording.speakers[:2]) == (SAID, ASKED, names), file
        assert Read("short.vtt", vtt(names=names, turns=TURNS[:2])).said == A1


def test_names_that_differ_only_in_their_vowel_signs_are_two_people():
    assert Read("a.vtt", vtt(names=("मीरा", "मारी"))).said == SAID


def test_someone_who_adds_their_pronouns_during_a_call_stays_one_speaker():
    content = vtt(names=(*NAMES, "Ravi Okafor (he/him)"), turns=[*TURNS[:3], (20, 31, 2, A2)])
    assert Read("a.vtt", content).said == SAID


@pytest.mark.parametrize(
    "row",
    [
        "The thing is: I was tired.",
        "She said: eat.",
        "Monday: rain.",
        "Honestly: no.",
        "3:30 is when I woke.",
        "I woke at 3:30",
        "See https://example.org for it.",
        "Note: it was cold.",
        "Das Problem war folgendes: Salz.",
    ],
)
def test_a_colon_in_speech_starts_no_turn(row):
    turns = [TURNS[0], (6, 15, 1, f"{A1}\n{row}"), *TURNS[2:]]
    for name, layout in {"a.txt": "{name}: {text}\n", "otter.txt": "{name}  0:{a:02}\n{text}\n\n"}.items():
        assert Read(name, each(layout, turns=turns)).said == f"{A1} {row} {A2}"
    for payload in ("{name}: {text}", "<v {name}>{text}"):
        assert Read("a.vtt", vtt(payload, turns=turns)).said == f"{A1} {row} {A2}"
    own_cue = srt(turns=TURNS[:2]) + srt("{text}", turns=[(15, 16, 1, row)]) + srt(turns=TURNS[2:])
    assert Read("a.srt", own_cue).said == f"{A1} {row} {A2}"


@pytest.mark.parametrize("third", ["Wife", "Nora Okafor", "Nora", "Speaker 3"])
def test_someone_who_speaks_once_is_not_joined_to_the_participant(third):
    names, turns = (*NAMES, third), [*TURNS, (32, 34, 2, "He did eat.")]
    for layout in ("{name}: {text}\n", "{name}  0:{a:02}\n{text}\n\n", "{name}\n{text}\n\n"):
        assert Read("a.txt", each(layout, names, turns)).said == SAID
    assert Read("a.vtt", vtt(names=names, turns=turns)).said == SAID


def test_a_label_that_may_be_a_name_is_listed():
    read = Read("a.txt", each("{name}: {text}\n", ROLES) + "It was cold.\nVery cold.\nInterveiwer: Go on.\n")
    assert "'Interveiwer' are read as part of the turn above" in read.notes


def test_a_word_put_in_by_the_interviewer_is_theirs():
    read = Read("f4.txt", ENDED["f4.txt"].replace("soup,", "soup, (I: Mhm)"), 40)
    assert (read.said, read.asked, read.spans) == (SAID, f"{Q1} Mhm {Q2}", [(5, 15), (19, 31)])


@pytest.mark.parametrize("payload", ["- {0}: {2}\n- {1}: {3}", "<v {0}>{2}</v> <v {1}>{3}</v>"])
def test_two_speakers_in_one_cue(payload):
    read = Read("a.vtt", vtt(payload.format(*NAMES, Q1, A1), turns=TURNS[:1]) + vtt(turns=TURNS[2:])[8:])
    assert (read.said, read.asked) == (SAID, ASKED)


def test_words_that_a_program_gave_to_nobody_are_not_the_participants():
    turns = [*TURNS, (32, 33, 1, "No."), (34, 39, 2, "Thank you, that is all. " * 9)]
    read = Read("a.vtt", vtt("{name}{text}", ("Ilse: ", "Ravi: ", ""), turns))
    assert read.said == f"{SAID} No." and "'Unknown speaker' as the interviewer" in read.notes


def test_numbered_participants_are_two_people():
    read = Read("a.txt", each("{name}: {text}\n", ("Participant 1", "Participant 2")))
    assert (read.said, read.recording.roles) == (SAID, "guessed")


def test_a_speakers_number_is_not_taken_for_the_persons_id():
    assert Read("a.csv", "speaker,text\n" + each('{name},"{text}"\n', "12"), person="1").said == SAID


@pytest.mark.parametrize(
    "name, content",
    [
        (
            "a.txt",
            "Interviewer: Ilse Marten (IM)\nInterviewee: Ravi Okafor\n\nIM: Say all you can.\nRavi Okafor: No.\n",
        ),
        ("a.txt", "Ilse (Interviewer): Say all you can.\nRavi (Participant): No.\n"),
        ("a.cha", "@Participants:\tPAR Investigator, RAV Ravi Subject\n*PAR:\tSay all you can .\n*RAV:\tNo .\n"),
    ],
)
def test_roles_that_the_file_states_win_over_who_says_most(name, content):
    read = Read(name, content)
    assert (read.said, read.recording.roles) == ("No.", "given")


def test_first_answers_of_one_word_are_no_header():
    assert (
        Read("a.txt", "Interviewer: Ready\nParticipant: Almost\nInterviewer: Go.\nParticipant: Now.").said
        == "Almost Now."
    )


@pytest.mark.parametrize(
    "prose",
    [
        "Monday\nI stayed in.\nTuesday\nThe same.\nMonday\nAgain.",
        "7:30 got up\n9:00 went back to bed",
        "1. I am tired.\n2. I am cold.\n3. I am bored.",
        "I went to see my GP (doctor) and he said: rest.",
        "so I went home\nSorry\nand then\nas well\nSorry\nI slept\nas well\nI think",
        "[laughs] Well.\n[sighs] No.\n[laughs] Yes.\n[sighs] Long.",
        "(laughs) Well.\nNo.\nIt was long.",
        "好的\n我睡不着\n好的\n嗯\n就这样\n嗯\n没了",
    ],
)
def test_one_persons_text_stays_whole(prose):
    assert Read("a.txt", prose).said == " ".join(prose.split())


def test_whisper_cpps_marks_for_silence_are_no_speakers_and_no_words():
    turns = [TURNS[1], *[(16, 17, 0, "[BLANK_AUDIO]")] * 3, TURNS[3]]
    read = Read("a.txt", each("[00:00:{a:02}.000 --> 00:00:{b:02}.000]   {text}\n", turns=turns))
    assert (read.said, read.spans) == (SAID, SPANS)


def test_a_header_above_prose_is_left_out():
    read = Read("a.docx", docx(f"Participant: P07\nDate: 4 March\n\n{A1}\n{A2}"))
    assert read.said == SAID and "header is left out" in read.notes


def test_revs_later_paragraphs_and_otters_hours():
    rev = f"Ilse (59:50):\n{Q1}\n\nRavi (59:58):\n{A1} [inaudible 01:00:03]\n\n(01:00:10):\n{A2}\n"
    otter = f"Ilse  59:50\n{Q1}\n\nRavi  59:58\n{A1}\n\nRavi  1:00:10\n{A2}\n"
    for read in (Read("a.txt", text, 3620) for text in (rev, otter)):
        assert (read.said, read.spans) == (SAID, [(3598, 3610), (3610, 3620)])


def test_a_sentence_said_twice_is_kept_twice_in_highlighted_subtitles():
    cues = [(1, 2, 0, "<u>No</u> more."), (2, 3, 0, "No <u>more.</u>")] * 2
    assert Read("a.srt", srt("{text}", turns=cues)).said == "No more. No more."


def test_rolling_captions_are_read_once():
    cues = [(1, 2, 0, "I<00:01.500><c> sat</c>"), (2, 2, 0, "I sat"), (2, 4, 0, "I sat\ndown<c> there</c>")]
    assert Read("a.vtt", vtt("{text}", turns=cues)).said == "I sat down there"


_SAYS, _GOES_ON = A1.split(", ")
_CUT_IN = [
    (2, 5, "S00", f"S00: [00:00:02] {Q1}"),
    (6, 8, "S01", f"S01: [00:00:06] {_SAYS},"),
    (8, 9, "//S00", " //S00: Right."),
    (9, 10, "//S00", " Go on."),
    (10, 15, "S01", f"// {_GOES_ON}"),
    (15, 16, "S01", " (.)"),
    (16, 19, "S00", f"S00: [00:00:16] {Q2}"),
    (20, 31, "S01", f"S01: [00:00:20] {A2}"),
    (31, 32, "//S00", " //S00: Thanks.//"),
]
_RUNNING = re.sub(r"(?<!/)(S0\d:)", r"\n\n\1", "".join(text for *_, text in _CUT_IN).replace(" (.)", ""))
_AS_CUES = [(a, b, at, text) for at, (a, b, _, text) in enumerate(_CUT_IN)], [who for _, _, who, _ in _CUT_IN]


@pytest.mark.parametrize(
    "name, content, spans",
    [
        ("a.txt", NOSCRIBE + _RUNNING, [(6, 16), (20, 40)]),
        ("a.txt", NOSCRIBE + re.sub(r" \[.*?\]", "", _RUNNING), [(None, None)] * 3),
        ("a.vtt", vtt("<v {name}>{text}", *_AS_CUES[::-1]), [(6, 8), (10, 15), (20, 31)]),
        ("a.srt", srt("{text}", *_AS_CUES[::-1]), [(6, 8), (10, 15), (20, 31)]),
        ("a.html", page(each(ANCHOR, *_AS_CUES[::-1])), [(6, 8), (10, 15), (20, 31)]),
    ],
    ids=["text", "untimed", "vtt", "srt", "html"],
)
def test_after_noscribes_interruption_the_first_speaker_goes_on(name, content, spans):
    read = Read(name, content, 40)
    assert (read.said, read.asked, read.spans) == (SAID, f"{Q1} Right. Go on. {Q2} Thanks.", spans)


def test_noscribe_may_call_a_whole_cue_after_whoever_ends_it():
    turns = [*TURNS[:3], (20, 31, 2, f"{A2} //S00: Thanks.//")]
    read = Read("a.vtt", vtt("<v {name}>{text}", ("S00", "S01", "//S00"), turns))
    assert (read.said, read.asked, read.spans) == (SAID, f"{ASKED} Thanks.", SPANS)


def test_noscribes_subtitles_without_speakers():
    text = vtt("<v >{text}", turns=TURNS[1::2]).replace(
        "WEBVTT", f"WEBVTT visit\n\nNOTE\n{NOSCRIBE[7:]}\n\nNOTE media: a"
    )
    assert Read("a.vtt", text.replace("15.000", "15.01")).spans == [(6, 15.01), (20, 31)]


def test_slashes_that_name_nobody_stay_in_the_text():
    said = "I read //on and on// at https://example.org:80 then."
    assert Read("a.txt", f"Interviewer: Why?\nParticipant: {said}").said == said


@pytest.mark.parametrize("header", [NOSCRIBE, "Diary\nTranscribed by Ida\n\n"])
def test_a_notice_above_one_persons_words_does_not_end_them(header):
    assert Read("a.txt", f"{header}{A1}\n{A2}").said.endswith(SAID)
    assert Read("a.txt", f"{NOSCRIBE}{A1}").said == A1


@pytest.mark.parametrize("name, layout", [("a.docx", "{name}\v{text}\n"), ("a.vtt", "<v {name}>{text}</v>\n\n")])
def test_teams_dropped_the_zeros_of_its_milliseconds(name, layout):
    text = each("0:0:{a}.90 --> 0:0:{b}.5\n" + layout)
    assert Read(name, docx(text) if name == "a.docx" else f"WEBVTT\n\n{text}").spans == [
        (6.09, 15.005),
        (20.09, 31.005),
    ]


def test_a_last_word_in_capitals_is_not_the_next_speakers_initials():
    text = each("{name}\n{a} seconds0:{a:02}\n{name} {a} seconds\n{text}\nOK\n")
    assert Read("a.txt", text).said == f"{A1} OK {A2} OK"


@pytest.mark.parametrize("name, label", [("stressedSyllable", "T"), ("tier 2", "L+H*"), ("focus", "narrow")])
def test_a_tier_of_marks_is_nobodys_speech(name, label):
    marks = [(start, end, label) for start, end, _ in tier(1, words=True)[::4]]
    read = Read("a.TextGrid", textgrid({"words": tier(1, words=True), name: marks}))
    assert (read.said, read.asked, read.spans) == (SAID, "", SPANS)


def test_a_whisperx_segment_is_cut_where_its_words_change_speaker():
    words = [
        {"word": "Why?", "start": 1, "end": 2, "speaker": "A"},
        {"word": "Since", "start": 3, "end": 4, "speaker": "B"},
        {"word": "2019"},
        {"word": "only.", "start": 5, "end": 6, "speaker": "B"},
    ]
    segment = {"start": 1, "end": 6, "text": " Why? Since 2019 only.", "speaker": "B", "words": words}
    read = Read("a.json", json.dumps({"segments": [segment]}))
    assert (read.asked, read.said, read.spans) == ("Why?", "Since 2019 only.", [(3, 6)])


def test_an_aligners_tiers_for_one_speaker():
    read = Read("a.TextGrid", textgrid({"words": tier(1, words=True), "phones": [(6, 7, "AH0")]}, "<eps>"))
    assert (read.said, read.spans) == (SAID, SPANS) and "left out: 'phones'" in read.notes


def test_a_tier_that_was_left_out_can_be_given_a_role():
    content = textgrid({"INV": tier(0)[:1], "PAR": tier(1), "Nora": tier(0)[1:]})
    assert (Read("a.TextGrid", content).asked, Read("a.TextGrid", content, Nora="interviewer").asked) == (Q1, ASKED)


def test_excel_takes_some_times_as_hours_and_others_as_they_are_meant():
    book = openpyxl.Workbook()
    book.active.append(["start", "end", "speaker", "text"])
    book.active.append([datetime.time(0, 2), datetime.time(0, 0, 5, 500_000), "I", Q1])
    book.active.append([datetime.time(0, 6), datetime.time(23, 50), "P", A1])
    book.active.append([datetime.timedelta(hours=25, minutes=10), datetime.time(1, 0, 30), "P", A2])
    book.save(file := io.BytesIO())
    assert Read("a.xlsx", file.getvalue()).spans == [(6, 1430), (1510, 3630)]


def test_whole_minutes_that_fit_the_audio_are_left_as_they_are():
    assert Read("a.csv", TIMED["excel's hours.csv"], 1900).spans == [(360, 900), (1200, 1860)]


@pytest.mark.parametrize(
    "name, header, layout",
    [
        ("all.rttm", "", "SPEAKER {} 1 {} 3 <NA> <NA> S1 <NA> <NA>\n"),
        ("all.csv", "file,start,duration,who\n", "{},{},3,S1\n"),
    ],
)
def test_one_file_for_several_recordings(name, header, layout):
    content = header + "".join(layout.format(*own) for own in [("p06", 1), ("p07", 5), ("visit.wav", 9)])
    assert (Read(name, content).spans, Read(name, content, 40).spans) == ([(5, 8)], [(9, 12)])
    with pytest.raises(UserError, match=r"several recordings .* none is named p08"):
        Read(name, content, person="p08")


def with_document(change):
    with zipfile.ZipFile(io.BytesIO(docx(each("{name}: {text}\n")))) as source:
        xml = change(source.read("word/document.xml").decode())
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document2.xml", xml)
    return file.getvalue()


def test_tracked_changes_count_as_accepted():
    edit = "</w:t></w:r><w:del><w:r><w:delText>pea</w:delText></w:r></w:del><w:ins><w:r><w:t>lentil</w:t></w:r></w:ins>"
    assert Read("a.docx", with_document(lambda xml: xml.replace("lentil", f"{edit}<w:r><w:t>"))).said == SAID


def test_rtf_keeps_accents_and_emoji():
    assert Read("a.rtf", rtf("I: Wie?\nB: müde \\u-10179?\\u-8704?")).said == "müde 😀"


_ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
_DOCTYPE = f'<!DOCTYPE a [<!ENTITY e0 "ha">{_ENTITIES}]>'


@pytest.mark.parametrize(
    "name, make, cause",
    [
        ("a.docx", lambda: b"\xd0\xcf\x11\xe0 with a password", "cannot be read as a Word file"),
        ("a.docx", lambda: with_document(lambda xml: xml + " " * 31_000_000), "the limit is 30 MB"),
        (
            "a.docx",
            lambda: with_document(lambda xml: xml.replace("?>", f"?>{_DOCTYPE}").replace("soup", "&e9;")),
            "Word file",
        ),
        ("a.docx", lambda: docx([[name, "Said.", "a code"] for name in NAMES * 2]), "more columns than a speaker"),
        ("a.eaf", lambda: f"{_DOCTYPE}<a>&e9;</a>", "not a well-formed ELAN file"),
        ("a.cha", lambda: "*PAR:\t<<no [x 99]> [x 99]> [x 99] .\n", "many pages, repeats or brackets"),
        ("a.TextGrid", lambda: textgrid({"A": tier(1)}).rpartition("intervals [")[0], "is cut short"),
        ("a.TextGrid", lambda: textgrid({"phones": tier(1)}), "no tier of speech, only 'phones'"),
        ("a.srt", lambda: srt().replace("16,000 -->", "16,000 ->"), "broken time"),
        ("a.txt", lambda: each("{a}.0 {b}.0 SPEAKER_0{name} {text}\n", "01"), "in a layout that is not known"),
        ("a.csv", lambda: "speaker,text\n" + "".join(f"N{n},No.\n" for n in range(60)), "over 50 speakers"),
        ("a.json", lambda: '{"segments": [], "talk": [{"line": "No."}]}', "no known layout"),
        ("a.json", lambda: '{"items": [{"value": "on"}]}', "no known layout"),
        ("a.csv", lambda: "text,tone\n" + each('"{text}",{name}\n', ("Warm", "Flat")), "has the columns text, tone;"),
        ("a.json", lambda: "\n", "is empty"),
        ("a.json", lambda: '{"gain": 3}', "no known layout"),
        ("a.json", lambda: '[{"start": NaN, "end": 2, "text": "No."}]', "a broken text or time"),
        ("a.json", lambda: "[" * 100_000, "not well-formed JSON"),
    ],
)
def test_what_cannot_be_trusted_is_refused(name, make, cause):
    with pytest.raises(UserError, match=cause):
        Read(name, make())
