"""A verdict is against the planned reference, corrected for the planned arms, and the same wherever it is shown."""

import re
import time

import numpy as np
import pytest
from own_plugins import write_own_plugin

from ablatory.core import UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.experiment.plan import make_plan
from ablatory.core.experiment.provenance import account_of_fitting
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import changed_recipe, prepare_study
from ablatory.core.lab.people import participants_of
from ablatory.core.lab.results import arms_of
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.reporting import wording
from ablatory.core.statistics.differences import difference
from ablatory.core.workspace.results import load_predictions
from ablatory.plugins.encoders.mel import MelStatistics
from ablatory.ui.cli.app import Invocation
from ablatory.ui.cli.results import compare
from helpers import planted_rows, read_table, run_here, work_in_this_process, write_table


@pytest.fixture
def lab(workspace, planted, monkeypatch):
    """Its runs stay queued until a test carries them out."""
    monkeypatch.setattr(jobs, "_spawn", lambda *_: None)
    monkeypatch.setattr(jobs, "mark_dead_runs", lambda _: None)
    return Lab(workspace.folder)


def launched(lab, *arms, changes=None, corpus="planted"):
    arms = tuple(arm if isinstance(arm, Arm) else Arm(name=arm, recipe=arm) for arm in arms)
    return prepare_study(lab.workspace, Study(recipe="tfidf", arms=arms), corpus, changes, "mine").start()


def finished(lab, *arms, **options):
    started = launched(lab, *arms, **options)
    work_in_this_process(lab.workspace, sorted({run.id for run in started.runs.values() if run.is_active}))
    return started


def p_values(comparison):
    return {entry.name: gap.p for entry, gap in comparison.tested}


def uncorrected(lab, first, other):
    return difference(
        load_predictions(lab.workspace, lab.result(first.id)),
        load_predictions(lab.workspace, lab.result(other.id)),
        "mae",
    ).p


def test_no_arm_takes_the_place_of_a_reference_that_is_unfinished_or_deleted(lab, tmp_path):
    def withheld(comparison):
        assert [entry.name for entry in comparison.scored] == ["tfidf", "sex"]
        assert not comparison.reference and not any(entry.difference for entry in comparison.entries)
        lab.export_comparison(comparison, tmp_path / "table.csv")
        assert comparison.withheld in read_table(tmp_path / "table.csv")[0]["notes"]
        with pytest.raises(UserError, match="no verdicts"):
            lab.export_comparison(comparison, tmp_path / "forest.pdf")
        return comparison.withheld

    launched(lab, "mean", "tfidf", "sex")
    work_in_this_process(lab.workspace, [2, 3])
    for status, advice in (("running", "when it has finished"), ("failed", "resume run 1"), ("cancelled", "resume")):
        lab.workspace.runs.update(1, [lab.result(1).status], status=status)
        for comparison in (lab.comparison(study=1), lab.comparison([1, 2, 3])):
            assert all(words in withheld(comparison) for words in ("reference, mean,", status, advice))
    assert "difference_verdict" not in lab.compare([1, 2, 3])
    with pytest.raises(UserError, match="Run 1 has no metrics"):
        compare(Invocation(lab.folder, as_json=True), ["1", "2"])
    lab.delete_run(1)
    assert "mean, was deleted; launch the study again" in withheld(lab.comparison(study=1))
    again = finished(lab, "mean", "tfidf", "sex")
    assert (again.reused, lab.comparison(study=again.study).reference.name) == ({"tfidf", "sex"}, "mean")
    refused = finished(lab, "language", "tfidf", "sex")
    assert "language, could not be run" in withheld(lab.comparison(study=refused.study))


def test_a_verdict_is_corrected_for_every_planned_arm_from_the_start_and_after_a_deletion(lab):
    runs = launched(lab, "mean", "tfidf", "sex", "length", "language", "mel-linear").runs
    work_in_this_process(lab.workspace, [1, 2])
    seen = [p_values(lab.comparison(study=1))["tfidf"]]
    # Four arms beside the reference. The one that was refused at launch could never give a verdict.
    assert seen[0] == pytest.approx(4 * uncorrected(lab, runs["mean"], runs["tfidf"]))
    for step in (lambda: lab.cancel(3), lambda: work_in_this_process(lab.workspace, [4, 5]), lambda: lab.delete_run(3)):
        step()
        comparison = lab.comparison(study=1)
        seen.append(p_values(comparison)["tfidf"])
        assert comparison.family == 4
    assert seen == sorted(seen, reverse=True)
    assert comparison.absent["sex"] == "Its run was deleted."
    for run in (1, 2, 4, 5):
        lab.delete_run(run)
    assert lab.studies() == []


def test_identical_arms_and_runs_are_run_once_and_counted_once(lab):
    twins = (Arm(name="mean again", recipe="mean"), Arm(name="tfidf again", set={"folds": 5}))
    runs = finished(lab, "mean", "tfidf", *twins).runs
    expected = pytest.approx(uncorrected(lab, runs["mean"], runs["tfidf"]))
    comparison = lab.comparison(study=1)
    assert (lab.workspace.runs.count(), p_values(comparison)) == (2, {"tfidf": expected})
    assert [entry.same_as for entry in comparison.entries] == [None, None, "mean", "tfidf"]
    work_in_this_process(lab.workspace, [lab.run("tfidf", "planted", wait=False)])
    assert [*p_values(lab.comparison([1, 1, 2, 3, 2])).values()] == [expected]
    assert lab.compare([2, 3]).loc[1, ["difference_value", "difference_verdict"]].tolist() == [0, "cannot tell"]


def test_a_study_that_is_run_again_without_someone_keeps_its_plan(lab):
    finished(lab, "mean", "tfidf", "sex", changes={"folds": 3, "exclude": "p01"})
    lab.delete_run(1)
    work_in_this_process(lab.workspace, lab.delete_participant("planted", "p01", rerun=True).runs_started)
    comparison = lab.comparison(study=2)
    assert (comparison.reference, comparison.family, comparison.changes) == (None, 2, {"folds": 3})
    assert "p01" not in str([entry.run.changes for entry in comparison.entries])


def test_a_runs_own_verdicts_are_corrected_and_agree_with_its_study(lab, tmp_path):
    noise = np.random.default_rng(0).integers(-3, 4, 40)
    rows = [
        row | {"phq8": int(np.clip(row["phq8"] + n, 0, 24))}
        for row, n in zip(planted_rows(tmp_path), noise, strict=True)
    ]
    lab.import_corpus(write_table(tmp_path / "noisy.csv", rows), "noisy")
    model = Arm(name="model", set={"role": "method"})
    work_in_this_process(lab.workspace, [lab.run("tfidf", "noisy", {"role": "method"}, wait=False)])
    alone = {control["name"]: control["difference"]["p"] for control in lab.result(1).controls}
    assert "corrected for 4 comparisons (Holm)." in wording.control_correction(lab.result(1))

    unrun = (Arm(name=f"seed {seed}", set={"seed": seed}) for seed in range(60))
    runs = launched(lab, model, "sex", "mean", *unrun, corpus="noisy").runs
    work_in_this_process(lab.workspace, [runs["sex"].id, runs["mean"].id])
    assert alone["sex"] >= 2 * uncorrected(lab, runs["sex"], runs["model"])
    in_study = p_values(lab.comparison(study=1))
    shown = {control["name"]: control["difference"]["p"] for control in lab.result(1).controls}
    assert (shown["sex"], shown["guessing"], shown["tfidf"]) == (in_study["sex"], in_study["mean"], alone["tfidf"])
    assert shown["guessing"] > alone["guessing"]
    assert "those of the study mine instead" in wording.control_correction(lab.result(1))


def test_a_metric_that_some_runs_lack_leaves_only_those_without_a_figure(lab):
    runs = [lab.run("tfidf", "planted", changes, wait=False) for changes in ({}, {"target": "depressed"})]
    work_in_this_process(lab.workspace, runs)
    for metric in ("mae", "uar"):
        assert lab.comparison(runs, metric).entries[1].difference.reason == "They predict different targets."
    with pytest.raises(UserError, match="no metric named 'nonsense'"):
        lab.comparison(runs, "nonsense")


def test_time_leaves_out_the_extraction_that_the_first_arm_did_for_all(lab, monkeypatch):
    clock, encode, hours = time.perf_counter, MelStatistics.encode, []
    for name in ("monotonic", "perf_counter"):
        monkeypatch.setattr(time, name, lambda: clock() + 3600 * len(hours))
    monkeypatch.setattr(MelStatistics, "encode", lambda *given: hours.append(1) or encode(*given))
    started = finished(lab, "mel-linear", Arm(name="again", recipe="mel-linear", set={"seed": 1}))
    assert lab.result(1).seconds > 3600 > lab.compare(study=1)["seconds"].max()
    assert [step["computed"] for step in arms_of(lab.workspace, finished(lab, "mel-linear"))["mel-linear"].steps] == [0]
    assert [step["computed"] for step in arms_of(lab.workspace, started)["mel-linear"].steps] == [40]


def test_changes_are_kept_with_a_study_and_with_each_run(lab):
    finished(lab, "mean", Arm(name="other", set={"seed": 1}), changes={"folds": 3, "exclude": ("p01",)})
    assert "Changes to every arm: folds = 3." in wording.notes(lab.comparison(study=1))
    assert wording.changes(lab.result(2)) == "Changed from tfidf: folds = 3, seed = 1, exclude = [p01]."
    assert wording.changes(lab.result(lab.run("mean", "planted", wait=False))) == ""


def test_what_differs_names_a_default_an_empty_setting_edited_code_and_another_corpus(workspace, planted, tmp_path):
    def differing(*runs):
        return [*wording.differing(lab.comparison([run.id for run in runs])).values()]

    lab, quick = Lab(workspace.folder), {"role": "control", "folds": 2, "repeats": 1}
    words, pairs = (run_here(workspace, "tfidf", planted, quick | own) for own in ({}, {"model.ngrams": 2}))
    assert differing(words, pairs) == ["model.ngrams = 1", "model.ngrams = 2"]
    for stored, said in (({}, "(not recorded)"), ({"ngrams": ""}, "(empty)")):
        model = {key: value for key, value in words.recipe["model"].items() if key != "ngrams"} | stored
        workspace.runs.update(words.id, ["finished"], recipe=words.recipe | {"model": model})
        assert differing(words, pairs) == [f"model.ngrams = {said}", "model.ngrams = 2"]

    write_own_plugin(workspace)
    before = run_here(workspace, "flat", planted, quick)
    write_own_plugin(workspace, answer="7.0")
    then, now = differing(before, run_here(workspace, "flat", planted, quick))
    assert then != now and all(re.fullmatch(r"version of model flat = 1 \w{12}", own) for own in (then, now))

    import_corpus(lab.workspace, write_table(tmp_path / "other.csv", planted_rows(tmp_path, 12)), "other")
    elsewhere = run_here(workspace, "tfidf", "other", quick | {"model.ngrams": 2})
    assert differing(pairs, elsewhere) == ["corpus = planted", "corpus = other"]
    assert "The runs are on different corpora: planted, other." in wording.notes(
        lab.comparison([pairs.id, elsewhere.id])
    )


def test_the_published_protocol_speaks_of_copies_only_where_the_run_made_some(workspace, planted):
    lab = Lab(workspace.folder)
    for changes, said in (({"augment": None}, "this run has none"), ({}, "Augmented copies are made first")):
        plan = make_plan(
            changed_recipe(lab.registry, "ciedep-net", changes),
            lab.registry,
            participants_of(lab.workspace, lab.corpus(planted)),
        )
        assert said in account_of_fitting(plan, {})["protocol"]
