"""Every action of the reference's table, by its button, its command and its method of Lab."""

import csv
import json
import re
import shutil

import pytest
import typer
from typer.testing import CliRunner

import open_files
from ablatory.core import jobs
from ablatory.core.lab import Lab
from ablatory.core.reporting.wording import interval
from ablatory.ui.cli import load_app
from helpers import (
    COUNTER,
    ROOT,
    TINY_EMBEDDER,
    planted_rows,
    read_table,
    work_in_this_process,
    write_table,
)

with (ROOT / "scripts" / "actions.csv").open(encoding="utf-8") as file:
    ACTIONS = list(csv.DictReader(file))
SCORER = ("--set", "llm={name: server, strategy: counting}")
DASHBOARD = ROOT / "ui" / "dashboard"
# The modules that draw a page, where they are not named after it.
MODULES = {"The menu": "app", "Predict": "predict cohort"}


def commands(group, prefix=""):
    for name, command in group.commands.items():
        is_group = hasattr(command, "commands")
        yield from [prefix + name] * (not is_group or command.invoke_without_command)
        yield from commands(command, f"{name} ") if is_group else ()


def test_the_table_and_the_help_have_every_command():
    listed = {row["command"].partition(" --")[0] for row in ACTIONS}
    assert listed == set(commands(typer.main.get_command(load_app()))) - {"serve"}
    helped = CliRunner().invoke(load_app(), ["--help"]).output
    assert all(f"\n  {name.split()[0]} " in helped for name in listed)


def labels_on(page):
    """The whole text of each element and of each string, in a page's modules and in the templates that they name."""
    names = set(MODULES.get(page, page.split()[-1].lower()).split())
    files = [file for file in DASHBOARD.rglob("*.py") if names & {file.stem, file.parent.name}]
    files += [DASHBOARD / "templates" / "parts.html"]
    labels = set()
    for file in files:
        text = file.read_text(encoding="utf-8")
        labels |= {label.strip() for label in re.findall(r'(?=[>"]([^<>{}"]+)[<{"])', text)}
        for name in re.findall(r'"([\w/]+)(?:\.html)?"', text):
            if (template := DASHBOARD / "templates" / f"{name}.html").exists() and template not in files:
                files += [template] * (file.suffix == ".py" or f'"{name}.html"' in text)
    return labels


def test_each_button_is_on_its_own_page_under_its_whole_name():
    assert [row["action"] for row in ACTIONS if row["button"] not in labels_on(row["page"])] == []
    assert not {"Point to", "Launch the study", "StoredCorpus"} & labels_on("A corpus")


def test_lab_is_one_small_class(tmp_path):
    assert Lab.__bases__ == (object,)
    assert len([name for name in dir(Lab(tmp_path)) if not name.startswith("_")]) <= 70


class Commands:
    """Runs commands in this process. It notes their rows of the table, and which methods of Lab have returned."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.driven, self.reached = folder, [], set()
        for name in {row["method"] for row in ACTIONS}:
            method = getattr(Lab, name)
            is_property = isinstance(method, property)
            watched = self.watching(name, method.fget if is_property else method)
            monkeypatch.setattr(Lab, name, property(watched) if is_property else watched)

    def watching(self, name, method):
        def watched(*arguments, **keywords):
            returned = method(*arguments, **keywords)
            self.reached.add(name)
            return returned

        return watched

    def __call__(self, *words):
        words = [*map(str, words)]
        result = CliRunner().invoke(
            load_app(), [*words, "--json", "--workspace", str(self.folder)], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        for row in ACTIONS:
            name, *rest = row["command"].split()
            if name == words[0] and set(rest) <= set(words):
                self.driven.append(row)
        return json.loads(result.stdout)


def importing(do, lab, folder):
    said = [{"speaker": "A", "text": "Well?"}, {"speaker": "B", "text": "gloomy, on the whole"}]
    rows = [{"Code": row.pop("participant"), **row} for row in planted_rows(folder / "old", 12)]
    rows[0] |= {"text": "", "transcript": write_table(folder / "old" / "talk.csv", said).name}
    table = write_table(folder / "old" / "labels.csv", rows)
    assert do("import", table, "--dry-run", "--column", "Code=participant")["recordings"] == 12
    assert do("import", table, "--name", "study", "--column", "Code=participant")["participants"] == 12
    assert do("corpora")["corpora"] == [{"name": "study", "format": "table", "path": str(table)}]
    do("swap-roles", "study", "p00")
    assert do("corpus", "study")["people"][0]["recordings"][0]["turns"][0]["role"] == "participant"
    shutil.move(folder / "old", folder / "new")
    assert do("relocate", "study", folder / "new")["path"] == str(folder / "new" / "labels.csv")
    assert do("get", "cinderella", "--from", open_files.cinderella(folder / "makers"))["participants"] == 2
    do("delete", "corpus", "cinderella")


def extending(do, lab, folder):
    (lab.workspace.subfolder("plugins") / "counting.py").write_text(COUNTER, encoding="utf-8")
    do("plugins", "new", "augmenter", "mine")
    assert [check["failure"] for check in do("plugins", "check", "mine")["checks"] if check["failure"]] == []
    assert do("plugins", "register", "small", "sentence", TINY_EMBEDDER)["kind"] == "encoder"
    assert {"mine", "small", "counting"} <= {stage["name"] for stage in do("plugins")["stages"]}
    assert list(
        do("prefetch", "sentence-linear", "--set", "model.encoder=small", "--set", "transcriber=null")["models"]
    ) == [TINY_EMBEDDER]
    assert (do("allow-host", "a.invalid")["hosts"], do("allow-host", "a.invalid", "--revoke")["hosts"]) == (
        ["a.invalid"],
        [],
    )


def running(do, lab, folder):
    assert do("run", "tfidf", "--corpus", "study", "--set", "folds=2")["status"] == "finished"
    (folder / "two.yaml").write_text("recipe: mean\narms: [{name: guess}, {name: words, recipe: tfidf}]")
    assert len(do("study", folder / "two.yaml", "--corpus", "study", "--set", "folds=2")["runs"]) == 2
    assert [study["finished"] for study in do("studies")["studies"]] == [2]
    assert len(do("show", 1)["folds"]) == 2
    (gap,) = do("compare", 2, 1, "--export", folder / "table.md")["differences"]
    assert gap["value"] < 0 and "tfidf" in (folder / "table.md").read_text(encoding="utf-8")
    assert {row["name"] for row in do("explain", 1, "--export", folder / "views")["weights"]} == {"gloomy", "cheerful"}
    assert do("added-value", 1, "--set", "repeats=1")["differences"][0]["value"] < 0
    assert do("audit", 1, "--shuffles", 1)["honest"]["mae"] == lab.result(1).metrics["mae"]["value"]
    assert do("clinical", 1, "--case", 15)["screening"]["title"] == "phq8 is 15 or more"
    assert do("learning-curve", 1, "--steps", 3)["points"][-1]["metrics"] == lab.result(1).metrics
    assert do("detectable", 1, "--against", 2)["rivals"][0]["differences"][0] > 0
    do("export", 1, "--predictions", folder / "out.csv", "--model", folder / "model")
    assert len(read_table(folder / "out.csv")) == 12
    low, high = (
        do("predict", folder / "model", "--text", f"{word} " * 24)["prediction"] for word in ("cheerful", "gloomy")
    )
    assert low < high
    assert len(do("predict", folder / "model", "--corpus", "study")["predictions"]) == 12
    do("export", 1, "--folds", folder / "folds.csv")
    assert len(read_table(folder / "folds.csv")) == 24
    do("export", "--study", 1, "--bundle", folder / "study.zip")
    assert do("reproduce", folder / "study.zip", "--corpus", "study")["matches"]


def bringing(do, lab, folder):
    run = do("run", "markers", "--corpus", "study", "--set", "folds=2")["run"]
    found = do("markers", run, "--adjust", "sex", "--export", folder / "markers.csv")
    assert (found["covariates"], len(read_table(folder / "markers.csv"))) == (["sex"], len(found["markers"]))
    standing = {one["marker"]: one["value"] for one in do("markers", run, "--participant", "p01")["markers"]}
    assert (standing["Words (count)"], standing["Pitch (Hz)"]) == (26, None)
    imported = do("import-predictions", folder / "out.csv", "--corpus", "study")
    assert (imported["checked_for_leakage"], imported["metrics"]) == (False, lab.result(1).metrics)


def reviewing(do, lab, folder):
    do("run", "llm-score", "--corpus", "study", "--set", "folds=2", *SCORER, "--set", "model.bertscore_model=null")
    assert do("try-prompt", "study", "p01", *SCORER, "--save-as", "kept")["summary"] == "name1"
    assert do("validity", "study")["scorers"][0]["read"] == 12
    do("blind", "study")
    alias = do("queue", "study", "--search", "name7")["people"][0]["id"]
    do("review", "study", alias, "--verdict", "too low", "--item", "sleep=0")
    do("review", "study", alias, "--note", "Unsure.")
    do("review", "study", alias, "--undo")
    assert (alias[:6], do("review", "study", alias, "--reveal")["id"]) == ("Person", "p07")
    assert {"label", "language model", "run"} == {own["kind"] for own in do("course", "study", "p07")["series"]}
    do("queue", "study", "--export", folder / "reviews.csv")
    (row,) = read_table(folder / "reviews.csv")
    assert (row["participant"], row["verdict"], row["phq8_sleep"], row["note"]) == ("p07", "too low", "0", "")
    do("review", "study", "p07", "--verdict", "agree", "--reviewer", "second")
    (differing,) = do("raters", "study", "--claim", "--reviewer", "first")["disagreements"]
    assert differing["differing"]["verdict"] == {"first": "too low", "second": "agree"}


def from_python(do, lab, folder):
    """The methods that wait or give tables, where the commands show progress or print."""
    assert len(lab.people("study")) == 12
    assert lab.runs()["run"].tolist() == [int(run["run"]) for run in do("runs")["runs"]]
    arms = lab.study(folder / "two.yaml", "study", {"folds": 2})
    gap = do("compare", *arms.values())["differences"][0]["value"]
    assert lab.compare([*arms.values()])["difference_value"].iloc[1] == gap
    assert lab.compare(study=lab.added_value(run=1, changes={"repeats": 1}))["difference_value"].iloc[1] < 0
    mae = lab.result(1).metrics["mae"]["value"]
    assert lab.audit(1, 1).loc["honest", "mae"] == lab.learning_curve(1, 2)["mae"].iloc[-1] == mae
    run = lab.run("markers", "study", {"folds": 2})
    assert len(lab.markers(run)) == len(do("markers", run)["markers"])
    assert lab.standing(run, "p01").set_index("marker").loc["Words (count)", "value"] == 26
    assert lab.validity("study")["read"].tolist() == [12]
    lab.get("cinderella", open_files.cinderella(folder / "again"))
    assert lab.delete_corpus("cinderella")


def stopping(do, lab, folder):
    with pytest.MonkeyPatch.context() as patch:
        # The runs wait in the queue as though their processes were alive.
        patch.setattr(jobs, "_spawn", lambda *_: None)
        patch.setattr(jobs, "mark_dead_runs", lambda _: None)
        first, *others = (arm["run"] for arm in do("demo", "--detach", "--force")["runs"])
        assert {entry.run.id for entry in lab.comparison(study=lab.demo(wait=False, force=True)).entries} == {
            *map(int, (first, *others))
        }
        assert {do("cancel", run)["status"] for run in (first, *others)} == {"cancelled"}
    assert do("resume", first)["status"] == "finished"
    do("delete", "run", first)
    assert first not in [run["run"] for run in do("runs")["runs"]]


def deleting(do, lab, folder):
    assert 1 in do("delete", "participant", "study", "p03")["runs_deleted"]
    assert do("import", folder / "new" / "labels.csv", "--name", "study")["participants"] == 11
    do("readmit", "study", "p03")
    assert do("import", folder / "new" / "labels.csv", "--name", "study")["participants"] == 12
    do("delete", "corpus", "study")
    assert (do("cache", "--prune")["bytes"], [corpus.name for corpus in lab.corpora()]) == (0, ["demo"])


def test_every_command_and_every_method_does_its_work(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    do = Commands(lab.folder, monkeypatch)
    for chapter in (importing, extending, running, bringing, reviewing, from_python, stopping, deleting):
        chapter(do, lab, tmp_path)
    assert [row["action"] for row in ACTIONS if row not in do.driven or row["method"] not in do.reached] == []


def test_a_notebook_maps_columns_and_gets_data_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    rows = [{"Code": row.pop("participant"), "Mood": row.pop("phq8"), **row} for row in planted_rows(tmp_path, 12)]
    lab, meanings = Lab(tmp_path / "workspace"), {"Code": "participant", "Mood": "phq8"}
    assert lab.import_corpus(write_table(tmp_path / "own.csv", rows), "own", columns=meanings).empty
    assert lab.people("own")["phq8"].tolist() == [row["Mood"] for row in rows]
    guess, words = (lab.run(recipe, "own", {"folds": 2}) for recipe in ("mean", "tfidf"))
    mae = lab.metrics(words).loc["mae"]
    assert (mae["people"], mae["guessing"]) == (12, lab.result(words).guessing["mae"]["value"])
    errors = lab.predictions(words).eval("abs(truth - prediction)")
    assert errors.mean() == pytest.approx(mae["value"]) == lab.compare([guess, words])["mae"].iloc[1]
    assert lab.runs()["status"].tolist() == ["finished"] * 2


def test_results_show_themselves_in_a_notebook_with_their_names_escaped(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    lab = Lab(tmp_path / "workspace")
    lab.import_corpus(write_table(tmp_path / "own.csv", planted_rows(tmp_path, 12)), "<own>")
    (tmp_path / "two.yaml").write_text("recipe: mean\narms: [{name: guess}, {name: <words>, recipe: tfidf}]")
    arms = lab.study(tmp_path / "two.yaml", "<own>", {"folds": 2})
    assert "<p>&lt;own&gt;, in the table format.</p><p>12 participants" in lab.corpus("<own>")._repr_html_()
    run = lab.result(arms["<words>"])
    for result in (run, lab.comparison(study=1)):
        shown = result._repr_html_()
        assert f"<td>{interval(run.metrics['mae'])}</td>" in shown
        assert "&lt;words&gt;" in shown and "<words>" not in shown
