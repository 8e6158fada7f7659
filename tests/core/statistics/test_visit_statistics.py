from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

from ablatory.core import Target
from ablatory.core.statistics.change import same_as_last_visit, within_people
from ablatory.core.statistics.differences import difference
from ablatory.core.statistics.divisions import Division
from ablatory.core.statistics.predictions import Predictions
from ablatory.core.statistics.subgroups import break_down
from ablatory.plugins.models.linear import errors_without_each_person

NUMBER = Target(name="y", task="regression")


def predictions(people, truth, scores, folds, target=NUMBER):
    outputs = np.reshape(scores, (1, len(people), -1))
    return Predictions(target, people, np.array(truth, dtype=float), np.array([folds]), outputs, outputs)


@pytest.mark.parametrize("folds", [1, 5])
def test_visits_that_only_repeat_each_person_add_no_certainty(folds):
    truth, first, second = np.random.default_rng(0).normal(size=(3, 30))
    results = []
    for visits in (1, 3):
        people = [f"p{n:02} @ {visit}" for n in range(30) for visit in range(visits)]
        runs = [
            predictions(people, *(np.repeat(own, visits) for own in (truth, scores, np.arange(30) % folds)))
            for scores in (first, second)
        ]
        (groups,) = break_down(runs[0], {one: {"sex": "fm"[int(one[1:3]) % 2]} for one in people}, ["bias"])
        gap = difference(*runs, "mae")
        results.append(
            [*runs[0].metrics()["r"].values(), gap.low, gap.p, *groups.gap.values(), *groups.people.values()]
        )
        assert len(runs[0].one_visit_each().people) == runs[0].one_visit_each().person_count == 30
    assert results[0] == pytest.approx(results[1])


def test_a_lead_at_one_site_alone_is_no_verdict_however_often_it_is_repeated():
    random, sites = np.random.default_rng(0), np.repeat([0, 1, 2], [80, 30, 10])
    people, noise = [f"p{n}" for n in range(120)], random.normal(0, 0.1, (2, 120))

    def verdict(leads, repeats):
        runs = (predictions(people, np.zeros(120), own, sites) for own in 5 + noise - [np.zeros(120), leads])
        repeated = [
            replace(
                run,
                division=Division(5, column="site"),
                folds=run.folds.repeat(repeats, 0),
                outputs=run.outputs.repeat(repeats, 0),
            )
            for run in runs
        ]
        return difference(*repeated, "mae").verdict

    assert [verdict(3.0 * (sites == 0), 1), verdict(3.0 * (sites == 0), 20)] == ["cannot tell"] * 2
    assert verdict(np.ones(120), 1) == "better"


def test_change_of_class_in_a_worked_example():
    places = {"a @ 10": 2, "a @ 2": 0, "a @ 3": 1, "b @ 1": 0, "b @ 2": 1, "b @ 3": 2, "c @ 1": 0}
    truth, chances = [0, 0, 1, 1, 1, 0, 1], np.array([0.4, 0.1, 0.3, 0.9, 0.8, 0.2, 0.5])
    target = Target(name="y", task="classification", classes=(False, True))
    run = predictions([*places], truth, np.column_stack([1 - chances, chances]), [0] * 7, target)
    # a rises rightly and then rises wrongly, and b falls rightly.
    found = within_people(run, places)
    assert (found["people"], found["visits"], found["metrics"]["direction"]["value"]) == (2, 3, pytest.approx(2 / 3))
    last, later = same_as_last_visit(run, places)
    assert dict(zip(later.people, last.decisions(), strict=True)) == {"a @ 3": 0, "a @ 10": 1, "b @ 2": 1, "b @ 3": 1}


@pytest.mark.parametrize(("width", "form"), [(4, np.array), (60, np.array), (60, csr_matrix)])
def test_ridge_chooses_its_penalty_as_refitting_without_each_person_would(width, form):
    random = np.random.default_rng(0)
    matrix, labels, people = random.normal(size=(30, width)), random.normal(size=30), random.integers(12, size=30)
    refitted = [
        np.mean((cross_val_predict(Ridge(own), matrix, labels, groups=people, cv=LeaveOneGroupOut()) - labels) ** 2)
        for own in (0.001, 1, 100)
    ]
    assert errors_without_each_person(form(matrix), labels, people, (0.001, 1, 100)) == pytest.approx(refitted)
