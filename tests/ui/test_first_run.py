import re

from playwright.sync_api import expect

from ablatory.plugins.strategies.ciedep import SelfConsistency
from helpers import TINY_EMBEDDER, TINY_LLM, open_section, setting, short_interviews


def test_a_newcomer_imports_launches_waits_and_reads_what_the_model_said(workspace, dashboard, screenshot, tmp_path):
    with dashboard(workspace) as page:
        expect(page.get_by_role("button", name="Run the demo")).to_be_visible()
        expect(page.get_by_text(re.compile("GB of memory"))).to_be_visible()
        screenshot(page, "welcome")

        page.get_by_role("link", name="Corpora").click()
        page.get_by_role("textbox", name="Path").fill(str(short_interviews(tmp_path)))
        page.locator("#page-corpora").get_by_role("textbox", name=re.compile("^Name")).fill("short")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("8 participants, 8 recordings")).to_be_visible()
        screenshot(page, "corpus")

        page.get_by_role("link", name="Launch a run").click()
        page.locator("#page-launch").get_by_label("Recipe", exact=True).select_option("ciedep-net-laptop")
        expect(page.get_by_text("5 fits of phq8 on 8 people")).to_be_visible()
        screenshot(page, "launch")
        open_section(page, "Language model: transformers")
        open_section(page, "Strategy: items")
        setting(page, "llm.strategy").select_option("cot-self-consistency")
        expect(setting(page, "llm.strategy.samples")).to_be_visible()
        open_section(page, "Evaluation")
        open_section(page, "Training")
        for key, value in {
            "folds": "2",
            "train.epochs": "2",
            "llm.model": TINY_LLM,
            "llm.strategy.samples": "2",
            "llm.strategy.reasoning_tokens": "8",
            "llm.strategy.summary_tokens": "8",
            "llm.strategy.embedding_model": TINY_EMBEDDER,
        }.items():
            setting(page, key).fill(value)
        expect(page.get_by_text("2 fits of phq8 on 8 people")).to_be_visible()
        screenshot(page, "launch-edited")
        page.get_by_role("button", name="Launch", exact=True).click()

        run = page.locator("#page-run")
        expect(run.get_by_role("button", name="Cancel")).to_be_visible()
        expect(run.locator("header .badge.finished")).to_be_visible(timeout=400_000)
        expect(run.get_by_role("cell", name="Guessing")).to_be_visible()
        expect(run.locator(".js-plotly-plot")).to_have_count(5)
        screenshot(page, "run")

        run.get_by_role("button", name="Show labels").click()
        run.get_by_role("link", name="d02", exact=True).click()
        person = page.locator("#page-participant")
        expect(person.locator("#true-total")).to_have_text("18")
        expect(person.locator(".turn").nth(1)).to_contain_text("The plant closed in January")
        expect(person.locator(".sample")).to_have_count(4)
        person.get_by_text("The exact prompt").first.click()
        expect(person.locator(".sample pre", has_text="<dialogue>").first).to_be_visible()
        screenshot(page, "participant-samples")
    (stored,) = workspace.runs.newest()
    assert stored.recipe["llm"]["strategy"]["system_prompt"] == SelfConsistency().system_prompt
    assert (stored.recipe["llm"]["model"], stored.recipe["train"]["epochs"]) == (TINY_LLM, 2)
