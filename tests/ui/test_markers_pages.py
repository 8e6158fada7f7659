import numpy as np
from playwright.sync_api import expect

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from helpers import HOSTILE, planted_rows, read_table, started_here, write_table


def test_markers_a_table_of_features_and_another_tools_predictions(workspace, tmp_path, dashboard, screenshot):
    lab, random = Lab(workspace.folder), np.random.default_rng(0)
    rows = [row | {"age": int(random.integers(20, 70))} for row in planted_rows(tmp_path, 30, audio=True)]
    corpus = import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "study")
    run = started_here(lambda: lab.run("markers", "study", {"folds": 3}))
    noisy = [{"id": row["participant"], "guess": row["phq8"] + random.normal(0, 3)} for row in rows]
    features = write_table(tmp_path / "features.csv", [row | {HOSTILE: random.normal()} for row in noisy])
    with dashboard(workspace, f"#run?run={run}") as page:
        page.get_by_role("link", name="Markers", exact=True).click()
        page.get_by_label("age", exact=True).check()
        expect(page.get_by_text("adjusted for age (a number)")).to_be_visible()
        page.get_by_label("sex", exact=True).check()
        expect(page.get_by_text("sex (2 categories)")).to_be_visible()
        page.get_by_role("button", name="Show labels").click()
        page.get_by_label("Show").select_option("Pitch (Hz)")
        expect(page.locator("#page-run .g-ytitle").last).to_have_text("Pitch (Hz)")
        screenshot(page, "markers")
        with page.expect_download() as download:
            page.get_by_role("link", name="Export the table").click()
        first = read_table(download.value.path())[0]
        assert float(first["value"]) == lab.markers(run, ["age", "sex"]).value[0]
        expect(page.locator("table.markers tr").nth(1)).to_contain_text(first["marker"])

        page.evaluate(f"location.hash = '#participant?corpus={corpus.id}&id=p04'")
        expect(page.locator("table.standing")).to_contain_text("Pitch (Hz)")
        screenshot(page, "standing")

        page.evaluate(f"location.hash = '#corpus?corpus={corpus.id}'")
        page.get_by_text("Bring another tool's predictions").click()
        page.get_by_label("Path of the predictions").fill(str(write_table(tmp_path / "theirs.csv", noisy)))
        page.get_by_role("button", name="Import the predictions").click()
        expect(page.get_by_role("alert")).to_contain_text("is named prediction")
        page.get_by_label("Other columns").fill("guess=prediction")
        screenshot(page, "own-files")
        page.get_by_role("button", name="Import the predictions").click()
        expect(page.get_by_role("heading", name="theirs (not checked for leakage)")).to_be_visible()
        expect(page.locator("#page-run").get_by_text("Audit this run")).to_have_count(0)
        screenshot(page, "imported")
        for tab in page.locator("#page-run .tabs a").all_inner_texts():
            page.locator("#page-run .tabs").get_by_text(tab).click()
            expect(page.locator("#page-run .tabs [aria-current]")).to_have_text(tab)
            expect(page.locator("#page-run")).not_to_contain_text("Error:")
        page.evaluate(f"location.hash = '#compare?runs={run},{run + 1}'")
        expect(page.get_by_text("may have met these people in training")).to_be_visible()
        screenshot(page, "imported-compared")

        page.evaluate(f"location.hash = '#corpus?corpus={corpus.id}'")
        page.get_by_text("Measure markers, or bring a table of features").click()
        page.get_by_label("Or the path of a table").fill(str(features))
        page.get_by_role("button", name="Use a table of features").click()
        expect(page.get_by_text("5 fits of phq8 on 30 people")).to_be_visible()
        screenshot(page, "feature-table")
        page.locator("#page-launch").get_by_role("button", name="Launch").click()
        page.get_by_role("link", name="Markers", exact=True).click()
        expect(page.locator("table.markers")).to_contain_text(HOSTILE)
