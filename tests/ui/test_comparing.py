"""Compare, a run's page and their commands, on one workspace."""

import re

import pytest
from papers import unpacked
from playwright.sync_api import expect

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run, prepare_study
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.runs.follow_ups import start_audit
from helpers import ablatory, ablatory_json, planted_rows, started_here, write_table


@pytest.fixture
def lab(workspace, planted):
    """Runs 1 to 3 are a study, run 4 is of classes, and run 5 audits run 2."""
    lab = Lab(workspace.folder)
    arms = (
        Arm(name="mean", recipe="mean"),
        Arm(name="words", set={"role": "method"}),
        Arm(name="sex " + "and a very long name " * 5, recipe="sex"),
        Arm(name="mean again", recipe="mean"),
    )
    started_here(prepare_study(lab.workspace, Study(recipe="tfidf", arms=arms), planted, {"folds": 4}, "mine").start)
    started_here(prepare_run(lab.workspace, "tfidf", planted, {"target": "depressed"}).start)
    started_here(lambda: start_audit(lab.workspace, 2, 2))
    return lab


def test_the_pages_say_what_was_compared_and_delete_only_what_they_name(lab, dashboard, screenshot):
    with dashboard(lab.workspace, "#compare?runs=1,2,4") as page:
        compare, run, asked = page.locator("#page-compare"), page.locator("#page-run"), []
        page.on("dialog", lambda dialog: asked.append(dialog.message) or dialog.accept())
        compare.get_by_label("Judge by").select_option("uar")
        expect(compare.get_by_role("columnheader", name="UAR difference")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        screenshot(page, "compare-mixed")

        page.evaluate("location.hash = 'compare?study=1'")
        for words in ("Changes to every arm: folds = 4", "corrected for 2 comparisons", "MAE difference from mean"):
            expect(compare).to_contain_text(words)
        expect(compare).to_contain_text("mean again is identical to mean")
        screenshot(page, "compare-study")
        with page.expect_download() as download:
            compare.get_by_role("link", name="PDF").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")

        compare.get_by_role("link", name="words", exact=True).click()
        expect(run.get_by_text("Changed from tfidf: role = method, folds = 4.")).to_be_in_viewport()
        expect(run).to_contain_text("corrected for 4 comparisons (Holm)")
        expect(run.locator(".audit td:first-child")).to_have_text(
            ["Fitted inside the folds, true labels", "Fitted inside the folds, shuffled labels (mean of 2 shuffles)"]
        )
        expect(run.locator(".audit th").first).to_be_empty()
        screenshot(page, "run-in-study")

        page.get_by_role("link", name="Runs", exact=True).click()
        page.get_by_role("link", name="Leak audit of words").click()
        expect(run.get_by_role("heading", name="Leak audit of words")).to_be_visible()
        screenshot(page, "audit")
        run.get_by_role("button", name="Delete").click()
        page.locator("#page-runs").get_by_role("link", name="mean", exact=True).click()
        assert [one.id for one in lab.workspace.runs.newest()] == [4, 3, 2, 1]
        expect(run.get_by_role("heading", name="mean", exact=True)).to_be_visible()
        expect(run.locator("button[data-action=audit] + span")).to_have_text("It fits the model many times over.")
        run.get_by_role("button", name="Delete").click()
        expect(page.locator("#page-runs h1")).to_be_visible()
        assert "Run 2 stays" in asked[0]
        assert all(words in asked[1] for words in ("mean (run 1) goes", "mine (study 1) loses its reference"))

        page.evaluate("location.hash = 'compare?study=1'")
        expect(compare).to_contain_text("There are no verdicts, because the reference, mean, was deleted")
        expect(compare.locator(".comparison .badge, [data-plot]:has-text('difference')")).to_have_count(0)
        screenshot(page, "compare-withheld")


def test_each_corpus_heads_its_own_runs_and_a_paper_takes_the_chosen_cut_off(lab, dashboard, screenshot, tmp_path):
    import_corpus(lab.workspace, write_table(tmp_path / "other.csv", planted_rows(tmp_path, 20)), "other")
    started_here(prepare_run(lab.workspace, "tfidf", "other", {"model.ngrams": 2, "role": "control"}).start)
    with dashboard(lab.workspace, "#compare?runs=2,6") as page:
        compare, run = page.locator("#page-compare"), page.locator("#page-run")
        for words in ("words: phq8 on planted, 4-fold", "tfidf: phq8 on other, 5-fold", "corpus = other"):
            expect(compare).to_contain_text(words)
        screenshot(page, "compare-two-corpora")
        page.evaluate("location.hash = 'run?run=2&tab=clinical'")
        run.get_by_label("A case is when").select_option("15")
        expect(paper := run.get_by_role("link", name="Write the paper")).to_have_attribute(
            "href", re.compile("case=15")
        )
        screenshot(page, "clinical-at-15")
        with page.expect_download() as download:
            paper.click()
        assert b"phq8 is 15 or more" in unpacked(download.value.path().read_bytes())


def test_the_commands_say_the_same(lab):
    words, *_, twin = ablatory_json(lab.workspace, "compare", "--study", 1)["differences"]
    controls = ablatory_json(lab.workspace, "show", 2)["controls"]
    assert (twin["same_as"], controls[0]["difference"]["p"] >= words["p"]) == ("mean", True)
    assert "loses its reference" in ablatory(lab.workspace, "delete", "run", 1).stderr
    said = ablatory(lab.workspace, "compare", "--study", 1).stdout
    assert all(words in said for words in ("withheld", "mean, was deleted", "Changes to every arm: folds = 4."))
