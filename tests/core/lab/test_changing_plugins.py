"""A Lab that stays open while its plugin folder changes."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest
from own_plugins import write_own_plugin

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus
from ablatory.core.experiment import progress
from ablatory.core.experiment.progress import Progress
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import changed_recipe, prepare_run, prepare_study
from ablatory.core.recipes.study_design import design_study
from ablatory.core.reporting import wording
from ablatory.core.stages.stage import code_version
from ablatory.core.workspace import Workspace
from ablatory.core.workspace.presets import NameInUseError
from helpers import ablatory, ablatory_json, planted_rows, started_here, work_in_this_process, write_table


@pytest.fixture
def lab(workspace, tmp_path):
    lab = Lab(workspace.folder)
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path, 12)), "words")
    write_own_plugin(workspace)
    return lab


def test_the_folder_is_read_again_once_for_each_change_and_old_code_keeps_its_version(lab):
    first, pinned = lab.registry, Workspace(lab.folder, follows_plugins=False)
    version = code_version(pinned.registry.stages["model", "flat"])
    assert lab.registry is first
    write_own_plugin(lab.workspace, level=4)
    with ThreadPoolExecutor(8) as pool:
        (second,) = set(pool.map(lambda _: lab.registry, range(8)))
    assert code_version(first.stages["model", "flat"]) == version != code_version(second.stages["model", "flat"])
    assert (changed_recipe(lab.registry, "flat").model.level, pinned.registry.stages["model", "flat"]().level) == (4, 3)
    (lab.folder / "plugins" / "own.py").unlink()
    assert "flat" not in lab.registry.recipes


def test_a_run_whose_plugin_was_edited_while_it_waited_does_not_answer_for_the_earlier_code(lab, monkeypatch):
    def edit_and_work(workspace, runs):
        write_own_plugin(workspace, answer="7.0")
        work_in_this_process(workspace, runs)

    monkeypatch.setattr("ablatory.core.jobs._spawn", edit_and_work)
    study = design_study(lab.registry, "flat", swept=[("model.level", 4)])
    prepare_study(lab.workspace, study, "words", {"repeats": 1}).start()
    write_own_plugin(lab.workspace)
    assert not prepare_study(lab.workspace, study, "words", {"repeats": 1}).reused


@pytest.mark.parametrize(
    "script",
    ["import sys; sys.exit()", "exit(2)", "raise BaseException", "raise KeyboardInterrupt", "input()", "print(1)"],
)
def test_a_stray_script_is_named_and_breaks_nothing(lab, script, capsys):
    (lab.folder / "plugins" / "stray.py").write_text(script)
    (problem,) = lab.registry.problems
    assert "stray.py" in problem
    assert "flat" in lab.registry.recipes
    assert not capsys.readouterr().out


def test_stray_scripts_leave_a_commands_json_whole(lab):
    (lab.folder / "plugins" / "quits.py").write_text("import sys; print('usage'); sys.exit(1)")
    (lab.folder / "plugins" / "talks.py").write_text("print('hello')")
    problems = ablatory_json(lab.workspace, "plugins")["problems"]
    assert [problem.split()[2] for problem in problems] == ["quits.py", "talks.py"]


def test_a_saved_name_is_replaced_only_on_request(lab):
    def save(text, *more):
        change = f"--set=llm.strategy.score_prompt={{dialogue}} {text}"
        return ablatory(lab.workspace, "try-prompt", "words", "p01", "--recipe=talk", change, "--save-as=mine", *more)

    def saved():
        return changed_recipe(lab.registry, "talk", {"llm.strategy": "mine"}).llm.strategy.score_prompt

    lab.save_strategy("mine", "talk", {"llm.strategy.score_prompt": "{dialogue} Old"})
    with pytest.raises(NameInUseError):
        lab.save_strategy("mine", "talk")
    assert ("--replace" in save("New").stderr, saved()) == (True, "{dialogue} Old")
    assert (save("New", "--replace").returncode, saved()) == (0, "{dialogue} New")


def test_a_design_has_one_arm_for_each_distinct_change(lab):
    swept = [("model.width", "32"), ("model.width", "64"), ("model.score", "false"), ("model.width", "032")]
    study = design_study(lab.registry, "ciedep-net-laptop", ["model.score"], swept)
    assert [arm.name for arm in study.arms] == ["ciedep-net-laptop", "without score", "model.width = 32"]
    with pytest.raises(UserError, match="other than the recipe's own"):
        design_study(lab.registry, "flat", swept=[("model.level", "9")], changes={"model.level": 9})


def test_the_time_left_does_not_count_loading(monkeypatch):
    published, times = [], iter([1, 101, 103, 105])
    monkeypatch.setattr(progress, "time", SimpleNamespace(monotonic=times.__next__, time=time.time))
    (reading := Progress(published.append)).begin("Reading", 13)
    for _ in range(3):
        reading.advance()
    assert [one["seconds_left"] for one in published] == [None, None, 22, 20]


def test_a_run_that_hangs_drops_its_estimate_and_says_for_how_long(lab, monkeypatch):
    published = []
    Progress(published.append).begin("Scoring", 4)
    run = started_here(prepare_run(lab.workspace, "flat", "words").start).first
    run, began = replace(run, status="running", progress=published[0] | {"seconds_left": 5}), published[0]["at"]
    monkeypatch.setattr(time, "time", lambda: began + 1)
    assert wording.activity(run) == "Scoring, 0 of 4 done, about 5 s left in this step"
    monkeypatch.setattr(time, "time", lambda: began + 180)
    assert wording.activity(run) == "Scoring, 0 of 4 done, no progress for 3 min"
