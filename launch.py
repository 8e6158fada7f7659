#!/usr/bin/env python3
"""Start Ablatory, installing it into .venv first where that is needed.

python launch.py          open the dashboard
python launch.py test     run the tests
python launch.py ARGS     the same as `ablatory ARGS`
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))


def set_up(command: list[str], failure: str) -> None:
    # Standard output is kept for `--json`.
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def install(testing: bool) -> None:
    """Install, unless this pyproject.toml has already been installed from this folder."""
    stamp = ENVIRONMENT / "ablatory-installed"
    wanted = hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    with_tests = f"{wanted} test"
    if stamp.exists() and stamp.read_text() in ([with_tests] if testing else [with_tests, wanted]):
        return
    print("Installing Ablatory into .venv. This happens once, and takes a few minutes.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        set_up(
            [sys.executable, "-m", "venv", str(ENVIRONMENT)],
            "Could not create .venv. On Debian and Ubuntu, install the python3-venv package first.",
        )
    set_up(
        [PYTHON, "-m", "pip", "install", "--editable", ".[test]" if testing else "."],
        "The install failed for the reason above. Run this command again to carry on from there.",
    )
    stamp.write_text(with_tests if testing else wanted)


def hand_over(command: list[str]) -> None:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec: wait instead, and leave Ctrl-C to the child.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything has checked the version
        sys.exit(f"Ablatory needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install(testing)
    if testing:
        os.chdir(ROOT)
        hand_over([PYTHON, "-m", "pytest", *arguments[1:]])
    hand_over([PYTHON, "-P", "-m", "ablatory.ui", *(arguments or ["serve"])])


if __name__ == "__main__":
    main(sys.argv[1:])
