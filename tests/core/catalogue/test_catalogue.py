from itertools import pairwise

import pytest
from downloads import Imported, beep, e_daic_files, e_daic_labels, kept_files, tarred, write_files

from ablatory.core import AudioFile, Participant, Recording, Turn, UserError, catalogue
from ablatory.core.catalogue import import_corpus
from ablatory.core.catalogue.swapping import with_earlier_swaps
from ablatory.core.lab import Lab
from ablatory.core.lab.people import problems_of
from helpers import planted_rows, run_here, write_table


def test_a_corrected_table_gives_new_results_and_earlier_runs_keep_their_labels(workspace, tmp_path):
    rows = planted_rows(tmp_path / "study", people=12, audio=True)
    first = Imported(workspace, write_table(tmp_path / "study/labels.csv", rows))
    before = run_here(workspace, "mel-linear", "corpus", {"folds": 2})
    assert Imported(workspace, write_table(tmp_path / "study/labels.csv", rows[::-1])).stored.id == first.stored.id
    rows[0]["phq8"], rows[1]["phq8"] = 1, ""
    second = Imported(workspace, write_table(tmp_path / "study/labels.csv", rows))
    after = run_here(workspace, "mel-linear", "corpus", {"folds": 2})
    assert [(step["computed"], step["cached"]) for step in after.steps] == [(0, 11)]
    assert (after.people, list(after.excluded)) == (11, ["p01"]) and "no phq8" in second.problems("p01")
    assert (
        catalogue.load_person(workspace, before.corpus_id, "p00").labels
        == first.labels()["p00"]
        != second.labels()["p00"]
    )


def test_a_moved_corpus_is_pointed_to_again(workspace, tmp_path):
    files = {"tables/labels.csv": "participant,audio\na,../audio/a.wav", "audio/a.wav": beep()}
    stored = Imported(workspace, write_files(tmp_path / "old", files) / "tables/labels.csv").stored
    (tmp_path / "old").rename(tmp_path / "new")
    with pytest.raises(UserError, match="point the corpus to its new place"):
        catalogue.load_person(workspace, stored.id, "a").recordings[0].speech()
    for other, cause in (({"tables/labels.csv": ""}, "lacks a.wav"), (files | {"audio/a.wav": beep(1)}, "is not the")):
        with pytest.raises(UserError, match=cause):
            catalogue.relocate(workspace, stored, write_files(tmp_path / "wrong", other) / "tables")
    catalogue.relocate(workspace, stored, tmp_path / "new/tables")
    assert len(catalogue.load_person(workspace, stored.id, "a").recordings[0].speech()) == 8000
    assert catalogue.find_corpus(workspace, "corpus").path == str(tmp_path / "new/tables/labels.csv")


def test_swapped_roles_outlive_a_new_import(workspace, tmp_path):
    files = {"a.txt": "Ann: Tell me all about your week.\nBo: Bad.", "labels.csv": "participant,phq8\na,3"}
    folder = write_files(tmp_path / "study", files)
    catalogue.swap_roles(workspace, Imported(workspace, folder).stored, "a", 0)
    again = Imported(workspace, write_files(folder, {"labels.csv": "participant,phq8\na,4"}))
    assert [turn.role for turn in again.people["a"].turns] == ["interviewer", "participant"]
    assert again.labels()["a"]["phq8"] == 4


def test_unpacked_audio_goes_when_no_corpus_uses_it(workspace, tmp_path):
    files = {f"{person}_P.tar.gz": tarred(e_daic_files(person)) for person in (600, 601)}
    folder = write_files(tmp_path / "download", files | e_daic_labels({600: 1, 601: 2}))
    Imported(workspace, folder)
    (folder / "601_P.tar.gz").unlink()
    Imported(workspace, folder, name="other")
    assert len(kept_files(workspace)) == 2
    (person,) = Imported(workspace, folder).people.values()
    assert kept_files(workspace) == [f"{person.recordings[0].audio.digest}.wav"]


@pytest.mark.parametrize(
    "answer", ["Bad, all in all.", "Bad, " + "and then worse, " * 5], ids=["edited", "guessed anew"]
)
def test_swapped_roles_outlive_an_edit_of_the_transcript(workspace, tmp_path, answer):
    files = {"a.txt": "Ann: Tell me all about your week.\nBo: Bad.", "labels.csv": "participant,phq8\na,3"}
    first = Imported(workspace, folder := write_files(tmp_path / "study", files)).stored
    assert catalogue.swap_roles(workspace, first, "a", 0).id == first.id
    again = Imported(workspace, write_files(folder, {"a.txt": f"Ann: Tell me all about your week.\nBo: {answer}"}))
    assert [turn.role for turn in again.people["a"].turns] == ["interviewer", "participant"]


def test_swapped_roles_outlive_another_separators_turns():
    def person(roles, *cuts):
        turns = (
            Turn(start, end, ("participant", "interviewer")[n % 2]) for n, (start, end) in enumerate(pairwise(cuts))
        )
        return Participant("a", (Recording(AudioFile("", None, "same", 30), tuple(turns), roles=roles),))

    before = Participant("a", (person("guessed", 0, 18, 30).recordings[0].with_roles_swapped(),))
    (after,), _, _ = with_earlier_swaps("corpus", [person("guessed", 0, 17, 29)], [before], {})
    assert after.turns[0].role == "interviewer"


def test_a_second_import_keeps_the_columns_meanings_and_a_blank_name_takes_nobody_elses(workspace, tmp_path):
    rows = [{"Code": "a", "Full name": "A. Person", "Score": 3, "Old": 1, "text": "Hello."}]
    table = write_table(tmp_path / "one" / "data.csv", rows)
    columns = {"Code": "participant", "full name": "ignore", "Score": "phq8", "Old": "ignore"}
    catalogue.import_corpus(workspace, table, catalogue.name_for(workspace, table), options={"columns": columns})
    del rows[0]["Old"]
    again = catalogue.import_corpus(workspace, write_table(table, [rows[0] | {"Score": 4}]), "data")
    assert catalogue.load_person(workspace, again.id, "a").labels == {"phq8": 4, "depressed": False}
    other = write_table(tmp_path / "two" / "data.csv", rows)
    assert [catalogue.name_for(workspace, path) for path in (table, other)] == ["data", "data-2"]


def test_an_empty_text_column_and_an_endless_txt_are_named_as_such(workspace, tmp_path, monkeypatch):
    with pytest.raises(UserError, match=r"'text' of labels\.csv is empty in every row"):
        Imported(workspace, write_table(tmp_path / "labels.csv", [{"participant": "a", "text": "", "phq8": 1}]))
    monkeypatch.setattr("ablatory.core.data.limits.ROWS", 10)
    with pytest.raises(UserError, match=r"a\.txt has more than 10 rows"):
        Imported(workspace, write_files(tmp_path / "long", {"a.txt": "Participant: Yes.\n" * 11}))


def test_a_problem_that_quotes_a_label_is_hidden_or_recorded_as_shown(workspace, tmp_path):
    items = dict.fromkeys(workspace.registry.instrument("phq8").item_labels, 1)
    rows = [row | items | {"phq8": 8, "depressed": False} for row in planted_rows(tmp_path, 4)]
    rows[1] |= {"phq8": 7}
    rows[2] |= {"depressed": True}
    import_corpus((lab := Lab(workspace.folder)).workspace, write_table(tmp_path / "labels.csv", rows), "study")
    hidden = {one["participant"]: one["message"] for one in problems_of(lab.workspace, lab.corpus("study"), ask=True)}
    assert ("hidden" in hidden["p01"], hidden["p02"], workspace.reviews.revealed("study")) == (
        True,
        hidden["p01"],
        set(),
    )
    assert "the total is 7" in str(problems_of(lab.workspace, lab.corpus("study")))
    assert workspace.reviews.revealed("study") == {"p01", "p02"}
