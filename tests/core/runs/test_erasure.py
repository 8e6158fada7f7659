import shutil
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from ablatory.core import Problem, UserError
from ablatory.core.catalogue import find_corpus, import_corpus, load_people, withdrawal
from ablatory.core.lab import Lab
from ablatory.core.runs import erasure
from ablatory.core.runs.follow_ups import start_learning_curve
from ablatory.core.workspace.results import find_run, load_predictions
from ablatory.storage.database import Store
from helpers import TINY_EMBEDDER, TINY_LLM, planted_rows, run_here, started_here, write_table

SECRET = "zanzibarquokka"


def files_with_the_secret(workspace):
    return [
        file.name for file in workspace.folder.rglob("*") if file.is_file() and SECRET.encode() in file.read_bytes()
    ]


@pytest.fixture
def confided(workspace, tmp_path):
    """One person's words are in the database, its backup, the cache, a review and trained vocabularies."""
    rows = [{**row, "text": row["text"][-20:]} for row in planted_rows(tmp_path, 6)]
    rows[0]["text"] = f"I dream of {SECRET}."
    corpus = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "study")
    changes = {"folds": 2, "llm.model": TINY_LLM, "llm.strategy.embedding_model": TINY_EMBEDDER, "model": "tfidf"}
    run = run_here(workspace, "llm-items", "study", changes)
    (lab := Lab(workspace.folder)).review(corpus, "p00", "agree", note=SECRET)
    lab.reveal(corpus, "p00")
    (workspace.folder / "ablatory.format-0.backup").write_bytes(workspace.database.path.read_bytes())
    assert len(files_with_the_secret(workspace)) == 4
    return run


@pytest.mark.slow
def test_a_participant_leaves_no_words_behind_once_their_models_go_too(workspace, confided):
    erased = erasure.erase_participant(workspace, "study", "p00")
    assert (erased.runs_deleted, files_with_the_secret(workspace)) == ([confided.id], [])
    assert len(workspace.corpora.people(find_corpus(workspace, "study").id)) == 5
    assert len(workspace.cache.owners()) == 5


@pytest.mark.slow
def test_runs_that_are_kept_are_named_and_stay_readable_until_the_corpus_goes(workspace, confided):
    assert erasure.erase_participant(workspace, "study", "p00", with_runs=False).runs_kept == [confided.id]
    assert [name[:5] for name in files_with_the_secret(workspace)] == ["fold-"]
    assert len(load_predictions(workspace, confided).people) == 6
    erasure.erase_corpus(workspace, "study")
    assert (files_with_the_secret(workspace), workspace.cache.size(), workspace.runs.count()) == ([], 0, 0)


def test_one_default_deletion_leaves_neither_id_nor_word_also_after_another_import(workspace, tmp_path):
    person, rows = "qx7734", planted_rows(tmp_path, 12)
    rows[0] |= {"participant": person, "text": f"{rows[0]['text']} {SECRET}"}
    rows[1] |= {"text": f"{rows[1]['text']} twice"}
    rows[2] |= {"text": ""}
    table = write_table(tmp_path / "labels.csv", [*rows, {**rows[1], "participant": person, "phq8": "", "sex": ""}])

    def traces():
        files = (file for file in workspace.folder.rglob("*") if file.is_file())
        return [file.name for file in files if any(word.encode() in file.read_bytes() for word in (person, SECRET))]

    for name in ("study", "copy"):
        assert person in str(import_corpus(workspace, table, name).problems)
    runs = [run_here(workspace, "tfidf", "study", changes).id for changes in ({}, {"exclude": person})]
    assert [run.id for run in erasure.holdings_of(workspace, "study", person).runs] == runs
    erased = started_here(lambda: erasure.erase_participant(workspace, "study", person, rerun=True))
    assert (erased.runs_deleted, traces()) == (runs, [])
    assert [find_run(workspace, run).people for run in erased.runs_started] == [10, 10]
    for name in ("study", "under another name"):
        assert "left out until they are readmitted: 1" in str(import_corpus(workspace, table, name).problems)
    assert traces() == []

    with pytest.raises(UserError, match="Nobody with the ID"):
        withdrawal.readmit(workspace, "study", "p05")
    withdrawal.readmit(workspace, "under another name", person)
    assert person in [one.id for one in load_people(workspace, import_corpus(workspace, table, "study").id)]


def test_a_short_id_is_not_mistaken_for_a_score_in_someone_elses_problem():
    messages = (
        "The binary label disagrees with a PHQ-8 of 8; the total decides.",
        "Has the same audio or text as 7, 8; so",
    )
    assert [withdrawal.is_about(Problem("5", message), "8") for message in messages] == [False, True]


def traces_of(workspace, person):
    return [
        file.name for file in workspace.folder.rglob("*") if file.is_file() and person.encode() in file.read_bytes()
    ]


@pytest.fixture
def visiting(workspace, tmp_path):
    """Twenty people with two visits each. The first is qx7734."""
    rows = [
        row | {"participant": f"p{at // 2}" if at > 1 else "qx7734", "visit": f"week {at % 2}"}
        for at, row in enumerate(planted_rows(tmp_path, 40))
    ]
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "study")
    return Lab(workspace.folder)


def test_looking_at_a_run_that_was_kept_does_not_store_the_id_again(workspace, visiting):
    run = run_here(workspace, "mean", "study", {"folds": 2})
    visiting.delete_participant("study", "qx7734", with_runs=False)
    assert "qx7734" in set(visiting.predictions(run.id).participant)
    visiting.delete_run(run.id)
    assert (traces_of(workspace, "qx7734"), len(workspace.reviews.revealed("study"))) == ([], 38)


def test_each_kind_of_run_is_launched_again_or_explained_and_none_keeps_the_id(workspace, visiting, tmp_path):
    study = started_here(lambda: visiting.added_value("study", "sex", {"folds": 2, "repeats": 1}, recipe="tfidf"))
    earlier = workspace.runs.study(study)
    refused = {"given folds": "folds.csv puts qx7734 on two sides of fold 1; keep one.", "tall": "Nobody has a height."}
    workspace.runs.save(replace(earlier, arms=earlier.arms | dict.fromkeys(refused), refused=refused))
    workspace.runs.numbered(replace(earlier, id=0))
    visiting.export(max(earlier.arms.values()), predictions=tmp_path / "theirs.csv")
    visiting.import_predictions(tmp_path / "theirs.csv", "study")
    started_here(lambda: start_learning_curve(visiting.workspace, min(earlier.arms.values()), 2))

    erased = started_here(lambda: visiting.delete_participant("study", "qx7734", rerun=True))
    assert (len(erased.runs_deleted), traces_of(workspace, "qx7734")) == (4, [])
    assert [visiting.result(run).people for run in erased.runs_started] == [19, 19]
    imported, curve = erased.not_started
    assert imported.endswith("import theirs.csv again.") and curve.startswith("Learning curve of")
    again = workspace.runs.study(study + 2)
    assert (list(again.arms), again.refused["tall"]) == ([*earlier.arms, *refused], refused["tall"])


def test_an_explanation_that_a_deletion_overtakes_is_refused(workspace, visiting, monkeypatch):
    run = run_here(workspace, "tfidf", "study", {"folds": 2})
    monkeypatch.setattr(
        "ablatory.core.analysis.explaining.explain", lambda *_, **__: visiting.delete_participant("study", "qx7734")
    )
    with pytest.raises(UserError, match="Someone was deleted"):
        visiting.explain(run.id)


def interviews(folder):
    """Three typed interviews. The first is in an older encoding, in a file that has a name of its own."""
    files = {"qx7734": "quokka.txt", "p1": "p1.txt", "p2": "p2.txt"}
    for (person, file), name in zip(files.items(), ("Zanzibar Okapi", "Ann Lee", "Bo Chen"), strict=True):
        said = f"Dr Hale: How are you?\n{name}: I sat in the café and thought of {person[::-1]} all day.\n" * 3
        (folder / file).write_bytes(said.encode("cp1250"))
    rows = [{"participant": person, "transcript": file, "phq8": 3} for person, file in files.items()]
    speakers = {"Zanzibar Okapi": "participant", "Ann Lee": "participant", "Dr Hale": "interviewer"}
    return write_table(folder / "labels.csv", rows), {
        "speakers": speakers,
        "encodings": dict.fromkeys(files.values(), "cp1250"),
    }


def test_their_name_and_file_leave_the_remembered_options_and_the_look(workspace, tmp_path):
    lab, (table, options) = Lab(workspace.folder), interviews(tmp_path)
    (tmp_path / "qx7734_notes.pdf").write_bytes(b"%PDF")
    import_corpus(lab.workspace, table, "study", options=options)
    lab.delete_participant("study", "qx7734")
    assert [traces_of(workspace, word) for word in ("Zanzibar", "quokka")] == [[], []]
    left = lab.corpus("study").options
    assert import_corpus(lab.workspace, table, "study", options=options).options == left
    assert ([*left["speakers"]], [*left["encodings"]]) == (["Ann Lee", "Dr Hale"], ["p1.txt", "p2.txt"])
    look = lab.preview(table, "study")
    shown = str((look.speakers, look.encodings, look.unused, look.problems, look.openings))
    assert "p1.txt" in shown and not any(word in shown for word in ("Zanzibar", "quokka", "qx7734"))


@pytest.mark.parametrize("renamed", [str, lambda number: f"{number}.0", lambda number: f"subject-{number}"])
def test_they_are_known_under_a_changed_id_in_later_imports_and_in_earlier_ones(workspace, tmp_path, renamed):
    def imported(spelt):
        people = [row | {"participant": spelt(number)} for number, row in enumerate(rows)]
        stored = import_corpus(workspace, write_table(tmp_path / "labels.csv", people), "study", approve=bool)
        return len(workspace.corpora.people(stored.id))

    rows = planted_rows(tmp_path, 12)
    for row in rows[2:4]:
        row["text"] += f" {SECRET} {row['participant']}"
    imported("{:03}".format)
    run = run_here(workspace, "mean", "study", {"folds": 2})
    erasure.erase_participant(workspace, "study", "002", with_runs=False)
    assert imported(renamed) == 11
    third = next(one.id for one in load_people(workspace, find_corpus(workspace, "study").id) if SECRET in str(one))
    assert (erasure.erase_participant(workspace, "study", third).runs_deleted, files_with_the_secret(workspace)) == (
        [run.id],
        [],
    )
    withdrawal.readmit(workspace, "study", "002")
    assert imported(renamed) == 11


def test_someone_who_stays_is_not_taken_for_one_with_a_like_id_or_the_same_words(workspace, tmp_path):
    rows = planted_rows(tmp_path, 4)
    rows[0]["participant"], rows[1]["participant"], rows[2]["text"] = "a02", "A02x", rows[0]["text"]
    table = write_table(tmp_path / "labels.csv", rows)
    import_corpus(workspace, table, "study")
    erasure.erase_participant(workspace, "study", "a02")
    assert len(workspace.corpora.people(import_corpus(workspace, table, "study").id)) == 3


def test_someone_whom_the_import_left_out_but_names_can_be_deleted(workspace, tmp_path):
    rows = [*planted_rows(tmp_path, 4), {"participant": "qx7734", "phq8": 20}]
    import_corpus(workspace, table := write_table(tmp_path / "labels.csv", rows), "study")
    assert traces_of(workspace, "qx7734")
    erasure.erase_participant(workspace, "study", "qx7734")
    import_corpus(workspace, table, "study")
    assert traces_of(workspace, "qx7734") == []
    with pytest.raises(UserError, match="no participant"):
        erasure.erase_participant(workspace, "study", "qx7735")


class Killed(BaseException):
    pass


@pytest.mark.parametrize(
    "delete", [lambda lab: lab.delete_participant("study", "p00"), lambda lab: lab.delete_corpus("study")]
)
def test_a_deletion_that_is_stopped_before_any_one_removal_is_finished_by_repeating_it(workspace, tmp_path, delete):
    rows = planted_rows(tmp_path, 6)
    rows[0]["text"] += f" {SECRET}"
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "study")
    run_here(workspace, "tfidf", "study", {"folds": 2})
    shutil.copy(workspace.database.path, workspace.folder / "ablatory.format-1.backup")
    assert len(files_with_the_secret(workspace)) == 3
    for last in count():
        lab, removals = Lab(shutil.copytree(workspace.folder, tmp_path / f"copy-{last}")), count()

        def stopping(remove, last=last, removals=removals):
            def removing(*arguments, **options):
                if next(removals) == last:
                    raise Killed
                return remove(*arguments, **options)

            return removing

        with pytest.MonkeyPatch.context() as patch, suppress(Killed):
            for owner, name in ((shutil, "rmtree"), (Path, "unlink"), (Store, "remove")):
                patch.setattr(owner, name, stopping(getattr(owner, name)))
            delete(lab)
            break
        with suppress(UserError):
            delete(lab)
        assert files_with_the_secret(lab.workspace) == []
    assert last > 5
