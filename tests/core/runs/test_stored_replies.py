"""What a language model said stays as it was, and so does a review of it."""

import pytest
from services import Fickle, is_summary, said

from ablatory.core import UserError, jobs
from ablatory.core.analysis.case import open_case
from ablatory.core.analysis.review_changes import Change
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.people import enter_review, reading_of
from ablatory.core.lab.results import llm_scores
from helpers import TINY_EMBEDDER, planted_rows, read_table, run_here, started_here, write_table
from mock_servers import mock_server


@pytest.fixture
def server():
    with mock_server(fickle := Fickle()) as fickle.url:
        yield fickle


@pytest.fixture
def lab(workspace, tmp_path):
    lab = Lab(workspace.folder)
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", planted_rows(tmp_path, 6)), "study")
    return lab


def run(lab, server, strategy="standard", **changes):
    llm = {"name": "server", "url": server.url, "strategy": strategy}
    return run_here(
        lab.workspace, "llm-score", "study", {"llm": llm, "model.bertscore_model": None, "folds": 2} | changes
    )


def of(lab, person):
    return reading_of(lab.workspace, lab.corpus("study"), person).assessment


def test_only_the_reply_that_failed_is_asked_for_again(lab, server):
    server.refuses = lambda body: "name1" in said(body) and is_summary(body)
    run(lab, server)
    before, server.refuses = of(lab, "p01"), lambda body: False
    assert (run(lab, server).notices, before.summary) == ([], None)
    assert (of(lab, "p01").score, max(server.answered.values())) == (before.score, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("strategy", "refused"),
    [
        ("cot-self-consistency", lambda body: is_summary(body) or body["seed"] == 129 or len(body["messages"]) > 2),
        ("items", lambda body: said(body).endswith("Rate this: Sleep problems")),
    ],
)
def test_the_samples_and_the_ratings_that_were_given_stay(lab, server, strategy, refused):
    options = {"name": strategy, "embedding_model": TINY_EMBEDDER}
    server.refuses = lambda body: "name1" in said(body) and refused(body)
    run(lab, server, options, **{"model": "mean"})
    before, server.refuses = of(lab, "p01"), lambda body: False
    run(lab, server, options, **{"model": "mean"})
    after = of(lab, "p01")
    assert None in (before.score, before.summary) and None not in (after.score, after.summary)
    assert (before.score in (None, after.score), max(server.answered.values())) == (True, 1)


def test_what_was_reviewed_stays_through_a_resume_and_a_new_run_until_the_review_is_cleared(lab, server):
    server.refuses = lambda body: "name1" in said(body) and is_summary(body)
    server.fails = lambda body: "name4" in said(body)
    with pytest.raises(UserError):
        run(lab, server)
    jobs.stop(lab.workspace, 1, "failed")
    lab.review("study", "p01", "too high")
    reviewed = of(lab, "p01")
    server.refuses = server.fails = lambda body: False
    started_here(lambda: jobs.resume(lab.workspace, 1))
    assert "clear those reviews" in str(run(lab, server).notices)
    assert (of(lab, "p01"), open_case(lab.workspace, lab.corpus("study"), "p01").review.verdict) == (
        reviewed,
        "too high",
    )
    lab.review("study", "p01", "")
    run(lab, server)
    assert (of(lab, "p01").score, of(lab, "p01").summary is None) == (reviewed.score, False)


def test_neither_an_emptied_cache_nor_a_new_import_asks_again(lab, server, tmp_path):
    run(lab, server)
    lab.review("study", "p01", "agree")
    for phq8 in (None, 24, 23):
        for old in lab.workspace.runs.newest() if phq8 == 23 else ():
            lab.delete_run(old.id)
        lab.prune_cache(everything=True)
        rows = planted_rows(tmp_path, 6)
        rows[0]["phq8"] = phq8 or rows[0]["phq8"]
        import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study")
        run(lab, server)
    assert (max(server.answered.values()), open_case(lab.workspace, lab.corpus("study"), "p01").review.verdict) == (
        1,
        "agree",
    )


def test_a_review_stays_with_its_reading_when_the_words_change_and_change_back(lab, server, tmp_path):
    def read(ending):
        rows = planted_rows(tmp_path, 6)
        rows[1]["text"] += ending
        import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study", approve=bool)
        run(lab, server)
        return open_case(lab.workspace, lab.corpus("study"), "p01")

    read("")
    lab.review("study", "p01", "too high")
    changed = read(" today")
    assert (changed.review, lab.queue("study").reviewed) == (None, 0)
    assert [own.verdict for own in changed.earlier_reviews] == ["too high"]
    lab.review("study", "p01", "agree")
    assert read("").review.verdict == "too high"
    lab.export_reviews("study", tmp_path / "reviews.csv")
    exported = [(row["verdict"], row["current"].lower()) for row in read_table(tmp_path / "reviews.csv")]
    assert exported == [("too high", "true"), ("agree", "false")]


def test_a_score_that_is_given_later_changes_neither_the_earlier_run_nor_an_entry_on_its_way(lab, server):
    server.refuses = lambda body: "name1" in said(body)
    first = run(lab, server)
    shown, server.refuses = open_case(lab.workspace, lab.corpus("study"), "p01"), lambda body: False
    second = run(lab, server)
    assert [llm_scores(lab.workspace, own)[1]["p01"] is None for own in (first, second)] == [True, False]
    lab.choose_blind("study", False)
    assert {
        one.run.id: one.lacks_score for one in open_case(lab.workspace, lab.corpus("study"), "p01").predictions
    } == {
        first.id: True,
        second.id: False,
    }
    with pytest.raises(UserError, match="has just been given"):
        enter_review(
            lab.workspace, lab.corpus("study"), "p01", "", Change("verdict", "unsupported", reading=shown.reading)
        )
