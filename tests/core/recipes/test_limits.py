"""A few characters in a recipe cannot hold the program up."""

import subprocess

import pytest

from ablatory.core.support.yaml_text import parse_yaml
from helpers import command_line


def doubling(opening, closing):
    lines = [f"a{n}: &a{n} {opening}{', '.join([f'*a{n - 1}'] * 9)}{closing}" for n in range(1, 12)]
    return "\n".join(["a0: &a0 {x: y}", *lines, "model: mean", "description: *a11"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "cause"),
    [
        pytest.param(doubling("[", "]"), "more than 100,000 values", id="aliases"),
        pytest.param(doubling("{<<: [", "]}"), "more than 100,000 values", id="merges"),
        pytest.param("model: " + "[" * 2000 + "]" * 2000, "more than 40 levels", id="deep"),
        pytest.param("model: &own {name: linear, encoder: *own}", "more than 40 levels", id="circular"),
        pytest.param("model: mean\nrepeats: 1000000", "at most 200 repeats", id="repeats"),
        pytest.param("model: mean\nfolds: 10000000000", "cannot fill", id="folds"),
    ],
)
def test_a_recipe_that_would_take_for_ever_is_refused_with_its_cause(workspace, planted, tmp_path, recipe, cause):
    (file := tmp_path / "own.yaml").write_text(recipe)
    command = command_line(workspace, "run", file, "--corpus", planted)
    assert cause in subprocess.run(command, capture_output=True, text=True, timeout=40).stderr


def test_ordinary_aliases_and_merges_are_read():
    written = "a: &shared {x: y}\nb: {<<: *shared, z: &one w}\nc: *one"
    assert parse_yaml(written, "It") == {"a": {"x": "y"}, "b": {"x": "y", "z": "w"}, "c": "w"}
