"""Ablatory outside its checkout. The dependencies are this environment's, so only Ablatory itself is installed."""

import json
import shutil
import subprocess
import sys
import sysconfig

import httpx
import nbformat
import pytest
from nbclient import NotebookClient

from helpers import QUICK, ROOT, program

pytestmark = pytest.mark.slow


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_and_the_dashboard_work_once_installed(tmp_path, source):
    project = shutil.copytree(
        ROOT, tmp_path / "project", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "__pycache__")
    )
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, project)
        (package,) = tmp_path.glob("*.whl")
    else:
        for words in (
            ["init", "-q"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test", "commit", "-qm", "All"],
        ):
            run(program("git"), *words, cwd=project)
        package = f"git+{project.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", environment := tmp_path / "environment")
    paths = sysconfig.get_paths(vars={"base": environment, "platbase": environment})
    python = shutil.which("python", path=paths["scripts"])
    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-deps", package)
    # A plain path brings the libraries, and not the editable install that lies among them.
    (environment / paths["purelib"] / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    shutil.rmtree(project, ignore_errors=True)

    ablatory = [shutil.which("ablatory", path=paths["scripts"]), "--workspace", tmp_path / "workspace", "--json"]
    assert str(environment) in run(python, "-c", "import ablatory.core as core; print(core.__file__)", cwd=tmp_path)
    changes = QUICK | {"augment": "null", "exclude": ",".join(f"d{number}" for number in range(10, 37))}
    demo = json.loads(run(*ablatory, "demo", *(f"--set={key}={value}" for key, value in changes.items()), cwd=tmp_path))
    assert [arm["status"] for arm in demo["runs"]] == ["finished"] * 5
    run(*ablatory, "compare", "--study", demo["study"], "--export", tmp_path / "report.html", cwd=tmp_path)
    run(*ablatory, "plugins", "new", "backbone", "mine", cwd=tmp_path)
    with subprocess.Popen(
        [*ablatory, "serve", "--no-browser", "--port", "0"], stdout=subprocess.PIPE, cwd=tmp_path
    ) as server:
        try:
            page = httpx.get(json.loads(server.stdout.readline())["address"], trust_env=False, timeout=60)
        finally:
            server.terminate()
    assert "window.ablatory" in page.text


def test_the_walkthrough_notebook_runs(tmp_path):
    notebook = nbformat.read(ROOT / "examples" / "walkthrough.ipynb", 4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    assert "difference_verdict" in str(notebook.cells[4].outputs)
