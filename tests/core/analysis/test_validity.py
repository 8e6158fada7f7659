import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from ablatory.core.analysis.review import choose_scorer
from ablatory.core.analysis.review_changes import Change, enter
from ablatory.core.analysis.validity import discreet, validities
from ablatory.core.catalogue import import_corpus
from ablatory.core.statistics import psychometrics
from helpers import run_here, write_table

# Reads a number from the first text, and overstates it.
HIGH = """
from ablatory.core import Assessment, Strategy, hookimpl

class High(Strategy):
    name = "high"

    def assess(self, turns, model):
        return Assessment(score=0.5 + float(turns[0].text.split()[0]) / 100, summary=turns[0].text)

@hookimpl
def ablatory_strategies():
    return [High]
"""


def test_alpha_is_the_textbooks_and_copes_with_gaps():
    random = np.random.default_rng(0)
    answers = random.normal(size=(400, 1)) + random.normal(size=(400, 5))
    textbook = 5 / 4 * (1 - answers.var(axis=0).sum() / answers.sum(axis=1).var())
    assert psychometrics.cronbach_alpha(answers)["value"] == pytest.approx(textbook)
    answers[random.random(answers.shape) < 0.4] = np.nan
    assert psychometrics.cronbach_alpha(answers)["value"] == pytest.approx(textbook, abs=0.04)
    assert psychometrics.cronbach_alpha(answers[:, :1])["value"] is None


def test_calibration_is_scikit_learns_out_of_fold_line():
    scores, truth = np.random.default_rng(0).normal(size=(2, 50))
    theirs = cross_val_predict(
        LinearRegression(), scores[:, None], truth, cv=PredefinedSplit(folds := np.arange(50) % 5)
    )
    np.testing.assert_allclose(psychometrics.calibrated(truth, scores, folds), theirs)


def test_planted_bias_noise_and_a_second_instrument_are_all_found_with_two_texts_a_person(workspace, tmp_path):
    (workspace.subfolder("plugins") / "high.py").write_text(HIGH)
    random, rows = np.random.default_rng(0), []
    for n in range(90):
        phq9, sex = int(random.integers(3, 25)), "fm"[n % 2]
        said = phq9 + random.normal() * (4 if sex == "m" else 0.3)
        labels = {"participant": f"p{n}", "phq9": phq9, "gad7": phq9 // 3 + random.integers(12), "sex": sex}
        rows += [labels | {"text": text} for text in (f"{said:.3f} is my mood", "I worry" + " a lot" * n)]
    corpus = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "two")
    run_here(
        workspace, "llm-score", "two", {"llm": {"name": "server", "strategy": "high"}, "model.bertscore_model": None}
    )
    (validity,) = validities(workspace, corpus)
    truth, scores = np.array([*validity.points.values()]).T
    anxiety = [next(row["gad7"] for row in rows if row["participant"] == person) for person in validity.points]
    groups = {own.attribute: own for own in validity.groups if own.metric == "mae"}

    assert (len(truth), validity.metrics["bias"]["value"]) == (90, pytest.approx(np.mean(scores - truth)))
    assert abs(validity.calibrated["bias"]["value"]) < 0.3 < 2 < validity.metrics["bias"]["value"]
    assert validity.calibrated["mae"]["high"] < validity.metrics["mae"]["low"]
    other = validity.others["gad7"]
    assert (other.r["value"], other.follows) == (pytest.approx(stats.pearsonr(scores, anxiety)[0]), "its own")
    assert groups["length"].gap["low"] < 0 < groups["sex"].gap["low"]
    assert [*groups["length"].people.values()] == [30, 30, 30]


RATING = """
from ablatory.core import Assessment, Finding, Strategy, hookimpl

class Ones(Strategy):
    name = "ones"

    def assess(self, turns, model):
        findings = [Finding(item=item.key, status="present", rating=1.2) for item in self.questionnaire.items]
        said = Assessment(findings=findings)
        return said.model_copy(update={"score": self.questionnaire.score_of(said.ratings())})

@hookimpl
def ablatory_strategies():
    return [Ones]
"""


def test_a_corrected_item_gives_a_corrected_total_which_a_blind_review_withholds(workspace, tmp_path):
    (workspace.subfolder("plugins") / "ones.py").write_text(RATING)
    rows = [{"participant": f"p{n}", "phq8": n, "text": f"Number {n}."} for n in range(20)]
    corpus = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "few")
    changes = {"llm": {"name": "server", "strategy": "ones"}, "model.bertscore_model": None}
    run_here(workspace, "llm-score", "few", changes)
    enter(workspace, corpus, choose_scorer(workspace, corpus, None), "p19", Change("item sleep", "3"))
    (validity,) = validities(workspace, corpus)
    errors = np.abs(np.arange(20) - 9.6)
    assert validity.metrics["mae"]["value"] == pytest.approx(errors.mean())
    assert validity.corrected["mae"]["value"] == pytest.approx(errors.mean() - 1.8 / 20)
    assert (discreet(validity, []).corrected, discreet(validity, ["p19"]).corrected) == ({}, validity.corrected)
