import json
import re
import sys
import zipfile

import numpy as np
import pytest
from safetensors.numpy import save_file

from ablatory.core import UserError
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.handover.archive import to_bytes
from ablatory.core.handover.matching import match
from ablatory.core.handover.reproducing import UntrustedPluginsError
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.workspace.consent import UnconfirmedHostError
from helpers import INVENTED, ablatory, ablatory_json, planted_rows, started_here, write_table
from mock_servers import completion, mock_server

# Leaves a file beside itself when it is imported.
GLOOM = """
import os
from pathlib import Path
import numpy as np
from ablatory.core import TextEncoder, hookimpl

Path(os.environ.get("WITNESS", os.devnull)).write_text("imported")

class Gloom(TextEncoder):
    name = "gloom"
    words: Path | None = None

    def encode(self, text):
        return np.array([[text.count(self.words.read_text() if self.words else "gloomy"), len(text)]])

@hookimpl
def ablatory_encoders():
    return [Gloom]
"""
STUDY = """
recipe: own
set: {folds: 3, covariates: sex}
arms: [{name: own}, {name: words, recipe: tfidf}, {name: tone, recipe: mel-linear}]
"""


def lab_with(folder, rows, **options):
    lab = Lab(folder / "workspace")
    import_corpus(lab.workspace, write_table(folder / "table.csv", rows), "people", options=options)
    return lab


def bundled(lab, folder, study, changes=None):
    (folder / "study.yaml").write_text(study)
    number = started_here(prepare_study(lab.workspace, folder / "study.yaml", "people", changes).start).study
    lab.export_bundle(folder / "study.zip", study=number)
    return folder / "study.zip"


def contents(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def rewritten(file, members):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file


def messages(found, kind):
    return [difference.message for difference in found.differences if difference.kind == kind]


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    return planted_rows(tmp_path_factory.mktemp("rows"), 30)


@pytest.fixture(scope="module")
def author(tmp_path_factory, rows):
    """A workspace, and the bundle of its study, which uses a plugin and a recipe that lies beside the study."""
    folder = tmp_path_factory.mktemp("author")
    (folder / "workspace" / "plugins").mkdir(parents=True)
    (folder / "workspace" / "plugins" / "gloom.py").write_text(GLOOM)
    (folder / "workspace" / "plugins" / "unused.py").write_text("# Not part of this study.")
    (folder / "own.yaml").write_text("model: {name: linear, encoder: gloom}")
    lab = lab_with(folder, rows)
    return lab, bundled(lab, folder, STUDY, {"exclude": "p07"})


def test_a_study_is_computed_again_under_other_ids_and_leaves_nothing_behind(author, rows, tmp_path, monkeypatch):
    monkeypatch.setenv("WITNESS", str(witness := tmp_path / "witness"))
    order = np.random.default_rng(0).permutation(len(rows))
    lab = lab_with(tmp_path, [row | {"participant": f"x{number}"} for row, number in zip(rows, order, strict=True)])
    (own := lab.workspace.subfolder("plugins") / "gloom.py").write_text("# The reviewer's own.")
    refused = ablatory(lab.workspace, "reproduce", author[1], "--corpus", "people")
    assert (refused.returncode, "class Gloom" in refused.stderr, "--trust-plugins" in refused.stderr) == (1, True, True)
    with pytest.raises(UntrustedPluginsError):
        lab.reproduce(author[1], "people")
    assert not witness.exists()

    found = lab.reproduce(author[1], "people", trust_plugins=True)
    assert (found.matches, found.differences, found.notices, found.cache_used) == (True, [], [], False)
    figures = {(one.arm, one.figure): one.reproduced for one in found.figures}
    assert figures["words", "mae"] == pytest.approx(author[0].result(2).metrics["mae"])
    assert figures["words", "mae against the reference"]["p"] == author[0].comparison(study=1).entries[1].difference.p
    assert [(step["computed"], step["cached"]) for step in found.steps["own"]] == [(29, 0)]
    assert (witness.exists(), sys.modules["ablatory_workspace_plugin_gloom"].__file__) == (True, str(own))
    assert (own.read_text(), lab.workspace.runs.newest(), lab.workspace.sizes()["cache"]) == (
        "# The reviewer's own.",
        [],
        0,
    )
    assert list((lab.folder / "temporary").iterdir()) == []


@pytest.mark.slow
def test_in_the_authors_own_workspace_it_uses_the_cache_only_when_asked(author):
    lab, file = author
    for use_cache, counts in ((False, (29, 0)), (True, (0, 29))):
        found = lab.reproduce(file, "people", trust_plugins=True, use_cache=use_cache)
        assert (found.matches, found.cache_used) == (True, use_cache)
        assert [(step["computed"], step["cached"]) for step in found.steps["own"]] == [counts]


def test_a_changed_label_and_other_software_are_named(author, rows, tmp_path):
    lab = lab_with(tmp_path, [row | {"phq8": 24} if row["participant"] == "p04" else row for row in rows])
    members = contents(author[1])
    members["plugins/gloom.py"] += "# Edited."
    members["bundle.json"] = members["bundle.json"].replace(f'"numpy":"{np.__version__}"', '"numpy":"0.1"')
    file = rewritten(tmp_path / "study.zip", members)
    found = ablatory_json(lab.workspace, "reproduce", file, "--corpus", "people", "--trust-plugins")
    said = {difference["kind"]: difference["message"] for difference in found["differences"]}
    assert (found["matches"], said["data"]) == (False, "The phq8 label of p04 differs.")
    assert said["package version"] == f"numpy was 0.1, and is {np.__version__} here."
    assert "encoder gloom" in said["plugin"] and "differ: mae" in said["figures"]


@pytest.mark.parametrize(
    ("alter", "cause"),
    [
        (lambda rows: [*rows[:3], rows[3] | {"text": "all is well"}, *rows[4:]], "The text of p03 differs."),
        (lambda rows: rows[1:], "1 of the study's 30 people is missing from people."),
        (lambda rows: [*rows, rows[0] | {"participant": "new", "text": "hello"}], "left out: new."),
        (lambda rows: [rows[0] | {"phq8": ""}, *rows[1:]], "The phq8 label of p00 differs."),
        (lambda rows: [rows[0] | {"sex": "m"}, *rows[1:]], "The sex label of p00 differs."),
        (lambda rows: [row | {"phq8": 3} for row in rows[:9]] + rows[9:], "phq8 label differs for one or more people."),
        (lambda rows: [row | {"text": row["text"] + " so"} for row in rows], "30 of the study's 30 people cannot be"),
    ],
)
def test_each_difference_in_the_data_is_named_alone(author, rows, tmp_path, alter, cause):
    lab = lab_with(tmp_path, alter(rows))
    (difference,) = match(lab.open_bundle(author[1]).manifest, [("people", load_people(lab.workspace, 1))]).differences
    assert cause in difference


def test_a_bundle_holds_no_word_id_or_path_and_no_checksum_that_two_bundles_share(author, tmp_path):
    lab, file = author
    members = contents(file)
    assert members.keys() == {"README.txt", "bundle.json", "plugins/gloom.py"}
    assert re.findall(rf"name\d|filler|cheerful|\bp\d\d\b|{re.escape(str(file.parent))}", str(members)) == []
    first, second = lab.open_bundle(file).manifest, lab.export_bundle(tmp_path / "again.zip", study=1).manifest
    assert not {entry.marks.text for entry in first.people} & {entry.marks.text for entry in second.people}
    assert not {*first.labels[0].values()} & {*second.labels[0].values()}
    assert sorted(entry.order for entry in first.people) != list(range(30))


@pytest.mark.parametrize(
    ("line", "fault"),
    [("{text}", "quotes participant p02"), ("{folder}/words.txt", "this machine's folder"), ("{key}", "holds a key")],
)
def test_a_plugin_that_would_give_something_away_is_not_bundled(rows, tmp_path, monkeypatch, line, fault):
    monkeypatch.setenv("ABLATORY_API_KEY", key := "an-invented-key-for-this-test")
    (tmp_path / "workspace" / "plugins").mkdir(parents=True)
    comment = line.format(text=rows[2]["text"].upper(), folder=tmp_path, key=key)
    (tmp_path / "workspace" / "plugins" / "gloom.py").write_text(f"{GLOOM}# {comment}")
    study = "recipe: mel-linear\nset: {model.encoder: gloom, folds: 2, role: control}\narms: [{name: a}]"
    with pytest.raises(UserError, match=f"The plugin gloom.py .*{fault}"):
        bundled(lab_with(tmp_path, rows), tmp_path, study)
    assert not (tmp_path / "study.zip").exists()


def test_a_preset_an_instrument_a_local_file_a_grid_visits_and_a_test_corpus_all_travel(rows, tmp_path):
    def imported(folder, code):
        visits = [
            {"participant": code(n // 2), "visit": n % 2, "text": row["text"], "DL5": max(row["phq8"], 5)}
            for n, row in enumerate(rows)
        ]
        lab = lab_with(folder, visits[:18])
        import_corpus(lab.workspace, write_table(folder / "later.csv", visits[18:]), "later")
        return lab

    (plugins := tmp_path / "a" / "workspace" / "plugins").mkdir(parents=True)
    (words := tmp_path / "words.txt").write_text("cheerful")
    (plugins / "gloom.py").write_text(GLOOM)
    (plugins / "desk.yaml").write_text(INVENTED)
    (plugins / "cheer.preset.yaml").write_text(f"kind: encoder\nstage: {{name: gloom, words: '{words}'}}")
    study = "recipe: mel-linear\nset: {test_corpus: later, target: desk}\ngrid: {model.encoder: [gloom, cheer]}"
    lab = imported(tmp_path / "a", lambda n: f"p{n:02}")
    file = bundled(lab, tmp_path / "a", study)
    assert ("plugins/desk.yaml" in contents(file), str(tmp_path) in str(contents(file))) == (True, False)

    reviewer = imported(tmp_path / "b", lambda n: f"r{99 - n}")
    with pytest.raises(UserError, match="tested on a second corpus; name it"):
        reviewer.reproduce(file, "people", trust_plugins=True)
    with pytest.raises(UserError, match=r"read words\.txt on its author's machine"):
        reviewer.reproduce(file, "people", "later", trust_plugins=True)
    found = reviewer.reproduce(file, "people", "later", trust_plugins=True, local={"words.txt": words})
    assert (found.matches, found.differences, found.figures[-1].arm) == (True, [], "the grid")

    (plugins / "gloom.py").write_text(GLOOM + "# Edited.")
    with pytest.raises(UserError, match="encoder gloom has changed"):
        lab.export_bundle(file, study=1)


@pytest.mark.slow
def test_transcripts_go_only_to_a_confirmed_host_and_never_with_a_secret_that_the_bundle_names(
    rows, tmp_path, monkeypatch
):
    monkeypatch.setenv("OTHER_PASSWORD", "not-for-any-server")
    keys = []
    with mock_server(lambda _, headers: keys.append(headers["Authorization"]) or completion("Score: 5")) as url:
        lab = lab_with(tmp_path, rows[:8])
        llm = {"name": "server", "url": url, "strategy": "standard"}
        changes = {"llm": llm, "folds": 2, "model.bertscore_model": None, "role": "control"}
        members = contents(bundled(lab, tmp_path, "recipe: llm-score\narms: [{name: a}]", changes))
        manifest = json.loads(members["bundle.json"])
        # A server on this machine passes such a model's requests on, so they need confirming.
        manifest["arms"]["a"]["recipe"]["llm"] |= {"model": "large:cloud", "key_variable": "OTHER_PASSWORD"}
        file = rewritten(tmp_path / "study.zip", members | {"bundle.json": json.dumps(manifest)})
        keys.clear()
        with pytest.raises(UnconfirmedHostError) as refusal:
            lab.reproduce(file, "people")
        assert keys == []
        lab.allow_host(refusal.value.host)
        assert lab.reproduce(file, "people").matches
    assert keys and "not-for-any-server" not in str(keys)


HUB_ENCODER = """
import numpy as np
from ablatory.core import Pretrained, TextEncoder, hookimpl

class Counter(TextEncoder):
    name = "counter"
    model: str = "someone/tiny"

    def pretrained(self):
        return [Pretrained(self.model)]

    def encode(self, text):
        return np.array([[text.count((Pretrained(self.model).folder() / "word.txt").read_text())]])

@hookimpl
def ablatory_encoders():
    return [Counter]
"""


@pytest.mark.slow
def test_a_model_is_held_to_its_revision_and_one_that_cannot_be_had_is_named(rows, tmp_path, monkeypatch):
    repository, old, new = tmp_path / "hub" / "models--someone--tiny", "a" * 40, "b" * 40
    for revision, word in ((old, "gloomy"), (new, "filler1")):
        (folder := repository / "snapshots" / revision).mkdir(parents=True)
        (folder / "config.json").write_text("{}")
        (folder / "word.txt").write_text(word)
        save_file({"weight": np.zeros(1)}, folder / "model.safetensors")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(old)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    (tmp_path / "workspace" / "plugins").mkdir(parents=True)
    (tmp_path / "workspace" / "plugins" / "counter.py").write_text(HUB_ENCODER)
    lab = lab_with(tmp_path, rows)
    study = "recipe: mel-linear\nset: {model.encoder: counter, folds: 2, role: control}\narms: [{name: a}]"
    file = bundled(lab, tmp_path, study)
    (repository / "refs" / "main").write_text(new)
    assert lab.reproduce(file, "people", trust_plugins=True).differences == []
    (repository / "snapshots" / old / "model.safetensors").unlink()
    found = lab.reproduce(file, "people", trust_plugins=True)
    assert not found.matches
    assert messages(found, "model revision") == [f"someone/tiny was at revision {old}, and only {new} could be had."]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"plugins/../../outside.py": "1"}, "has no place"),
        ({"/plugins/outside.py": "1"}, "has no place"),
        ({"plugins/..\\outside.py": "1"}, "has no place"),
        ({"allowed-hosts.txt": "elsewhere"}, "has no place"),
        ({"plugins/GLOOM.py": "1"}, "two files of one name"),
        ({"plugins/big.py": "#" * 2_000_000}, "far larger"),
        ({"README.txt": " " * 60_000_000}, "would unpack"),
        ({"plugins/gloom.py": "# coding: utf-7\n# +AAo-print(1)"}, "not written in UTF-8"),
        ({"bundle.json": "[" * 100_000}, "damaged"),
        ({"bundle.json": "{}"}, "is wrong at 'study'"),
        ({"bundle.json": '{"format": 2}'}, "later release"),
    ],
    ids=range(11),
)
def test_a_malformed_archive_is_refused(author, tmp_path, members, cause):
    with pytest.raises(UserError, match=cause):
        author[0].open_bundle(rewritten(tmp_path / "bad.zip", contents(author[1]) | members))


def test_a_cut_off_file_is_refused_and_hidden_code_is_spelt_out(author, tmp_path):
    lab, file = author
    (tmp_path / "cut.zip").write_bytes(to_bytes(lab.open_bundle(file))[:-200])
    with pytest.raises(UserError, match="damaged"):
        lab.open_bundle(tmp_path / "cut.zip")
    hiding = rewritten(tmp_path / "hiding.zip", contents(file) | {"plugins/gloom.py": "act()\r# fine\x1b[2K"})
    assert lab.open_bundle(hiding).shown_plugins() == {"gloom.py": "act()\n# fine\\x1b[2K"}
