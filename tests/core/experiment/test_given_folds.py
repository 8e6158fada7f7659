import pytest

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run, prepare_study
from helpers import planted_rows, read_table, started_here, write_table


@pytest.fixture
def lab(tmp_path):
    lab, rows = Lab(tmp_path / "workspace"), planted_rows(tmp_path, 24)
    import_corpus(lab.workspace, write_table(tmp_path / "table.csv", rows), "people")
    import_corpus(
        lab.workspace, write_table(tmp_path / "twins.csv", [*rows, rows[0] | {"participant": "p24"}]), "twins"
    )
    visits = [row | {"participant": f"p{n // 2:02}", "visit": n % 2} for n, row in enumerate(rows)]
    import_corpus(lab.workspace, write_table(tmp_path / "visits.csv", visits), "visits")
    splits = [row | {"split": "test" if n < 6 else "train"} for n, row in enumerate(rows)]
    import_corpus(lab.workspace, write_table(tmp_path / "splits.csv", splits), "splits")
    return lab


def run(lab, corpus, **changes):
    return lab.result(
        started_here(prepare_run(lab.workspace, "tfidf", corpus, changes | {"role": "control"}).start).first.id
    )


def dealt(people, folds=3):
    return [{"participant": f"p{n:02}", "fold": n % folds + 1} for n in range(people)]


@pytest.mark.parametrize(("corpus", "protocol"), [("people", "cv"), ("people", "holdout"), ("visits", "cv")])
def test_exported_folds_give_the_same_run_whatever_the_seed(lab, tmp_path, corpus, protocol):
    first = run(lab, corpus, protocol=protocol, folds=3, repeats=2)
    lab.export(first.id, folds=(file := tmp_path / "folds.csv"))
    second = run(lab, corpus, folds_file=str(file), seed=7)
    sides = [
        [(f.repeat, f.fold, f.train, f.validation, f.test) for f in lab.workspace.runs.folds(own.id)]
        for own in (first, second)
    ]
    assert (sides[0], first.metrics) == (sides[1], second.metrics)
    assert ("visit" in read_table(file)[0]) == (corpus == "visits")


def test_a_plain_list_beside_a_study_decides_the_folds_and_a_changed_one_is_run_again(lab, tmp_path):
    (tmp_path / "own.yaml").write_text("model: tfidf\nrole: control")
    (study := tmp_path / "study.yaml").write_text(
        "recipe: own.yaml\nset: {folds_file: f.csv}\ngrid: {recipe: [own, mean]}"
    )
    write_table(tmp_path / "f.csv", [*dealt(23), {"participant": "nobody", "fold": 1}])
    started = started_here(prepare_study(lab.workspace, study, "people").start)
    for arm in map(lab.result, (1, 2)):
        assert [fold.test[:2] for fold in lab.workspace.runs.folds(arm.id)] == [
            ["p00", "p03"],
            ["p01", "p04"],
            ["p02", "p05"],
        ]
        assert (arm.excluded, arm.recipe["folds"]) == ({"p23": "Not in the file of folds."}, 3)
        assert "People in that file who are not in the corpus: 1." in arm.notices
    assert (
        prepare_study(lab.workspace, study, "people").reused == set(started.runs) == {"recipe = own", "recipe = mean"}
    )
    write_table(tmp_path / "f.csv", dealt(23, 4))
    assert prepare_study(lab.workspace, study, "people").reused == set()
    lab.export(1, folds=tmp_path / "out.csv")
    assert {row["fold"] for row in read_table(tmp_path / "out.csv")} == {"0", "1", "2"}


def test_a_persons_fold_holds_for_all_their_visits(lab, tmp_path):
    made = run(lab, "visits", folds_file=str(write_table(tmp_path / "f.csv", dealt(12))))
    assert lab.workspace.runs.folds(made.id)[0].test[:3] == ["p00 @ 0", "p00 @ 1", "p03 @ 0"]


@pytest.mark.parametrize(
    ("corpus", "rows", "cause"),
    [
        ("twins", dealt(25, 5), "p00, p24 on different sides"),
        (
            "visits",
            [row | {"visit": n, "fold": n} for row in dealt(12) for n in (0, 1)],
            "p00 @ 0, p00 @ 1 on different",
        ),
        ("people", [*dealt(24), {"participant": "p00", "fold": 2}], "each once"),
        ("people", [{"participant": "p00", "fold": 1, "side": side} for side in ("train", "test")], "two sides"),
        ("people", [{"participant": "p00", "fold": 1, "side": "middle"}], "the side 'middle'"),
        ("people", dealt(24, 1), "0 people to train on"),
        ("people", [{"participant": "nobody", "fold": 1}], "names nobody"),
        ("people", [{"participant": "p00", "fold": ""}], "Line 2 of f.csv has no fold"),
        ("people", [{"who": "p00"}], "needs the columns"),
        ("splits", dealt(24), "set aside for testing"),
    ],
)
def test_folds_that_leak_or_make_no_sense_are_refused(lab, tmp_path, corpus, rows, cause):
    changes = {"folds_file": str(write_table(tmp_path / "f.csv", rows))}
    with pytest.raises(UserError, match=cause):
        prepare_run(lab.workspace, "tfidf", corpus, changes | ({"protocol": "official"} if corpus == "splits" else {}))


@pytest.mark.parametrize("cell", ["NA", "NaN", "#N/A", "<NA>", ".", "-1"])
def test_a_missing_value_is_no_fold(lab, tmp_path, cell):
    file = write_table(tmp_path / "folds.csv", [*dealt(23), {"participant": "p23", "fold": cell}])
    with pytest.raises(UserError, match=r"Line 25 of folds\.csv has no fold[,;]"):
        prepare_run(lab.workspace, "tfidf", "people", {"folds_file": str(file)})


def test_one_number_written_in_two_ways_is_one_fold(lab, tmp_path):
    file = write_table(tmp_path / "folds.csv", [*dealt(23), {"participant": "p23", "fold": "3.0"}])
    assert len(prepare_run(lab.workspace, "tfidf", "people", {"folds_file": str(file)}).fresh[0].folds) == 3
