from dataclasses import astuple

import pytest
from downloads import beep, write_files

from ablatory.core import UserError
from ablatory.core.catalogue import load_person
from ablatory.core.lab import Lab
from ablatory.core.lab.people import participants_of, roster

TABLE = "participant,text,phq9,age\np1,I sleep badly these days.,16,30\np2,A busy fortnight but a good one.,3,40\n"
TALK = "Ann: Tell me all about the week that you have had.\nBo: Café.\n"


@pytest.fixture
def lab(workspace):
    return Lab(workspace.folder)


@pytest.mark.parametrize(
    ("table", "removed"),
    [
        (TABLE.replace("phq9", "mood"), "the labels phq9, depressed"),
        (TABLE.replace("p2", "q2"), r"1 person \(p2\)"),
        (TABLE.replace("I sleep badly these days", "Words of another study"), r"recordings .* 1 person \(p1\)"),
    ],
    ids=["heading", "person", "recording"],
)
def test_nothing_is_removed_unasked(lab, tmp_path, table, removed):
    lab.import_corpus(write_files(tmp_path / "in", {"labels.csv": TABLE}), "study")
    before, other = (
        participants_of(lab.workspace, lab.corpus("study")),
        write_files(tmp_path / "other", {"labels.csv": table}),
    )
    with pytest.raises(UserError, match=f"would remove from study .*{removed}.*allow_removal=True"):
        lab.import_corpus(other, "study")
    assert participants_of(lab.workspace, lab.corpus("study")) == before and lab.preview(other, "study").changes.removed
    lab.import_corpus(other, "study", allow_removal=True)
    assert participants_of(lab.workspace, lab.corpus("study")) != before


def test_the_demo_does_not_replace_a_corpus_of_that_name(lab, tmp_path):
    lab.import_corpus(write_files(tmp_path / "in", {"labels.csv": TABLE}), "demo")
    with pytest.raises(UserError, match="delete demo first"):
        lab.import_corpus(lab.registry.synthetic_corpora["demo"], "demo")


def test_other_sound_or_a_lost_transcript_is_a_removal(lab, tmp_path):
    folder = write_files(tmp_path / "in", {"a.wav": beep(), "a.txt": "Fine.", "b.wav": beep(1), "c.wav": beep(2)})
    lab.import_corpus(folder, "study")
    (write_files(folder, {"b.wav": beep(3), "c.txt": "Well."}) / "a.txt").unlink()
    with pytest.raises(UserError, match=r"2 people \(a, b\)"):
        lab.import_corpus(folder, "study")


def test_corrections_and_additions_are_said_and_need_no_leave(lab, tmp_path):
    folder = write_files(tmp_path / "in", {"labels.csv": TABLE})
    assert lab.preview(folder, "study").changes is None
    lab.import_corpus(folder, "study")
    assert astuple(lab.preview(folder, "study").changes) == ([], [], [])
    write_files(folder, {"labels.csv": TABLE.replace(",30", ",31").replace("good", "fine") + "p3,So so.,7,50"})
    changed = ["the age of 1 person (p1)", "the words, times or roles of 1 person (p2)"]
    assert astuple(lab.preview(folder, "study").changes) == (["1 person (p3)"], changed, [])
    lab.import_corpus(folder, "study")
    assert len(roster(lab.workspace, lab.corpus("study"))) == 3


def test_a_role_and_an_encoding_are_set_back_to_as_found(lab, tmp_path):
    folder = write_files(tmp_path / "in", {"a.txt": TALK.encode("cp1252")})

    def last_turn(**options):
        lab.import_corpus(folder, "study", **options)
        return astuple(load_person(lab.workspace, lab.corpus("study").id, "a").turns[-1])[2:]

    found = last_turn()
    assert last_turn(speakers={"Bo": "participant"}, encodings={"*": "cp1251"}) == ("participant", "Cafй.")
    assert last_turn(speakers={"bo": None}) == ("interviewer", "Cafй.")
    assert last_turn(encodings={"*": ""}) == last_turn() == found


def test_a_folder_gains_a_table_and_keeps_its_options(lab, tmp_path):
    folder = write_files(tmp_path / "in", {"a.txt": TALK})
    lab.import_corpus(folder, "study", speakers={"Bo": "participant"})
    lab.import_corpus(folder, "insisted", "folder")
    write_files(folder, {"labels.csv": "participant,phq9\na,12"})
    lab.import_corpus(folder, "study")
    (person,) = participants_of(lab.workspace, lab.corpus("study"))
    assert (person.labels["phq9"], person.turns[-1].role) == (12, "participant")
    for format_name in ("folder", None):
        problems = lab.import_corpus(folder, "insisted", format_name)
        assert lab.corpus("insisted").format == "folder" and "labels" not in list(problems["participant"])
