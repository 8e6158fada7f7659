"""The pages that read results, on the demo's audio with a tiny language model."""

import re

import pytest
from playwright.sync_api import expect

from ablatory.core.analysis import review
from ablatory.core.catalogue import find_corpus, import_corpus
from ablatory.core.workspace import Workspace
from helpers import (
    HOSTILE,
    QUICK,
    TINY_EMBEDDER,
    TINY_LLM,
    open_section,
    planted_rows,
    run_here,
    setting,
    short_interviews,
    write_table,
)


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("scored"))
    import_corpus(workspace, short_interviews(tmp_path_factory.mktemp("corpus")), "short")
    changes = {key: value for key, value in QUICK.items() if key.startswith("llm")}
    run_here(
        workspace,
        "llm-score",
        "short",
        changes | {"folds": 2, "model.bertscore_model": TINY_EMBEDDER, "model.bertscore_layer": 5},
    )
    return workspace


def test_a_reviewer_opens_the_worst_hears_the_evidence_and_finds_the_verdict_after_a_restart(
    scored, dashboard, screenshot
):
    corpus = find_corpus(scored, "short")
    entries = review.entries(scored, corpus, review.choose_scorer(scored, corpus, None)).values()
    worst = max(entries, key=lambda entry: abs(entry.score - entry.truth)).participant
    with dashboard(scored) as page:
        page.get_by_role("link", name="Review", exact=True).click()
        page.get_by_role("button", name="Show labels").click()
        expect(page.locator(".queue a").first).to_have_text(worst)
        screenshot(page, "review")
        page.locator(".queue a").first.click()
        evidence = page.locator(".items .evidence").first
        turn = page.locator(f"#turn-{evidence.get_attribute('data-turn')}")
        evidence.click()
        expect(turn).to_have_class(re.compile("cited"))
        expect(turn).to_have_class(re.compile("playing"))
        start, end = (float(turn.get_attribute(f"data-{edge}")) for edge in ("start", "end"))
        assert (
            0 < start <= page.locator("#page-participant audio").evaluate("player => player.currentTime") <= end + 0.5
        )
        page.get_by_label("Too high").check()
        page.get_by_label("Correct Sleep problems").select_option("1")
        page.get_by_label("Note").fill(HOSTILE)
        expect(page.locator("#page-participant").get_by_role("status")).to_have_text("Saved")
        screenshot(page, "participant")
        page.get_by_label("Too high").focus()
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text("2 of 8 in the queue")).to_be_visible()
        expect(page.get_by_label("Too high")).not_to_be_checked()
    with dashboard(scored, "#review?only=reviewed") as page:
        expect(page.locator(".queue .badge")).to_have_text(["too high"])
        page.get_by_role("link", name=worst).click()
        expect(page.get_by_label("Note")).to_have_value(HOSTILE)
        expect(page.get_by_label("Correct Sleep problems")).to_have_value("1")

        page.get_by_role("link", name="Validity").click()
        expect(page.locator("#page-validity .js-plotly-plot")).to_have_count(2)
        expect(page.locator("#page-validity .comparison tr").nth(1).locator("b")).to_have_count(5)
        screenshot(page, "validity")

        page.get_by_role("link", name="Prompts").click()
        setting(page, "llm.model").fill(TINY_LLM)
        setting(page, "llm.strategy.score_prompt").fill("Read this.\n{dialogue}\nHow low is their mood?")
        setting(page, "llm.strategy.reasoning_tokens").fill("24")
        setting(page, "llm.strategy.summary_tokens").fill("8")
        page.get_by_role("button", name="Try it").click()
        expect(page.locator("#page-prompts .sample")).to_have_count(2, timeout=200_000)
        screenshot(page, "prompts")
        page.get_by_role("textbox", name="Strategy name").fill("low-mood")
        page.get_by_role("button", name="Save as a strategy").click()
        expect(page.get_by_text("Saved. Choose low-mood")).to_be_visible()
    assert "How low" in Workspace(scored.folder).registry.stages["prompting strategy", "low-mood"]().score_prompt


def test_the_stages_study_is_launched_by_clicking_and_read_in_compare(scored, dashboard, screenshot):
    with dashboard(scored, "#studies") as page:
        page.get_by_role("textbox", name="Changes to every arm").fill(
            "\n".join(f"{key}={value}" for key, value in QUICK.items())
        )
        expect(page.get_by_text("20 fits of phq8 on 8 people")).to_be_visible()
        screenshot(page, "studies")
        page.get_by_role("button", name="Launch the study").click()
        compare = page.locator("#page-compare")
        expect(compare.get_by_role("link", name="Without summary")).to_be_visible()
        screenshot(page, "compare-running")
        expect(compare.locator(".comparison .badge.tell, .comparison .better, .comparison .worse")).to_have_count(
            9, timeout=900_000
        )
        expect(compare.locator(".js-plotly-plot")).to_have_count(3)
        expect(compare.get_by_text("model.score = false")).to_be_visible()
        screenshot(page, "compare")
        with page.expect_download() as download:
            compare.get_by_role("link", name="LaTeX table").click()
        assert "Interpretation only" in download.value.path().read_text()
        compare.get_by_role("button", name="Show labels").or_(compare.locator(".changed")).click()
        compare.locator(".changed a").first.click()
        expect(page.locator("#page-participant").get_by_role("link", name="Cognition only")).to_be_visible()

        page.get_by_role("link", name="Studies").click()
        expect(page.get_by_text("10 of 10 arms finished")).to_be_visible()
        page.locator("#page-studies").get_by_label("Study", exact=True).select_option("my own design")
        page.get_by_role("checkbox", name="Summary").check()
        page.get_by_label("Sweep 1").select_option("model.width")
        page.get_by_role("textbox", name="Values 1").fill("16, 32")
        expect(page.get_by_text("4 fits of phq8 on 8 people")).to_be_visible()
        expect(page.get_by_text("Already run, and not run again: ciedep-net-laptop, without summary")).to_be_visible()
        screenshot(page, "study-design")


def test_users_text_stays_text_and_runs_on_other_folds_are_not_paired(workspace, dashboard, screenshot, tmp_path):
    rows = planted_rows(tmp_path, 12)
    rows[0] |= {"participant": HOSTILE, "text": HOSTILE}
    import_corpus(workspace, write_table(tmp_path / "hostile.csv", rows), HOSTILE)
    for seed in (1, 2):
        run_here(workspace, "length", HOSTILE, {"seed": seed, "role": "method"})
    with dashboard(workspace) as page:
        for run in (1, 2):
            page.get_by_label(f"Compare run {run}").check()
        screenshot(page, "runs")
        page.get_by_role("button", name="Compare the ticked runs").click()
        expect(page.get_by_text("They have different folds")).to_be_visible()
        page.get_by_role("link", name="length (run 1)").click()
        expect(page.get_by_text(re.compile("does not beat: .*tfidf"))).to_be_visible()
        page.get_by_role("button", name="Audit this run").click()
        expect(page.get_by_role("cell", name="Fitted inside the folds, shuffled labels")).to_be_visible()
        page.locator("#page-run").get_by_role("button", name="Show labels").click()
        screenshot(page, "run-audited")
        page.locator("#page-run table").get_by_role("link", name=HOSTILE).click()
        expect(page.locator("#page-participant h1")).to_have_text(HOSTILE)
        expect(page.locator(".turn")).to_contain_text(HOSTILE)
        expect(page.locator("img[src=x]")).to_have_count(0)
        page.get_by_text("Delete this person").click()
        page.once("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Delete <img").click()
        expect(page.get_by_text("11 participants")).to_be_visible()

        page.get_by_role("link", name="Launch", exact=True).click()
        page.locator("#page-launch").get_by_label("Recipe", exact=True).select_option("llm-items")
        open_section(page, "Language model: transformers")
        setting(page, "llm").select_option("server")
        setting(page, "llm.url").fill("https://models.invalid/v1")
        expect(page.get_by_role("button", name="Allow sending transcripts to models.invalid")).to_be_visible()
        screenshot(page, "confirm-host")
