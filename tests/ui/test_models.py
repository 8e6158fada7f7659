"""Covariates, several encoders and what a model uses, in a browser."""

import zipfile

from playwright.sync_api import expect
from simulated import simulated_rows

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from helpers import started_here, write_table


def test_what_speech_adds_and_what_the_model_uses(workspace, tmp_path, dashboard, screenshot):
    lab = Lab(workspace.folder)
    corpus = import_corpus(
        lab.workspace, write_table(tmp_path / "labels.csv", simulated_rows("signal", 45, visits=2)), "study"
    )
    started_here(prepare_run(lab.workspace, "tfidf", "study", {"covariates": "age, site", "folds": 3}).start)
    with dashboard(workspace, "#run?run=1&tab=uses") as page:
        run = page.locator("#page-run")
        expect(run.get_by_role("row").filter(has_text="hopeless")).to_contain_text("stable")
        expect(run.get_by_role("cell", name="the words")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        screenshot(page, "run-uses")
        with page.expect_download() as download:
            run.get_by_role("link", name="Export tables and figures").click()
        assert "01-weights-of-the-words.svg" in zipfile.ZipFile(download.value.path()).namelist()

        run.get_by_role("link", name="Score a recording").click()
        expect(covariates := page.get_by_label("Covariates").filter(visible=True)).to_have_value("age = \nsite = ")
        covariates.fill("age = 40\nsite = Dundee")
        page.get_by_label("Or a written answer").fill("I am tired and gloomy")
        page.get_by_role("button", name="Score it").click()
        expect(page.get_by_text("No training person had the site 'Dundee'")).to_be_visible()
        screenshot(page, "predict-covariates")

        page.evaluate("location.hash = 'launch?recipe=mel-linear'")
        launch = page.locator("#page-launch")
        launch.get_by_text("Model: linear").click()
        launch.get_by_text("Encoder: mel-statistics").click()
        launch.get_by_role("checkbox", name="sentence", exact=True).check()
        expect(launch.get_by_text("Encoder: mel-statistics, sentence")).to_be_visible()
        screenshot(page, "launch-encoders")

        page.evaluate(f"location.hash = 'corpus?corpus={corpus.id}'")
        button = page.locator("#page-corpus").get_by_role("button", name="What does speech add?")
        expect(button).to_be_visible()
        screenshot(page, "corpus-covariates")
        button.click()
        compare = page.locator("#page-compare")
        expect(compare).to_contain_text("What does speech add to age, sex and site?")
        expect(compare.get_by_role("row").filter(has_text="Covariates and tfidf").first).to_contain_text(
            "better", timeout=240_000
        )
        screenshot(page, "compare-covariates")
