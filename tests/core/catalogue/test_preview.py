from dataclasses import asdict

import pytest
from downloads import beep, e_daic_files, e_daic_labels, kept_files, tarred, woz_files, woz_labels, write_files, zipped

from ablatory.core import AudioFile
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.plugins.formats import roster


@pytest.fixture
def lab(workspace):
    return Lab(workspace.folder)


def test_a_large_corpus_is_counted_whole_and_opened_in_part(lab, tmp_path, monkeypatch):
    files = {f"p{n}.wav": beep(n, 21 if n == 0 else 0.5) for n in range(30)} | {
        f"p{n}.txt": "Café" for n in range(1, 30)
    }
    folder = write_files(tmp_path / "in", files | {"labels.csv": "id\n" + "\n".join(f"p{n}" for n in range(30))})
    opened, inspect = [], AudioFile.inspect
    monkeypatch.setattr(AudioFile, "inspect", lambda path: opened.append(path.name) or inspect(path))
    monkeypatch.setattr(AudioFile, "channels", None)
    monkeypatch.setattr(roster, "_MOST_COST", 0)
    look = lab.preview(folder)
    assert (look.participants, look.recordings, look.unopened, len(look.encodings)) == (30, 30, 27, 30)
    assert len(opened) == 3 and "p0.wav" in opened and not look.unused


def test_a_look_stores_nothing_and_ties_no_label_to_a_person(lab, tmp_path):
    rows = "participant,text,phq8,depressed\nann,one,21,no\nbo,two,2,no\ncy,three,13,yes\ndi,four,24,yes"
    table = write_files(tmp_path / "in", {"labels.csv": rows}) / "labels.csv"
    import_corpus(lab.workspace, table, "in")
    lab.delete_participant("in", "di")

    def stored():
        return {file: file.read_bytes() for file in lab.folder.rglob("*") if file.is_file()}

    before, look = stored(), lab.preview(table)
    assert stored() == before and look.ids == ["ann", "bo", "cy"]
    assert look.columns[2].holds == "2 to 24" and "21" not in str(asdict(look) | {"path": ""})
    assert "hidden" in next(problem.message for problem in look.problems if problem.participant == "ann")


def test_a_download_is_looked_into_unless_it_would_have_to_be_unpacked(lab, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "_MOST_COST", 0)
    people = dict.fromkeys(range(300, 305), 4)
    zips = {f"{person}_P.zip": zipped(woz_files(person)) for person in people}
    look = lab.preview(write_files(tmp_path / "woz", zips | woz_labels(people)))
    assert (look.format, look.recordings, look.unopened, len(look.openings)) == ("daic-woz", 5, 2, 3)
    tars = {"data/600_P.tar.gz": tarred(e_daic_files(600)), **e_daic_labels({600: 4})}
    look = lab.preview(write_files(tmp_path / "e", tars))
    assert not look.refusal and "packed" in look.problems[0].message and not kept_files(workspace)
