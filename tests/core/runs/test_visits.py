"""Whole runs on the simulated study, whose truth is known."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from scipy.stats import pearsonr
from simulated import SITES, VISITS, simulated_rows, simulated_study

from ablatory.core import UserError, person_of
from ablatory.core.catalogue import import_corpus, load_people
from ablatory.core.experiment.audit import shuffle
from ablatory.core.lab import Lab
from ablatory.core.lab.people import participants_of
from ablatory.core.lab.results import subgroups_of
from ablatory.core.workspace.results import load_predictions
from helpers import prepare, run_here, write_table


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / "workspace")


@pytest.fixture
def add(lab, tmp_path):
    def add(rows, name="study"):
        return import_corpus(
            lab.workspace, write_table(tmp_path / name / "labels.csv", rows), name, approve=lambda _: True
        )

    return add


def run_on(lab, tmp_path, mode, changes=None):
    import_corpus(lab.workspace, simulated_study(tmp_path / mode, mode), mode)
    return run_here(lab.workspace, "tfidf", mode, {"role": "method"} | (changes or {}))


def plan_of(lab, changes=None, corpus="study"):
    return prepare(lab.workspace, "tfidf", corpus, changes).plans["tfidf"]


def control(run, name):
    return next(own for own in run.controls if own["name"] == name)


def assert_nobody_is_on_two_sides(plan):
    for fold in plan.folds:
        sides = [set(map(person_of, side)) for side in (fold.train, fold.validation, fold.test)]
        assert sum(map(len, sides)) == len(set().union(*sides))


def test_labels_that_differ_by_site_alone_fool_plain_folds_and_not_a_site_left_out(lab, tmp_path):
    plain, apart = run_on(lab, tmp_path, "site"), run_on(lab, tmp_path, "site", {"leave_out": "site"})
    assert plain.metrics["r"]["low"] > 0.8 and control(plain, "guessing")["difference"]["verdict"] == "better"
    assert apart.metrics["r"]["low"] < 0 and control(apart, "guessing")["difference"]["verdict"] == "cannot tell"
    assert (plain.between_people["verdict"], apart.between_people["verdict"]) == ("better", "cannot tell")
    sites = {row["participant"]: row["site"] for row in simulated_rows()}
    assert {
        (sites[row["participant"]], row["fold"])
        for row in load_predictions(lab.workspace, lab.result(apart.id)).records()
    } == {(site, fold) for fold, site in enumerate(SITES)}
    by_site = next(
        own
        for own in subgroups_of(lab.workspace, apart, load_predictions(lab.workspace, lab.result(apart.id)), ["r"])
        if own.attribute == "site"
    )
    assert by_site.people == dict.fromkeys(SITES, 40)
    assert all(own["low"] < 0 for own in by_site.groups.values())


def test_a_planted_change_is_found_and_its_figures_are_those_of_the_exported_predictions(lab, tmp_path):
    run = run_on(lab, tmp_path, "change")
    assert (run.people, run.visits, run.within_people["people"], run.within_people["visits"]) == (120, 360, 120, 240)
    assert run.within_people["verdict"] == run.within_people["against_no_change"]["verdict"] == "better"
    rows = lab.predictions(run.id)
    truth, made = (
        rows.pivot(index="participant", columns="visit", values=own)[[*VISITS]].to_numpy()
        for own in ("truth", "prediction")
    )
    changes = np.diff(truth).ravel(), np.diff(made).ravel()
    assert run.within_people["metrics"]["r"]["value"] == pytest.approx(pearsonr(*changes)[0])
    folds = rows.groupby("participant").fold.first().to_numpy()
    by_fold = [pearsonr(truth[folds == fold].mean(1), made[folds == fold].mean(1))[0] for fold in set(folds)]
    assert run.between_people["metrics"]["r"]["value"] == pytest.approx(np.mean(by_fold))
    last = control(run, "same as last visit")
    assert (last["visits"], last["metrics"]["mae"]["value"]) == (240, pytest.approx(np.abs(changes[0]).mean()))
    assert last["difference"]["value"] == pytest.approx(np.abs(made - truth)[:, 1:].mean() - np.abs(changes[0]).mean())


def test_a_change_of_class_is_found(lab, tmp_path):
    run = run_on(lab, tmp_path, "signal", {"target": "depressed"})
    assert run.within_people["verdict"] == run.between_people["verdict"] == "better"


def test_nothing_is_found_in_labels_that_are_constant_for_a_person_and_random_between_people(lab, tmp_path):
    run = run_on(lab, tmp_path, "constant")
    assert run.metrics["r"]["low"] < 0 and abs(run.metrics["ccc"]["value"]) < 0.1
    assert "better" not in [own["difference"]["verdict"] for own in run.controls]
    assert run.between_people["verdict"] == "cannot tell"
    assert control(run, "same as last visit")["difference"]["verdict"] == "worse"
    assert (run.within_people["verdict"], run.within_people["metrics"]) == ("cannot tell", {})


@pytest.mark.parametrize("changes", [{"repeats": 2}, {"protocol": "holdout"}, {"protocol": "official"}])
def test_a_persons_visits_and_their_twins_stay_on_one_side(lab, add, changes):
    rows = simulated_rows(people=30)
    rows[4]["text"] = rows[87]["text"]
    add([row | {"split": "test" if row["participant"] > "s024" else "train"} for row in rows])
    plan = plan_of(lab, changes)
    assert_nobody_is_on_two_sides(plan)
    # Their twin is in the test split.
    assert {f"s001 @ {visit}" for visit in VISITS} <= plan.excluded.keys()


def test_someone_seen_at_two_sites_is_in_one_fold_which_holds_one_site(lab, add):
    rows = simulated_rows(people=12)
    rows[0]["site"] = "Cardiff"
    add([row | {"site": ""} if row["participant"] == "s001" else row for row in rows])
    plan = plan_of(lab, {"leave_out": "site", "repeats": 2})
    assert_nobody_is_on_two_sides(plan)
    sites = {person.id: person.labels["site"] for person in plan.people}
    for fold in plan.folds:
        (site,) = {sites[one] for one in fold.test}
        assert site not in {sites[one] for one in fold.train + fold.validation}
    assert list(plan.excluded) == ["s001 @ baseline", "s001 @ week 12", "s001 @ week 4", "s000 @ baseline"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"leave_out": "cite"}, "site"),
        ({"leave_out": "depressed"}, "follows from it"),
        ({"leave_out": "device"}, "the same device"),
        ({"leave_out": "site", "protocol": "holdout"}, "use the cv protocol"),
    ],
)
def test_a_column_that_cannot_be_left_out_is_refused(lab, add, changes, message):
    add([row | {"device": "phone"} for row in simulated_rows(people=12)])
    with pytest.raises(UserError, match=message):
        plan_of(lab, changes)


def test_a_person_or_one_visit_can_be_excluded(lab, add):
    add(simulated_rows(people=12))
    excluded = plan_of(lab, {"exclude": "s000, s001 @ week 4"}).excluded
    assert excluded.keys() == {*(f"s000 @ {visit}" for visit in VISITS), "s001 @ week 4"}


def test_another_visit_of_someone_who_was_trained_on_is_not_tested_in_another_corpus(lab, add):
    rows = simulated_rows(people=20)
    add([row for row in rows[:36] if row["visit"] == "baseline"])
    add([row for row in rows[30:] if row["visit"] != "baseline"], "later")
    plan = plan_of(lab, {"test_corpus": "later"})
    assert set(map(person_of, plan.excluded)) == {"s010", "s011"}
    assert_nobody_is_on_two_sides(plan)


def test_the_audit_shuffles_whole_courses_between_people(lab, add):
    add(simulated_rows(people=20))
    plan = plan_of(lab)
    before, after = (
        [tuple(own.values[f"s{n:03} @ {visit}"] for visit in VISITS) for n in range(20)]
        for own in (plan, shuffle(plan, 0))
    )
    assert before != after and sorted(before) == sorted(after)


def test_deleting_a_person_takes_all_their_visits_until_they_are_readmitted(lab, add):
    rows = simulated_rows(people=12)
    (
        add(rows),
        run_here(lab.workspace, "tfidf", "study", {"exclude": "s003 @ week 4"}),
        participants_of(lab.workspace, lab.corpus("study")),
    )
    with pytest.raises(UserError, match="name s003"):
        lab.delete_participant("study", "s003 @ baseline")
    lab.delete_participant("study", "s003")
    with closing(sqlite3.connect(lab.workspace.database.path)) as database:
        assert "s003" not in "".join(database.iterdump())
    renamed = [row | {"visit": f"{row['visit']} again"} for row in rows]
    assert len(load_people(lab.workspace, add(renamed).id)) == 33
    lab.readmit("study", "s003")
    assert len(load_people(lab.workspace, add(rows).id)) == 36


def test_change_has_no_verdict_where_people_return_at_one_site_alone(lab, add):
    add([row for row in simulated_rows(people=24) if row["visit"] == "baseline" or row["site"] == "Bristol"])
    change = run_here(lab.workspace, "tfidf", "study", {"leave_out": "site"}).within_people
    assert (change["people"], change["p"]) == (8, None) and change["reason"].startswith("Only one site")


def test_a_run_finishes_where_so_few_people_return_that_some_folds_have_no_second_visit(lab, add):
    add([row for row in simulated_rows(people=40) if row["visit"] == "baseline" or row["participant"] < "s007"])
    run = run_here(lab.workspace, "tfidf", "study", {"repeats": 4})
    rows = lab.predictions(run.id)
    assert rows[rows.visit == "week 4"].groupby("repeat").fold.nunique().nunique() > 1
    last = control(run, "same as last visit")
    assert last["people"] == 7 and last["difference"]["low"] < last["difference"]["value"] < last["difference"]["high"]
