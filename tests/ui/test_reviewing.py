"""A reviewer's work in a real browser, on a slow connection."""

import json
import random
import re
from collections import Counter, defaultdict

import pytest
from playwright.sync_api import expect

from ablatory.core.analysis.case import open_case
from ablatory.core.catalogue import alias_of
from ablatory.core.lab import Lab
from helpers import COUNTING, HOSTILE, counted, run_here, wait_until

PEOPLE = [f"p{number:02}" for number in range(8)]
# Notes what was entered under which heading, and when a label came into sight. It uses nothing of the page's own code.
WITNESS = """
const witness = (field, value) => {
  const page = document.querySelector("#page-participant");
  const scorer = page.querySelector(".figures .llm-total").previousElementSibling.textContent;
  const seen = [performance.timeOrigin + performance.now(), page.querySelector("h1").textContent, scorer, field, value];
  sessionStorage.seen = JSON.stringify([...JSON.parse(sessionStorage.seen ?? "[]"), seen]);
};
addEventListener("input", ({ target, data }) => {
  if (target.type === "radio") witness("verdict", target.value);
  if (target.ariaLabel === "Correct Sleep problems") witness("item sleep", target.value);
  if (target.ariaLabel === "Note") witness("note", data.trim());
}, true);
addEventListener("click", ({ target }) => target.textContent === "Undo" && witness("undo"), true);
let shown;
new MutationObserver(() => {
  const label = document.querySelector("#true-total");
  if (label && label !== shown) witness("label");
  shown = label;
}).observe(document, { childList: true, subtree: true });
"""


@pytest.fixture
def lab(workspace, tmp_path):
    counted(workspace, tmp_path, {"folds": 2}, len(PEOPLE))
    run_here(workspace, "llm-score", "planted", COUNTING | {"folds": 2, "llm.strategy.scale": 30})
    return Lab(workspace.folder)


def slow_down(page):
    conditions = {"offline": False, "latency": 250, "downloadThroughput": -1, "uploadThroughput": -1}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", conditions)


def settle(page):
    page.wait_for_function(
        """() => !document.body.dataset.outbox
            && [...document.querySelectorAll("[data-review]")].some((form) => ablatory.isCurrent(form))"""
    )


def replayed(seen, scorers):
    """For each review, its changes other than the note's, and its note's words. Each says if a label had been seen."""
    ids, revealed = {alias_of(person): person for person in PEOPLE}, set()
    changes, words, undoable = defaultdict(list), defaultdict(dict), defaultdict(list)
    for _, name, title, field, value in sorted(seen, key=lambda one: one[0]):
        key = (person := ids.get(name, name), scorers[title])
        held = {field: value for field, value, _ in changes[key]}
        if field == "label":
            revealed.add(person)
        elif field == "note":
            words[key][value] = person in revealed
        elif field == "undo":
            changes[key].append((*undoable[key].pop(), person in revealed))
        elif value != held.get(field, ""):
            undoable[key].append((field, held.get(field, "")))
            changes[key].append((field, value, person in revealed))
    return changes, words


def test_after_300_random_moves_the_database_holds_what_was_entered_and_no_more(lab, dashboard):
    draw, scorers = (
        random.Random(15),
        {scorer.title: scorer.key for scorer in lab.workspace.assessments.scorers(lab.corpus("planted").id)},
    )
    lab.choose_blind("planted")
    start = f"#participant?corpus=1&id={alias_of('p01')}"
    with dashboard(lab.workspace, start) as page:
        page.context.add_init_script(WITNESS)
        other = page.context.new_page()
        for tab in (page, other):
            tab.goto(page.url)
            tab.reload()
            settle(tab)
            slow_down(tab)

        def press(keys):
            page.evaluate("document.activeElement.blur()")
            for key in keys:
                page.keyboard.press(key)

        def double_click_next():
            if box := page.evaluate("document.querySelector('[data-shortcut~=n]')?.getBoundingClientRect().toJSON()"):
                for _ in range(2):
                    page.mouse.click(box["x"] + 9, box["y"] + 9)
                    page.wait_for_timeout(draw.randint(60, 100))

        def correct_an_item():
            page.get_by_label("Correct Sleep problems").focus()
            page.keyboard.press(draw.choice("0123"))

        def add_to_the_note(move):
            page.get_by_label("Note").evaluate("note => { note.focus(); note.selectionStart = note.value.length }")
            page.keyboard.insert_text(f" word{move}")

        def change_and_undo():
            # The first may be what the other tab has already entered, and then changes nothing.
            for _ in range(2):
                settle(page)
                page.locator("[name=verdict]:not(:checked)").first.evaluate("radio => radio.click()")
            settle(page)
            press("u")

        def choose_scorer(label):
            page.locator("#page-participant").get_by_label(label).select_option(draw.choice([*scorers.values()]))

        def back():
            page.evaluate("Object.values(navigation.back()).forEach((outcome) => outcome.catch(() => {}))")

        def reload():
            page.reload()
            settle(page)

        moves = {
            lambda _: press(draw.choice("1234")): 22,
            lambda _: press([draw.choice(["n", "p", "ArrowRight", "ArrowLeft"]), *draw.sample("1234np", 1)]): 12,
            lambda _: press("ns"): 2,
            lambda _: press("s"): 1,
            lambda _: double_click_next(): 5,
            lambda _: correct_an_item(): 14,
            add_to_the_note: 16,
            lambda _: change_and_undo(): 2,
            lambda _: choose_scorer(draw.choice(["Read by", "Beside"])): 5,
            lambda _: back(): 6,
            lambda _: reload(): 1.5,
            lambda _: settle(page): 8,
            None: 4,
        }
        for number, move in enumerate(draw.choices([*moves], [*moves.values()], k=300)):
            if move:
                move(number)
            else:
                # Two tabs' entries have an order only once the first's have arrived.
                settle(page)
                page, other = other, page
            page.wait_for_timeout(draw.choice([0, 0, 30, 150]))
        settle(page)
        seen = [one for tab in (page, other) for one in json.loads(tab.evaluate("sessionStorage.seen ?? '[]'"))]
        changes, words = replayed(seen, scorers)

    stored = {(review.participant, review.scorer): review for review in lab.workspace.reviews.of("planted")}
    never_revealed = set(PEOPLE) - lab.workspace.reviews.revealed("planted")
    assert sum(map(len, changes.values())) > 30 and sum(map(len, words.values())) > 15 and len(stored) > 2
    assert stored.keys() <= changes.keys()
    for (person, scorer), entered in changes.items():
        history = lab.workspace.reviews.history("planted", participant=person, scorer=scorer)
        kept, typed = [change for change in history if change.field != "note"], words[person, scorer]
        assert [(change.field, change.after) for change in kept] == [(field, value) for field, value, _ in entered]
        assert not any(change.blind and after_label for change, (*_, after_label) in zip(kept, entered, strict=True))
        assert not any(typed[word] for c in history if c.blind and c.field == "note" for word in c.after.split())
        assert person not in never_revealed or all(change.blind for change in history)
        last = {field: value for field, value, _ in entered if value is not None}
        review = stored.get((person, scorer))
        assert (review.verdict if review else "") == last.get("verdict", "")
        assert str(review.items.get("sleep", "") if review else "") == last.get("item sleep", "")
        assert set(review.note.split() if review else []) == set(typed)


def test_no_page_names_anyone_beside_a_label_before_the_choice_and_the_choice_is_kept(lab, dashboard, screenshot):
    with dashboard(lab.workspace, "#corpus?corpus=1") as page:
        for address in ("corpus?corpus=1", "run?run=1", "compare?runs=1,2", "validity", "participant?corpus=1&id=p01"):
            page.evaluate("address => location.hash = address", address)
            shown = page.locator(f"#page-{address.partition('?')[0]}")
            expect(shown.get_by_text("Each person's labels are hidden")).to_be_visible()
            assert not any(
                re.search(r"\bp0\d\b", plot)
                for plot in shown.locator("[data-plot]").evaluate_all("all => all.map(plot => plot.dataset.plot)")
            )
            screenshot(page, f"undecided-{address.partition('?')[0]}")
        menu = page.get_by_role("link", name="Review", exact=True)
        menu.click()
        expect(page.get_by_text("Do you want to see")).to_be_visible()
        screenshot(page, "blind-or-not")
        page.locator("#page-review").get_by_role("button", name="Review blind").dblclick()
        expect(page.locator(".queue tr", has_text="hidden")).to_have_count(8)
        page.evaluate("location.hash = 'review?order=error&only=error'")
        expect(page.get_by_label("Order").locator(":checked")).to_have_text("Shuffled")
        expect(page.locator("#page-review").get_by_label("Show").locator(":checked")).to_have_text("Everyone")
        screenshot(page, "blind-queue")
        page.locator(".queue a").first.click()
        settle(page)
        assert not re.search(r"\bp0\d\b", page.url + page.locator("#page-participant").inner_html())
        assert lab.workspace.reviews.revealed("planted") == set()
        page.keyboard.press("2")
        expect(page.locator("#page-participant").get_by_role("status")).to_have_text("Saved, blind")
        screenshot(page, "blind-participant")
        page.keyboard.press("s")
        expect(page.locator("#true-total")).to_be_visible()
        page.get_by_label("Correct Sleep problems").select_option("1")
        expect(page.locator("#page-participant").get_by_role("status")).to_have_text("Saved")
        menu.click()
        expect(page.locator(".queue tr", has_text="hidden")).to_have_count(7)


def test_entries_outlast_a_server_that_does_not_answer_and_two_scorers_leave_room_for_evidence(
    lab, dashboard, screenshot
):
    lab.choose_blind("planted", False)
    with dashboard(
        lab.workspace,
        f"#participant?corpus=1&id=p01&beside={lab.workspace.assessments.scorers(lab.corpus('planted').id)[1].key}",
    ) as page:
        settle(page)
        assert min(cell.bounding_box()["width"] for cell in page.locator(".items .excerpt").all()) > 150
        status = page.locator("#page-participant").get_by_role("status")
        page.keyboard.press("1")
        expect(status).to_have_text("Saved")
        page.route("**/reviews", lambda route: route.abort())
        page.get_by_label("Note").press_sequentially("Kept.")
        expect(status).to_have_text("Not saved")
        screenshot(page, "not-saved")
        page.unroute("**/reviews")
        expect(status).to_have_text("Saved")
        page.get_by_text("History: 2 changes").click()
        screenshot(page, "beside")
        page.get_by_label("Note").press_sequentially(" And this.")
        page.goto("about:blank")
        wait_until(lambda: open_case(lab.workspace, lab.corpus("planted"), "p01").review.note == "Kept. And this.", 20)


def test_two_raters_in_two_browsers_review_apart_and_settle_a_disagreement(lab, dashboard, screenshot):
    names = ("Rater é 1", HOSTILE)
    with dashboard(lab.workspace, "#review") as page, page.context.browser.new_context() as elsewhere:
        elsewhere.add_cookies(page.context.cookies())
        (other := elsewhere.new_page()).goto(page.url)
        for tab, name in zip((page, other), names, strict=True):
            with tab.expect_navigation():
                tab.get_by_label("Reviewer").fill(name)
                tab.keyboard.press("Enter")
            tab.locator("#page-review").get_by_role("button", name="Review blind").click()
            tab.locator(".queue a").first.click()
        for number, keys in enumerate(("11", "23", "22", "11"), 1):
            for tab, key in zip((page, other), keys, strict=True):
                expect(tab.get_by_text(f"{number} of 8 in the queue")).to_be_visible()
                expect(tab.locator("[name=verdict]:checked")).to_have_count(0)
                tab.keyboard.press(key)
                settle(tab)
                tab.keyboard.press("n")
        page.get_by_role("link", name="Review", exact=True).click()
        page.get_by_role("link", name="Raters' agreement").click()
        expect(page.locator("#page-review .comparison").last).to_contain_text("0.75")
        expect(page.get_by_text("1 to settle")).to_be_visible()
        page.get_by_label("Settle verdict").select_option("too low")
        expect(page.get_by_text("0 to settle")).to_be_visible()
        screenshot(page, "raters")
    reviews = lab.workspace.reviews.everyones("planted")
    assert Counter(review.reviewer for review in reviews) == dict.fromkeys(names, 4) | {"settled": 1}
