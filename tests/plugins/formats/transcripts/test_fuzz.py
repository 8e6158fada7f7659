"""Damaged transcripts give turns or a clear refusal, and take work in proportion to their size."""

import io
import json
import random
import subprocess
import sys
import tracemalloc
import zipfile

import pytest
from transcript_files import ENDED, STARTED, TIMED, UNTIMED, Read

from ablatory.core import UserError
from helpers import ROOT

FILES = [*TIMED.items(), *STARTED.items(), *ENDED.items(), *UNTIMED.items()]
FILES.append(("a.rttm", "SPEAKER p07 1 2 3 <NA> <NA> A <NA> <NA>\nSPEAKER p08 1 6 9 <NA> <NA> B <NA> <NA>\n"))
PIECES = [
    *(bytes([mark]) for mark in b'\0\t\n\r\x15 "#(),-./:<>[\\]{}09aA'),
    *(b"-->", b"1:15 ", b"9" * 400, b"1e999", b"NaN", b"null", b"[]", b"\\ud83d", b"<v ", b"<u>", b"[x 9]", b"A: "),
    *(b"\\u-1", b"\\'e", b"{\\field", b"\\f1\\fcharset", b"&#0;", "²：\u2028٣".encode()),
]


def damaged(content, draw):
    for _ in range(draw.randint(1, 4)):
        at, other = sorted(draw.randint(0, len(content)) for _ in range(2))
        content = draw.choice(
            [
                content[:at],
                content[:at] + content[min(other, at + 20) :],
                content[:other] + content[at:],
                content[:at] + draw.choice(PIECES) + content[at:],
                content[:at] + draw.choice(PIECES) + content[at + 1 :],
            ]
        )
    return content


def changed(content, change):
    """A Word file or a workbook is changed inside, where its text is."""
    if isinstance(content, str):
        return change(content.encode())
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name in source.namelist():
            is_text = name in ("word/document.xml", "xl/worksheets/sheet1.xml")
            if is_text or "xl/workbook.xml" in source.namelist():
                archive.writestr(name, change(source.read(name)) if is_text else source.read(name))
    return file.getvalue()


def check(name, content):
    try:
        recording = Read(name, content, 40).recording
    except UserError as error:
        assert "failed on" not in str(error) and name in str(error), (name, content[:3000], str(error))
        return False
    json.dumps(recording.to_document(), allow_nan=False, ensure_ascii=False).encode()
    assert all(turn.start is turn.end is None or turn.start <= turn.end for turn in recording.turns)
    assert sum(len(turn.text) for turn in recording.turns) <= 10 * len(content)
    return True


def test_damaged_files_are_read_or_refused_and_leave_nothing_in_memory(rounds=25):
    draw, outcomes = random.Random(0), []
    for name, content in FILES:
        for _ in range(rounds):
            outcomes.append(check(name, changed(content, lambda own: damaged(own, draw))))
        if isinstance(content, bytes):
            check(name, damaged(content, draw))
    assert 0.2 < sum(outcomes) / len(outcomes) < 0.9
    tracemalloc.start()
    try:
        for name, content in FILES * 2:
            check(name, changed(content, lambda own: damaged(own, draw)))
        held, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 5_000_000 and peak < 25_000_000


def swollen(seed, size=100_000):
    """Each file with a piece repeated many times, which a search that backtracks would take hours over."""
    draw = random.Random(seed)

    def swell(content):
        at = draw.randrange(len(content))
        piece = draw.choice([draw.choice(PIECES), content[at : at + draw.randint(1, 40)]])
        return content[:at] + piece * (size // len(piece)) + content[at:]

    return [(name, changed(content, swell)) for name, content in FILES]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot limit a process's processor time")
def test_swollen_files_hang_nothing():
    """In a process of its own, which also shows a crash of a library. It is given over ten times the work it needs."""
    script = (
        "import resource, runpy; resource.setrlimit(resource.RLIMIT_CPU, (200, 200)); "
        f"fuzz = runpy.run_path({__file__!r}); print(sum(fuzz['check'](*file) for file in fuzz['swollen'](0)))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT / "tests", capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and int(done.stdout) > 10
