"""A lab's own questionnaire on a corpus of text, from import to review."""

from playwright.sync_api import expect

from ablatory.core.analysis import review
from ablatory.core.catalogue import find_corpus
from helpers import INVENTED, TINY_EMBEDDER, TINY_LLM, open_section, setting, write_table

SAID = (
    "My colleagues are cold. The pay is an insult. I spend two hours on a train to the office.",
    "The office is noisy. My salary is all right.",
    "I am proud of my work. My colleagues are lovely, and I cycle to work in ten minutes.",
)


def test_it_is_scored_reviewed_and_validated_with_no_other_change(workspace, dashboard, screenshot, tmp_path):
    (workspace.subfolder("plugins") / "desk.yaml").write_text(INVENTED)
    rows = [
        {"participant": f"p{n}", "text": f"{SAID[n % 3]} I have desk {n}.", "DL5 total": 9 + 6 * (n % 3)}
        | {"desk_pay": 1 + 2 * (n % 3), "gad7": n, "sex": "fm"[n % 2]}
        for n in range(15)
    ]
    with dashboard(workspace, "#corpora") as page:
        page.locator("#page-corpora input[name=path]").fill(str(write_table(tmp_path / "office.csv", rows)))
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_text("text only")).to_be_visible()
        expect(page.get_by_role("columnheader", name="Participant")).to_be_visible()
        expect(page.get_by_role("columnheader", name="Split")).to_have_count(0)
        screenshot(page, "text-corpus")
        page.get_by_role("button", name="Show labels").click()
        expect(page.get_by_role("columnheader", name="desk", exact=True)).to_be_visible()
        page.get_by_role("link", name="Launch a run").click()
        page.locator("#page-launch").get_by_label("Recipe", exact=True).select_option("llm-items")
        expect(page.get_by_text("A language model rates each item").first).to_be_visible()
        page.locator("#page-launch").get_by_label("Target", exact=True).select_option("desk")
        open_section(page, "Language model: transformers")
        setting(page, "llm.model").fill(TINY_LLM)
        open_section(page, "Strategy: items")
        setting(page, "llm.strategy.embedding_model").fill(TINY_EMBEDDER)
        expect(page.get_by_text("llm.model, llm.strategy.embedding_model")).to_be_visible()
        screenshot(page, "text-launch")
        page.get_by_role("button", name="Launch", exact=True).click()
        expect(page.get_by_text("People, the worst predicted first")).to_be_visible(timeout=300_000)
        expect(page.get_by_text("Desk Life 5 from 5 to 25")).to_be_visible()

        page.get_by_role("link", name="Review", exact=True).click()
        expect(page.locator(".queue th").nth(1)).to_have_text("Desk Life 5")
        page.locator(".queue").get_by_role("link", name="p2", exact=True).click()
        person = page.locator("#page-participant")
        expect(person.locator(".figures .card").first).to_contain_text("21content")
        expect(person.locator(".items tr")).to_have_count(7)
        expect(person.locator(".items tr", has_text="Easy commute")).to_contain_text("I cycle to work")
        expect(person.get_by_text("What moved the fitted score")).to_be_visible()
        expect(person.locator("audio")).to_have_count(0)
        page.get_by_label("Correct Fair pay").select_option("5")
        page.get_by_label("Too low").check()
        expect(person.get_by_role("status")).to_have_text("Saved")
        screenshot(page, "text-participant")

        page.get_by_role("link", name="Validity").click()
        for text in ("Scores against Desk Life 5", "Before and after calibration", "Lead of its own", "MAE by sex"):
            expect(page.get_by_text(text)).to_be_visible()
        expect(page.locator("#page-validity tr", has_text="Fair pay")).to_be_visible()
        screenshot(page, "text-validity")
    (saved,), _ = review.review_table(
        workspace, find_corpus(workspace, "office"), workspace.reviews.everyones("office")
    )
    assert (saved["verdict"], saved["desk_pay"]) == ("too low", 5)
