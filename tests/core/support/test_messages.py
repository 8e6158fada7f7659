"""A message names the true cause, and a remedy that suits where it is read."""

import pytest

from ablatory.core import UserError
from ablatory.core.analysis.comparison import published_protocol
from ablatory.core.catalogue import import_corpus
from ablatory.core.experiment.progress import Progress
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import changed_recipe, prepare_run
from ablatory.core.runs.follow_ups import start_audit
from ablatory.core.support.pretrained import Pretrained
from helpers import TINY_EMBEDDER, ablatory, planted_rows, run_here, write_table


def test_a_stage_of_a_plugin_that_failed_to_load_is_not_said_to_be_unknown(workspace, planted):
    lab = Lab(workspace.folder)
    lab.new_plugin("model", "mine")
    lab.new_plugin("backbone", "deep")
    run = run_here(workspace, "tfidf", planted, {"model": "mine", "role": "control", "folds": 2})
    said = published_protocol(run)
    for file in (workspace.folder / "plugins").glob("*.py"):
        file.write_text(f"import not_installed\n{file.read_text()}")
    with pytest.raises(UserError, match=r"backbone 'deep' is not among .* deep\.py was left out.* 'not_installed'"):
        changed_recipe(lab.registry, "ciedep-net-laptop", {"model.expression": "deep"})
    assert published_protocol(run) == said
    with pytest.raises(UserError, match=r"mine\.py was left out"):
        start_audit(lab.workspace, run.id)


def test_only_the_command_line_says_what_to_type(workspace, planted):
    lab, remote = Lab(workspace.folder), {"llm": "server", "llm.url": "https://models.invalid/v1"}
    run = run_here(workspace, "tfidf", planted, {"covariates": "sex", "role": "control", "folds": 2}).id
    for attempt in (
        lambda: lab.result(9),
        lambda: lab.comparison(study=9),
        lambda: lab.predict(run, text="gloomy"),
        lambda: prepare_run(lab.workspace, "llm-score", planted, remote),
    ):
        with pytest.raises(UserError) as refusal:
            attempt()
        assert ("--" in str(refusal.value), "ablatory" in str(refusal.value)) == (False, False)
    assert "with `--label sex=VALUE`." in ablatory(workspace, "predict", run, "--text", "gloomy").stderr


def test_the_cv_protocol_is_not_advised_while_it_is_in_use(workspace, planted, tmp_path):
    rows = [row | {"participant": f"q{n}", "text": f"other {n}"} for n, row in enumerate(planted_rows(tmp_path, 8))]
    import_corpus((lab := Lab(workspace.folder)).workspace, write_table(tmp_path / "other.csv", rows), "other")
    for recipe, changes, cause in (
        ("tfidf", {"leave_out": "sex"}, "do without the test corpus"),
        ("mel-linear", {}, "Nobody .* to test on"),
    ):
        with pytest.raises(UserError, match=cause) as refusal:
            prepare_run(lab.workspace, recipe, planted, changes | {"test_corpus": "other"})
        assert "cv protocol" not in str(refusal.value)


def test_a_model_that_is_on_the_machine_is_not_said_to_be_fetched(workspace, planted, monkeypatch):
    Pretrained(TINY_EMBEDDER).folder()
    phases, begin = [], Progress.begin
    monkeypatch.setattr(Progress, "begin", lambda own, phase, *rest: phases.append(phase) or begin(own, phase, *rest))
    run_here(workspace, "sentence-linear", planted, {"model.encoder.model": TINY_EMBEDDER, "folds": 2})
    assert ("Fitting" in phases, [phase for phase in phases if "Fetching" in phase]) == (True, [])
