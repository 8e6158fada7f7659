import re
import sys

import pytest
from playwright.sync_api import expect

import open_files
from ablatory.core.lab import Lab
from helpers import write_table


def test_the_first_page_compares_real_people_in_one_click(workspace, dashboard, screenshot, tmp_path):
    Lab(workspace.folder).get("feelings", open_files.feelings(tmp_path / "feelings"))
    with dashboard(workspace) as page:
        expect(page.locator("#page-runs").get_by_text("Terms: GPL-3.0")).to_be_visible()
        page.get_by_role("button", name="Try it on real people").dblclick()
        rows = page.locator("#page-compare tr")
        expect(rows.filter(has_text="Words on both").filter(has_text="better").first).to_be_visible(timeout=200_000)
        screenshot(page, "first-look")
    assert len(workspace.runs.newest()) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="only there can the cache folder be moved")
def test_an_open_corpus_is_got_from_the_list_after_a_cut_download(
    workspace, dashboard, screenshot, tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with open_files.tiny_corpus(workspace) as (_, state), dashboard(workspace, "#corpora") as page:
        state["fault"] = "cut"
        expect(page.get_by_text("Terms: For tests only. Cite: The Tiny Corpus (2020).")).to_be_visible()
        page.get_by_role("button", name="Get tiny").click()
        expect(page.get_by_text("the connection failed")).to_be_visible()
        screenshot(page, "open-corpora")
        state["fault"] = None
        page.get_by_role("button", name="Get tiny").click()
        expect(page.locator("#page-corpus")).to_contain_text(re.compile(r"20 participants.*Cite: The Tiny", re.S))


def test_the_language_is_shown_and_corrected_and_the_tasks_are_compared(workspace, dashboard, screenshot, tmp_path):
    rows = [
        {
            "participant": f"p{n}",
            "humor": f"Nesta semana eu me senti {'muito triste ' * (n % 5)}e fiquei em casa no dia {n}",
            "planos": f"No próximo mês vou visitar a minha irmã durante {n} dias",
            "phq9": 4 * (n % 5),
        }
        for n in range(30)
    ]
    with dashboard(workspace, "#corpora") as page:
        page.get_by_role("textbox", name="Path").fill(str(write_table(tmp_path / "respostas.csv", rows)))
        page.get_by_role("button", name="Look first").click()
        expect(page.get_by_text("Language: Portuguese. Tasks: humor, planos.")).to_be_visible()
        page.get_by_role("button", name="Import", exact=True).click()
        corpus = page.locator("#page-corpus")
        corpus.get_by_text("Correct the language").click()
        corpus.get_by_label("Its name or code").fill("Spanish")
        corpus.get_by_role("button", name="Import again in this language").click()
        expect(corpus.get_by_text("Language: Spanish.")).to_be_visible()
        screenshot(page, "corpus-tasks")
        corpus.get_by_role("button", name="Compare the tasks").click()
        row = page.locator("#page-compare tr").filter(has_text="tasks = planos").filter(has_text="worse")
        expect(row.first).to_be_visible(timeout=200_000)


def test_a_table_of_features_is_launched_with_nothing_but_a_target(workspace, dashboard, screenshot, tmp_path):
    rows = [
        {"id": n, "grade": n % 9, "a": n % 9 + (n % 4) * 1.5, "b": n % 11 + 0.5, "c": n % 13 + 0.5} for n in range(30)
    ]
    Lab(workspace.folder).import_corpus(write_table(tmp_path / "measured.csv", rows), "measured")
    with dashboard(workspace, "#launch") as page:
        page.locator("#page-launch").get_by_label("Target", exact=True).select_option("grade")
        expect(page.get_by_text("30 fits of grade on 30 people")).to_be_visible()
        page.get_by_role("button", name="Launch", exact=True).click()
        expect(page.locator("#page-run header .badge.finished")).to_be_visible(timeout=200_000)
        screenshot(page, "run-features")
        page.evaluate("location.hash = '#corpus?corpus=1'")
        expect(page.locator("#page-corpus")).to_contain_text("features only")
        expect(page.locator("#page-corpus")).not_to_contain_text(re.compile("Correct the language|Who is who"))
        page.locator("#page-corpus").get_by_role("link", name="7", exact=True).click()
        expect(page.locator("#page-participant")).to_contain_text("Their labels")
        expect(page.locator("#page-participant")).to_contain_text("There are no words or audio to show.")
    assert workspace.runs.newest()[0].name == "auto"
