import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus, load_person
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.lab.results import export_cohort
from ablatory.core.runs.trained import TrainedModel
from helpers import planted_rows, read_table, started_here, write_table


@pytest.fixture
def rows(tmp_path):
    """Their labels follow their words, with noise. The last 20 are older."""
    random = np.random.default_rng(2)
    return [
        row | {"phq8": int(np.clip(row["phq8"] + random.normal(0, 4), 0, 24)), "age": 30 + n % 9 + 20 * (n >= 40)}
        for n, row in enumerate(planted_rows(tmp_path, 60))
    ]


def trained(folder, rows, new, recipe="tfidf", **changes):
    lab = Lab(folder / "workspace")
    import_corpus(lab.workspace, write_table(folder / "train.csv", rows), "train")
    import_corpus(lab.workspace, write_table(folder / "new.csv", new), "new")
    started_here(prepare_run(lab.workspace, recipe, "train", changes | {"role": "control", "folds": 3}).start)
    return lab


def test_a_corpus_gets_its_single_predictions_and_a_validation_that_can_be_worked_out(tmp_path, rows, monkeypatch):
    lab, restored, restore = trained(tmp_path, rows[:40], new := rows[40:]), [], TrainedModel.restore
    monkeypatch.setattr(TrainedModel, "restore", lambda *given: restored.append(given[1]) or restore(*given))
    made = lab.predict_corpus(1, "new")
    assert (restored, len(lab.workspace.runs.newest()), made.notices) == ([0, 1, 2], 1, [])
    singles = [lab.predict(1, text=row["text"]) for row in new]
    predicted, low, high = np.array([(row.prediction, row.low, row.high) for row in made.rows]).T
    assert np.allclose([predicted, low, high], np.transpose([(one.prediction, one.low, one.high) for one in singles]))

    found, truth, before = made.validation, *(np.array([row["phq8"] for row in own]) for own in (new, rows[:40]))
    assert (found.people, found.metrics["mae"]["value"]) == (20, pytest.approx(np.abs(predicted - truth).mean()))
    assert found.guessing["mae"]["value"] == pytest.approx(np.abs(np.median(before) - truth).mean())
    assert found.calibration["phq8"]["slope"]["value"] == pytest.approx(stats.linregress(predicted, truth).slope)
    assert found.calibration["phq8"]["intercept"]["value"] == pytest.approx((truth - predicted).mean())
    wilson = stats.binomtest(covered := ((low <= truth) & (truth <= high)).sum(), 20).proportion_ci(method="wilson")
    assert [*found.coverage.values()] == pytest.approx([covered / 20, *wilson])
    (age,) = (shift.difference for shift in made.shifts if shift.name == "age")
    welch = stats.ttest_ind(*([row["age"] for row in own] for own in (new, rows[:40])), equal_var=False)
    assert [age["low"], age["high"]] == pytest.approx([*welch.confidence_interval()])


def test_the_trained_on_and_the_unscorable_are_listed_and_kept_out_of_the_validation(tmp_path, rows):
    awkward = [
        rows[0] | {"participant": "recoded"},
        rows[1] | {"text": "gloomy again"},
        rows[40] | {"text": "Zzyzx"},
        rows[41] | {"phq8": ""},
    ]
    lab = trained(tmp_path, rows[:40], [*awkward, *rows[42:]])
    lab.export(1, model=(folder := tmp_path / "model"))
    elsewhere = Lab(tmp_path / "elsewhere")
    import_corpus(elsewhere.workspace, tmp_path / "new.csv", "new")
    for where, model, known in (
        (lab, 1, {"recoded", "p01"}),
        (lab, folder, {"recoded", "p01"}),
        (elsewhere, folder, {"recoded"}),
    ):
        made = where.predict_corpus(model, "new")
        by_id = {row.id: row for row in made.rows}
        assert ({row.id for row in made.rows if row.in_training}, made.validation.people) == (known, 20 - len(known))
        assert (len(by_id), by_id["p40"].prediction, by_id["p41"].validated) == (22, None, False)
        assert "no word that the training people said" in by_id["p40"].note
    assert "and not by their IDs" in made.notices[-1]
    assert "p01" not in (folder / "model.json").read_text()
    assert lab.predict_corpus(1, "train").to_document()["metrics"] == {}


def test_classes_are_validated_on_people_and_not_on_their_visits(tmp_path, rows):
    visits = [row | {"visit": visit} for row in rows[40:] for visit in ("first", "second")]
    lab = trained(tmp_path, rows[:40], rows[40:], target="depressed")
    import_corpus(lab.workspace, write_table(tmp_path / "visits.csv", visits), "twice")
    once, twice = (lab.predict_corpus(1, corpus) for corpus in ("new", "twice"))
    auc = roc_auc_score([row.truth for row in once.rows], [row.probabilities["yes"] for row in once.rows])
    assert once.validation.metrics["auc"]["value"] == pytest.approx(auc)
    assert (twice.validation.people, twice.validation.visits, [*twice.validation.calibration]) == (20, 40, ["yes"])
    assert twice.validation.metrics["auc"] == pytest.approx(once.validation.metrics["auc"])
    assert twice.shifts[0].difference == pytest.approx(once.shifts[0].difference)
    export_cohort(lab.workspace, twice, tmp_path / "out.csv")
    assert [(row["participant"], row["visit"]) for row in read_table(tmp_path / "out.csv")[:2]] == [
        ("p40", "first"),
        ("p40", "second"),
    ]


def test_a_lost_recording_stops_only_its_own_person_and_a_test_split_is_counted(tmp_path):
    rows = planted_rows(tmp_path, 24, audio=True)
    lab = trained(tmp_path, rows[:18], [row | {"split": "test"} for row in rows[18:]], "mel-linear")
    (tmp_path / "20.wav").unlink()
    made = lab.predict_corpus(1, "new")
    assert [(row.id, "is missing" in row.note) for row in made.rows if row.prediction is None] == [("p20", True)]
    assert (made.validation.people, lab.workspace.runs.test_scorings("new")) == (5, 1)
    assert made.rows[0].prediction == pytest.approx(lab.predict(1, tmp_path / "18.wav").prediction)


def test_someone_who_is_deleted_meanwhile_leaves_nothing_in_the_cache(tmp_path):
    rows = planted_rows(tmp_path, 16, audio=True)
    lab = trained(tmp_path, rows[:12], rows[12:], "mel-linear")
    digest = load_person(lab.workspace, lab.corpus("new").id, "p15").recordings[0].digest
    with pytest.raises(UserError, match="Someone was deleted"):
        lab.predict_corpus(
            1, "new", report=lambda _: len(lab.workspace.corpora.withdrawn()) or lab.delete_participant("new", "p15")
        )
    assert digest not in lab.workspace.cache.owners()


PICKY = """
import numpy as np
from ablatory.core import TextEncoder, hookimpl

class Picky(TextEncoder):
    name = "picky"

    def encode(self, text):
        return np.array([[np.nan if "name45" in text else text.count("gloomy")]])

@hookimpl
def ablatory_encoders():
    return [Picky]
"""


def test_one_person_whom_an_encoder_refuses_does_not_stop_the_others(tmp_path, rows):
    (plugins := tmp_path / "workspace" / "plugins").mkdir(parents=True)
    (plugins / "picky.py").write_text(PICKY)
    made = trained(tmp_path, rows[:40], rows[40:], "mel-linear", **{"model.encoder": "picky"}).predict_corpus(1, "new")
    assert [(row.id, "must return finite" in row.note) for row in made.rows if row.prediction is None] == [
        ("p45", True)
    ]
    assert made.validation.people == 19


def test_covariates_are_read_from_the_corpus_and_a_missing_one_is_noted(tmp_path, rows):
    lab = trained(tmp_path, rows[:40], [rows[40] | {"age": ""}, *rows[41:]], covariates="age")
    unknown, known, *_ = lab.predict_corpus(1, "new").rows
    assert "age, which is not known" in unknown.note
    assert known.prediction == pytest.approx(
        lab.predict(1, text=rows[41]["text"], labels={"age": rows[41]["age"]}).prediction
    )


def test_each_export_and_each_fold_that_meets_a_test_split_is_counted_once(tmp_path, rows):
    lab = trained(tmp_path, rows[:40], [row | {"split": "test"} for row in rows[40:]])
    started_here(prepare_run(lab.workspace, "tfidf", "train", {"role": "control", "folds": 2}).start)
    for run in (1, 2):
        lab.export(run, model=tmp_path / f"model{run}")
    for model, fold in [(1, None), (1, 0), (1, 1), (tmp_path / "model1", None), (tmp_path / "model2", None)] * 2:
        lab.predict_corpus(model, "new", fold)
    assert lab.workspace.runs.test_scorings("new") == 5
