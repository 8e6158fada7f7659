import pytest

from ablatory.core import UserError
from ablatory.core.analysis.comparison import compare_runs, compare_study, published_figures
from ablatory.core.catalogue import import_corpus
from ablatory.core.recipes import settings
from ablatory.core.recipes.study import Arm, Study, load_study
from ablatory.core.recipes.study_design import design_study, study_choices
from ablatory.core.runs import follow_ups, launching
from ablatory.core.statistics.subgroups import break_down
from ablatory.core.workspace.results import find_run, load_predictions
from ablatory.plugins.models.ciedep.networks import build_network
from ablatory.plugins.models.papers import CIEDEP_NET
from helpers import planted_rows, prepare, run_here, started_here, wait_for_run, write_table


def study_of(workspace, corpus, *recipes):
    study = Study(recipe=recipes[0], arms=tuple(Arm(name=name, recipe=name) for name in recipes))
    return launching.prepare(workspace, corpus, study.recipes(workspace.registry, {}), "study")


def test_a_model_put_into_a_control_gets_controls_and_a_default_target_is_no_difference(workspace, planted):
    plain = run_here(workspace, "mean", planted, {"folds": 2})
    swapped = run_here(workspace, "mean", planted, {"folds": 2, "model": "tfidf", "target": "phq8"})
    assert [control["name"] for control in plain.controls] == ["guessing", "sex alone"]
    assert "length" in [control["name"] for control in swapped.controls]
    assert list(compare_runs(workspace, [plain.id, swapped.id]).differing_settings()) == ["model"]


def test_a_study_gives_verdicts_and_adding_an_arm_runs_only_that_arm(workspace, planted):
    started_here(study_of(workspace, planted, "mean", "tfidf").start)
    launch = study_of(workspace, planted, "mean", "tfidf", "sex", "language")
    assert launch.sentences()[0] == "5 fits of phq8 on 40 people."
    started = started_here(launch.start)
    assert (started.reused, workspace.runs.count()) == ({"mean", "tfidf"}, 3)
    comparison = compare_study(workspace, started.study)
    assert [entry.difference and entry.difference.verdict for entry in comparison.entries] == [
        None,
        "better",
        "cannot tell",
    ]
    assert "no label named 'language'" in comparison.absent["language"]
    assert [*comparison.differing_settings()["model"].values()] == ["mean", "tfidf", "attributes"]
    before, after = (entry.predictions for entry in comparison.entries[:2])
    assert comparison.most_changed(1)[0]["id"] == before.people[abs(after.outputs - before.outputs).argmax()]
    assert published_figures(workspace, comparison) == []


def test_one_failed_arm_leaves_the_others_standing(workspace, planted, tmp_path):
    (tmp_path / "planted" / "0.wav").unlink()
    started = study_of(workspace, planted, "mel-linear", "mean").start()
    assert [wait_for_run(workspace, run.id).status for run in started.runs.values()] == ["failed", "finished"]
    comparison = compare_study(workspace, started.study)
    assert ([entry.name for entry in comparison.scored], comparison.reference) == (["mean"], None)


def test_the_built_in_studies_hold_every_row_of_the_papers_table_at_its_parameter_count(registry):
    import torch

    counts = {}
    for study in ("ciedep-stages", "ciedep-baselines"):
        for name, recipe in load_study(registry, study).recipes(registry, {"recipe": "ciedep-net"}).items():
            widths = {key: 80 if key == "mel" else 768 for key in recipe.encoders()}
            with torch.device("meta"):
                network = build_network(
                    recipe.model, widths | ({"score": 1} if recipe.llm and recipe.model.score else {}), 1
                )
            counts[name] = sum(parameter.numel() for parameter in network.parameters())
    assert counts.keys() >= {row.configuration for row in CIEDEP_NET.figures}
    assert {name: count for name, count in counts.items() if not name.startswith(("Baseline 1", "Baseline 2"))} == {
        "CIEDep-Net": 35_882_241,
        "Without augmentation": 35_882_241,
        "Without score": 35_880_193,
        "Without summary": 32_861_441,
        "Without cognition": 31_861_761,
        "Without interpretation": 29_703_425,
        "Without expression": 32_861_441,
        "Cognition only": 26_682_625,
        "Expression only": 25_682_945,
        "Interpretation only": 298_753,
        "Baseline 3, concat fusion": 31_413_505,
        "Baseline 4, Transformer expression": 17_036_545,
    }


def test_a_designed_study_changes_one_thing_in_each_arm(registry):
    recipe = settings.load_recipe(registry, "ciedep-net-laptop")
    removable, _ = study_choices(registry, "ciedep-net-laptop")
    parts = ["augment", "llm", "model.mel", "model.score", "model.start_from_score", "model.summary", "model.ssl"]
    assert list(removable) == [*parts, "augment.methods.pitch", "augment.methods.tempo"]
    study = design_study(
        registry, "ciedep-net-laptop", ["model.score"], [("model.width", "32"), ("model.width", 128)], {}
    )
    changes = [settings.difference(recipe, arm) for arm in study.recipes(registry, {"repeats": 1}).values()]
    assert study.set == {"repeats": 5}
    assert changes == [{}, {"model.score": False}, {"model.width": 32}, {"model.width": 128}]


@pytest.mark.parametrize("changes", [{"folds": 4, "seed": 3, "repeats": 2}, {"protocol": "holdout"}])
def test_a_method_is_set_beside_the_cheap_controls_on_its_own_folds(workspace, planted, changes):
    run = run_here(workspace, "length", planted, changes | {"role": "method"})
    controls = {control["name"]: control for control in run.controls}
    assert controls.keys() == {"guessing", "length", "sex", "tfidf", "sex alone"}
    assert controls["tfidf"]["metrics"] == run_here(workspace, "tfidf", planted, changes).metrics
    assert controls["tfidf"]["difference"]["verdict"] == "worse"


def test_a_control_may_not_read_the_target_in_another_form(workspace, planted):
    with pytest.raises(UserError, match="give the target 'depressed' away"):
        prepare(workspace, "sex", planted, {"model.columns": "phq8", "target": "depressed"})


def test_a_breakdown_finds_a_planted_gap(workspace, tmp_path):
    rows = [{**row, "text": row["text"] if row["sex"] == "f" else "hello"} for row in planted_rows(tmp_path, 80)]
    corpus = import_corpus(workspace, write_table(tmp_path / "gap.csv", rows), "gap")
    scored = load_predictions(workspace, run_here(workspace, "tfidf", "gap"))
    labels = {person.id: person.labels for person in workspace.corpora.people(corpus.id)}
    (by_sex,) = break_down(scored, labels, ["mae"])
    assert by_sex.groups["male"]["value"] == pytest.approx(scored.errors()[1::2].mean())
    assert by_sex.gap["low"] > 1


@pytest.mark.slow
def test_the_audit_shows_a_leak_that_the_honest_protocol_does_not_have(workspace, planted, monkeypatch):
    # A model that remembers voices, evaluated as CIEDep-Net's paper did. Its copies are all but identical.
    monkeypatch.setattr("ablatory.plugins.models.support_vectors.SupportVectors.paper", lambda _: CIEDEP_NET)
    monkeypatch.setattr("ablatory.plugins.augmenters.Tempo.augment", lambda _, samples, __: samples * 0.999)
    changes = {"model": {"name": "svm", "encoder": "mel-statistics", "cost": 100}, "augment": {"methods": ["tempo"]}}
    run = run_here(workspace, "mel-linear", planted, changes)
    audit = find_run(workspace, started_here(lambda: follow_ups.start_audit(workspace, run.id)).id)
    assert audit.metrics is None
    assert audit.findings["honest"]["ccc"] == run.metrics["ccc"]["value"]
    assert audit.findings["published_shuffled"]["ccc"] > audit.findings["honest_shuffled"]["ccc"] + 0.4
    assert audit.findings["honest_shuffled"]["ccc"] < 0.1
