"""A cold `llm-items` run beside an earlier release's, with AVX2 alone and with all that the processor has."""

import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

from .inputs import DEMO_TABLE, Inputs
from .timing import Timed, ablatory, ratio

PROCESSORS = {
    "AVX2": {"ONEDNN_MAX_CPU_ISA": "AVX2", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"},
    "all instructions": {},
}
_FIRST_JUDGED = 10


def cold_run(workspace: Path, table: Path, python: Path | str) -> tuple[Timed, list[dict]]:
    """With what its progress said meanwhile."""
    ablatory(workspace, "import", table, "--name", "people", python=python)
    (file,), said = workspace.glob("*.sqlite"), []
    with ThreadPoolExecutor(1) as pool, closing(sqlite3.connect(file)) as database:
        running = pool.submit(ablatory, workspace, "run", "llm-items", "--corpus", "people", python=python)
        while not running.done():
            said += [json.loads(text) for (text,) in database.execute("SELECT progress FROM runs") if text]
            time.sleep(0.5)
    return running.result(), [one for one in said if one and one["phase"].endswith("is reading")]


def _time_left(said: list[dict]) -> str:
    """Against the time that was left until the last report, for the people who were read by then."""
    last, shares = said[-1], []
    for one in {one["done"]: one for one in said if _FIRST_JUDGED <= one["done"] < last["done"]}.values():
        promised = one["seconds_left"] * (last["done"] - one["done"]) / (one["total"] - one["done"])
        shares.append(promised / (last["at"] - one["at"]))
    near = sum(1 / 1.5 <= share <= 1.5 for share in shares)
    return f"{min(shares):.2f} to {max(shares):.2f} times the truth, and within 1.5 at {near} of {len(shares)} reports"


def compared(scratch: Path, table: Path, earlier: Path, processor: str) -> Iterator[str]:
    with patch.dict(os.environ, PROCESSORS[processor]):
        ours, said = cold_run(scratch / "ours", table, sys.executable)
        yield f"{ours.seconds:.0f} s in {ours.gigabytes:.2f} GB; the time left was {_time_left(said)}"
        other, _ = cold_run(scratch / "earlier", table, earlier)
    fits = [side.result["metrics"]["r"]["value"] for side in (ours, other)]
    yield f"{ratio(ours, other)}; r {fits[0]:.3f} against {fits[1]:.3f}; the earlier took {other.gigabytes:.2f} GB"


def measure(inputs: Inputs) -> Iterator[str]:
    for processor in PROCESSORS:
        for name, table in {"demo": DEMO_TABLE, "texts": inputs.require("texts")}.items():
            lines = compared(inputs.scratch / processor / name, table, inputs.require("earlier"), processor)
            yield from (f"{processor}, {name}: {line}" for line in lines)
