import re

import pytest

import open_files
from ablatory.core import UserError
from ablatory.core.catalogue import downloading, load_people, load_person
from ablatory.core.catalogue.downloading import open_corpora
from ablatory.core.catalogue.preview import contents_of
from ablatory.core.lab import Lab
from ablatory.core.lab.people import participants_of
from helpers import ablatory, started_here


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("cut", "the connection failed"),
        ("cut unannounced", "not the file that was published"),
        ("altered", "not the file that was published"),
        ("absent", "the server does not give it"),
    ],
)
def test_a_bad_download_keeps_nothing_bad_and_the_next_try_fetches_only_the_rest(workspace, cache, fault, cause):
    with open_files.tiny_corpus(workspace) as (asked, state):
        lab, state["fault"] = Lab(workspace.folder), fault
        with pytest.raises(UserError, match=f"people.csv could not be downloaded.*{cause}"):
            lab.get("tiny")
        assert [file.name for file in cache.rglob("*") if file.is_file()] == ["first.txt"]
        assert lab.corpora() == []
        state["fault"] = None
        lab.get("tiny")
        lab.get("tiny")
    assert asked == ["/first.txt", "/data/people.csv", "/data/people.csv"]
    assert len(lab.people("tiny")) == 20


def test_the_terms_come_first_and_the_paper_cites_the_corpus(workspace, tmp_path):
    finished = ablatory(
        workspace, "get", "feelings", "--from", open_files.feelings(tmp_path / "all" / "feelings").parent
    )
    assert re.search("Terms: GPL-3.0.*Cite: Gu, Kjell", finished.stderr + finished.stdout, re.S)
    assert "not the files that its makers published" in finished.stdout
    lab = Lab(workspace.folder)
    run = started_here(lambda: lab.run("tfidf", "feelings", {"tasks": "mood"}))
    lab.export_comparison(lab.comparison([run]), tmp_path / "paper.html")
    paper = (tmp_path / "paper.html").read_text(encoding="utf-8")
    assert "Its source is Gu, Kjell, Schwartz and Kjell (2025)" in paper
    assert "read only the task mood" in paper


def test_each_makers_layout_is_read(workspace, tmp_path):
    lab = Lab(workspace.folder)
    for name in open_corpora(lab.registry):
        lab.get(name, getattr(open_files, name.replace("-", "_"))(tmp_path / name))
    first, second, *_ = participants_of(lab.workspace, lab.corpus("feelings"))
    assert [own.task for own in first.recordings] == ["mood", "worry"]
    assert ("gad7" not in first.labels, first.labels["sex"], second.labels["sex"]) == (True, "male", "female")
    pupil = load_person(lab.workspace, lab.corpus("mmpsy").id, "user_2")
    assert (pupil.labels["phq9"], [turn.text for turn in pupil.turns]) == (2, ["今天天气很好。", "我有2本书。"])
    story = load_person(lab.workspace, lab.corpus("cinderella").id, "0")
    assert story.labels == {"group": "alzheimer", "mmse": 19, "age": 81, "education": 4, "sex": "female"}
    assert story.turns[0].text == "a história ADs/0"
    ill, well = participants_of(lab.workspace, lab.corpus("minsk-als"))
    assert (ill.id, ill.labels["als"], well.id, well.labels["als"]) == ("ALS-024", True, "HC-024", False)
    assert [(own.task, bool(own.audio), dict(own.features)) for own in ill.recordings] == [
        ("a", True, {"J1_a": 1.1}),
        ("i", True, {"J1_i": 0.2, "F2_i": 0.4}),
        (None, False, {"d_1": 0.3, "F2_{conv}": 0.5}),
    ]
    assert [one.recording_count for one in workspace.corpora.people(lab.corpus("minsk-als").id)] == [2, 2]
    assert [
        contents_of(load_people(lab.workspace, lab.corpus(name).id)).language for name in open_corpora(lab.registry)
    ] == ["English", "Chinese", "Portuguese", ""]


def test_a_wrong_folder_or_name_or_a_damaged_file_is_named(workspace, tmp_path):
    lab = Lab(workspace.folder)
    with pytest.raises(UserError, match=r"lacks data/dep_wor_data\.rda"):
        lab.get("feelings", tmp_path)
    with pytest.raises(UserError, match="did you mean 'mmpsy'"):
        lab.get("mmpsi")
    for name, file in (("feelings", "dep_wor_data.rda"), ("mmpsy", "wav_select.json")):
        path = getattr(open_files, name)(tmp_path / name) / "data" / file
        path.write_bytes(path.read_bytes()[:150])
        with pytest.raises(UserError, match="not laid out as"):
            lab.get(name, tmp_path / name)
