"""Does what a page says, as its reader would. Commands and runs stay in this process, to spare them their imports."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from unittest import mock

import httpx
import typer
import yaml
from typer.testing import CliRunner

from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run, prepare_study
from ablatory.core.recipes import settings
from ablatory.ui.cli import load_app
from helpers import ROOT, TINY_EMBEDDER, TINY_LLM, TINY_WHISPER, command_line

EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
_SMALL_MODELS = {
    r"ibm-granite/.*|Qwen/.*": TINY_LLM,
    r"openai/whisper-.*": TINY_WHISPER,
    r"sentence-transformers/.*|.*roberta-base|google-bert/.*": TINY_EMBEDDER,
}
_MOST = {"repeats": 1, "epochs": 2, "trials": 2, "steps": 20, "summary_tokens": 8, "reasoning_tokens": 8}
_MOST |= {"layer": 1, "bertscore_layer": 1, "max_copies": 1, "lda_passes": 1, "width": 32}


def smaller(value, key=""):
    """A recipe's settings, with small models and little training."""
    if isinstance(value, dict):
        return {name: smaller(held, name) for name, held in value.items()}
    if isinstance(value, list):
        return [smaller(held) for held in value]
    if isinstance(value, str):
        return next((small for large, small in _SMALL_MODELS.items() if re.fullmatch(large, value)), value)
    return min(value, _MOST[key]) if key in _MOST and isinstance(value, int) else value


def words_of(command):
    """As a shell would split it, with the launcher's other ways of saying `ablatory` written out."""
    command = re.sub(r"^(\w+=\S+ )*(\.venv/bin/)?", "", command.strip())
    words = shlex.split(re.sub(r"^python3 ", "python ", command), comments=True)
    if words[:2] == ["python", "launch.py"] and words[2:3] not in (["test"], ["install"]):
        return ["ablatory", *(words[2:] or ["serve"])]
    return words[2:] if words[:3] == ["python", "-m", "pip"] else words


def check_without_running(words):
    """The command exists, and so does each option, extra, benchmark or file that it names."""
    match words:
        case ["ablatory", *rest]:
            command = typer.main.get_command(load_app())
            while hasattr(command, "commands") and rest and not rest[0].startswith("-") and not rest[0].isupper():
                command = command.commands[rest.pop(0)]
            known = {"--help", *(name for one in command.params for name in (*one.opts, *one.secondary_opts))}
            assert {word.partition("=")[0] for word in rest if word.startswith("--")} <= known
        case ["pip", "install", *wanted]:
            packages = {re.match(r"[\w-]+", one)[0] for own in EXTRAS.values() for one in own}
            for name in (word for word in wanted if not word.startswith("-")):
                asked = set(re.findall(r"\w+", name.partition("[")[2]))
                assert asked <= set(EXTRAS) if name.startswith(".") else name in packages or name.isupper()
        case ["python", "launch.py", "install", *extras]:
            assert {name for name in extras if not name.isupper()} <= set(EXTRAS)
        case ["python", "--version"]:
            pass
        case ["python", "launch.py", "test", *rest]:
            assert all((ROOT / word).exists() for word in rest if word.startswith("tests"))
        case ["python", "-m", "benchmarks", *rest]:
            with mock.patch("sys.argv", ["", *rest]), mock.patch("concurrent.futures.ProcessPoolExecutor"):
                sys.modules.pop("benchmarks.__main__", None)
                runpy.run_module("benchmarks", run_name="__main__")
        case ["python", script, *_] if script.endswith(".py"):
            assert (ROOT / script).exists()
        case ["source", script]:
            assert script == ".venv/bin/activate"
        case _:
            raise AssertionError(f"There is no check for `{shlex.join(words)}`; add one here.")


class Reader:
    """Works in the current folder, which is also its home. `stand_ins` replace a block's words before it runs."""

    def __init__(self, not_run):
        self.lab, self.stand_ins = Lab(), {}
        self._not_run, self._variables = not_run, {}

    def follow(self, block):
        text = block.text
        for written, used in self.stand_ins.items():
            text = text.replace(written, used)
        if block.language == "sh":
            self.type(text)
        else:
            {"python": self._python, "yaml": self._yaml, "csv": self._csv}[block.language](text, block.file)

    def type(self, text):
        for line in text.replace("\\\n", "").splitlines():
            words = [re.sub(r"(^|(?<==))~(?=/)", lambda _: str(Path.cwd()), word) for word in words_of(line)]
            if any(re.search(pattern, line) for pattern in self._not_run):
                check_without_running(words)
            elif words:
                addresses = re.findall(r"https?://\S+", line)
                assert all(one in " ".join(self.stand_ins.values()) for one in addresses), "Give its server a stand-in."
                self._run(words)

    def _run(self, words):
        match words:
            case ["export", *assignments]:
                os.environ.update(assignment.split("=", 1) for assignment in assignments)
            case ["ablatory", "serve", *options]:
                self._serve(options)
            case ["ablatory", *arguments]:
                result = CliRunner().invoke(load_app(), arguments, catch_exceptions=False)
                assert result.exit_code == 0, result.output
                self._expect_no_failure(result.stdout)
            case ["python", *arguments]:
                located = [ROOT / word if word and (ROOT / word).exists() else word for word in arguments]
                subprocess.run([sys.executable, *located], check=True)
            case _:
                raise AssertionError(f"`{shlex.join(words)}` cannot be run; see NOT_RUN in tests/manual/pages.py.")

    def _expect_no_failure(self, printed):
        # Neither of these makes a command fail.
        assert "cannot be paired" not in printed
        assert [run.error for run in self.lab.workspace.runs.newest() if run.status != "finished"] == []

    def _serve(self, options):
        command = command_line(self.lab, "serve", *options, "--no-browser", "--port", 0, "--json")
        with subprocess.Popen(command, stdout=subprocess.PIPE) as server:
            try:
                address = json.loads(server.stdout.readline())["address"]
                assert httpx.get(address, trust_env=False, timeout=120).is_success
            finally:
                server.terminate()

    def _add_to_workspace(self, text, name):
        (self.lab.workspace.subfolder("plugins") / name).write_text(text, encoding="utf-8")
        assert self.lab.registry.problems == []

    def _python(self, text, name):
        if "@hookimpl" not in text:
            return exec(text, self._variables)
        self._add_to_workspace(text, name or f"plugin_{len(self.lab.registry.stages)}.py")
        for stage in re.findall(r'^    name = "(.+)"', text, re.MULTILINE):
            self.type(f"ablatory plugins check {stage}")

    def _yaml(self, text, name):
        written = yaml.safe_load(text)
        if "range" in written:
            self._add_to_workspace(text, name)
            assert Path(name).stem in self.lab.registry.instruments
            return
        # A file with a name is left for the page's own commands to run, so that its runs keep their numbers.
        (file := Path(name or "unnamed.yaml")).write_text(text, encoding="utf-8")
        is_study = "recipe" in written
        (prepare_study if is_study else prepare_run)(self.lab.workspace, file, "demo")
        if not name:
            self.type(f"ablatory {'study' if is_study else 'run'} {file} --corpus demo")

    def _csv(self, text, name):
        (file := Path(name or "unnamed.csv")).write_text(text, encoding="utf-8")
        self.lab.import_corpus(file, file.stem)
        assert len(self.lab.people(file.stem)) == len(text.splitlines()) - 1


def with_small_recipes(monkeypatch):
    """Each recipe shrinks once it has been read or changed, so the page's own settings are still validated."""
    validate, changed = settings.validate, settings._changed

    def shrunk(options, registry):
        if isinstance(options, settings.Recipe):
            small = validate(settings.Recipe, smaller(options.settings()), registry)
            for key, value in settings.difference(options, small).items():
                options = changed(options, key.split("."), 0, value, registry)
        return options

    monkeypatch.setattr(settings, "validate", lambda *given: shrunk(validate(*given), given[-1]))
    monkeypatch.setattr(settings, "_changed", lambda *given: shrunk(changed(*given), given[-1]))
