"""Editing or removing a plugin changes no word or number of a finished run's pages or paper."""

import json
import re

import pytest

from ablatory.core import jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.reporting.paper import describe
from ablatory.ui.dashboard.pages import compare, run
from helpers import planted_rows, work_in_this_process

PLUGIN = '''
import json
from pathlib import Path

import numpy as np

from ablatory.core import (
    Corpus, CorpusFormat, Paper, Participant, PublishedFigures, Recording, TextEncoder, Turn, hookimpl,
)
from ablatory.plugins.models.linear import Linear


class Lines(CorpusFormat):
    name = "lines"
    citation = "The FIRST Corpus (2020)"

    def recognises(self, path):
        return path.suffix == ".lines"

    def read(self, path):
        rows = json.loads(path.read_text())
        said = [(Recording(None, (Turn(None, None, "participant", row.pop("text")),)),) for row in rows]
        return Corpus([Participant(row.pop("participant"), own, row) for row, own in zip(rows, said)])


class Counts(TextEncoder):
    """Counts the FIRST words."""

    name = "counts"

    def feature_names(self):
        return ["gloomy", "filler1"]

    def encode(self, text):
        return np.array([[text.count(word) * len("FIRST") for word in self.feature_names()]], dtype=float)


class Own(Linear):
    name = "own"

    flavour: str = "FIRST"

    def describe(self, target):
        return "It is the FIRST of its kind."

    def paper(self):
        return Paper("The FIRST protocol.", None, [PublishedFigures("FIRST row", "lines", {"mae": len("FIRST")})])


ablatory_corpus_formats = hookimpl(lambda: [Lines])
ablatory_encoders = hookimpl(lambda: [Counts])
ablatory_models = hookimpl(lambda: [Own])
'''
INSTRUMENT = """
title: The FIRST Scale
measures: FIRST gloom
range: [0, 24]
cut_offs: [15, 8]
case_label: low
answers: [never, always]
items: [{key: sleep, title: FIRST sleep}]
"""


def shown_by(page, lab, monkeypatch):
    views = []
    monkeypatch.setattr(page, "view", lambda lab, show, *_, **__: views.append(show))
    page.build(lab)
    return views[0]


def everything(lab, monkeypatch):
    of_run, of_comparison = (shown_by(page, lab, monkeypatch) for page in (run, compare))
    pages = {
        "compare": of_comparison({"runs": "1 3"}),
        "by sensitivity": of_comparison({"runs": "1 3", "metric": "sensitivity"}),
    }
    for number in "12":
        tabs = re.findall(r'href="#run\?run=\d+&amp;tab=(\w+)"', of_run({"run": number}))
        assert {"overview", "clinical", "markers", "uses", "size"} <= {*tabs}
        pages |= {f"{tab} of {number}": of_run({"run": number, "tab": tab}) for tab in tabs}
    for runs in ([1, 3], [2]):
        paper = describe(lab.workspace, lab.comparison(runs))
        parts = ("lead", "title", "text", "rows", "note")
        pages[f"paper of {runs}"] = str(
            [paper.title, *(getattr(one, part, "") for one in paper.blocks for part in parts)]
        )
    return pages


@pytest.mark.parametrize("fate", ["edited", "removed"])
def test_every_tab_the_comparison_and_the_paper_stay_as_they_were(workspace, tmp_path, monkeypatch, fate):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    files = {workspace.subfolder("plugins") / "own.py": PLUGIN}
    files[workspace.subfolder("plugins") / "gloom.instrument.yaml"] = INSTRUMENT
    for file, text in files.items():
        file.write_text(text)
    rows = [row | {"gloom": row.pop("phq8"), "gloom_sleep": n % 2} for n, row in enumerate(planted_rows(tmp_path))]
    (tmp_path / "people.lines").write_text(json.dumps([{k: v for k, v in row.items() if k != "phq8"} for row in rows]))
    lab = Lab(workspace.folder)
    import_corpus(lab.workspace, tmp_path / "people.lines", "study")
    own = {"model": {"name": "own", "encoder": "counts"}, "folds": 2, "role": "control"}
    for changes in (own | {"target": "gloom"}, own | {"target": "low"}, {"target": "gloom", "folds": 2}):
        lab.run("mean", "study", changes)
    before = everything(lab, monkeypatch)
    for page, said in {
        "paper of [1, 3]": (
            "FIRST Corpus",
            "FIRST words",
            "FIRST of its kind",
            "flavour = FIRST",
            "FIRST Scale 15 or more",
        ),
        "paper of [2]": ("yes where the total of the The FIRST Scale is 15 or more",),
        "compare": ("FIRST protocol", "FIRST row"),
        "uses of 1": ("gloomy",),
    }.items():
        assert [words for words in said if words not in before[page]] == []

    for file, text in files.items():
        edited = text.replace("FIRST", "SECOND").replace("[15, 8]", "[8, 12]").replace("sleep", "rest")
        file.write_text(edited) if fate == "edited" else file.unlink()
    lab = Lab(workspace.folder)
    assert ("gloom" in lab.registry.instruments) == (fate == "edited")
    after = everything(lab, monkeypatch)
    assert [page for page in before if before[page] != after[page]] == []
