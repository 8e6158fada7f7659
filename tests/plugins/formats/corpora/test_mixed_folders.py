"""Studies whose folders hold more than transcripts, and whose transcripts do not say who interviews."""

import json

import pytest
from downloads import Imported, write_files
from transcript_files import ASKED, NAMES, SAID, TURNS, Read, docx, each

from ablatory.core.catalogue.preview import look

TABLE = "participant,phq8\np01,4\n"
CONSENT = docx(
    "Consent form\nI agree to take part.\nMay we record you?\nParticipant: Ravi Okafor\nResearcher: Ilse Marten"
)
NOTES = docx("Came late, and seemed tired.")
PAPERWORK = {
    "p01_consent.docx": CONSENT,
    "p01_signed.docx": CONSENT,
    "p01 notes.docx": docx("[00:05] Looks away.\n[00:20] Cries."),
    "p01/impressions.docx": NOTES,
    "p01_exam.docx": docx("Mood: low\nSleep: poor\nAppetite: fair"),
    "p01_reminder.rtf": r"{\rtf1 Ring back on Monday.}",
    "p01.json": json.dumps({"device": "H4n", "gain": 3}),
    "p01_comments.json": json.dumps([{"text": "Noisy room"}, {"text": "Check again"}]),
    "p01_damaged.docx": b"PK",
}
TALKATIVE = "Tell me, in your own words and taking all the time that you need, about your week."


@pytest.fixture
def read(workspace, tmp_path):
    return lambda files, **options: Imported(workspace, write_files(tmp_path / "in", files), **options)


def said(corpus):
    return {
        name: " ".join(turn.text for turn in one.turns if turn.role == "participant")
        for name, one in corpus.people.items()
    }


@pytest.mark.parametrize(
    "own", [{"p01.txt": SAID}, {"p01_talk.docx": docx(each("{name}: {text}\n"))}], ids=["text", "word"]
)
def test_paperwork_beside_a_transcript_is_listed_and_not_read(read, workspace, tmp_path, own):
    corpus = read({"labels.csv": TABLE, **own, **PAPERWORK})
    assert said(corpus) == {"p01": SAID}
    assert len(corpus.people["p01"].recordings) == 1
    unused = repr(look(workspace, tmp_path / "in", "other", None, {}, None))
    assert all(name in unused for name in PAPERWORK)


def test_a_persons_only_document_is_their_answer(read):
    files = {"p01_essay.docx": docx(SAID), "p01_consent.docx": CONSENT, "p02 notes.docx": NOTES}
    assert said(read({"labels.csv": TABLE + "p02,5\n", **files})) == {"p01": SAID}


def test_a_form_is_nobody_in_a_folder_with_no_table(read):
    assert said(read({"p01.txt": SAID, "p01_consent.docx": CONSENT, "Protocol.docx": NOTES})) == {"p01": SAID}


def test_a_column_of_forms_is_no_column_of_transcripts(read):
    files = {"labels.csv": "participant,upload\np01,p01_consent.docx\n", "p01_consent.docx": CONSENT, "p01.txt": SAID}
    assert said(read(files)) == {"p01": SAID}


def interviews(*pairs):
    return {f"p0{n}.txt": f"{host}: {TALKATIVE}\n{guest}: Bad.\n" * 2 for n, (host, guest) in enumerate(pairs, 1)}


def test_whoever_speaks_to_several_people_interviews_them(read):
    corpus = read(interviews(("Ilse Marten", "Ravi"), ("ILSE MARTEN", "Ana"), ("Ken", "Bo"), ("Ken", "Cy")))
    assert set(said(corpus).values()) == {"Bad. Bad."}
    assert {one.recordings[0].roles for one in corpus.people.values()} == {"guessed"}


@pytest.mark.parametrize(
    "pairs",
    [
        [("Ravi", "Ilse"), ("Ravi", "Ilse"), ("Ana", "Ilse"), ("Bo", "Ilse")],
        [("Speaker 1", "Ilse"), ("Speaker 1", "Ken")],
        [("Me", "Ilse"), ("Me", "Ilse"), ("Me", "Ilse"), ("Me", "Ken"), ("Me", "Bo")],
    ],
)
def test_a_name_that_participants_share_is_no_interviewers(read, pairs):
    assert set(said(read(interviews(*pairs))).values()) == {f"{TALKATIVE} {TALKATIVE}"}


def test_whoever_asks_the_questions_interviews():
    assert Read("a.txt", f"Ilse: {TALKATIVE} How was it?\nRavi: Bad.\n" * 2).said == "Bad. Bad."
    assert Read("a.txt", f"Ilse: Well?\nRavi: {TALKATIVE} Is it Monday?\n" * 2).asked == "Well? Well?"


def test_text_copied_from_the_page_of_teams():
    layout = "{name}\n0 minutes {a} seconds0:{a:02}\n{name} 0 minutes {a} seconds\n{text}\n"
    read = Read("a.txt", each(layout, NAMES), 40)
    assert (read.said, read.asked, read.spans) == (SAID, ASKED, [(6, 16), (20, 40)])


@pytest.mark.parametrize("events", [("baseline_arm_1", "week_6_arm_1"), ("Baseline (Arm 1: A)", "Week 6 (Arm 1: A)")])
def test_files_name_a_redcap_event_without_its_arm(read, events):
    table = "record_id,redcap_event_name,phq9\n11,{},12\n11,{},5\n".format(*events)
    corpus = read({"labels.csv": table, "11_baseline.txt": "Low.", "11/week6/talk.txt": "Better."})
    assert {one.turns[0].text: one.labels["phq9"] for one in corpus.people.values()} == {"Low.": 12, "Better.": 5}


@pytest.mark.parametrize("column", ["Study ID", "SUBJID"])
def test_what_trials_call_the_id(read, column):
    assert said(read({"labels.csv": f"{column},text\n1,Low.\n2,Fine.\n"})) == {"1": "Low.", "2": "Fine."}


def test_numbered_answers_are_read_and_a_folder_of_notes_is_not(read):
    files = {"p01_q1.docx": docx("Low."), "p01_q2.docx": docx("Tired."), "notes/p01.docx": NOTES}
    assert said(read({"labels.csv": TABLE, **files})) == {"p01": "Low. Tired."}


def test_a_cell_that_lost_its_zeros_still_names_its_file(read):
    files = {"labels.csv": "id,transcript\na,7\nb,08\n", "007.txt": "Low.", "08.txt": "Fine.", "8.txt": "Other."}
    assert said(read(files)) == {"a": "Low.", "b": "Fine."}


def test_numbered_turns_are_two_speakers():
    read = Read("a.txt", "".join(f"{'TC'[who]}{at // 2 + 1}: {text}\n" for at, (_, _, who, text) in enumerate(TURNS)))
    assert (read.said, read.asked) == (SAID, ASKED)


def test_wrapped_turns_are_no_header():
    text = "Ilse: How has your\n  week been?\n\nRavi: The trouble\n  is: I never sleep, not one bit.\n\n"
    assert Read("a.txt", text + text.replace("is:", "is")).asked.count("week been?") == 2


def test_the_json_of_teams():
    entries = [
        {"speakerDisplayName": NAMES[who], "startOffset": f"00:00:{a:02}.0", "endOffset": f"00:00:{b:02}.0", "text": t}
        for a, b, who, t in TURNS
    ]
    read = Read("a.json", json.dumps({"type": "Transcript", "entries": entries}))
    assert (read.said, read.spans) == (SAID, [(6, 15), (20, 31)])


def test_the_older_wording_of_an_answer(read):
    corpus = read({"labels.csv": "id,text,gad7_nervous\na,Low.,Over half the days\n"})
    assert corpus.people["a"].labels["gad7_nervous"] == 2


@pytest.mark.parametrize("answer", ["Tired, mostly", f"Lately, {TALKATIVE[:-1]} and {TALKATIVE[:-1]}"])
def test_first_turns_without_full_stops_are_no_header(answer):
    assert Read("a.txt", f"Interviewer: Right, go on\nParticipant: {answer}\nInterviewer: Thanks\n").said == answer


def test_a_question_or_two_make_nobody_the_interviewer():
    assert Read("a.txt", f"Ilse: Go on.\nRavi: {TALKATIVE} What if it fails?\n" * 2).asked == "Go on. Go on."
