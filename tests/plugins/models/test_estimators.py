"""scikit-learn's estimators by name, and several encoders in one model."""

import os

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from skops import io

from ablatory.core import Example, FoldData, Labelled, Recording, Schedule, Target, Turn, UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import changed_recipe, prepare_study
from ablatory.core.recipes.form import Form
from ablatory.core.recipes.settings import change, difference, load_recipe
from ablatory.core.recipes.study_design import design_study, study_choices
from ablatory.plugins.models.estimators import ScikitLearn
from ablatory.plugins.models.tfidf import TfIdf
from ablatory.storage.estimators import UntrustedEstimatorError, pack, unpack
from ablatory.storage.states import read_state, write_state
from helpers import COUNTING_ENCODERS, planted_rows, work_in_this_process, write_table

ROWS = np.random.default_rng(0).normal(3, 2, (60, 4))
EXAMPLES = [Example(f"p{at // 2} @ {at % 2}", features={"mel-statistics": row[None]}) for at, row in enumerate(ROWS)]
NUMBER, CLASSES = Target(name="y", task="regression"), Target(name="y", task="classification", classes=(0, 1, 2))
NAMED_DEFAULT = """
from ablatory.core import Encoder, hookimpl
from ablatory.plugins.models.linear import Linear

class Mine(Linear):
    name = "mine"
    encoder: Encoder = "counts"

@hookimpl
def ablatory_models():
    return [Mine]
"""


def fitted(model, labels, target=NUMBER):
    group = Labelled(EXAMPLES[:50], labels[:50])
    return model.fit(FoldData(group, group, group, target, Schedule(), 7))


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    (lab.workspace.subfolder("plugins") / "counts.py").write_text(COUNTING_ENCODERS, encoding="utf-8")
    (lab.workspace.subfolder("plugins") / "mine.py").write_text(NAMED_DEFAULT, encoding="utf-8")
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path)), "planted")
    return lab


def test_it_is_scikit_learns_estimator_with_the_options_given():
    model = ScikitLearn(
        estimator="sklearn.ensemble.RandomForestRegressor",
        parameters={"n_estimators": "9", "max_features": "0.5", "bootstrap": "false"},
    )
    rows = StandardScaler().fit(ROWS[:50]).transform(ROWS)
    theirs = RandomForestRegressor(9, max_features=0.5, bootstrap=False, random_state=7).fit(rows[:50], ROWS[:50, 0])
    np.testing.assert_allclose(fitted(model, ROWS[:, 0]).predict(EXAMPLES[50:])[:, 0], theirs.predict(rows[50:]))


@pytest.mark.parametrize(
    ("estimator", "parameters"),
    [
        ("KNeighbors", {}),
        ("LinearSVC", {"class_weight": {"0": "1", "2": "2"}}),
        ("GradientBoosting", {"n_estimators": 5}),
        ("CalibratedClassifierCV", {"estimator": {"estimator": "SVC", "parameters": {"C": "2"}}, "cv": "3"}),
        ("Voting", {"estimators": [["a", {"estimator": "GaussianNB"}], ["b", {"estimator": "DecisionTree"}]]}),
    ],
)
def test_a_classifier_learns_is_saved_and_gives_an_absent_class_no_chance(tmp_path, estimator, parameters):
    model, labels = ScikitLearn(estimator=estimator, parameters=parameters), 2.0 * (ROWS[:, 0] > 3)
    write_state(tmp_path / "state", fitted(model, labels, CLASSES).state())
    outputs = model.restore(read_state(tmp_path / "state"), CLASSES).predict(EXAMPLES)
    assert (outputs.argmax(axis=1) == labels).mean() >= 0.8
    np.testing.assert_allclose(outputs[:, [0, 2]].sum(axis=1), 1)


def test_more_neighbours_than_training_people_are_refused_in_a_sentence():
    with pytest.raises(UserError, match="KNeighbors could not predict"):
        fitted(ScikitLearn(estimator="KNeighbors", parameters={"n_neighbors": 60}), ROWS[:, 0]).predict(EXAMPLES)


def test_an_estimators_own_folds_keep_each_person_whole():
    for train, test in fitted(ScikitLearn(estimator="LassoCV"), ROWS[:, 0]).state()["estimator"].cv:
        assert len(test) and not set(train // 2) & set(test // 2)


@pytest.mark.parametrize(
    ("estimator", "size"), [("RandomForest", "n_estimators"), ("HistGradientBoosting", "max_iter")]
)
def test_named_in_yaml_alone_it_is_checked_tuned_exported_and_predicts(lab, tmp_path, estimator, size):
    (recipe := tmp_path / "own.yaml").write_text(
        f"model: {{name: sklearn, encoder: counts, estimator: {estimator}, parameters: {{{size}: 20}}}}\n"
        "search: {trials: 4, space: {model.parameters.min_samples_leaf: [30, 2, 3, 4]}}\nfolds: 2\nrole: control"
    )
    options = changed_recipe(lab.registry, recipe).model.settings()
    del options["name"]
    assert [outcome.failure for outcome in lab.check_plugin("sklearn", changes=options)["model"]] == [None] * 4
    lab.export(run := lab.run(recipe, "planted"), model=tmp_path / "model")
    assert {fold.chosen["model.parameters.min_samples_leaf"] for fold in lab.workspace.runs.folds(run)} <= {
        "2",
        "3",
        "4",
    }
    low, high = (lab.predict(tmp_path / "model", text="gloomy " * n + "cheerful " * (24 - n)) for n in (2, 20))
    assert low.prediction + 5 < high.prediction


@pytest.mark.parametrize(
    "model",
    [
        {"estimator": "os.system"},
        {"estimator": "sklearn.datasets.fetch_openml"},
        {"estimator": "sklearn.utils.os.system"},
        {"estimator": "Pipeline", "parameters": {"memory": "folder"}},
        {"estimator": "TfidfVectorizer", "parameters": {"input": "filename"}},
        {"estimator": "Bagging", "parameters": {"estimator": "os.system"}},
        {"estimator": "Bagging", "parameters": {"estimator": {"estimator": "subprocess.Popen"}}},
        {"estimator": "Bagging", "parameters": {"estimator": {"estimator": ["Ridge"]}}},
        {"estimator": "Voting", "parameters": {"estimators": [["a", {"estimator": "FunctionTransformer"}]]}},
        {"estimator": "TransformedTarget", "parameters": {"func": "eval"}},
        {"estimator": "RandomForest", "parameters": {"__class__": "x"}},
        {"estimator": "RandomForest", "parameters": {"n_estimators": "many"}},
    ],
)
def test_nothing_but_an_estimator_with_its_own_options_can_be_named(model):
    with pytest.raises(UserError):
        ScikitLearn(**model).check()


def test_only_trusted_types_and_sound_trees_are_loaded():
    with pytest.raises(UntrustedEstimatorError, match="getcwd"):
        unpack(np.frombuffer(io.dumps(FunctionTransformer(os.getcwd)), np.uint8))
    with pytest.raises(UntrustedEstimatorError, match="cannot be read"):
        unpack(pack(Ridge())[:40])
    forest, boosted = (
        RandomForestRegressor(2).fit(ROWS, ROWS[:, 0]),
        HistGradientBoostingRegressor(max_iter=2).fit(ROWS, ROWS[:, 0]),
    )
    forest.estimators_[1].tree_.children_left[0] = 10**6
    boosted._predictors[1][0].nodes["feature_idx"][0] = 4
    for damaged in (forest, boosted):
        with pytest.raises(UntrustedEstimatorError, match="points outside"):
            unpack(pack(damaged))


def test_a_plugins_default_may_name_a_stage(lab):
    assert lab.result(lab.run("mean", "planted", {"model": "mine"})).metrics["r"]["value"] > 0.9
    assert not any(outcome.failure for outcome in lab.check_plugin("mine")["model"])
    assert changed_recipe(lab.registry, "mean", {"model": "mine", "model.name": "svm"}).model.encoder.name == "egemaps"


def test_ngrams_tell_a_word_from_its_denial():
    texts = ["not sad but happy", "not happy but sad"]
    examples = [Example("", [Recording(None, (Turn(None, None, "participant", text),))]) for text in texts]
    single, double = (own.matrix(examples, own.learn_inputs(examples)).toarray() for own in (TfIdf(), TfIdf(ngrams=2)))
    assert (single[0] == single[1]).all() and (double[0] != double[1]).sum() == 6


@pytest.mark.parametrize("fusion", ["early", "late"])
def test_each_of_several_encoders_is_a_part_to_remove(lab, fusion):
    changes = {"model.encoder": ["noise", "counts"], "model.fusion": fusion, "transcriber": None, "repeats": 1}
    parts, _ = study_choices(lab.registry, "sentence-linear", changes)
    launch = prepare_study(
        lab.workspace, design_study(lab.registry, "sentence-linear", parts, changes=changes), "planted", changes
    )
    both, *others = lab.comparison(study=launch.start().study).entries
    assert both.run.metrics["r"]["value"] > 0.9
    assert [entry.name for entry in others if entry.difference.verdict == "worse"] == ["without encoder.counts"]
    assert lab.predict(both.run.id, text="gloomy " * 20 + "cheerful " * 4).prediction == pytest.approx(20, abs=4)
    assert lab.explain(both.run.id).weights[0].rows[0].name in ("counts: gloomy", "counts: cheerful")


def test_a_list_of_one_encoder_is_that_encoder_and_two_may_share_a_name(registry):
    base = load_recipe(registry, "sentence-linear")
    assert list(base.model.settings()) == ["name", "encoder"]
    assert change(base, {"model.encoder": ["sentence"]}, registry).settings() == base.settings()
    twice = change(base, {"model.encoder": ["sentence"] * 2, "model.encoder.sentence-2.reads": "interviewer"}, registry)
    assert [own.reads for own in twice.encoders().values()] == ["participant", "interviewer"]
    late = change(twice, {"model.fusion": "late"}, registry)
    assert (difference(twice, late), difference(late, twice)) == ({"model.fusion": "late"}, {"model.fusion": "early"})
    form = Form(registry, base, {"model.encoder": "sentence,mel", "model.encoder.mel.bands": "20"})
    assert form.recipe.encoders()["mel"].bands == 20
    with pytest.raises(UserError, match="at least one encoder"):
        change(base, {"model.encoder": []}, registry)
