"""launch.py with the real uv, on a stand-in project whose libraries are empty wheels in a folder."""

import json
import os
import platform
import runpy
import shutil
import socket
import subprocess
import sys
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import uv
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from helpers import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="stands in for programs with shell scripts")

PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]

[project]
name = "ablatory"
version = "1"
dependencies = ["torch", "torchaudio", "library"]

[project.optional-dependencies]
cuda = ["cublas"]
test = ["pytest"]
"""
BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    shutil.copy("ablatory-1-py3-none-any.whl", folder)
    return "ablatory-1-py3-none-any.whl"
"""
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"
# Notes each call. With $REACHABLE, a build of torch comes from the folder too, as if its own index had answered.
UV = """#!/bin/bash
echo "$*" >> "$CALLS"
for word; do [[ $REACHABLE && $word == --torch-backend=* ]] || words+=("$word"); done
exec "{uv}" "${{words[@]}}"
"""


def wheel(folder, name, version="1", files=None, *metadata):
    about = f"{name}-{version}.dist-info"
    contents = {
        **(files or {f"{name}/__init__.py": ""}),
        f"{about}/METADATA": "\n".join(["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *metadata]),
        f"{about}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any",
    }
    contents[f"{about}/RECORD"] = "".join(f"{path},,\n" for path in [*contents, f"{about}/RECORD"])
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as archive:
        for path, text in contents.items():
            member = zipfile.ZipInfo(path)
            member.external_attr = 0o100755 << 16
            archive.writestr(member, text)
    (folder / "index.html").write_text("".join(f'<a href="{w.name}">{w.name}</a>' for w in folder.glob("*.whl")))


class Machine:
    """It has only pip's settings for an index, and a proxy that refuses everything."""

    def __init__(self, folder, proxy):
        self.clone, self.index, self.programs = folder / "my clone", folder / "index", folder / "programs"
        self.calls = folder / "calls"
        needs = [f"Requires-Dist: {name}" for name in ("torch", "torchaudio", "library")]
        for extra, name in (("cuda", "cublas"), ("test", "pytest")):
            needs += [f"Provides-Extra: {extra}", f"Requires-Dist: {name}; extra == '{extra}'"]
        wheel(self.clone, "ablatory", "1", {"ablatory/ui/__main__.py": ECHO}, *needs)
        shutil.copy(ROOT / "launch.py", self.clone)
        (self.clone / "pyproject.toml").write_text(PROJECT)
        (self.clone / "backend.py").write_text(BACKEND)
        (self.clone / "constraints.txt").write_text("library==1\nuv==0.1\n")
        for name, version in [*((name, "1") for name in ("torchaudio", "triton", "cublas", "pip")), ("library", "2")]:
            wheel(self.index / name, name, version)
        wheel(self.index / "library", "library")
        wheel(self.index / "torch", "torch", "1", None, "Requires-Dist: triton")
        wheel(self.index / "pytest", "pytest", "1", {"pytest/__main__.py": ECHO})
        wheel(self.index / "uv", "uv", "0.1", {"uv-0.1.data/scripts/uv": UV.format(uv=uv.find_uv_bin())})
        self.programs.mkdir()
        for name in ("getconf", "realpath", "dirname"):
            (self.programs / name).symlink_to(shutil.which(name))
        (folder / "pip.conf").write_text(f"[global]\nindex-url = {self.index.as_uri()}\nproxy = {proxy}\n")
        self.variables = {
            "PATH": str(self.programs),
            "HOME": str(folder),
            "CALLS": str(self.calls),
            "PIP_CONFIG_FILE": str(folder / "pip.conf"),
            "UV_PYTHON_DOWNLOADS": "never",
        }

    def give(self, name, script):
        (self.programs / name).write_text(script if script.startswith("#!") else f"#!/bin/sh\n{script}")
        (self.programs / name).chmod(0o755)

    def launch(self, *arguments, **variables):
        self.calls.write_text("")
        command = [sys.executable, self.clone / "launch.py", *arguments]
        return subprocess.run(command, env=self.variables | variables, capture_output=True, text=True)

    def installs(self, *arguments, **variables):
        """What uv was asked to install, if anything."""
        finished = self.launch(*arguments, **variables)
        assert finished.returncode == 0, finished.stderr
        return next((call for call in self.calls.read_text().splitlines() if "--editable" in call), None)

    def installed(self):
        return {found.stem for found in self.clone.glob(".venv/lib/*/site-packages/*.dist-info")}


@pytest.fixture
def bare(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield Machine(tmp_path, f"http://127.0.0.1:{closed.getsockname()[1]}")


@pytest.fixture
def machine(bare):
    bare.give("uv", UV.format(uv=uv.find_uv_bin()))
    return bare


def test_it_gets_uv_falls_back_to_the_users_index_and_installs_the_tested_versions_once(bare):
    first = bare.launch("runs", "--json")
    assert json.loads(first.stdout) == ["runs", "--json"], first.stderr
    assert "'cpu' build cannot be had from here" in first.stderr
    assert bare.installed() == {"ablatory-1", "torch-1", "torchaudio-1", "library-1", "pip-1"}
    assert not (bare.clone / ".installing").exists()
    again = bare.launch()
    assert (json.loads(again.stdout), again.stderr) == (["serve"], "")


def test_it_installs_again_only_when_more_is_wanted_and_remembers_the_extras(machine):
    assert machine.installs()
    assert json.loads(machine.launch("test", "-k", "one").stdout) == ["-k", "one"]
    assert not machine.installs()
    (machine.clone / "constraints.txt").write_text("library==2\nuv==0.1\n")
    assert ".[test]" in machine.installs()
    assert "library-2" in machine.installed()
    assert machine.launch("install", "tset").stderr == "There is no extra named 'tset'; choose from cuda, test.\n"


def test_two_starts_at_once_install_once(machine):
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(machine.launch, ["one", "two"]))
    assert [json.loads(one.stdout) for one in both] == [["one"], ["two"]]
    assert sum("Installing Ablatory" in one.stderr for one in both) == 1


def test_a_failed_download_spoils_nothing_and_an_install_that_was_killed_is_mended(machine):
    machine.installs()
    shutil.move(machine.index / "pytest", machine.index / "away")
    failed = machine.launch("test")
    assert (failed.returncode, "Run this command again" in failed.stderr) == (1, True)
    assert not machine.installs()
    shutil.move(machine.index / "away", machine.index / "pytest")

    (half_written,) = machine.clone.glob(".venv/lib/*/site-packages/library/__init__.py")
    half_written.unlink()
    working = (machine.programs / "uv").read_text()
    machine.give("uv", working.replace("exec", "[[ $* == *--editable* ]] && kill -9 $PPID $$\nexec"))
    assert machine.launch("test").returncode == -9
    machine.give("uv", working)
    machine.installs("test")
    assert half_written.exists()


def test_the_first_releases_environment_is_upgraded_with_what_the_user_added_and_a_dead_one_is_replaced(machine):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", machine.clone / ".venv"], check=True)
    (machine.clone / ".venv" / "ablatory-installed").write_text("c0ffee" * 10 + " test")
    (plugin := next(machine.clone.glob(".venv/lib/*/site-packages")) / "my_plugin.py").touch()
    assert "--reinstall " not in machine.installs()
    assert plugin.exists()
    for link in machine.clone.glob(".venv/bin/python*"):
        link.unlink()
        link.symlink_to("/uninstalled/python")
    assert json.loads(machine.launch().stdout) == ["serve"]


def test_a_named_build_of_torch_replaces_the_one_that_is_there_and_is_remembered(machine):
    assert "--torch-backend=cpu" in machine.installs(REACHABLE="1")
    assert "=cu126 --reinstall-package=torch" in machine.installs(REACHABLE="1", ABLATORY_TORCH="cu126")
    assert {"cublas-1", "triton-1"} <= machine.installed()
    assert not machine.installs(REACHABLE="1")
    later = machine.installs("test", REACHABLE="1")
    assert ("=cu126" in later, "--reinstall" in later) == (True, False)


def test_a_gpu_brings_cublas_and_needs_no_other_index(machine):
    machine.give("nvidia-smi", 'case "$1" in *driver*) echo 590.44.01;; *) echo 8.6;; esac')
    assert "--torch-backend" not in machine.installs()
    assert {"cublas-1", "triton-1"} <= machine.installed()


def test_a_python_that_does_not_suit_finds_another(machine):
    launcher = machine.clone / "launch.py"
    launcher.write_text(launcher.read_text().replace("(3, 11) <= sys", "(9, 0) <= sys"))
    (machine.programs / "python3").symlink_to(Path(sys.executable).resolve())
    finished = machine.launch()
    assert (json.loads(finished.stdout), "another is found or fetched" in finished.stderr) == (["serve"], True)


@pytest.fixture
def launcher(monkeypatch):
    """Its functions, on a machine whose programs give these answers to the questions that hold these words."""

    def on(system="Linux", processor="x86_64", **answers):
        names = runpy.run_path(str(ROOT / "launch.py"))["ask"].__globals__
        names["ask"] = lambda words, **_: next((said for key, said in answers.items() if key in " ".join(words)), None)
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "machine", lambda: processor)
        return names

    return on


@pytest.mark.parametrize(
    ("answers", "build"),
    [
        ({}, None),
        ({"sinfo": "(null)"}, None),
        ({"sinfo": "(null)\ngpu:a100:4"}, "ordinary"),
        ({"driver": "590.44", "compute_cap": "12.0"}, "ordinary"),
        ({"driver": "590.44", "compute_cap": "8.6", "system": "Windows"}, "cu130"),
        ({"driver": "580.65.06", "compute_cap": "6.1"}, "cu126"),
        ({"driver": "580.65.06\n580.65.06", "compute_cap": "6.1\n9.0"}, "ordinary"),
        ({"driver": "550.54", "compute_cap": "8.0"}, "cu126"),
        ({"driver": "572.16", "compute_cap": "12.0", "system": "Windows"}, "cu130"),
    ],
)
def test_the_build_of_torch_fits_the_gpu_and_its_driver(launcher, answers, build, capsys):
    assert launcher(**answers)["nvidia_build"]() == build
    assert ("driver is too old" in capsys.readouterr().err) == (answers.get("driver") == "572.16")


def test_only_windows_is_asked_for_microsofts_runtime(launcher):
    assert launcher("Windows")["lacks_visual_c"]()
    assert not launcher("Windows", msvcp140="")["lacks_visual_c"]()
    assert not launcher("Linux")["lacks_visual_c"]()


@pytest.mark.parametrize(
    ("system", "processor", "answers", "reason"),
    [
        ("Darwin", "x86_64", {"sw_vers": "15.1"}, "Intel"),
        ("Darwin", "x86_64", {"sw_vers": "15.1", "sysctl": "1"}, None),
        ("Darwin", "arm64", {"sw_vers": "13.6"}, "macOS 14"),
        ("Linux", "x86_64", {"getconf": "glibc 2.17"}, "glibc 2.28"),
        ("Linux", "x86_64", {}, "glibc 2.28"),
        ("Linux", "aarch64", {"getconf": "glibc 2.28"}, None),
        ("Linux", "armv7l", {"getconf": "glibc 2.36"}, "64-bit"),
        ("Windows", "AMD64", {}, None),
    ],
)
def test_it_says_where_it_cannot_work(launcher, system, processor, answers, reason):
    found = launcher(system, processor, **answers)["obstacle"]()
    assert reason in found if reason else found is None


def test_pips_settings_reach_uv_unless_it_has_its_own(launcher, monkeypatch):
    listed = "\n".join(
        [
            "global.cert='/my certificates/a.pem'",
            "global.index-url='A'",
            ":env:.index-url='B'",
            r"install.extra-index-url='\nC\nD'",
        ]
    )
    names = launcher(config=listed)
    monkeypatch.setattr(os, "environ", {})
    made = names["uv_variables"](pip := names["pip_settings"]("python"))
    assert (made["SSL_CERT_FILE"], made["UV_DEFAULT_INDEX"], made["UV_INDEX"]) == ("/my certificates/a.pem", "B", "C D")
    os.environ["UV_DEFAULT_INDEX"] = "E"
    assert names["uv_variables"](pip)["UV_DEFAULT_INDEX"] == "E"


@pytest.mark.parametrize("libc", ["glibc 2.28", "glibc 2.36"])
def test_every_library_has_a_tested_version_within_its_bounds_and_no_address(launcher, libc):
    """scripts/make_constraints.py mends a failure."""
    text = launcher(getconf=libc)["tested_versions"]()
    pins = dict(line.split()[0].split("==") for line in text.splitlines()[1:])
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    wanted = [Requirement(line) for group in groups for line in group]
    # The build of torch has the last word on cuBLAS.
    pinned = [(one, pins.get(canonicalize_name(one.name))) for one in wanted if "cublas" not in one.name]
    assert [str(one) for one, version in pinned if not version or version not in one.specifier] == []
    assert "://" not in text
