import shutil

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from ablatory.core import UserError
from ablatory.core.analysis import review
from ablatory.core.analysis.case import open_case
from ablatory.core.analysis.review_changes import Change
from ablatory.core.catalogue import alias_of, import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.people import enter_review, participants_of, validities_of
from ablatory.core.recipes import settings
from ablatory.core.statistics.psychometrics import weighted_kappa
from ablatory.core.workspace import presets
from helpers import COUNTING, counted, planted_rows, read_table, run_here, write_table


@pytest.fixture
def lab(workspace, tmp_path):
    counted(workspace, tmp_path)
    return Lab(workspace.folder)


def people(lab, **options):
    return [entry.participant for entry in lab.queue("planted", **options).entries]


def exported(lab):
    lab.export_reviews("planted", file := lab.folder / "reviews.csv")
    return read_table(file)


def test_the_queue_sorts_filters_and_searches_and_puts_failed_scores_first(lab):
    assert people(lab)[:2] == ["p05", "p03"]
    assert people(lab, order="invented")[0] == "p07"
    assert people(lab, only="failures") == ["p05"]
    assert people(lab, search="NAME12") == people(lab, search="über name12") == ["p12"]
    assert people(lab, search="50%_a") == people(lab, search="participant") == []


def test_the_queue_counts_the_unread_and_withholds_the_test_splits_labels(workspace, tmp_path):
    splits = {f"p{n:02}": "test" if n < 8 else "train" if n < 30 else "dev" for n in range(40)}
    counted(workspace, tmp_path, {"protocol": "official", "exclude": "p10, p11"}, split=splits)
    (lab := Lab(workspace.folder)).choose_blind("planted", False)
    queue = lab.queue("planted", only="unreviewed")
    assert (queue.read, queue.unread) == (38, 2)
    assert {entry.split for entry in queue.entries if entry.truth is None} == {"test"}
    assert [entry.error for entry in queue.entries if entry.split == "test"] == [None] * 8
    assert (
        open_case(lab.workspace, lab.corpus("planted"), "p00").person.labels,
        open_case(lab.workspace, lab.corpus("planted"), "p20").hidden,
    ) == ({}, False)
    assert "phq8" in lab.reveal("planted", "p00").person.labels


def test_a_blind_queue_gives_no_label_away_and_says_which_order_and_filter_are_in_force(lab):
    lab.choose_blind("planted")
    queue = lab.queue("planted", order="error", only="error")
    assert (queue.order, queue.only, "error" in queue.orders | queue.filters) == ("id", "all", False)
    assert people(lab) == sorted(alias_of(f"p{n:02}") for n in range(40))
    with pytest.raises(UserError, match="verdict"):
        lab.reveal("planted", alias_of("p03"))
    lab.review("planted", alias_of("p03"), "too low")
    assert [entry for entry in lab.queue("planted").entries if entry.truth is not None] == []
    lab.reveal("planted", alias_of("p03"))
    assert [entry.participant for entry in lab.queue("planted").entries if entry.truth is not None] == ["p03"]


SHOWINGS = {
    "the open queue": lambda lab: lab.queue("planted"),
    "their page": lambda lab: open_case(lab.workspace, lab.corpus("planted"), "p03"),
    "the people": lambda lab: lab.people("planted"),
    "the corpus command": lambda lab: participants_of(lab.workspace, lab.corpus("planted")),
    "the predictions": lambda lab: lab.predictions(1),
    "their export": lambda lab: lab.export(1, predictions=lab.folder / "predictions.csv"),
}


@pytest.mark.slow
@pytest.mark.parametrize("showing", SHOWINGS)
def test_nothing_is_blind_once_the_label_has_been_shown(lab, showing):
    lab.choose_blind("planted")
    lab.review("planted", "p03", "too low", items={"sleep": 1})
    assert [(row["blind"], row["verdict_blind"]) for row in exported(lab)] == [("True", "True")]
    lab.choose_blind("planted", False)
    SHOWINGS[showing](lab)
    lab.choose_blind("planted")
    lab.review("planted", "p03", items={"sleep": 2})
    assert [(row["blind"], row["verdict_blind"]) for row in exported(lab)] == [("False", "True")]
    lab.review("planted", "p03", "agree")
    assert [change.blind for change in open_case(lab.workspace, lab.corpus("planted"), "p03").history] == [
        True,
        True,
        False,
        False,
    ]
    assert exported(lab)[0]["verdict_blind"] == "False"


def test_a_change_leaves_the_rest_alone_and_each_can_be_undone(lab):
    states = [None]
    for change in (
        {"note": "Why?"},
        {"verdict": "agree"},
        {"items": {"sleep": 0}},
        {"note": ""},
        {"items": {"sleep": ""}},
    ):
        lab.review("planted", "p03", **change)
        review = open_case(lab.workspace, lab.corpus("planted"), "p03").review
        states.append((review.verdict, review.items, review.note))
    assert states[3:] == [("agree", {"sleep": 0}, "Why?"), ("agree", {"sleep": 0}, ""), ("agree", {}, "")]
    for state in [*reversed(states[:-1]), None]:
        lab.undo_review("planted", "p03")
        review = open_case(lab.workspace, lab.corpus("planted"), "p03").review
        assert (review and (review.verdict, review.items, review.note)) == state


def test_an_older_tab_keeps_a_newer_note_and_a_change_that_is_sent_twice_counts_once(lab):
    enter_review(lab.workspace, lab.corpus("planted"), "p03", "", Change("note", "a newer note", "", "new", 1))
    typed = [Change("note", "a", "", "old", 1), Change("note", "an older", "a", "old", 2)]
    enter_review(
        lab.workspace, lab.corpus("planted"), "p03", "", *typed, Change("verdict", "agree", tab="old", number=3), *typed
    )
    assert open_case(lab.workspace, lab.corpus("planted"), "p03").review.note == "a newer note\nan older"


def test_a_review_outlives_reruns_imports_and_the_cache_and_alters_no_metric(lab, workspace, tmp_path):
    metrics = lab.result(1).metrics
    lab.review("planted", "p03", "too low", items={"sleep": 3}, note="=1+1")
    lab.delete_run(1)
    shutil.rmtree(workspace.cache.folder)
    import_corpus(lab.workspace, shutil.copy(tmp_path / "labels.csv", tmp_path / "moved.csv"), "planted")
    assert run_here(workspace, "llm-score", "planted", COUNTING).metrics == metrics
    assert lab.queue("planted", only="reviewed").entries[0].review.items == {"sleep": 3}
    assert [(row["verdict"], row["phq8_sleep"], row["note"]) for row in exported(lab)] == [("too low", "3", "'=1+1")]


@pytest.mark.parametrize(("verdict", "items"), [("fine", {}), ("agree", {"sleep": 4}), ("agree", {"slep": 1})])
def test_a_bad_review_is_refused_whole(lab, verdict, items):
    with pytest.raises(UserError):
        lab.review("planted", "p03", verdict, items=items)
    assert exported(lab) == []


def test_validity_agrees_with_scipy_and_with_counting(lab):
    (validity,) = validities_of(lab.workspace, lab.corpus("planted"))
    truth, scores = np.array([*validity.points.values()]).T
    assert (validity.metrics["r"]["value"], validity.p) == pytest.approx(tuple(stats.pearsonr(truth, scores)))
    assert (len(truth), validity.coverage, validity.failure_rate, validity.invented_rate) == (39, 0.5, 1 / 40, 1 / 39)
    assert (validity.items["sleep"].kappa["value"], validity.items["tired"].people) == (pytest.approx(1), 0)
    assert "no score for p05" in lab.result(1).notices[0]


def test_weighted_kappa_is_scikit_learns():
    random = np.random.default_rng(0)
    first = random.integers(0, 4, 60)
    second = np.clip(first + random.integers(-1, 3, 60), 0, 3)
    assert weighted_kappa(first * 1.0, second * 1.0)["value"] == pytest.approx(
        cohen_kappa_score(first, second, weights="quadratic")
    )


def test_llm_items_calibrates_the_item_scores_inside_the_fold(workspace, lab):
    run = run_here(workspace, "llm-items", "planted", {"llm": COUNTING["llm"]})
    assert run.steps[0]["computed"] == 1  # The reply that failed is asked for again.
    assert run.metrics["ccc"]["value"] > 0.9


def test_a_saved_strategy_is_chosen_by_name_and_keeps_its_checks(workspace):
    def strategy(**changes):
        recipe = settings.load_recipe(workspace.registry, "llm-score")
        return settings.change(
            recipe, {f"llm.{key}": value for key, value in changes.items()}, workspace.registry
        ).llm.strategy

    presets.save_preset(workspace, "mine", strategy(strategy={"name": "cot", "score_prompt": "Hm: {dialogue}"}))
    presets.save_preset(workspace, "again", strategy(strategy="mine"))
    assert (strategy(strategy="again").score_prompt, workspace.registry.problems) == ("Hm: {dialogue}", [])
    with pytest.raises(UserError, match="exactly once"):
        strategy(strategy={"name": "mine", "score_prompt": "Hm"})
    for name in ("cot", "../x"):
        with pytest.raises(UserError):
            presets.save_preset(workspace, name, strategy())


def test_a_prompt_is_not_tried_on_the_test_split(workspace, tmp_path):
    rows = [row | {"split": split} for row, split in zip(planted_rows(tmp_path, 2), ("train", "test"), strict=True)]
    corpus = import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), "split")
    assert review.best_turns(workspace, corpus, "p00")
    with pytest.raises(UserError, match="test split"):
        review.best_turns(workspace, corpus, "p01")
