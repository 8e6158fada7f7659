#!/usr/bin/env python3
"""Start Ablatory, installing it into .venv first where that is needed.

python launch.py                  open the dashboard
python launch.py test             run the tests
python launch.py install [EXTRA]  only install, with any extras
python launch.py ARGS             the same as `ablatory ARGS`

Python 3.6 must be able to run this file, since that is all that some clusters offer.
"""

import ast
import hashlib
import json
import os
import platform
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Tuple

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = str(ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
RECORD = ENVIRONMENT / "ablatory-installed"
# Holds uv and its downloads, until an install has finished.
WORKSHOP = ROOT / ".installing"
# Stands for the torch on the package index that everything else comes from.
ORDINARY = "ordinary"
AGAIN = "Run this command again to carry on from there; docs/install.md has the common causes."

# Prints True in a Python for which every library has a wheel.
SUITS = """
import platform, sys, sysconfig
print((3, 11) <= sys.version_info[:2] <= (3, 14) and platform.python_implementation() == "CPython"
      and not sysconfig.get_config_var("Py_GIL_DISABLED") and sys.maxsize > 2**32
      and sysconfig.get_platform() != "win-arm64" and (sys.platform, platform.machine()) != ("darwin", "x86_64"))
"""
SUITABLE_PYTHON = {"Darwin": "cpython-3.13-macos-aarch64", "Windows": "cpython-3.13-windows-x86_64"}
# uv reads none of pip's settings, and users behind a mirror or a proxy have only those.
PIP_TO_UV = (
    ("index-url", "UV_DEFAULT_INDEX", " "),
    ("extra-index-url", "UV_INDEX", " "),
    ("find-links", "UV_FIND_LINKS", ","),
    ("trusted-host", "UV_INSECURE_HOST", " "),
    ("cert", "SSL_CERT_FILE", " "),
    ("client-cert", "SSL_CLIENT_CERT", " "),
    ("proxy", "HTTPS_PROXY", " "),
    ("proxy", "HTTP_PROXY", " "),
)


def say(message: str) -> None:
    # Standard output is kept for `--json`.
    print(message, file=sys.stderr, flush=True)


def do(command: List[str], failure: str, variables: Optional[Dict[str, str]] = None) -> None:
    if subprocess.call(command, cwd=str(ROOT), stdout=sys.stderr, env=variables):
        sys.exit(failure)


def ask(command: List[str], variables: Optional[Dict[str, str]] = None, seconds: int = 20) -> Optional[str]:
    """What a program prints, or None if it is missing, fails or hangs."""
    try:
        said = subprocess.check_output(
            command, cwd=str(ROOT), env=variables, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL, timeout=seconds
        )
    except (OSError, subprocess.SubprocessError):
        return None
    return os.fsdecode(said).strip()


def numbers(text: Optional[str]) -> Tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text or "")))


def glibc() -> Tuple[int, ...]:
    return numbers(ask(["getconf", "GNU_LIBC_VERSION"]))


def obstacle() -> Optional[str]:
    """Why torch cannot be had for this machine."""
    system, machine = platform.system(), platform.machine().lower()
    if system == "Darwin":
        # An Intel Python on Apple silicon reports an Intel machine, and an old one reports macOS 10.16.
        if machine != "arm64" and ask(["/usr/sbin/sysctl", "-n", "hw.optional.arm64"]) != "1":
            return "a Mac with an Intel processor, for which torch is no longer made; use another computer"
        if () < numbers(ask(["/usr/bin/sw_vers", "-productVersion"])) < (14,):
            return "this version of macOS; update it to macOS 14 or later"
    elif system not in ("Linux", "Windows") or machine not in ("x86_64", "amd64", "aarch64", "arm64"):
        return f"{system} on {machine}; use 64-bit Windows or Linux, or a Mac with Apple silicon"
    elif system == "Linux" and glibc() < (2, 28):
        return "a Linux without glibc 2.28 or later; use Ubuntu 20.04, Debian 10, RHEL 8 or a later one"
    return None


def nvidia_build() -> Optional[str]:
    """The build of torch for the NVIDIA GPUs of this machine or its cluster, if there are any.

    uv's own `auto` goes by the driver alone, and so gives an old GPU a build that cannot run on it.
    """
    drivers = ask(["nvidia-smi", "--query-gpu=driver_version", "--format=csv,noheader"])
    if not drivers:
        return ORDINARY if "gpu" in (ask(["sinfo", "--noheader", "--format=%G"], seconds=3) or "") else None
    capabilities = ask(["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]) or "0"
    newest, has_old_driver = max(map(numbers, capabilities.splitlines())), numbers(drivers) < (580,)
    if newest < (7, 5) or (has_old_driver and newest < (10,)):
        return "cu126"
    if has_old_driver:
        say("The graphics card's driver is too old. Until you update it to 580 or later, the processor computes.")
    return "cu130" if platform.system() == "Windows" else ORDINARY


def has_pip(python: str) -> bool:
    """One that is new enough to know uv's wheels."""
    return numbers(ask([python, "-m", "pip", "--version"], seconds=120)) >= (21,)


def python_with_pip() -> str:
    if has_pip(sys.executable):
        return sys.executable
    folder = WORKSHOP / "pip"
    failure = "This Python has no pip. On Debian and Ubuntu, install the python3-venv package first."
    do([sys.executable, "-m", "venv", "--clear", str(folder)], failure)
    python = str(folder / Path(PYTHON).relative_to(ENVIRONMENT))
    if not has_pip(python):
        # The last that Python 3.6 runs.
        do([python, "-m", "pip", "install", "--quiet", "pip==21.3.1"], f"pip could not be updated. {AGAIN}")
    return python


def get_uv() -> Tuple[str, str]:
    """The user's own uv if it is new enough, and otherwise one from the index. With it, the Python to ask about pip."""
    (tested,) = re.findall(r"^uv==(\S+)", tested_versions(), re.M)
    own = shutil.which("uv")
    if own and numbers(ask([own, "--version"])) >= numbers(tested):
        return own, sys.executable
    python, folder = python_with_pip(), WORKSHOP / "uv"
    shutil.rmtree(str(folder), ignore_errors=True)
    # uv is a program of its own, so the Python that its wheel asks for does not matter.
    options = ["--quiet", "--only-binary=:all:", "--ignore-requires-python", "--target", str(folder)]
    quietly = {"PIP_ROOT_USER_ACTION": "ignore", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    variables = {**os.environ, **quietly, "PIP_USER": "0", "PIP_REQUIRE_VIRTUALENV": "0"}
    if os.environ.get("UV_DEFAULT_INDEX"):
        variables["PIP_INDEX_URL"] = os.environ["UV_DEFAULT_INDEX"]
    failure = f"The installer, uv, could not be downloaded for the reason above. {AGAIN}"
    do([python, "-m", "pip", "install", *options, f"uv=={tested}"], failure, variables)
    return str(next(folder.glob("*/uv.exe" if os.name == "nt" else "bin/uv"))), python


def pip_settings(python: str) -> Dict[str, str]:
    listed = ask([python, "-m", "pip", "config", "list"]) or ""
    return {
        name: ast.literal_eval(value.strip())
        for section in ("global", "install", ":env:")
        for name, value in re.findall(rf"^{section}\.([\w-]+)=(.*)", listed, re.M)
    }


def uv_variables(pip: Dict[str, str]) -> Dict[str, str]:
    """What the user has set for uv wins over what they have set for pip."""
    ours = {"UV_CACHE_DIR": str(WORKSHOP / "cache"), "UV_TLS_CA_STORE": "system,bundled", "UV_HTTP_TIMEOUT": "180"}
    if os.environ.get("REQUESTS_CA_BUNDLE"):
        ours["SSL_CERT_FILE"] = os.environ["REQUESTS_CA_BUNDLE"]
    ours.update({name: joint.join(pip[key].split()) for key, name, joint in PIP_TO_UV if pip.get(key)})
    if "UV_INDEX_URL" in os.environ:
        ours.pop("UV_DEFAULT_INDEX", None)
    if "UV_INDEX" in ours:
        ours["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # As pip does, look in every index.
    return {name: value for name, value in {**ours, **os.environ}.items() if name != "UV_TORCH_BACKEND"}


def listing(option: str, text: str) -> str:
    """An option that names a file of this text. The path is relative, since uv would split it at a space."""
    (WORKSHOP / f"{option}.txt").write_text(text, encoding="utf-8")
    return f"--{option}={WORKSHOP.name}/{option}.txt"


def tested_versions() -> str:
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    # Its later releases have no wheel for RHEL 8, which many clusters run.
    return re.sub(r"llguidance==\S+", "llguidance==1.6.1", pins) if () < glibc() < (2, 31) else pins


def make_environment(uv: str, variables: Dict[str, str]) -> None:
    """With this Python if it suits, and otherwise with one that uv finds or fetches."""
    suits = ask([sys.executable, "-c", SUITS]) == "True"
    python = sys.executable if suits else SUITABLE_PYTHON.get(platform.system(), "cpython>=3.11,<3.15")
    if not suits:
        say(f"Ablatory cannot use this Python ({platform.python_version()}), so another is found or fetched for it.")
    replacing = "--clear" if (ENVIRONMENT / "pyvenv.cfg").exists() else "--allow-existing"
    if replacing == "--clear":
        say("The Python of .venv is gone or does not suit, so .venv is made anew. Add any packages of your own again.")
    failure = "Could not create .venv for the reason above. It needs a 64-bit Python from 3.11 to 3.14."
    do([uv, "venv", "--quiet", "--no-project", replacing, "--python", python, str(ENVIRONMENT)], failure, variables)


def lacks_visual_c() -> bool:
    """Whether torch's and Whisper's libraries would fail to load. Older versions of the runtime lack the last two."""
    needed = ("msvcp140.dll", "msvcp140_atomic_wait.dll", "vcruntime140_threads.dll")
    trial = f"import ctypes; [ctypes.CDLL(name) for name in {needed}]"
    return platform.system() == "Windows" and ask([PYTHON, "-c", trial], seconds=120) is None


def reachable(build: str, command: List[str], variables: Dict[str, str]) -> str:
    """This build of torch if it can be had, and otherwise the ordinary one."""
    trial = [*command, "--dry-run", "--reinstall", "--no-deps", f"--torch-backend={build}", "torch", "torchaudio"]
    if build == ORDINARY or ask(trial, {**variables, "UV_HTTP_RETRIES": "0"}, seconds=15) is not None:
        return build
    say(f"torch's '{build}' build cannot be had from here, so the ordinary one is installed; see docs/install.md.")
    return ORDINARY


def torch_options(
    named: Optional[str], before: Dict[str, Any], command: List[str], variables: Dict[str, str]
) -> Tuple[str, List[str]]:
    """The build of torch that will be installed, and what uv must be told for it."""
    nvidia = nvidia_build()
    # On Windows and macOS, the ordinary build holds no CUDA.
    chosen = named or nvidia or ("cpu" if platform.system() == "Linux" else ORDINARY)
    build = reachable(chosen, command, variables)
    options = [] if build == ORDINARY else [f"--torch-backend={build}"]
    # Every build has the same version, so uv would keep the one that is there.
    if build == chosen and build != before.get("torch", ORDINARY):
        options += ["--reinstall-package=torch", "--reinstall-package=torchaudio"]
    if chosen.startswith("cu") or (nvidia and chosen != "cpu"):
        options.append("--editable=.[cuda]")
    elif chosen in ("cpu", ORDINARY):
        options.append(listing("excludes", "triton"))  # It compiles for GPUs, and takes 0.9 GB.
    return build, options


def read_record() -> Dict[str, Any]:
    try:
        return dict(json.loads(RECORD.read_text(encoding="utf-8")))
    except OSError:
        return {}
    except (ValueError, TypeError):
        # The first release left only a digest, once it had finished.
        return {"finished": bool(RECORD.stat().st_size), "folder": str(ROOT)}


def write_record(record: Dict[str, Any]) -> None:
    RECORD.write_text(json.dumps(record), encoding="utf-8")


def last_change() -> List[int]:
    """When a package was last added or removed."""
    pattern = "Lib/site-packages" if os.name == "nt" else "lib/*/site-packages"
    return [folder.stat().st_mtime_ns for folder in ENVIRONMENT.glob(pattern)]


@contextmanager
def one_at_a_time() -> Iterator[None]:
    """A second start waits for the first one's install. Windows itself guards the files that are in use."""
    with (ROOT / "launch.py").open("rb") as file:
        # Some network disks have no locks.
        with suppress(ImportError, OSError):
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX)
        yield


@one_at_a_time()
def install(extras: List[str]) -> None:
    """Install, unless all of this has already been installed. Extras and a named build of torch are remembered."""
    before = read_record()
    sources = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    wanted = {
        "folder": str(ROOT),
        "sources": hashlib.sha256(sources).hexdigest(),
        "extras": sorted({*before.get("extras", []), *extras}),
        "named": os.environ.get("ABLATORY_TORCH") or os.environ.get("UV_TORCH_BACKEND") or before.get("named"),
        "finished": True,
    }
    if wanted.items() <= before.items() and Path(PYTHON).exists():
        return
    reason = obstacle()
    if reason:
        sys.exit(f"Ablatory cannot run on {reason}.")
    say("Installing Ablatory into .venv. This happens once, and takes a minute or so on a fast connection.")
    WORKSHOP.mkdir(exist_ok=True)
    uv, python = get_uv()
    pip = pip_settings(python)
    variables = uv_variables(pip)
    command = [uv, "pip", "install", "--python", PYTHON, listing("constraints", tested_versions())]
    if pip.get("no-index", "").lower() in ("1", "true", "yes", "on"):
        command.append("--no-index")
    if ask([PYTHON, "-c", SUITS], seconds=120) != "True":
        make_environment(uv, variables)
        before = {key: before[key] for key in ("extras", "named") if key in before}
    elif not before.get("finished") or before["folder"] != str(ROOT):
        # A package may be half written, or its programs may name the folder's old place.
        command.append("--reinstall")
    if lacks_visual_c():
        sys.exit(f"Install the latest Visual C++ Redistributable (x64) from Microsoft, which torch needs. {AGAIN}")

    build, options = torch_options(wanted["named"], before, command, variables)
    project = ".[{}]".format(",".join(wanted["extras"])) if wanted["extras"] else "."
    untouched = last_change()
    write_record({**before, "finished": False})
    try:
        # pip is there for plugins and whatever else the user adds.
        do([*command, *options, "--editable", project, "pip"], f"The install failed as shown above. {AGAIN}", variables)
    finally:
        # What worked still works if, say, an extra could not be downloaded.
        if last_change() == untouched:
            write_record(before)
    write_record({**wanted, "torch": build})
    shutil.rmtree(str(WORKSHOP), ignore_errors=True)


def known_extras() -> List[str]:
    table = (ROOT / "pyproject.toml").read_text(encoding="utf-8").split("[project.optional-dependencies]")[1]
    return re.findall(r"^([\w-]+) =", table.split("\n[")[0], re.M)


def hand_over(command: List[str]) -> None:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no exec: wait instead, and leave Ctrl-C to the child.
    child = subprocess.Popen(command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.exit(child.wait())


def main(arguments: List[str]) -> None:
    first, *rest = arguments or ["serve"]
    if first == "install":
        for stranger in sorted(set(rest) - set(known_extras())):
            sys.exit(f"There is no extra named '{stranger}'; choose from {', '.join(known_extras())}.")
        install(rest)
        say("Ablatory is installed.")
    elif first == "test":
        install(["test"])
        os.chdir(str(ROOT))
        hand_over([PYTHON, "-m", "pytest", *rest])
    else:
        install([])
        hand_over([PYTHON, "-P", "-m", "ablatory.ui", first, *rest])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("The install was stopped. Run this command again to carry on from there.")
    except OSError as error:
        sys.exit(f"Ablatory could not be set up: {error}. Its folder must be writable, with room on the disk.")
