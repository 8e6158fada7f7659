import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from ablatory.core import UserError
from ablatory.core.analysis.case import open_case
from ablatory.core.analysis.review_changes import VERDICTS
from ablatory.core.lab import Lab
from ablatory.core.lab.people import reading_of, reviewers_of
from helpers import counted, read_table

PEOPLE = [f"p{number:02}" for number in range(40) if number != 5]


@pytest.fixture
def first(workspace, tmp_path):
    counted(workspace, tmp_path, {"folds": 2})
    return Lab(workspace.folder, reviewer="first")


@pytest.fixture
def second(first):
    return Lab(first.folder, reviewer="second")


def test_agreement_is_scikit_learns_and_a_later_change_of_mind_does_not_raise_it(first, second):
    random = np.random.default_rng(0)
    verdicts, answers = (np.repeat(random.integers(4, size=(1, len(PEOPLE))), 2, axis=0) for _ in range(2))
    for ratings in (verdicts, answers):
        ratings[1, :15] = random.integers(4, size=15)
    for lab, own_verdicts, own_answers in zip((first, second), verdicts, answers, strict=True):
        for person, verdict, answer in zip(PEOPLE, own_verdicts, own_answers, strict=True):
            lab.review("planted", person, VERDICTS[verdict], items={"sleep": answer})
    (pair,), with_model = (found := first.raters("planted")).pairs, found.with_model[0]
    models = [
        reading_of(first.workspace, first.corpus("planted"), person).assessment.findings[0].answer for person in PEOPLE
    ]
    assert (pair.verdicts.people, pair.verdicts.same["value"]) == (39, pytest.approx(np.equal(*verdicts).mean()))
    assert pair.verdicts.kappa["low"] < pair.verdicts.kappa["value"] == pytest.approx(cohen_kappa_score(*verdicts))
    assert pair.items.kappa["value"] == pytest.approx(cohen_kappa_score(*answers, weights="quadratic"))
    assert with_model.items.kappa["value"] == pytest.approx(cohen_kappa_score(answers[0], models, weights="quadratic"))
    assert with_model.agrees["value"] == pytest.approx((verdicts[0] == 0).mean())

    differing = second.disagreements("planted")
    assert len(differing) == (np.not_equal(*verdicts) | np.not_equal(*answers)).sum()
    for one in differing:
        second.review("planted", one.participant, one.differing.get("verdict", {}).get("first"))
    assert first.raters("planted") == found


def test_a_rater_sees_nothing_of_anothers_until_their_own_verdict_is_in(first, second):
    for person in ("p01", "p02"):
        first.review("planted", person, "too low", note="a giveaway")
    Lab(first.folder, reviewer="third").review("planted", "p02", "agree")
    second.choose_blind("planted", False)
    case = open_case(second.workspace, second.corpus("planted"), "p01")
    assert (case.review, case.history, case.other_reviews, first.workspace.reviews.is_blind("planted")) == (
        None,
        [],
        [],
        None,
    )
    assert second.queue("planted", search="giveaway").entries == second.queue("planted", only="reviewed").entries == []
    second.review("planted", "p01", "too high")
    (only,) = second.disagreements("planted")
    assert (only.participant, only.notes, only.is_settled) == ("p01", {"first": "a giveaway"}, False)
    with second.workspace.reviewing_as("settled"):
        second.review("planted", "p01", "agree")
    assert second.disagreements("planted")[0].is_settled
    assert (
        open_case(second.workspace, second.corpus("planted"), "p01").review.verdict,
        reviewers_of(second.workspace),
    ) == (
        "too high",
        ["first", "second", "third"],
    )


def test_labels_shown_to_someone_unnamed_count_for_everyone_until_they_are_claimed(first, second):
    (unnamed := Lab(first.folder)).people("planted")
    unnamed.review("planted", "p01", "agree")
    second.choose_blind("planted")
    second.review("planted", "p01", "too low")
    with pytest.raises(UserError, match="neither is lost"):
        second.claim_reviews("planted")
    first.claim_reviews("planted")
    second.review("planted", "p02", "too low")
    assert [
        open_case(second.workspace, second.corpus("planted"), person).review.blind for person in ("p01", "p02")
    ] == [False, True]
    assert (
        open_case(first.workspace, first.corpus("planted"), "p01").review.verdict,
        open_case(first.workspace, first.corpus("planted"), "p02").revealed,
    ) == ("agree", True)


def test_clearing_a_review_after_seeing_the_others_does_not_raise_agreement(first, second):
    for person, verdict in zip(PEOPLE, ["too low", *["agree"] * 9], strict=False):
        first.review("planted", person, "agree")
        second.review("planted", person, verdict)
    (only,) = second.disagreements("planted")
    second.undo_review("planted", only.participant)
    assert first.raters("planted").pairs[0].verdicts.same["value"] == pytest.approx(0.9)


def test_a_rater_who_has_only_begun_is_shown_no_other_review_in_the_list_or_the_export(first, second, tmp_path):
    def exported(lab):
        lab.export_reviews("planted", tmp_path / "reviews.csv")
        return sorted((row["participant"], row["reviewer"]) for row in read_table(tmp_path / "reviews.csv"))

    for person in ("p01", "p02"):
        first.review("planted", person, "too low")
    Lab(first.folder, reviewer="third").review("planted", "p02", "agree")
    second.review("planted", "p02", note="Not sure yet.")
    assert (second.disagreements("planted"), exported(second)) == ([], [("p02", "second")])
    second.review("planted", "p01", "too high")
    assert exported(second) == [("p01", "first"), ("p01", "second"), ("p02", "second")]
    second.review("planted", "p01", "too low")
    assert first.disagreements("planted")[0].differing["verdict"] == {"first": "too low", "second": "too high"}
    assert (len(exported(Lab(first.folder))), first.workspace.reviews.has_unnamed("planted")) == (5, False)


@pytest.mark.parametrize("name", ["third", ""])
def test_a_new_rater_who_opens_the_agreement_first_sees_no_verdict_and_is_counted_in_full(first, second, name):
    for person in PEOPLE[:10]:
        first.review("planted", person, "agree")
        second.review("planted", person, "too low")
    new = Lab(first.folder, reviewer=name)
    assert (new.disagreements("planted"), len(Lab(first.folder, reviewer="settled").disagreements("planted"))) == (
        [],
        10,
    )
    for person in PEOPLE[:10]:
        new.review("planted", person, "agree")
    assert [own.people for own in new.raters("planted").with_model] == [10, 10, 10]


def test_verdicts_that_follow_an_export_of_the_others_are_said_to_be_left_out(first, tmp_path):
    first.review("planted", "p01", "agree")
    (unnamed := Lab(first.folder)).export_reviews("planted", tmp_path / "reviews.csv")
    unnamed.review("planted", "p01", "agree")
    assert first.raters("planted").uncounted == {"": 1}
