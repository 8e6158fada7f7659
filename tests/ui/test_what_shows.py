"""Pages show what applies, keep it in sight, and keep what the user is doing when they are drawn again."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from ablatory.core.lab import Lab
from ablatory.ui.cli.app import STEPS_OF_A_STUDY
from ablatory.ui.dashboard.app import HELP, STEPS
from helpers import planted_rows, run_here, setting, short_interviews, write_table

LONG = "a_long_name_" * 7


@pytest.fixture
def lab(workspace, tmp_path):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 18)
    others = [{f"a{number}": at % 5 for number in range(10)} for at in range(len(rows))]
    moods = [other | row | {"mood": "ABC"[at % 3]} for at, (other, row) in enumerate(zip(others, rows, strict=True))]
    lab.import_corpus(write_table(tmp_path / "written.csv", moods), LONG)
    lab.import_corpus(short_interviews(tmp_path), "spoken")
    return lab


def visit(page, address):
    page.evaluate("address => location.hash = address", address)
    return page.locator(f"#page-{address.partition('?')[0]}")


def test_the_menu_has_the_steps_of_the_command_line_and_every_page():
    assert list(STEPS) == list(STEPS_OF_A_STUDY)[1:]
    assert {page for entries in STEPS.values() for pages in entries.values() for page in pages} == set(HELP)


def test_pages_show_what_applies_and_keep_it_in_sight(lab, dashboard, screenshot):
    for recipe in ("mean", "markers"):
        run = run_here(lab.workspace, recipe, LONG, {"target": "mood", "folds": 2})
        lab.workspace.runs.update(run.id, ["finished"], name=LONG + recipe)
    with dashboard(lab.workspace, "#corpus?corpus=1") as page:
        expect(page.locator("#page-corpus .grid h3")).to_contain_text(["phq8", "mood", "a0"])
        expect(page.get_by_role("heading", name="Who is who")).to_have_count(0)
        expect(page.locator(".menu").get_by_role("link", name="Validity")).to_have_count(0)
        screenshot(page, "written-corpus")
        expect(visit(page, "corpus?corpus=2").get_by_role("heading", name="Who is who")).to_be_visible()
        expect(visit(page, "plugins").get_by_text("participant", exact=True).first).to_be_visible()
        expect(page.locator("#page-plugins")).not_to_contain_text("`")

        visit(page, "run?run=2&tab=markers").get_by_label("Compared with").select_option("C")
        expect(page.locator("table.markers")).to_contain_text("each class minus C")

        form = visit(page, f"launch?recipe=mean&corpus={LONG}")
        setting(page, "target").select_option("mood")
        expect(form.get_by_text("5 fits of mood")).to_be_visible()
        setting(page, "corpus").select_option("spoken")
        expect(form.get_by_text("5 fits of phq8 on 8 people")).to_be_visible()
        setting(page, "target").select_option("sex")
        expect(visit(page, f"launch?corpus={LONG}").get_by_text("5 fits of phq8 on 18 people")).to_be_visible()

        page.set_viewport_size({"width": 480, "height": 700})
        expect(visit(page, "runs").locator(".badge").first).to_be_in_viewport(ratio=0.99)
        verdict = visit(page, "compare?runs=1,2").locator(".comparison .badge")
        page.locator("#page-compare .comparison").evaluate("table => table.scrollIntoView({inline: 'start'})")
        expect(verdict).to_be_in_viewport(ratio=0.99)
        expect(visit(page, "predict").get_by_label("Trained by")).to_have_value(
            f"{LONG}markers (run 2, mood in {LONG})"
        )
        page.get_by_label("Or a written answer").fill("gloomy " * 30)
        page.get_by_role("button", name="Score it").click()
        expect(page.locator(".prediction")).to_be_in_viewport(ratio=0.99)
        screenshot(page, "narrow-prediction")


def test_typing_focus_open_sections_and_playback_outlast_a_redraw(lab, dashboard):
    with dashboard(lab.workspace, "#corpus?corpus=2&roles=all") as page:
        corpus = page.locator("#page-corpus")
        corpus.get_by_text("Bring another tool's predictions").click()
        (player := corpus.locator("audio").first).evaluate("async (own) => (own.playbackRate = 0.1, own.play())")
        corpus.get_by_label("Other columns").fill("left behind")
        (path := corpus.get_by_label("Path of the predictions")).fill("ac")
        path.press("ArrowLeft")
        # A list of problems comes, and a notice goes.
        lab.import_corpus(lab.corpus("spoken").path, "spoken", language="nl")
        lab.choose_blind("spoken", False)
        page.evaluate("ablatory.refresh()")
        expect(corpus.get_by_text("The language is given as nl")).to_be_visible()
        page.keyboard.type("b")
        expect(path).to_have_value("abc")
        expect(corpus.get_by_label("Other columns")).to_have_value("left behind")
        expect(player).to_have_js_property("playbackRate", 0.1)
        expect(player).to_have_js_property("paused", False)


def test_what_was_entered_for_one_comparison_corpus_or_run_does_not_join_the_next(lab, dashboard):
    for folds in (2, 3, 4):
        run_here(lab.workspace, "mean", LONG, {"folds": folds})
    with dashboard(lab.workspace, "#nowhere") as page:
        for ticked in ("1,2", "2,3"):
            for run in ticked.split(","):
                page.get_by_label(f"Compare run {run}").check()
            page.get_by_role("button", name="Compare the ticked runs").click()
            expect(page).to_have_url(re.compile(f"runs={quote(ticked)}$"))
            page.go_back()

        visit(page, "corpus?corpus=1").get_by_text("Correct the language").click()
        page.get_by_label("Its name or code").fill("Dutch")
        expect(visit(page, "corpus?corpus=2").get_by_role("heading", name="spoken")).to_be_visible()
        expect(page.get_by_label("Its name or code")).to_have_value("")

        visit(page, f"launch?recipe=mean&corpus={LONG}").get_by_label("Run name").fill("First")
        page.get_by_role("button", name="Launch", exact=True).click()
        expect(page.get_by_role("heading", name="First")).to_be_visible()
        expect(visit(page, "launch").get_by_label("Run name")).to_have_value("")


def test_a_blind_reviewer_meets_no_id_on_the_way_to_a_person(lab, dashboard, screenshot):
    run_here(lab.workspace, "tfidf", LONG, {"folds": 2})
    lab.choose_blind("spoken")
    ids = re.compile("|".join(person.id for person in lab.workspace.corpora.people(2)))
    with dashboard(lab.workspace, "#corpus?corpus=2&roles=all") as page:
        page.set_viewport_size({"width": 900, "height": 800})
        swap = page.get_by_role("button", name="Swap roles").first
        swap.evaluate("button => button.closest('tr').firstElementChild.scrollIntoView()")
        expect(swap).to_be_in_viewport(ratio=0.99)
        expect(page.locator("#page-corpus")).not_to_contain_text(ids)
        screenshot(page, "blind-corpus")
        page.get_by_role("link", name="Person ").first.click()
        expect(page.locator("#page-participant h1")).to_contain_text("Person ")
        assert not ids.search(page.url)

        visit(page, "predict").get_by_label("Corpus to score").select_option("spoken")
        page.get_by_role("button", name="Score the corpus").click()
        expect(page.get_by_role("cell", name="Person ")).to_have_count(8)
