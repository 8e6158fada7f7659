"""Every built-in method that suits each real corpus, beside guessing and the best confound.

It writes the table in docs/measurements.md. With --workspace, the runs stay there to be opened in the browser, and
a second call repeats none of them.
"""

import contextlib
import importlib.util
import json
import random
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from ablatory.core.lab import Lab
from ablatory.core.lab.people import roster
from ablatory.core.runs.follow_ups import start_audit

from .inputs import Inputs, read_rows, write_rows

PAGE = Path(__file__).resolve().parents[1] / "docs" / "measurements.md"
_TABLE = re.compile(r"^\| Corpus and target \|.*?\n(?=\n)", re.M | re.S)
_OF_A_LARGER_CORPUS = 200
_WORDS = ("tfidf", "sentence-linear", "markers")
_GRAPHS = ("topic-gcn", "induct-gcn")
_VOICE = ("mel-linear", "voice-linear", "egemaps-svr", "spectrogram-cnn-laptop")
_SCORERS = ("llm-items", "llm-score")


@dataclass(frozen=True)
class Question:
    """`confounds` are columns. The length of what was said is always one more."""

    corpus: str
    target: str
    methods: tuple[str, ...]
    confounds: tuple[str, ...] = ()
    is_sampled: bool = False


QUESTIONS = (
    Question("feelings", "phq9", (*_WORDS, *_SCORERS), ("age", "sex")),
    Question("feelings", "depressed", ("tfidf", *_GRAPHS), ("age", "sex")),
    Question("mmpsy", "phq9", _WORDS),
    Question("mmpsy", "phq9", ("tfidf", "sentence-linear", *_SCORERS), is_sampled=True),
    Question("mmpsy", "depressed", ("tfidf", *_GRAPHS)),
    Question("cinderella", "group", (*_WORDS, *_GRAPHS, "llm-items"), ("age", "sex", "education")),
    Question("cinderella", "mmse", ("tfidf", "sentence-linear", *_SCORERS), ("age", "sex", "education")),
    Question("minsk-als", "als", ("feature-table", "markers", *_VOICE), ("age", "sex")),
    Question("eatd", "sds", (*_WORDS, *_VOICE, "text-and-voice", "invacogni-laptop", *_SCORERS, "ciedep-net-laptop")),
    Question("eatd", "depressed", ("tfidf", *_GRAPHS)),
)


class Runs:
    """Each run's number and processor seconds, kept beside the workspace's own files."""

    def __init__(self, lab: Lab, folder: Path) -> None:
        self.lab, self._file = lab, folder / "open_corpora.json"
        self._known = json.loads(self._file.read_bytes()) if self._file.exists() else {}

    def of(self, recipe: str, corpus: str, changes: Mapping[str, Any]) -> tuple[Any, float]:
        key = json.dumps([recipe, corpus, changes])
        return self._timed(key, lambda: self.lab.run(recipe, corpus, changes, wait=False))

    def audit(self, run: int) -> tuple[Any, float]:
        return self._timed(f"audit {run}", lambda: start_audit(self.lab.workspace, run, 1).id)

    def _timed(self, key: str, start: Any) -> tuple[Any, float]:
        if key not in self._known:
            number, seconds = start(), 0.0
            while (run := self.lab.result(number)).is_active:
                with contextlib.suppress(psutil.Error):
                    seconds = sum(psutil.Process(run.process).cpu_times()[:4]) if run.process else seconds
                time.sleep(0.2)
            if run.status != "finished":
                raise RuntimeError(f"{key}: {run.error}")
            self._known[key] = [number, seconds]
            self._file.write_text(json.dumps(self._known), encoding="utf-8")
        number, seconds = self._known[key]
        return self.lab.result(number), seconds


def measure(inputs: Inputs) -> Iterator[str]:
    folder = inputs.workspace or inputs.scratch
    runs = Runs(Lab(folder), folder)
    import_corpora(runs.lab, inputs, folder)
    rows = [
        "| Corpus and target | Method | r or AUC | MAE or UAR | Against guessing | Against the confound | Seconds |"
    ]
    rows.append("|---" * 7 + "|")
    for question in QUESTIONS:
        for cells in _rows(runs, question):
            rows.append(f"| {' | '.join(cells)} |".replace("|  |", "| |").replace("|  |", "| |"))
            yield rows[-1]
    PAGE.write_text(_TABLE.sub(lambda _: "\n".join(rows) + "\n", PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def import_corpora(lab: Lab, inputs: Inputs, folder: Path) -> None:
    present, table = {corpus.name for corpus in lab.corpora()}, inputs.require("answers").resolve()
    for name in {question.corpus for question in QUESTIONS} - present - {"eatd"}:
        lab.get(name, inputs.makers)
    if "eatd" not in present:
        # The graph models need classes, and these are its makers'.
        rows = [
            row | {"audio": row["audio"] and table.parent / row["audio"], "depressed": int(float(row["sds"]) >= 53)}
            for row in read_rows(table)
        ]
        lab.import_corpus(write_rows(folder / "eatd.csv", rows), "eatd")


def _rows(runs: Runs, question: Question) -> Iterator[list[str]]:
    changes: dict[str, Any] = {"target": question.target}
    if question.is_sampled:
        everyone = sorted(person.id for person in roster(runs.lab.workspace, runs.lab.corpus(question.corpus)))
        changes["exclude"] = sorted(set(everyone) - set(random.Random(0).sample(everyone, _OF_A_LARGER_CORPUS)))
    confounds = {"length": runs.of("length", question.corpus, changes)[0]}
    for column in question.confounds:
        confounds[column] = runs.of("age", question.corpus, changes | {"model.columns": column})[0]
    fit, error = ("auc", "uar") if confounds["length"].target["classes"] else ("r", "mae")
    name = max(confounds, key=lambda name: confounds[name].metrics[error]["value"] * (1 if error == "uar" else -1))
    best, title = confounds[name], f"**`{question.corpus}`, {question.target}**, {confounds[name].people} people"
    yield [title, "Guessing", "", _figure(best.guessing[error], interval=False), "", "", ""]
    yield ["", f"The best confound: {name}", *_figures(best, fit, error), _against_guessing(best), "", ""]
    for method in (*question.methods, "auto"):
        if method == "egemaps-svr" and not importlib.util.find_spec("opensmile"):
            continue
        # InvaCogni erases sex from its features, where the corpus has it.
        own = {"model.domains": []} if method == "invacogni-laptop" and "sex" not in question.confounds else {}
        run, seconds = runs.of(method, question.corpus, changes | own)
        people = f", {run.people} people" * (run.people != best.people)
        verdicts = _against_guessing(run), _against(runs, run, question, name, changes, best)
        yield ["", f"`{method}`{people}", *_figures(run, fit, error), *verdicts, f"{seconds:.0f}"]
        if method == "ciedep-net-laptop":
            audit, seconds = runs.audit(run.id)
            for key, words in (
                ("published", "its paper's evaluation"),
                ("published_shuffled", "that, on shuffled labels"),
            ):
                cells = [f"{audit.findings[key][metric]:.2f}".replace("-", "−") for metric in (fit, error)]
                yield ["", f"Its leak audit: {words}", *cells, "", "", f"{seconds:.0f}" * (key == "published")]


def _against(runs: Runs, run: Any, question: Question, name: str, changes: dict[str, Any], best: Any) -> str:
    """A method that leaves someone out has other folds, so the confound is fitted again on those."""
    if run.people != best.people:
        changes = changes | {"exclude": sorted(run.excluded)} | ({"model.columns": name} if name != "length" else {})
        best = runs.of("length" if name == "length" else "age", question.corpus, changes)[0]
    return runs.lab.comparison([best.id, run.id]).entries[1].difference.verdict


def _against_guessing(run: Any) -> str:
    """A method finds nothing if it is no better than guessing, and its r or AUC could be that of chance."""
    verdict, (metric, chance) = (
        run.controls[0]["difference"]["verdict"],
        ("auc", 0.5) if run.target["classes"] else ("r", 0),
    )
    return "finds nothing" if verdict != "better" and (run.metrics[metric]["low"] or chance) <= chance else verdict


def _figures(run: Any, *metrics: str) -> list[str]:
    return [_figure(run.metrics[metric]) for metric in metrics]


def _figure(estimate: Mapping[str, Any], *, interval: bool = True) -> str:
    if estimate["value"] is None:
        return "–"
    return ("{value:.2f}" + " ({low:.2f} to {high:.2f})" * interval).format(**estimate).replace("-", "−")
