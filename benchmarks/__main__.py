"""Times Ablatory beside the plain library calls and the nearest tools, in turn and on the same inputs.

docs/performance.md says what each row does, and what the inputs are.
"""

import argparse
import importlib
import tempfile
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from .inputs import DEMO_TABLE, Inputs, MissingInputError

# Each is the name of a module here, whose `measure(inputs)` yields lines.
BENCHMARKS = (
    "whole_run", "whisper_turns", "prompts", "signals", "training_epoch", "peer", "topic_gcn_trial", "start_up",
    "pages", "demo", "scaling", "text_scoring", "long_dialogues", "verdicts", "onednn", "option_docstrings",
    "installing", "intervals", "busy",
    "factorial", "two_targets", "visits", "clinical",
    "markers", "markers_peer", "marker_verdicts", "handing_over", "frozen_model", "covariates", "explanations",
    "growth", "short_texts",
    "speakers", "long_recording", "no_speech", "open_corpora", "auto", "auto_peer",
)  # fmt: skip


def report(name: str, paths: dict[str, Path | None]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        try:
            for line in importlib.import_module(f".{name}", __package__).measure(Inputs(Path(scratch), **paths)):
                print(f"{name}: {line}", flush=True)
        except MissingInputError as missing:
            print(f"{name}: stopped here for want of {missing}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"Otherwise all of: {', '.join(BENCHMARKS)}.")
    parser.add_argument("--interviews", type=Path, default=DEMO_TABLE, help="A corpus with PHQ-8. Otherwise the demo.")
    parser.add_argument("--voices", type=Path, help="A table of short clips: participant, audio, text and age.")
    parser.add_argument("--long-speech", type=Path, help="A folder of reader-*.opus, each with a CSV of timed text.")
    parser.add_argument("--nkululeko", type=Path, help="The Python of an environment that has nkululeko.")
    parser.add_argument("--openwillis", type=Path, help="The Python of an environment that has openwillis-voice.")
    parser.add_argument("--texts", type=Path, help="A table of written answers: participant, text and phq9.")
    parser.add_argument("--dialogues", type=Path, help="A folder of NAME_doctor.TextGrid and NAME_patient.TextGrid.")
    parser.add_argument("--answers", type=Path, help="EATD as a table: participant, task, audio, text, sds and split.")
    parser.add_argument("--vowels", type=Path, help="A folder of held vowels, as GROUP/PERSON_VOWEL.wav.")
    parser.add_argument("--earlier", type=Path, help="The Python of an environment that has another release.")
    parser.add_argument("--other-python", type=Path, help="Another version of Python to install with.")
    parser.add_argument("--makers", type=Path, help="A folder of the open corpora. Otherwise they are downloaded.")
    parser.add_argument("--workspace", type=Path, help="Where open_corpora keeps its runs. Otherwise nowhere.")
    given = vars(parser.parse_args())
    names = given.pop("names") or BENCHMARKS
    if strangers := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark named {min(strangers)}")
    worker = importlib.import_module(f"{__package__}.__main__").report
    for name in names:
        # A process for each, so that none inherits another's models or threads.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            process.submit(worker, name, given).result()
