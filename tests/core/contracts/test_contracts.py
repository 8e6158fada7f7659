import os
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

from ablatory.core import Assessment, Encoder, Line, Reply, Turn, UserError
from ablatory.core.contracts import assert_sound, check_by_name
from ablatory.core.recipes import settings
from ablatory.core.recipes.registry import Registry
from ablatory.core.workspace import presets
from ablatory.core.workspace.scaffolds import KINDS, write_plugin
from ablatory.plugins.backbones import Conformer
from helpers import ROOT, TINY_EMBEDDER, TINY_LLM, TINY_WHISPER, ablatory, ablatory_json, write_table
from mock_servers import completion, mock_server

# The smallest options that exercise each built-in, where its defaults are large.
SMALL = {
    "siglip": {"model": "google/siglip-base-patch16-224"},
    "invacogni": {"picture": None, "audio.pad": False, "audio.layer": 1},
    "spectrogram-cnn": {"spectrograms": "crop-spectrograms", "network": "kiefer", "filters": 4, "units": 8},
    "transformers": {"model": TINY_LLM},
    "whisper": {"model": TINY_WHISPER},
    "auto": {"model": TINY_WHISPER},
    "ciedep-net": {"width": 32, "ssl.layer": 1},
}
NETWORK_CHECKS = ["shape", "mask", "alone and in a batch", "gradients", "seeding", "save and load"]
CHECKS = {
    "corpus format": ["other paths"],
    "transcript reader": ["suffixes", "its example", "damaged files", "other layouts"],
    "speaker separator": ["turns"],
    "augmenter": ["samples and seeding"],
    "transcriber": ["silence"],
    "encoder": ["shape and repeatability"],
    "language model": ["samples", "choices"],
    "prompting strategy": ["record", "refusal"],
    "backbone": NETWORK_CHECKS,
    "fusion": [f"{check}, with a {form}" for form in ("sequence", "vector") for check in NETWORK_CHECKS],
    "model": ["shape", "alone and in a batch", "seeding", "save and load"],
}
BUILT_IN = [key for key, stage in Registry().stages.items() if stage.__module__.startswith("ablatory.")]
QUICK_KINDS = ("backbone", "fusion", "augmenter", "corpus format", "transcript reader")
LOAD_NOTHING = ("server", "precomputed", "precomputed-text", "feature-table")


def failures(workspace, name, kind=None, changes=None):
    return {
        o.check: o.failure for own in check_by_name(workspace, name, kind, changes).values() for o in own if o.failure
    }


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "name"),
    [
        pytest.param(kind, name, marks=() if kind in QUICK_KINDS or name in LOAD_NOTHING else pytest.mark.slow)
        for kind, name in BUILT_IN
        # Its members are found only for a corpus, and are among the others.
        if name != "auto"
    ],
)
def test_every_built_in_keeps_its_contract(workspace, kind, name, tmp_path):
    if name in ("egemaps", "svm"):
        pytest.importorskip("opensmile")
    with mock_server(lambda *_: completion("Yes")) as url:
        table = write_table(tmp_path / "features.csv", [{"participant": "p01", "pitch": 120}])
        options = SMALL | {"server": {"url": url}, "feature-table": {"file": table}}
        outcomes = check_by_name(workspace, name, kind, options.get(name))[kind]
    expected = ["missing files"] if name.startswith(("precomputed", "feature-table")) else CHECKS[kind]
    assert [(outcome.check, outcome.failure) for outcome in outcomes] == [(check, None) for check in expected]


@pytest.mark.parametrize(
    ("kind", "name", "method", "fault", "check"),
    [
        ("corpus format", "folder", "recognises", lambda *_: True, "other paths"),
        ("transcript reader", "rttm", "suffixes", ("RTTM",), "suffixes"),
        ("transcript reader", "rttm", "read", lambda *_: [Line(4, 2, "A", "")], "its example"),
        ("transcript reader", "rttm", "recognises", lambda _, file: file.text.split()[7], "damaged files"),
        ("speaker separator", "voice", "separate", lambda *_: [Turn(0, 99, "participant")], "turns"),
        ("augmenter", "pitch", "augment", lambda _, x, __: x * np.float32(random.random()), "samples and seeding"),
        ("transcriber", "corpus", "transcribe", lambda *_: ["Thank you.", ""], "silence"),
        ("encoder", "mel", "encode", lambda _, x: x[None], "shape and repeatability"),
        ("encoder", "precomputed", "lacks", lambda *_: None, "missing files"),
        ("language model", "transformers", "generate", lambda *_: [[Reply("Red.")]] * 2, "samples"),
        ("language model", "transformers", "choose", lambda *_: [[0.9, 0.9]] * 2, "choices"),
        ("prompting strategy", "standard", "assess", lambda *_: Assessment(), "record"),
        ("prompting strategy", "standard", "assess", lambda *_: Assessment(score=0), "refusal"),
    ],
)
def test_a_stage_with_a_planted_fault_fails_the_check_for_it(registry, monkeypatch, kind, name, method, fault, check):
    stage = registry.stages[kind, name]
    for loader in ("generate", "choose") if kind == "language model" else ():
        monkeypatch.setattr(stage, loader, None)
    monkeypatch.setattr(stage, method, fault)
    with pytest.raises(AssertionError, match=f"\n{check}: Its? |\n{check}: (A turn|The model refused)"):
        assert_sound(stage())


def test_a_stage_that_no_check_applies_to_does_not_pass():
    class Vague(Encoder):
        name = "vague"

    with pytest.raises(AssertionError, match="No check applies"):
        assert_sound(Vague())


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_plugin_of_any_kind_works_as_written(workspace, kind):
    write_plugin(workspace, kind, "my-stage")
    workspace.rescan_plugins()
    assert workspace.registry.problems == []
    assert failures(workspace, "my-stage") == {}
    with pytest.raises(UserError, match="already"):
        write_plugin(workspace, kind, "my-stage")


def test_a_backbone_that_ignores_its_mask_is_told_so(workspace):
    (file,) = ablatory_json(workspace, "plugins", "new", "backbone", "careless")["files"]
    lines = (path := workspace.folder / "plugins" / "careless.py").read_text().splitlines()
    assert (str(path), len(lines) < 32) == (file, True)
    path.write_text("\n".join(line for line in lines if "x * mask" not in line))
    finished = ablatory(workspace, "plugins", "check", "careless")
    assert finished.returncode == 1
    assert "It ignores its mask" in finished.stderr


def test_a_model_that_normalises_over_the_test_people_is_caught(workspace):
    (file,) = write_plugin(workspace, "model", "peeking")
    file.write_text(
        file.read_text().replace("word_counts(examples))[", "word_counts(examples) - word_counts(examples).mean())[")
    )
    workspace.rescan_plugins()
    assert list(failures(workspace, "peeking")) == ["alone and in a batch"]


def test_the_check_can_be_used_from_a_test():
    assert_sound(Conformer(layers=1))
    with pytest.raises(AssertionError, match="must be odd"):
        assert_sound(Conformer(kernel=4))


def test_a_registered_model_is_a_stage_that_keeps_its_own_options(workspace):
    presets.register_model(workspace, "mini", "sentence", TINY_EMBEDDER)
    recipe = settings.change(
        settings.load_recipe(workspace.registry, "ciedep-net"), {"model.summary": "mini"}, workspace.registry
    )
    assert (recipe.encoders()["summary"].model, recipe.encoders()["summary"].reads) == (TINY_EMBEDDER, "summary")
    with pytest.raises(UserError, match="holds no model weights"):
        presets.register_model(workspace, "empty", "sentence", str(workspace.folder))


@pytest.mark.slow
def test_the_example_package_and_a_new_package_install_register_and_pass_their_tests(workspace, tmp_path, monkeypatch):
    write_plugin(workspace, "backbone", "my-net", tmp_path / "new")
    packages = [tmp_path / "new", shutil.copytree(ROOT / "examples" / "ablatory-extras", tmp_path / "extras")]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "site", *packages],
        check=True,
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    origins = {stage["name"]: stage["origin"] for stage in ablatory_json(workspace, "plugins")["stages"]}
    assert (origins["gru"], origins["my-net"]) == ("ablatory-extras 0.1.0", "ablatory-my-net 0.1.0")
    assert (
        subprocess.run([sys.executable, "-m", "pytest", "-q", "new/tests", "extras/tests"], cwd=tmp_path).returncode
        == 0
    )
