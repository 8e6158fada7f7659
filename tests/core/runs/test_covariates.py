"""Covariates beside any model, and the study of what speech adds to them."""

import numpy as np
import pytest
from simulated import simulated_rows
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge

from ablatory.core import Example, Fitted, FoldData, Labelled, Model, Schedule, Stacking, Target, UserError, jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.stages.stacking.blending import fit_blend
from ablatory.core.stages.stacking.covariates import Covariate
from ablatory.plugins.models.mean import Mean
from helpers import planted_rows, work_in_this_process, write_table

NUMBER, CLASSES = Target(name="y", task="regression"), Target(name="y", task="classification", classes=(0, 1, 2, 3))
RANDOM = np.random.default_rng(0)
COLUMNS, SIGNAL, NOISE = RANDOM.normal(size=(90, 3)), RANDOM.normal(size=90), RANDOM.normal(size=90)


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setattr(jobs, "_spawn", work_in_this_process)
    return Lab(tmp_path / "workspace")


def imported(lab, rows):
    import_corpus(lab.workspace, write_table(lab.folder.parent / "labels.csv", rows), "study")
    return "study"


def test_the_blend_is_scikit_learns_regression_and_never_turns_a_model_around():
    labels = 10 + COLUMNS @ [1, -2, 0] + 0.8 * SIGNAL + NOISE
    alone = fit_blend(COLUMNS, labels, NUMBER, 30)
    np.testing.assert_allclose(alone.slopes[:, 0], Ridge(30).fit(COLUMNS, labels).coef_, atol=1e-3)
    both = fit_blend(COLUMNS, labels, NUMBER, 0, SIGNAL[:, None, None])
    theirs = LinearRegression().fit(np.column_stack([COLUMNS, SIGNAL]), labels)
    np.testing.assert_allclose([*both.slopes[:, 0], *both.shares], theirs.coef_, atol=1e-3)
    assert fit_blend(COLUMNS, labels, NUMBER, 0, -SIGNAL[:, None, None]).shares == 0


def test_the_blend_of_classes_is_scikit_learns_even_where_a_class_is_absent():
    labels = np.array([0.0, 1, 3])[np.digitize(COLUMNS[:, 0] + NOISE, [-1, 1])]
    theirs = LogisticRegression(C=1 / 3, class_weight="balanced", tol=1e-8).fit(COLUMNS, labels).predict_proba(COLUMNS)
    ours = fit_blend(COLUMNS, labels, CLASSES, 3).outputs(COLUMNS, CLASSES)
    np.testing.assert_allclose(ours[:, [0, 1, 3]], theirs, atol=1e-3)


def holding(values, name="site"):
    return [Example(f"p{at}", attributes={} if value is None else {name: value}) for at, value in enumerate(values)]


def test_codes_are_categories_and_what_is_unknown_or_new_is_the_average():
    site = Covariate.learn("site", holding([1, 2, 7] * 4 + [None]))
    assert site.levels == ["1", "2", "7"]
    np.testing.assert_allclose(site.columns(holding([2.0, 9, None])), [[-1 / 3, 2 / 3, -1 / 3], [0] * 3, [0] * 3])
    assert "No training person had the site '9'" in site.caution(*holding([9]))
    assert Covariate.learn("site", holding([None] * 5)).columns(holding(["new"])).shape == (1, 0)
    age = Covariate.learn("age", holding(range(20, 40), "age"))
    np.testing.assert_array_equal(*age.columns(holding([39, 400], "age")))
    with pytest.raises(UserError, match="'old' is not a number"):
        age.columns(holding(["old"], "age"))


class Remembering(Fitted):
    def __init__(self, known):
        self.known = known

    def predict(self, examples):
        assert not any(example.attributes for example in examples)
        return np.array([[self.known.get(example.person, 0.0)] for example in examples])


class Memory(Model):
    """An outside plugin that knows the people whom it has met, and nothing else."""

    name = "memory"

    def fit(self, data):
        met = data.train + data.validation + data.whole
        return Remembering({e.person: label for e, label in zip(met.examples, met.labels, strict=True)})


def test_no_visit_or_copy_of_a_person_is_seen_by_the_model_that_predicts_them():
    rows = [(person, visit, copy) for person in range(30) for visit in (1, 2) for copy in (0, 1)]
    examples = [Example(f"p{p} @ {visit}", attributes={"age": 20.5 + p}, copy=copy) for p, visit, copy in rows]
    whole = Labelled(examples, np.array([NOISE[person] for person, *_ in rows]))
    data = FoldData(whole.take(range(96)), whole.take(range(96, 120)), whole, NUMBER, Schedule(), 0)
    joined, alone = (Stacking({"own": model}, ["age"]).fit(data) for model in (Memory(), Mean()))
    np.testing.assert_allclose(joined.predict(examples), alone.predict(examples), atol=1e-4)
    assert joined.state() is None


@pytest.mark.parametrize(("mode", "verdict"), [("site", "cannot tell"), ("signal", "better")])
def test_speech_adds_nothing_where_it_only_betrays_the_site_and_a_planted_signal_is_found(lab, mode, verdict):
    study = lab.added_value(imported(lab, simulated_rows(mode)), changes={"repeats": 1})
    comparison = lab.comparison(study=study)
    alone, joined = comparison.entries
    assert lab.studies()[0][0].name == "What does speech add to age, sex and site?"
    assert joined.difference.verdict == verdict
    assert (alone.run.metrics["r"]["value"] > 0.85) == (mode == "site")


def test_a_site_that_is_left_out_gets_the_average_and_people_without_speech_leave_both_arms(lab):
    rows = simulated_rows("site", 45, visits=1)
    rows[0] |= {
        "text": "",
        "transcript": write_table(lab.folder.parent / "t.csv", [{"speaker": "interviewer", "text": "Well?"}]).name,
    }
    rows[1]["age"] = ""
    run = lab.run("tfidf", imported(lab, rows), {"covariates": "age, site", "leave_out": "site", "role": "method"})
    found = lab.result(run)
    assert found.metrics["r2"]["value"] < 0
    assert "covariates" in [control["name"] for control in found.controls]
    assert "There is no age for 1 person" in " ".join(found.notices)
    alone, joined = lab.comparison(study=lab.added_value(run=run)).entries
    assert (alone.run.people, joined.run.people, joined.difference.verdict) == (44, 44, "cannot tell")


def test_covariates_are_saved_with_the_model_and_asked_for(lab, tmp_path):
    corpus = imported(lab, simulated_rows("site", 45, visits=1))
    lab.export(lab.run("tfidf", corpus, {"covariates": ["age", "site"], "folds": 2}), model=tmp_path / "model")

    def scored(**labels):
        return lab.predict(tmp_path / "model", text="I am tired and hopeful", labels=labels)

    with pytest.raises(UserError, match="also needs age, site"):
        scored()
    low, high, new = (scored(age="40", site=site) for site in ("Aberdeen", "Cardiff", "Dundee"))
    assert [low.prediction, new.prediction, high.prediction] == pytest.approx([5, 11, 17], abs=2)
    assert "No training person had the site 'Dundee'" in new.notices[0]
    assert "age, which is not known" in scored(age="", site="Bristol").notices[0]


def test_classes_are_predicted_from_both(lab, tmp_path):
    study = lab.added_value(imported(lab, planted_rows(tmp_path)), "sex", {"target": "depressed", "repeats": 1})
    alone, joined = (entry.run.metrics["uar"]["value"] for entry in lab.comparison(study=study).entries)
    assert alone < 0.65 and joined > 0.8


@pytest.mark.parametrize(
    ("target", "covariates", "refusal"),
    [
        ("phq8", "phq8", "away"),
        ("phq8", "depressed", "away"),
        ("phq8", "wellbeing", "away"),
        ("phq8", "band", "away"),
        ("phq8", "first, second", "worked out from first, second"),
        ("depressed", "wellbeing", "away"),
        ("depressed", "band", "away"),
        ("phq8", "postcode", "too many to be categories"),
        ("phq8", "sexx", "did you mean 'sex'"),
    ],
)
def test_a_covariate_that_gives_the_target_away_is_refused_whatever_it_is_called(
    lab, tmp_path, target, covariates, refusal
):
    rows = planted_rows(tmp_path)
    for at, row in enumerate(rows):
        row |= {"wellbeing": 100 - row["phq8"] ** 2, "band": "abcde"[row["phq8"] // 5], "postcode": f"X{at}"}
        row |= {"first": at % 13, "second": row["phq8"] - at % 13}
    prepare_run(lab.workspace, "tfidf", imported(lab, rows), {"target": target, "covariates": "sex, first"})
    with pytest.raises(UserError, match=refusal):
        prepare_run(lab.workspace, "tfidf", "study", {"target": target, "covariates": covariates})


def test_a_few_peoples_ages_do_not_become_codes_by_recurring_at_their_visits():
    visits = [Example(f"p{age} @ {visit}", attributes={"age": age}) for age in range(20, 65, 5) for visit in range(3)]
    assert Covariate.learn("age", visits).spread[:3] == [20, 60, 40]
