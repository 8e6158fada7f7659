"""The dashboard as a whole: every page, both themes, a reload, and other programs at work beside it."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from ablatory.core import jobs
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from helpers import (
    HOSTILE,
    QUICK,
    command_line,
    open_section,
    planted_rows,
    run_here,
    setting,
    write_table,
)


def test_every_page_shows_hostile_text_as_text_in_either_theme(workspace, dashboard, screenshot, tmp_path):
    rows = [
        row | {"text": f"{HOSTILE} {index}", HOSTILE: HOSTILE} for index, row in enumerate(planted_rows(tmp_path, 8))
    ]
    rows[0]["participant"] = HOSTILE
    import_corpus(workspace, write_table(tmp_path / "labels.csv", rows), HOSTILE)
    run_here(workspace, "llm-items", HOSTILE, {key: value for key, value in QUICK.items() if "model.ssl" not in key})
    run_here(workspace, "mean", HOSTILE, {"folds": 2})
    workspace.runs.update(1, ["finished"], name=HOSTILE)
    (lab := Lab(workspace.folder)).choose_blind(HOSTILE, False)
    lab.review(HOSTILE, "p01", note=HOSTILE)
    pages = {
        "corpora": HOSTILE,
        "corpus?corpus=1": HOSTILE,
        "launch?recipe=tfidf": "5 fits",
        "studies": "Studies",
        "runs": HOSTILE,
        "run?run=1": HOSTILE,
        "compare?runs=2,1": HOSTILE,
        "review": HOSTILE,
        "participant?corpus=1&id=p01": HOSTILE,
        "validity": HOSTILE,
        "prompts": "Try it on this participant",
        "predict": "Score it",
        "plugins": "Register a pretrained model",
        "storage": "Trained models",
    }
    with dashboard(workspace) as page:
        page.on("dialog", lambda dialog: pytest.fail(dialog.message))
        for theme in ("light", "dark"):
            for address, text in pages.items():
                page.evaluate("address => location.hash = address", address)
                expect(page.locator(f"#page-{(name := address.partition('?')[0])}")).to_contain_text(text)
                expect(page.locator(f"#page-{name} [data-plot]:empty")).to_have_count(0)
                expect(page.locator("img[src=x], img[src*='.invalid']")).to_have_count(0)
                assert page.evaluate("document.documentElement.scrollWidth") <= 1280
                screenshot(page, f"{theme}-{name}")
                if theme == "light":
                    for width in (820, 480):
                        page.set_viewport_size({"width": width, "height": 800})
                        page.wait_for_function(
                            "() => document.documentElement.scrollWidth <= innerWidth", timeout=10_000
                        )
                    screenshot(page, f"narrow-{name}")
                    page.set_viewport_size({"width": 1280, "height": 800})
            if theme == "light":
                page.get_by_role("button", name="Light or dark").click()
                page.reload()
                expect(page.get_by_role("heading", name="Storage")).to_be_visible()
                expect(page.locator("body")).to_have_class(re.compile("dark"))


def test_forms_survive_a_reload(workspace, planted, dashboard, tmp_path):
    rows = [row | {"mmse": 30 - row["phq8"]} for row in planted_rows(tmp_path, 12)]
    import_corpus(workspace, write_table(tmp_path / "second.csv", rows), "second")
    with dashboard(workspace, "#launch?recipe=mean") as page:
        form = page.locator("#page-launch")
        expect(form.get_by_text("5 fits of phq8")).to_be_visible()
        form.get_by_label("Recipe", exact=True).select_option("tfidf")
        expect(form.get_by_text("Model: tfidf")).to_be_visible()
        form.get_by_label("Corpus", exact=True).select_option("second")
        expect(form.get_by_text("on 12 people")).to_be_visible()
        form.get_by_label("Target", exact=True).select_option("mmse")
        form.get_by_label("Run name").fill("mine")
        open_section(page, "Evaluation")
        setting(page, "folds").fill("3")
        setting(page, "seed").fill("4321")
        expect(form.get_by_text("3 fits of mmse")).to_be_visible()
        page.reload()
        expect(form.get_by_text("3 fits of mmse")).to_be_visible()
        expect(form.get_by_label("Recipe", exact=True)).to_have_value("tfidf")
        expect(form.get_by_label("Run name")).to_have_value("mine")
        form.get_by_role("button", name="Back to the recipe's settings").click()
        expect(form.get_by_text("5 fits of mmse")).to_be_visible()

        page.get_by_role("link", name="Studies").click()
        form = page.locator("#page-studies")
        expect(form.get_by_text("on 40 people")).to_be_visible()
        form.get_by_label("Study", exact=True).select_option("my own design")
        form.get_by_role("checkbox", name="Summary").check()
        form.get_by_label("Sweep 1").select_option("model.width")
        form.get_by_role("textbox", name="Values 1").fill("16, 32")
        page.reload()
        expect(form.get_by_text("without summary; model.width = 16; model.width = 32")).to_be_visible()

        page.get_by_role("link", name="Prompts").click()
        setting(page, "llm.strategy.score_prompt").fill("{dialogue} How gloomy?")
        page.reload()
        expect(setting(page, "llm.strategy.score_prompt")).to_have_value("{dialogue} How gloomy?")


def test_four_commands_run_at_once_beside_the_dashboard_which_then_tidies_up(
    workspace, planted, dashboard, monkeypatch
):
    monkeypatch.setenv("ABLATORY_SLOTS", "4")
    with dashboard(workspace) as page:
        expect(page.get_by_role("button", name="Run the demo")).to_be_visible()
        commands = [
            command_line(workspace, "run", recipe, "--corpus", planted, "--set=repeats=5", "--json")
            for recipe in ("mean", "tfidf", "length", "mel-linear")
        ]
        processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for command in commands]
        while any(process.poll() is None for process in processes):
            page.evaluate("ablatory.route()")
            page.wait_for_timeout(200)
            expect(page.get_by_text("locked")).to_have_count(0)
        assert [json.loads(process.communicate()[0])["status"] for process in processes] == ["finished"] * 4
        assert [len(workspace.runs.folds(run)) for run in range(1, 5)] == [25] * 4
        assert not any("OperationalError" in jobs.log_file(workspace, run).read_text() for run in range(1, 5))

        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("link", name="Storage").click()
        page.get_by_role("button", name="Empty it").click()
        expect(page.get_by_text("Freed")).to_be_visible()
        assert workspace.cache.size() == 0
        page.evaluate("location.hash = 'corpus?corpus=1'")
        page.get_by_text("Delete this corpus").click()
        page.get_by_role("button", name="Delete planted").click()
        expect(page.get_by_text("Nothing has been imported yet")).to_be_visible()
        assert workspace.runs.count() == 0


def test_a_run_is_cancelled_and_resumed_by_clicking(workspace, planted, dashboard):
    with dashboard(workspace, "#launch?recipe=tfidf") as page:
        open_section(page, "Evaluation")
        setting(page, "repeats").fill("200")
        expect(page.get_by_text("1000 fits")).to_be_visible()
        page.get_by_role("button", name="Launch", exact=True).click()
        for button, status in (("Cancel", "cancelled"), ("Resume", "running"), ("Cancel", "cancelled")):
            page.locator("#page-run").get_by_role("button", name=button).click()
            expect(page.locator("#page-run header .badge")).to_have_text(status)
