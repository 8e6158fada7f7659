"""A clinic's study goes from its workbook to a Word file, whose numbers are the pages' own."""

import re

from papers import rows_of, word_tables
from playwright.sync_api import expect
from simulated import simulated_study

INTERVAL = r"-?\d+\.\d\d \(-?\d+\.\d\d to -?\d+\.\d\d\)"
CELLS = """table => [...table.rows].map(row => [...row.cells].flatMap(
    cell => [cell.textContent.trim().replace(/\\s+/g, ' '), ...Array(cell.colSpan - 1).fill('')]))"""


def shown(table):
    expect(table).to_be_visible()
    return table.evaluate(CELLS)


def after(section, heading):
    return shown(section.get_by_role("heading", name=heading).locator("xpath=following::table[1]"))


def downloaded(page, link):
    with page.expect_download(timeout=180_000) as download:
        link.click()
    with download.value.path().open("rb") as file:
        return word_tables(file)


def written(paper, title):
    """A table's rows, with those of its continuations."""
    found = {}
    for caption in (caption for caption in paper if title in caption):
        for name, row in rows_of(paper[caption]).items():
            found[name] = found.get(name, {}) | row
    assert found, f"{title} is not among {[*paper]}"
    return found


def intervals(rows):
    return re.findall(INTERVAL, str(rows))


def test_a_simulated_study_goes_from_its_workbook_to_the_word_file(workspace, dashboard, screenshot, tmp_path):
    with dashboard(workspace, "#corpora") as page:
        form, compare, run = (page.locator(f"#page-{name}") for name in ("studies", "compare", "run"))
        page.locator("#page-corpora input[name=path]").fill(str(simulated_study(tmp_path / "clinic", "signal")))
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.get_by_role("link", name="Launch a run")).to_be_visible()

        page.get_by_role("link", name="Studies").click()
        form.get_by_label("Study", exact=True).select_option("my own design")
        form.get_by_label("Recipe", exact=True).select_option("tfidf")
        form.get_by_label("Changes to every arm").fill("leave_out=site\nrepeats=1\nrole=control")
        for number, (key, values) in enumerate((("model", "tfidf, length"), ("covariates", "null, age")), 1):
            form.get_by_label(f"Sweep {number}").select_option(key)
            form.get_by_label(f"Values {number}").fill(values)
        form.get_by_label("Arms", exact=True).select_option("grid")
        expect(form.get_by_text("4 arms: model = tfidf, covariates = off;")).to_be_visible()
        screenshot(page, "grid-design")
        form.get_by_role("button", name="Launch the study").click()
        expect(compare.locator(".further")).to_be_visible(timeout=300_000)
        screenshot(page, "grid-compare")
        paper = downloaded(page, compare.get_by_role("link", name="Word"))

        expect(compare.locator(".answer")).to_contain_text("By MAE")
        runs = rows_of(shown(compare.locator(".comparison")))
        metrics, verdicts = written(paper, "Every metric"), written(paper, "Each run against the first")
        assert [*runs] == [*metrics] == [*verdicts] and len(runs) == 5
        for name, row in runs.items():
            assert [row[metric] for metric in metrics[name]] == [*metrics[name].values()]
            assert row["People"] == verdicts[name]["People"] == "120 (360 visits)"
            assert row.get("MAE difference", "") == verdicts[name]["MAE difference"]
            assert all(verdicts[name][key] in row.get("Verdict", "") for key in ("p", "Verdict"))
        assert rows_of(shown(compare.locator(".further"))) == written(paper, "Main effects")
        for column in ("sex", "age", "site"):
            assert intervals(after(compare, f"MAE by {column}")) == intervals(written(paper, f"MAE by {column}")) != []

        first = next(iter(runs))
        compare.get_by_role("link", name=first, exact=True).first.click()
        (between,) = (rows for caption, rows in paper.items() if "Between people" in caption and first in caption)
        assert after(run, "Between people") == between
        run.get_by_role("link", name="Clinical").click()
        expect(run.get_by_text("Calibration slope").first).to_be_visible()
        figures = written(paper, "As a screening test")
        on_page = rows_of(shown(run.locator("table").first))
        for name in ("Sensitivity", "Specificity", "PPV", "NPV"):
            assert figures[name][first] in str([row for title, row in on_page.items() if title.startswith(name)])
        every = intervals([row[first] for row in figures.values()])
        assert len(every) == 14 and {*every} <= {*intervals(" ".join(run.text_content().split()))}

        alone = downloaded(page, run.get_by_role("link", name="Write the paper"))
        assert written(alone, "Every metric")["MAE"][first] == runs[first]["MAE"]
        assert written(alone, "The people at each step")["Analysed"] == {"People": "120", "Visits": "360"}
        assert not re.search(r"s\d\d\d|gloomy|habit\d", str([paper, alone]))
