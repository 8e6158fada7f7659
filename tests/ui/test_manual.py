"""The manual as the dashboard serves it, and the terms that explain themselves."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from ablatory.ui.dashboard import manual
from ablatory.ui.dashboard.app import HELP
from helpers import ROOT, run_here


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    manual.build(folder := tmp_path_factory.mktemp("site"), "--fail-on-warning", "--nitpicky")
    return folder


def test_the_site_builds_with_no_broken_link_and_each_pages_link_leads_into_it(site):
    for page, _, anchor in (address.partition("#") for address in HELP.values()):
        assert f'id="{anchor or "furo-main-content"}"' in (site / page).read_text(encoding="utf-8")


def test_the_site_loads_nothing_from_elsewhere(site):
    remote = re.compile(r"""(<link[^>]* href|\ssrc)=["']?(https?:)?//|(url\(|@import )["']?(https?:)?//""")
    files = [file for file in site.rglob("*") if file.suffix in (".html", ".css")]
    assert len(files) > 30
    assert [file.name for file in files if remote.search(file.read_text(encoding="utf-8"))] == []


def test_every_term_that_a_page_marks_is_in_the_glossary_as_plain_text():
    templates = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "ui").rglob("*.html"))
    assert {name.lower() for name in re.findall(r"""\bterm\(["'](.*?)["']""", templates)} <= set(manual.meanings())
    assert [name for name, meaning in manual.meanings().items() if re.search(r"[`*[]", meaning)] == []
    assert "<b>" not in manual.term("fold", "<b>")


def test_a_page_leads_to_the_manual_which_can_be_searched(workspace, dashboard, screenshot, tmp_path, monkeypatch):
    # The site is kept in the user's cache folder.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with dashboard(workspace, "#review") as page:
        home, faults = page.url.partition("?")[0].partition("#")[0], []
        page.context.on("request", lambda one: one.url.startswith((home, "data:", "blob:")) or faults.append(one.url))
        page.context.on("weberror", lambda error: faults.append(str(error.error)))
        assert httpx.get(f"{home}manual/index.html", trust_env=False).status_code == 401
        expect(page.get_by_role("heading", name="No language model has read anything yet")).to_be_visible()
        assert not (tmp_path / "cache" / "ablatory").exists()

        with page.expect_popup(timeout=180_000) as opened:
            page.get_by_role("link", name="Open the manual").click()
        reading = opened.value
        expect(reading.get_by_role("heading", level=1)).to_contain_text("Review the model's reasoning")
        screenshot(reading, "manual")
        reading.get_by_placeholder("Search").fill("jitter")
        reading.keyboard.press("Enter")
        expect(reading.locator(".search li", has_text="Markers").locator(".context").first).to_contain_text("itter")
        screenshot(reading, "manual-search")
        assert reading.request.get(f"{home}manual/no-such-page.html").status == 404
        assert reading.request.get(f"{home}manual/..%2F..%2Fmanual.lock").status == 404
        assert faults == []


def test_a_term_explains_itself_to_the_pointer_and_the_keyboard(workspace, planted, dashboard, screenshot):
    runs = [run_here(workspace, recipe, planted).id for recipe in ("mean", "tfidf")]
    with dashboard(workspace, f"#compare?runs={runs[0]},{runs[1]}") as page:
        tip, headings = page.get_by_role("tooltip"), page.locator("table.comparison th .term")
        headings.get_by_text("Verdict").hover()
        expect(tip).to_have_text(manual.meanings()["verdict"])
        expect(tip).to_be_in_viewport(ratio=1)
        screenshot(page, "term")
        page.mouse.move(0, 0)
        expect(tip).to_have_count(0)

        headings.first.focus()
        page.keyboard.press("Tab")
        expect(tip).to_have_text(manual.meanings()["verdict"])
        page.keyboard.press("Escape")
        expect(tip).to_have_count(0)


def test_each_empty_page_says_what_to_do_next(workspace, dashboard, screenshot):
    with dashboard(workspace) as page:
        for name, step in {
            "Launch": "Import one",
            "Studies": "Import one",
            "Runs": "Follow the tutorial",
            "Review": "Launch llm-score",
            "Validity": "Launch llm-score",
            "Prompts": "Import one",
            "Predict": "Launch a run",
        }.items():
            # The menu has no Review or Validity yet, but a bookmark may lead there.
            page.evaluate("address => location.hash = address", name.lower())
            expect(page.locator(f"#page-{name.lower()}").get_by_role("link", name=step)).to_be_visible()
            screenshot(page, f"empty-{name}")
        page.locator(".menu").get_by_role("link", name="Corpora").click()
        expect(page.locator("#page-corpora")).to_contain_text("Import your own, or get an open corpus.")
