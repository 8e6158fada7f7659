"""A run's tabs of clinical figures and of how many people, and Compare by a clinical figure."""

from playwright.sync_api import expect

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_run
from ablatory.core.reporting.wording import interval
from helpers import planted_rows, started_here, write_table


def test_a_clinician_reads_the_figures_draws_the_curve_and_compares(workspace, dashboard, screenshot, tmp_path):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 90)
    for index, row in enumerate(rows):
        row["phq8"] = min(24, max(0, row["phq8"] + index * 7 % 13 - 6))
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study", None, {})
    for recipe, changes in (("sex", {}), ("tfidf", {}), ("tfidf", {"target": "depressed"})):
        started_here(prepare_run(lab.workspace, recipe, "study", changes).start)
    with dashboard(workspace, "#run?run=2") as page:
        run, compare = page.locator("#page-run"), page.locator("#page-compare")
        run.get_by_role("link", name="How many people?").click()
        run.get_by_role("button", name="Draw the learning curve").click()
        run.get_by_role("link", name="Clinical figures").click()
        sensitivity = run.locator(".screening tr", has_text="Of the cases")
        expect(sensitivity).to_contain_text(interval(lab.clinical(2).metrics["sensitivity"]))
        expect(run.locator("[data-plot] .main-svg:first-child")).to_have_count(5)
        expect(run.get_by_role("heading", name="By sex")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 1280
        screenshot(page, "run-clinical")
        run.get_by_label("A case is when").select_option("15")
        expect(sensitivity).to_contain_text(interval(lab.clinical(2, 15).metrics["sensitivity"]))

        run.get_by_role("link", name="How many people?").click()
        expect(run.locator(".curve tr").last).to_contain_text(interval(lab.result(2).metrics["mae"]))
        expect(run.locator(".detectable tr")).to_have_count(4)
        screenshot(page, "run-how-many")
        run.get_by_label("Against").select_option("1")
        expect(run.locator(".detectable")).to_contain_text("sex (run 1)")
        page.evaluate("location.hash = 'run?run=4'")
        expect(run.get_by_role("heading", name="Learning curve of tfidf")).to_be_visible()

        page.evaluate("location.hash = 'run?run=3&tab=clinical&case=15'")
        expect(run.get_by_role("alert")).to_contain_text("class")
        run.get_by_role("link", name="Clinical figures").click()
        expect(run.locator("[data-plot] .main-svg:first-child")).to_have_count(4)

        page.evaluate("location.hash = 'compare?runs=1,2'")
        compare.get_by_label("Judge by").select_option("average_precision")
        expect(compare.locator(".comparison .better")).to_be_visible()
        compare.get_by_label("A case is when").select_option("15")
        expect(compare).to_contain_text(interval(lab.clinical(2, 15).metrics["average_precision"]))
        screenshot(page, "compare-clinical")
        lab.choose_blind("study", True)
        page.evaluate("location.hash = 'run?run=2&tab=clinical'")
        expect(run).to_contain_text("The Bland-Altman plot is hidden")


def test_a_clinician_says_once_who_is_a_case_and_orders_the_classes(workspace, tmp_path, dashboard, screenshot):
    lab, stages = Lab(workspace.folder), ("zero", "one", "two")
    rows = [row | {"stage": stages[min(row["phq8"] // 7, 2)]} for row in planted_rows(tmp_path, 45)]
    import_corpus(lab.workspace, write_table(tmp_path / "staged.csv", rows), "staged")
    started_here(prepare_run(lab.workspace, "tfidf", "staged", {"target": "stage", "transcriber": None}).start)
    with dashboard(workspace, "#run?run=1&tab=clinical") as page:
        run = page.locator("#page-run")
        expect(run).to_contain_text("do not say who is a case")
        expect(run.locator(".screening")).to_have_count(0)
        run.get_by_label("A case is when").select_option("two")
        expect(run.locator(".screening")).to_be_visible()

        run.get_by_text("Order the classes").click()
        run.get_by_label("From the best off").fill("zero, one, two")
        run.get_by_label("Cases", exact=True).fill("one, two")
        run.get_by_role("button", name="Keep for this corpus").click()
        expect(run.locator(".confusion td:first-child")).to_have_text([*stages])
        expect(run.get_by_label("A case is when")).to_have_value("one,two")
        screenshot(page, "run-classes")
    assert lab.clinical(1).screening.title == "stage is one or two"
