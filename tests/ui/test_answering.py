"""The answer opens a run's page and a comparison, and a corpus's page shows its confounds."""

from playwright.sync_api import expect
from simulated import simulated_rows

from ablatory.core.catalogue import import_corpus
from helpers import run_here, write_table


def test_the_answer_comes_first_and_the_tables_are_one_click_further(workspace, dashboard, screenshot, tmp_path):
    import_corpus(workspace, write_table(tmp_path / "labels.csv", simulated_rows("site", 60, visits=1)), "clinics")
    for recipe in ("tfidf", "mean"):
        run_here(workspace, recipe, "clinics")
    with dashboard(workspace, "#compare?runs=2,1", tables_open=False) as page:
        shown = page.locator(".page:visible")
        for name in ("compare", "run"):
            expect(page.locator(f"#page-{name} .answer")).to_contain_text("adds nothing to site")
            expect(shown.locator(".answer .point")).to_have_count(4 if name == "compare" else 3)
            expect(shown.locator("table.comparison")).to_be_hidden()
            screenshot(page, f"answer-{name}")
            shown.get_by_text("The full tables").click()
            expect(shown.locator("table.comparison")).to_be_visible()
            shown.get_by_role("link", name="tfidf" if name == "compare" else "clinics", exact=True).click()
        expect(shown.locator(".confounds td").first).to_have_text("site")
        screenshot(page, "confounds")
        shown.get_by_label("How far they predict").select_option("age")
        expect(shown.locator(".confounds th").first).to_have_text("age from only")
