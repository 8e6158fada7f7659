"""One description gives Word, LaTeX and HTML. They say what ran, and hold nobody's words or ID."""

import html
import io
import re
import subprocess
from dataclasses import replace
from zipfile import ZipFile

import docx
import pandas as pd
import pytest
from papers import rows_of, unpacked, word_tables
from simulated import simulated_rows

from ablatory.core import jobs
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.reporting.paper import WRITERS, describe
from ablatory.core.reporting.privacy import shareable
from helpers import COUNTING, HOSTILE, counted, planted_rows, program, work_in_this_process, write_table

ITEMS = "1 2 3abc 4 5ab 6abc 7 8abc 9abc 10 11 12abcdefg 13 14 15 16 17 18abcdef 19 20abc 21 22 23ab 24 25 26 27abc"
NAMES = [f"{HOSTILE} \\end{{longtable}} \x07", "[b] " + "W" * 90, "宽度 = 32 łąka 😀"]
SECRETS = "s0\\d\\d|gloomy|habit\\d|divorce|Basque|Lerwick|77000|nickname\\d"


def private_rows():
    rows = simulated_rows("signal", people=36, visits=2)
    for number, row in enumerate(rows):
        person = number // 2
        row["remark"] = "I have not slept since the divorce" if person % 2 else "All has been well since the divorce"
        row |= {"record": 7700000 + person, "called": f"nickname{person}", "language": "Basque" if person < 3 else "en"}
        row |= {"site": "Lerwick" if person < 3 else row["site"], "weight": 60.5 + person if person > 5 else ""}
    rows[8]["phq8"] = rows[10]["phq8"] = rows[11]["phq8"] = ""
    return rows


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    lab = Lab(folder / "workspace")
    lab.import_corpus(write_table(folder / "labels.csv", private_rows()), "clinic")
    arms = [Arm(name=name, recipe=recipe) for name, recipe in zip(NAMES, ("tfidf", "age", "mean"), strict=True)]
    study = Study(recipe="tfidf", arms=(*arms, Arm(name="refused", set={"exclude": "s099"})))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "_spawn", work_in_this_process)
        prepare_study(
            lab.workspace, study, "clinic", {"exclude": "s020", "leave_out": "site", "role": "control"}
        ).start()
        yield lab


@pytest.fixture(scope="module")
def document(lab):
    comparison = lab.comparison(study=1)
    quoting = {"llm": {"strategy": {"score_prompt": "gloomy", "examples": ["I am so very gloomy now"]}}}
    return describe(lab.workspace, replace(comparison, changes=comparison.changes | quoting))


@pytest.fixture(scope="module")
def files(document):
    return {suffix: write(document) for suffix, write in WRITERS.items()}


def table(document, title):
    return next(block.rows for block in document.blocks if block.kind == "table" and block.title.startswith(title))


def paragraph(document, lead):
    return next(block.text for block in document.blocks if block.kind == "paragraph" and block.lead == lead)


def test_the_flow_adds_up_in_people_and_in_visits(document):
    assert table(document, "The people at each step")[1:] == [
        ["In the corpus", "36", "72"],
        ["Left out: has no phq8 label", "1", "3"],
        ["Left out: excluded by ID", "1", "2"],
        ["Analysed", "34", "67"],
        ["Tested while held out, and scored", "34", "67"],
    ]


def test_the_characteristics_are_those_of_each_persons_first_visit(document):
    frame = pd.DataFrame(private_rows()).query("phq8 != '' and participant != 's020'").groupby("participant").first()
    rows = rows_of(table(document, "The participants, by site"))
    for column, people in (("All", frame), ("site Bristol", frame.query("site == 'Bristol'"))):
        scores, women = people["phq8"].astype(float), (people["sex"] == "f").sum()
        assert rows["People"][column] == str(len(people))
        assert rows["PHQ-8, mean (SD)"][column] == f"{scores.mean():.2f} ({scores.std():.2f})"
        assert rows["age, median (IQR)"][column] == "{:g} ({:g} to {:g})".format(
            *people["age"].quantile([0.5, 0.25, 0.75])
        )
        assert rows["sex: female"][column] in (f"{women} ({women / len(people):.0%})", *["–"] * (column != "All"))
    assert rows["weight, missing"]["All"] == "5"


def test_the_paper_is_short_and_states_its_result_and_the_rest_is_a_supplement(document):
    end = next(at for at, block in enumerate(document.blocks) if getattr(block, "begins_supplement", False))
    labels = [
        [block.label for block in part if hasattr(block, "label")]
        for part in (document.blocks[:end], document.blocks[end:])
    ]
    assert labels[0] == ["Figure 1", "Table 1", "Table 2"] and all(" S" in label for label in labels[1])
    assert document.title == "Predicting the PHQ-8 from text in 34 people: a comparison of 3 models"
    assert re.search(r"had MAE \d\.\d\d \(.*Guessing had MAE", paragraph(document, "Performance"))
    assert table(document, "The participants, by their outcome")[0] == ["", "All", "PHQ-8 10 or more", "PHQ-8 under 10"]


def test_no_format_holds_anyones_words_or_id_or_a_rare_value(files):
    for content in files.values():
        text = re.sub(r'base64,[^"]*', "", unpacked(content).decode())
        assert "remark, record, called and language" in text
        assert re.findall(SECRETS, text) == []


def test_settings_lose_what_could_name_someone():
    given = {"model": "/home/ann/models/small", "server": "https://ann:key@a.invalid/v1", "hub": "org/name", "n": 3}
    assert shareable(given) == {"model": "small", "server": "(an address)", "hub": "org/name", "n": 3}
    assert "睡" not in shareable("我最近总是睡不着觉很难受")


def test_word_and_html_hold_every_table_cell_for_cell(document, files):
    tables = [block for block in document.blocks if block.kind == "table"]
    assert word_tables(io.BytesIO(files["docx"])) == {f"{own.label}. {own.title}": own.rows for own in tables}
    cells = re.findall(r"<t[dh]>(.*?)</t[dh]>", files["html"].decode())
    assert [*map(html.unescape, cells)] == [cell for own in tables for row in own.rows for cell in row]
    assert b"<img src=x" not in files["html"]
    pictures = docx.Document(io.BytesIO(files["docx"])).inline_shapes
    assert len(pictures) == sum(block.kind == "figure" for block in document.blocks) >= 3


def test_the_latex_compiles_with_its_figures_and_stays_within_the_margins(files, tmp_path):
    ZipFile(io.BytesIO(files["zip"])).extractall(tmp_path)
    figures = [file.name for file in tmp_path.glob("*.pdf")]
    done = subprocess.run(
        [program("pdflatex"), "-halt-on-error", "paper"], cwd=tmp_path, input=b"", capture_output=True
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-800:]
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert re.findall("Overfull.*|Missing character.*", log) == []
    assert figures and all(f"<use {name}>" in log for name in figures)


def test_every_item_of_the_checklist_points_to_what_is_there_or_is_left_to_the_author(document):
    rows = rows_of(table(document, "TRIPOD+AI"))
    numbers = [number + part for number, parts in re.findall(r"(\d+)([a-g]*)", ITEMS) for part in parts or [""]]
    assert [*rows] == numbers
    there = {getattr(block, "label", None) or f"“{getattr(block, 'lead', '')}”" for block in document.blocks}
    for row in rows.values():
        places = re.findall(r"(?:Table|Figure) S?\d+|“.*?”", row["Where"])
        assert {*places} <= there and (bool(places) != (row["Where"] == "Left to the author."))
    assert [rows[item]["Where"].split()[0] for item in ("17", "20c", "23a", "23b")] == ["Left"] * 2 + ["Answered:"] * 2


def test_one_run_of_classes_on_a_fixed_test_set_has_its_paper_too(lab, tmp_path):
    rows = [row | {"split": "test" if n >= 28 else "train"} for n, row in enumerate(planted_rows(tmp_path))]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "split")
    changes = {"target": "depressed", "protocol": "official", "covariates": "sex", "role": "method"}
    document = describe(lab.workspace, lab.comparison([lab.run("tfidf", "split", changes)]))
    assert table(document, "The participants on each side")[1] == ["People", "40", "12", "28"]
    assert "yes where the total of the PHQ-8 is 10 or more" in paragraph(document, "Outcome")
    assert "each class counted equally" in paragraph(document, "The model tfidf")
    assert "had the covariates sex" in paragraph(document, "Models")
    assert "covariate" in str(table(document, "“tfidf” against its controls"))
    assert "has been scored 1 time" in paragraph(document, "Evaluation")
    assert rows_of(table(document, "TRIPOD+AI"))["20c"]["Where"].startswith("Answered")


@pytest.mark.parametrize(
    ("recipe", "changes", "said", "unsaid"),
    [
        (
            "tfidf",
            {"role": "method"},
            "Unicode's word boundaries",
            "(?i)whisper|transcriber|filled in|lacked the input|stood in",
        ),
        ("tfidf", {"role": "method", "exclude": ""}, "controls, age gave someone", "that was missing"),
        ("auto", {"model.members": "tfidf, length", "folds": 2}, "tfidf's share", "covariates' penalty"),
        ("covariates", {}, "regression on the covariates age and sex alone", "[Tt]he model mean|that was missing"),
        ("covariates", {"exclude": ""}, "A covariate that was missing", "[Tt]he model mean"),
    ],
)
def test_it_says_only_what_happened(lab, tmp_path, recipe, changes, said, unsaid):
    rows = [
        row | {"age": 20 + n if n else "", "site": "AB"[n // 15]}
        for n, row in enumerate(planted_rows(tmp_path, 50)[:30])
    ]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "plain")
    run = lab.run(recipe, "plain", {"exclude": "p00", "repeats": 1} | changes)
    blocks = describe(lab.workspace, lab.comparison([run])).blocks
    text = " ".join(str(getattr(block, part, "")) for block in blocks for part in ("text", "rows", "note"))
    assert said in text
    assert re.findall(unsaid, text) == []


@pytest.mark.parametrize(
    ("changes", "said", "splits", "repeats"),
    [
        ({"folds": 3, "repeats": 2}, "3-fold cross-validation by person, repeated 2 times", 3, 2),
        ({"leave_out": "site"}, "leaving one site out", 4, 1),
        ({"protocol": "official"}, "the official split", 1, 1),
        ({"protocol": "holdout", "folds": 3}, "a held-out fifth of the people, with 3 inner folds", 1, 3),
        ({"folds_file": "folds.csv"}, "1 split from a file", 1, 1),
        ({"test_corpus": "elsewhere"}, "a test on the corpus elsewhere", 1, 1),
    ],
)
def test_each_division_is_told_as_it_was_fitted(lab, tmp_path, monkeypatch, changes, said, splits, repeats):
    rows = [
        row | {"site": "ABCD"[n % 4], "split": "train" if n < 40 else "test"}
        for n, row in enumerate(planted_rows(tmp_path, 52))
    ]
    others = [
        row | {"participant": f"q{n}", "text": f"{row['text']} far"} for n, row in enumerate(planted_rows(tmp_path, 20))
    ]
    for name, own in (("divided", rows), ("elsewhere", others)):
        lab.import_corpus(write_table(tmp_path / f"{name}.csv", own), name)
    monkeypatch.chdir(tmp_path)
    write_table(
        tmp_path / "folds.csv",
        [{"participant": f"p{n:02}", "fold": 0, "side": "train" if n % 4 else "test"} for n in range(40)],
    )
    run = lab.run("tfidf", "divided", changes)
    document, folds = describe(lab.workspace, lab.comparison([run])), lab.workspace.runs.folds(run)
    evaluation, analysis = paragraph(document, "Evaluation"), paragraph(document, "Statistical analysis")
    tested, trained = (
        {one for fold in folds for one in side(fold)} for side in (lambda f: f.test, lambda f: f.train + f.validation)
    )

    assert f"evaluated by {said} (seed 128) on {len(tested)} people" in evaluation
    assert len(folds) == splits * repeats and len({tuple(fold.test) for fold in folds if not fold.repeat}) == splits
    assert all({*fold.test}.isdisjoint(fold.train + fold.validation) for fold in folds)
    assert re.findall("5-fold|folds = 5", repr(document.blocks)) == []
    assert f"{len(tested | trained)} people were analysed" in paragraph(document, "Participants")
    sizes = rows_of(table(document, "The people in each fold"))["tfidf"]
    assert (sizes["Folds"], sizes["Test"].split()[0]) == (str(len(folds)), str(min(len(fold.test) for fold in folds)))
    takes_turns = bool(tested & trained)
    assert ("Nadeau and Bengio" in analysis, "allow for the fitting" in analysis) == (takes_turns, takes_turns)
    assert ("official dev or test split" in evaluation) == ("p51" in trained)
    least, most = (float(f"{end(fold.chosen['penalty'] for fold in folds):.3g}") for end in (min, max))
    assert f"penalty {least:g}{f' to {most:g}' * (most > least)}" in paragraph(document, "Fitting")


def test_the_cut_off_is_the_one_that_was_chosen_and_a_birthday_counts_nobody_twice(lab, tmp_path):
    rows = [
        {key: row[key] for key in row if key != "phq8"} | {"phq9": row["phq8"] + 3}
        for row in simulated_rows("signal", 60, 2)
    ]
    rows = [row | {"age": (25, 39, 55)[n // 2 % 3] + n % 2} for n, row in enumerate(rows)]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "birthdays")
    document = describe(lab.workspace, lab.comparison([lab.run("tfidf", "birthdays", {"folds": 2})], case="15"))
    assert "15 or more" in str(table(document, "The participants, by their")) and "10 or" not in repr(document.blocks)
    assert table(document, "MAE by age")[0][2:-1] == ["18 to 39 (40)", "40 to 64 (20)"]


def test_a_hidden_subgroup_does_not_follow_from_the_rest_and_random_flagging_is_no_constant(lab, tmp_path):
    ages = [15] * 4 + [30] * 8 + [50] * 10 + [70] * 14
    rows = [row | {"age": age} for row, age in zip(planted_rows(tmp_path, 36), ages, strict=True)]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "ages")
    run = lab.run("tfidf", "ages", {"role": "control", "folds": 2})
    document = describe(lab.workspace, lab.comparison([run], "sensitivity"))
    header, row = table(document, "MAE by age")
    assert (header[2:], row[-1]) == (["40 to 64 (10)", "65 and over (14)", "Gap"], "–")
    assert "but Sensitivity, for which it flags as many people at random" in repr(document.blocks)
    assert "Sensitivity are 95% percentile" not in paragraph(document, "Statistical analysis")


def test_a_rare_class_is_not_named_and_another_can_be_the_case(lab, tmp_path):
    rows = [row | {"kind": "ab"[n % 2] if n > 2 else "unusual"} for n, row in enumerate(planted_rows(tmp_path, 24))]
    lab.import_corpus(write_table(tmp_path / "labels.csv", rows), "kinds")
    run = lab.run("mean", "kinds", {"target": "kind", "folds": 2})
    assert "unusual" not in repr(describe(lab.workspace, lab.comparison([run])).blocks)
    assert ["Cases", "11 of 24"] in table(describe(lab.workspace, lab.comparison([run], case="b")), "As a screening")


def test_another_tools_predictions_are_marked_and_nothing_is_claimed_of_their_fitting(lab, tmp_path):
    rows = [
        {key: row[key] for key in ("participant", "visit")} | {"prediction": row["age"] / 4} for row in private_rows()
    ]
    run = lab.import_predictions(write_table(tmp_path / "theirs.csv", rows), "clinic")
    document = describe(lab.workspace, lab.comparison([run]))
    assert "not checked for leakage" in document.blocks[0].text
    assert not re.search("held out|seed|both sides", repr(document.blocks))
    assert rows_of(table(document, "TRIPOD+AI"))["12a"]["Where"].endswith("the same for the other tool.")


def test_raters_are_numbered_and_their_agreement_is_the_pages(workspace, tmp_path):
    run, lab = counted(workspace, tmp_path, COUNTING | {"folds": 2}, people=12), Lab(workspace.folder)
    for name, doubted in (("Annabel", 3), ("Bartholomew", 4)):
        with lab.workspace.reviewing_as(name):
            for number in range(6, 12):
                lab.review("planted", f"p{number:02}", verdict="agree" if number % doubted else "too low")
    document = describe(workspace, lab.comparison([run.id]))
    (row,) = rows_of(table(document, "Raters' agreement with each other")).values()
    assert row["Kappa of verdicts"].startswith(f"{lab.raters('planted').pairs[0].verdicts.kappa['value']:.2f} (")
    assert not re.search(r"Annabel|gloomy|name\d|p\d\d", repr(document.blocks))
