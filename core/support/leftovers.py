"""Folders and processes of work in hand, which go even if the process that made them is killed."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Its input closes when its parent dies. It looks twice, since the parent's other children may still be writing.
_WATCHER = """
import shutil, sys, time
sys.stdin.read()
for pause in (0, 2):
    time.sleep(pause)
    shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


@contextmanager
def removed_afterwards(folder: Path) -> Iterator[Path]:
    flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP if sys.platform == "win32" else 0
    command, nowhere = [sys.executable, "-I", "-S", "-c", _WATCHER, str(folder)], subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=flags
    ) as watcher:
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            watcher.kill()


def end_with_the_caller() -> None:
    """The caller holds the other end of this process's input, and writes no more."""
    # On Windows, a library that loads looks at standard input, and would wait for ever behind a thread that reads it.
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
