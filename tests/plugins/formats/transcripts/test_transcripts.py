import pytest
from downloads import Imported, beep, write_files

from ablatory.core import UserError

TIMED = [(0.5, 1.25, "interviewer", "How are you?"), (1.5, 62.0, "participant", "The thing is: tired, é.")]
(_, _, _, ASKED), (_, _, _, SAID) = TIMED


def textgrid(tiers):
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", "0", "70", "<exists>", len(tiers)]
    for name, (start, end, said) in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 70, 2, 0, start, '""', start, end, f'"{said}"']
    return "\n".join(map(str, lines)) + "\n"


CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tPAR Participant, INV Investigator
*INV:\tHow are you ? \x15500_1250\x15
*PAR:\t&-uh <I am> [/] I am xxx
\ttired &=sighs . \x151500_62000\x15
@End
"""
FORMS = {
    "csv": {"a.csv": f'start,end,speaker,text\n1.5,62,Participant,"{SAID}"\n0.5,1.25,Interviewer,{ASKED}'},
    "semicolons": {
        "a.csv": f"\ufeffVisit 1\n\nSTART;END;ROLE;TEXT\n0,5;1,25;DOCTOR;{ASKED}\n;;;\n1,5;62;patient;{SAID}"
    },
    "clock": {
        "a.tsv": f"Begin\tStop\tSpeaker\tUtterance\n0:00.5\t0:01.25\tI\t{ASKED}\n00:00:01.5\t00:01:02\ta\t{SAID}"
    },
    "textgrid": {"a.TextGrid": textgrid({"Patient": (1.5, 62, SAID), "Doctor": (0.5, 1.25, ASKED)}).encode("utf-16")},
    "textgrid a speaker": {
        "a_doctor.TextGrid": textgrid({"Speaker": (0.5, 1.25, f"<UNIN/> <UNSURE>{ASKED}</UNSURE>")}),
        "a_patient.TextGrid": textgrid({"Speaker": (1.5, 62, SAID)}),
    },
    "srt": {
        "a.srt": f"\ufeff1\r\n00:00:00,500 --> 00:00:01,250\r\nInterviewer: {ASKED}\r\n\r\n"
        "2\r\n00:00:01,500 --> 00:01:02,000\r\nParticipant: The thing is:\r\ntired, é.\r\n"
    },
    "vtt": {
        "a.vtt": f"WEBVTT\n\nNOTE made by a meeting app\n\n00:00.500 --> 00:01.250\n<v Therapist>{ASKED}</v>\n\n"
        f"cue-2\n00:01.500 --> 01:02.000\n<v Client>{SAID}</v>\n"
    },
}


@pytest.fixture
def folder(workspace, tmp_path):
    return lambda files, **options: Imported(workspace, write_files(tmp_path / "study", files), **options)


@pytest.mark.parametrize("form", FORMS)
def test_every_timed_form_gives_the_same_turns(folder, form):
    corpus = folder(FORMS[form])
    assert (corpus.turns("a"), corpus.problems("a")) == (TIMED, "")


@pytest.mark.parametrize(
    "rows", ["p,a_doctor.TextGrid; a_patient.TextGrid", "p,a_doctor.TextGrid\np,a_patient.TextGrid"]
)
def test_a_table_joins_each_speakers_file_into_one_recording(folder, rows):
    corpus = folder(FORMS["textgrid a speaker"] | {"labels.csv": f"participant,transcript\n{rows}"})
    assert (corpus.turns("p"), len(corpus.people["p"].recordings)) == (TIMED, 1)


def test_chat_keeps_fillers_and_repetitions(folder):
    assert folder({"a.cha": CHAT}).turns("a") == [TIMED[0], (1.5, 62, "participant", "uh I am I am tired.")]


def test_plain_lines_have_roles_and_no_times(folder):
    corpus = folder({"a.txt": f"Visit one\n\nInterviewer: {ASKED}\nParticipant: Well.\n{SAID}\n"})
    assert corpus.turns("a") == [
        (None, None, role, said) for role, said in [TIMED[0][2:], ("participant", "Well."), TIMED[1][2:]]
    ]
    assert "above the first speaker" in corpus.problems("a")


def test_prose_is_not_taken_for_a_dialogue(folder):
    lines = ["It was a long week.", "Monday: rain.", SAID]
    assert folder({"a.txt": "\n".join(lines)}).turns("a") == [(None, None, "participant", line) for line in lines]


def test_unknown_speakers_are_guessed_aloud_or_mapped(folder):
    files = {"a.rttm": "SPEAKER a 1 0.5 0.75 <NA> <NA> S0 <NA> <NA>\nSPEAKER a 1 1.5 60.5 <NA> <NA> S1 <NA> <NA>\n"}
    guessed = folder(files)
    assert guessed.turns("a") == [(*turn[:3], "") for turn in TIMED]
    assert "'S1' as the participant" in guessed.problems("a") and guessed.people["a"].recordings[0].roles == "guessed"
    mapped = folder(files, speakers={"s0": "participant", "S1": "ignore"})
    assert mapped.turns("a") == [(0.5, 1.25, "participant", "")]


@pytest.mark.parametrize(
    "name, content, cause",
    [
        ("a.csv", "start,end,text\n0,soon,x", "Line 2 of a.csv runs from '0' to 'soon'"),
        ("a.csv", "start,end,talker,text\n0,1,Maren,x", "has the columns start, end, talker, text"),
        ("a.csv", "start,end,speaker,text\n0,1,Doctor,x\n1,2,,y", "Line 3 of a.csv names no speaker"),
        ("a.csv", "start,end,text\n100,200,x\n300,400,y", "times are in seconds"),
        ("a.srt", "1\n00:00:00,100 --> 00:00:00,200\nx\n\n2\n0:1 --> 0:2\ny\n", "not well-formed SRT"),
        ("a.TextGrid", "nonsense", "not a TextGrid"),
        ("a.cha", "nonsense", "holds no turns"),
    ],
)
def test_a_faulty_transcript_is_named_with_its_cause(folder, name, content, cause):
    with pytest.raises(UserError, match=cause):
        folder({name: content, "a.wav": beep()})


def test_a_folder_for_each_person(folder):
    corpus = folder({f"{person}/interview.txt": f"I am {person}" for person in ("ann", "bo")})
    assert [corpus.turns(person)[0][3] for person in corpus.people] == ["I am ann", "I am bo"]
