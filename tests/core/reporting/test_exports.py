import csv
import html
import io
import re
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from papers import unpacked
from PIL import Image

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.reporting import figures
from ablatory.core.reporting.exports import FORMATS, export
from helpers import planted_rows, program, started_here, write_table

NAMES = ["=1+1 & 50%_a", r"[b] $x^2$ #~ \end{tabular} |", "<img src=x onerror=alert(1)> {{7*7}} ![](http://a.invalid)"]
AWKWARD = [
    "不含语言模型摘要的完整抑郁症识别模型" * 3,
    "without the summary of the language model, and with a much narrower backbone " * 6,
    "W" * 200,
    "model.backbone.feed_forward_width=2048,model.backbone.heads=16",
    "宽度 = 32",
    "Ünïcödé łąka Ελληνικά русский 😀",
]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Study 1 is a regression and study 2 a classification. Study 3 is on a synthetic corpus."""
    folder = tmp_path_factory.mktemp("exports")
    lab = Lab(folder / "workspace")
    table = write_table(folder / "labels.csv", planted_rows(folder))
    lab.import_corpus(table, "planted")
    lab.workspace.corpora.save(replace(import_corpus(lab.workspace, table, "invented"), synthetic=True))
    arms = tuple(Arm(name=name, recipe=recipe) for name, recipe in zip(NAMES, ("mean", "tfidf", "sex"), strict=True))
    for corpus, target in (("planted", "phq8"), ("planted", "depressed"), ("invented", "phq8")):
        changes = {"exclude": "p01", "target": target}
        started_here(prepare_study(lab.workspace, Study(recipe="mean", arms=arms), corpus, changes, NAMES[2]).start)
    return lab


@pytest.fixture
def exported(lab):
    return lambda suffix, study=1, **options: export(lab.workspace, lab.comparison(study=study), suffix, **options)


def renamed(comparison, names):
    """With an arm for each name, the first being the reference."""
    first, other, _ = comparison.entries
    return replace(comparison, entries=[replace(other if at else first, name=name) for at, name in enumerate(names)])


def compiled(folder, tables):
    """pdflatex's log."""
    for number, table in enumerate(tables):
        (folder / f"{number}.tex").write_bytes(table)
    body = "".join(rf"\input{{{number}}}\clearpage" for number in range(len(tables)))
    (folder / "paper.tex").write_text(
        rf"\documentclass[a4paper]{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run([program("pdflatex"), "-halt-on-error", "paper"], cwd=folder, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-800:]
    return (folder / "paper.log").read_text(errors="replace")


def test_the_latex_table_stays_within_the_margins_whatever_the_runs_are_called(lab, exported, tmp_path):
    numbers, classes = lab.comparison(study=3), lab.comparison(study=2)
    letters = "".join(map(chr, [*range(1, 0x250), *range(0x2000, 0x2030)]))
    comparisons = [
        numbers,
        classes,
        lab.comparison(study=2, metric="f1_macro"),
        lab.comparison([1, 2, 4, 5], "accuracy"),
        replace(renamed(numbers, AWKWARD * 3), absent=dict.fromkeys(AWKWARD, "Its run was deleted.")),
        renamed(classes, [f"Without part {number}" for number in range(70)]),
        renamed(numbers, re.findall(".{1,40}", letters)),
    ]
    log = compiled(tmp_path, [export(lab.workspace, comparison, "tex") for comparison in comparisons])
    assert not re.findall("Overfull.*|Missing character.*", log)
    assert rb"=1+1 \& 50\%\_a" in exported("tex")
    assert r"\ifdefined\CJKfamily 宽度 = 32\else run 8: … = 32\fi" in (tmp_path / "4.tex").read_text(encoding="utf-8")


@pytest.mark.filterwarnings("error")
def test_a_figure_names_its_reference_and_neither_clips_a_name_nor_lacks_a_glyph(lab, exported):
    awkward = renamed(lab.comparison(study=1), AWKWARD)
    picture = np.array(Image.open(io.BytesIO(export(lab.workspace, awkward, "png"))).convert("L"))
    assert min(edge.min() for edge in (picture[0], picture[-1], picture[:, 0], picture[:, -1])) == 255
    assert picture.shape[1] < 2200
    assert export(lab.workspace, awkward, "pdf").startswith(b"%PDF")
    assert f"MAE difference from {NAMES[0]}" in html.unescape(exported("svg").decode())


def test_a_character_that_the_usual_font_lacks_is_taken_from_another():
    families, lacking = figures.fonts_for("a \N{MATHEMATICAL SCRIPT CAPITAL A}\U0010fffd")
    assert (families[0], len(families), lacking) == ("DejaVu Sans", 2, {"\U0010fffd"})


@pytest.mark.slow
@pytest.mark.parametrize("suffix", FORMATS)
def test_every_export_of_a_synthetic_corpus_says_so(exported, suffix):
    contents = (unpacked(exported(suffix, study)) for study in (1, 3))
    assert [b"synthetic" in content.lower() for content in contents] == [False, True]


def test_a_runs_own_exports_say_so_too(lab, tmp_path):
    for run, is_marked in ((2, False), (8, True)):
        lab.export(run, predictions=tmp_path / "rows.csv", model=tmp_path / str(run))
        for file in ("rows.csv", f"{run}/README.md"):
            assert ("synthetic" in (tmp_path / file).read_text()) == is_marked


def test_tables_and_figures_keep_names_as_text(exported):
    rows = list(csv.DictReader(io.StringIO(exported("csv").decode())))
    assert [row["name"] for row in rows] == [f"'{NAMES[0]}", *NAMES[1:]]
    assert float(rows[1]["difference_value"]) == pytest.approx(float(rows[1]["mae"]) - float(rows[0]["mae"]))
    lines = exported("md").decode().partition("\n\n")[0].splitlines()
    assert len({line.replace(r"\|", "").count("|") for line in lines}) == 1
    assert r"\<img" in lines[4]
    assert ElementTree.fromstring(exported("svg")).tag.endswith("svg")


def test_a_report_describes_the_run_and_names_nobody_unless_asked(exported):
    report = exported("html").decode()
    words = report.partition("base64,")[0] + report.rpartition('">')[2]
    assert "5-fold cross-validation by person (seed 128) on 39 people, after 1 were left out" in report
    assert not any(secret in words for secret in ("gloomy", "<img src=x", *(f"p{n:02}" for n in range(40))))
    assert not any(b"p01" in exported(suffix) for suffix in ("csv", "md", "tex"))
    assert "<th>Participant</th>" in exported("html", participants=True).decode()


def test_the_methods_are_true_of_each_arm_and_each_kind_of_interval(lab, exported):
    search = {"trials": 2, "space": {"model.speakers": ["participant"]}}
    arms = (
        Arm(name="plain", recipe="mean"),
        Arm(name="tuned", set={"search": search}),
        Arm(name="few", set={"folds": 3}),
    )
    launch = prepare_study(lab.workspace, Study(recipe="tfidf", arms=arms), "planted", {"protocol": "holdout"})
    report = exported("html", started_here(launch.start).study).decode()
    assert "“plain” and “tuned” predicted phq8 in the corpus planted, evaluated by a held-out fifth" in report
    assert re.search(r"“few” predicted phq8 [^.]* with 3 inner folds", report)
    assert all(
        fact in report for fact in ("“tuned” and “few” used the model tfidf", "In “tuned”: Some options were tuned")
    )
    assert "a t-test with the standard error of a paired bootstrap" in report
    assert "corrected t-test over folds" in exported("html").decode()
