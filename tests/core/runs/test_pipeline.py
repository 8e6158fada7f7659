import numpy as np
import pytest
import soundfile

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.workspace.results import load_predictions
from ablatory.plugins.models.mean import Mean
from helpers import (
    QUICK,
    TINY_LLM,
    TINY_WHISPER,
    planted_rows,
    read_table,
    run_here,
    short_interviews,
    tone,
    write_table,
)


def computed(run):
    return {step["name"]: step["computed"] for step in run.steps}


@pytest.mark.parametrize("recipe", ["tfidf", "mel-linear"])
def test_a_control_finds_a_planted_signal_as_a_number_and_as_a_class(workspace, planted, recipe):
    assert run_here(workspace, recipe, planted).metrics["ccc"]["value"] > 0.8
    assert run_here(workspace, recipe, planted, {"target": "depressed"}).metrics["uar"]["value"] > 0.8


def test_shuffled_labels_give_nothing(workspace, tmp_path):
    rows, scores = planted_rows(tmp_path, people=120), []
    for seed in range(5):
        labels = np.random.default_rng(seed).permutation([row["phq8"] for row in rows])
        table = write_table(
            tmp_path / "shuffled.csv", [{**row, "phq8": label} for row, label in zip(rows, labels, strict=True)]
        )
        scores.append(
            run_here(workspace, "tfidf", import_corpus(workspace, table, "shuffled").name).metrics["ccc"]["value"]
        )
    assert abs(np.mean(scores)) < 0.1


def test_the_mean_is_that_of_the_other_folds_and_guessing_gets_each_metrics_best_constant(workspace, planted):
    run = run_here(workspace, "mean", planted)
    predictions = load_predictions(workspace, run)
    expected = [predictions.truth[predictions.folds[0] != fold].mean() for fold in predictions.folds[0]]
    np.testing.assert_allclose(predictions.outputs[0, :, 0], expected)
    medians = [np.median(predictions.truth[predictions.folds[0] != fold]) for fold in predictions.folds[0]]
    assert run.guessing["mae"]["value"] == pytest.approx(np.abs(predictions.truth - medians).mean())
    assert (run.guessing["rmse"], run.guessing["r"]["value"]) == (run.metrics["rmse"], 0)


def test_a_model_never_sees_a_test_participant_or_a_copy_outside_training(workspace, planted, monkeypatch):
    seen = []
    monkeypatch.setattr(
        "ablatory.plugins.models.linear.LinearModel.fit", lambda _, data: seen.append(data) or Mean().fit(data)
    )
    run = run_here(workspace, "mel-linear", planted, {"augment": {"methods": ["pitch", "tempo"]}})
    for data, fold in zip(seen, workspace.runs.folds(run.id), strict=True):
        assert {example.participant for example in data.whole.examples}.isdisjoint(fold.test)
        assert {example.participant for example in data.train.examples} == set(fold.train)
        assert sum(example.copy > 0 for example in data.train.examples) == sum(fold.copies.values()) > 0
        assert not any(example.copy or example.attributes for example in data.validation.examples)
    assert run.metrics == run_here(workspace, "mean", planted).metrics
    assert run.metrics["rmse"] == run.guessing["rmse"]


def test_edited_labels_give_new_results_from_cached_features_and_leave_the_old_run_readable(
    workspace, planted, tmp_path
):
    first, table = run_here(workspace, "mel-linear", planted), tmp_path / "planted" / "labels.csv"
    truth = load_predictions(workspace, first).truth
    import_corpus(
        workspace, write_table(table, [{**row, "phq8": 24 - int(row["phq8"])} for row in read_table(table)]), planted
    )
    second = run_here(workspace, "mel-linear", planted)
    assert (computed(first), computed(second)) == ({"mel-statistics": 40}, {"mel-statistics": 0})
    np.testing.assert_array_equal(load_predictions(workspace, second).truth, 24 - truth)
    np.testing.assert_array_equal(load_predictions(workspace, first).truth, truth)


def test_audio_that_changed_after_the_import_is_never_cached_under_its_old_name(workspace, planted, tmp_path):
    soundfile.write(tmp_path / "planted" / "3.wav", tone(99), 16000)
    with pytest.raises(UserError, match=r"3\.wav has changed"):
        run_here(workspace, "mel-linear", planted)


@pytest.mark.slow
def test_ciedep_net_runs_every_stage_stores_its_record_and_computes_nothing_twice(workspace, tmp_path, monkeypatch):
    corpus = import_corpus(workspace, short_interviews(tmp_path), "short")
    changes = QUICK | {"transcriber": "whisper", "transcriber.model": TINY_WHISPER, "transcriber.language": "en"}
    run = run_here(workspace, "ciedep-net-laptop", "short", changes)
    assert computed(run).keys() == {"transcribe", "llm", "summary", "mel", "ssl", "augment"}
    assert all(computed(run).values())
    assert len(run.provenance["models"][TINY_LLM]) == 40
    assert run.provenance["packages"]["torch"]
    assert [len(fold.curve) for fold in workspace.runs.folds(run.id)] == [2, 2]
    assert len(workspace.assessments.outlines(corpus.id, run.scorer)) == run.people == 8
    assert "second baby" in workspace.assessments.transcript(corpus.id, "d01", run.transcriber).turns[1][3]

    monkeypatch.setattr("transformers.PreTrainedModel.from_pretrained", lambda *_, **__: pytest.fail("loaded a model"))
    again = run_here(workspace, "ciedep-net-laptop", "short", changes)
    assert not any(computed(again).values())
    np.testing.assert_array_equal(load_predictions(workspace, again).outputs, load_predictions(workspace, run).outputs)


def test_with_a_rare_class_guessing_and_the_mean_have_the_auc_of_chance(workspace, tmp_path):
    rows = [row | {"rare": n < 3} for n, row in enumerate(planted_rows(tmp_path))]
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "rare")
    run = run_here(workspace, "mean", "rare", {"target": "rare"})
    assert [figures[key]["value"] for figures in (run.metrics, run.guessing) for key in ("auc", "uar")] == [0.5] * 4


def test_the_controls_on_words_are_fitted_although_one_person_has_none(workspace, tmp_path):
    rows = planted_rows(tmp_path, audio=True)
    rows[0]["text"] = ""
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "gap")
    controls = {one["name"]: one for one in run_here(workspace, "mel-linear", "gap", {"role": "method"}).controls}
    assert controls["tfidf"]["metrics"]["r"]["value"] > 0.8
