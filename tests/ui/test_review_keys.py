"""A key changes what it is meant to, and the pages open on a reviewer's own work and keep labels hidden."""

import pytest
from playwright.sync_api import expect

from ablatory.core.catalogue import alias_of, import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.people import roster, validities_of
from helpers import COUNTING, counted, planted_rows, run_here, setting, write_table


@pytest.fixture
def lab(workspace, tmp_path):
    counted(workspace, tmp_path, {"folds": 2}, 6)
    run_here(workspace, "llm-score", "planted", COUNTING | {"folds": 2, "llm.strategy.scale": 30})
    return Lab(workspace.folder)


def on(page, person):
    """Waits until their page is showing, with nothing left to save."""
    expect(page.locator("#page-participant h1")).to_have_text(person)
    form = "document.querySelector('#page-participant [data-review]')"
    page.wait_for_function(f"() => !document.body.dataset.outbox && ablatory.isCurrent({form})")


def changes(lab):
    return [(one.participant, one.field, one.after) for one in lab.workspace.reviews.history("planted")]


def test_an_arrow_never_moves_a_verdict_and_the_unreviewed_can_be_gone_back_through(lab, dashboard, screenshot):
    lab.choose_blind("planted", False)
    for person in ("p04", "p05"):
        lab.review("planted", person, "agree")
    with dashboard(lab.workspace, "#review?order=id&only=unreviewed") as page:
        page.locator(".queue a").first.click()
        for person, keys in (("p00", ["ArrowLeft", "ArrowDown"]), ("p01", []), ("p02", ["ArrowUp"]), ("p03", [])):
            on(page, person)
            for key in [*keys, "ArrowRight"]:
                page.get_by_label("Too high").click()
                page.keyboard.press(key)
        on(page, "p03")
        assert changes(lab)[2:] == [(f"p0{number}", "verdict", "too high") for number in range(4)]
        screenshot(page, "last-of-the-unreviewed")
        for person in ("p02", "p01", "p00"):
            page.keyboard.press("ArrowLeft")
            on(page, person)


def test_the_verdict_keys_work_after_a_list_or_the_note_has_been_used(lab, dashboard):
    lab.choose_blind("planted", False)
    with dashboard(lab.workspace, "#participant?corpus=1&id=p01") as page:
        on(page, "p01")
        item, press = page.get_by_label("Correct Sleep problems"), page.keyboard.press
        item.focus()
        press("3")
        press("2")
        on(page, "p01")
        assert changes(lab) == [("p01", "item sleep", "3"), ("p01", "verdict", "too high")]
        # Opened and closed again, with nothing chosen.
        item.click()
        press("Escape")
        press("1")
        item.focus()
        press("Escape")
        press("2")
        page.get_by_label("Note").press_sequentially("1 of 2")
        press("Escape")
        press("3")
        on(page, "p01")
        assert [change[1:] for change in changes(lab)[2:]] == [
            ("verdict", "agree"),
            ("verdict", "too high"),
            ("note", "1 of 2"),
            ("verdict", "too low"),
        ]


def test_the_menu_opens_the_corpus_and_the_scorer_that_were_last_reviewed(lab, dashboard, tmp_path):
    import_corpus(lab.workspace, tmp_path / "labels.csv", "another")
    run_here(lab.workspace, "llm-score", "another", COUNTING | {"folds": 2})
    for corpus in ("planted", "another"):
        lab.choose_blind(corpus, False)
    lab.review(
        "planted", "p01", "unsupported", scorer=lab.workspace.assessments.scorers(lab.corpus("planted").id)[-1].key
    )
    with dashboard(lab.workspace) as page:
        page.get_by_role("link", name="Review", exact=True).click()
        assert "unsupported" in page.locator(".queue tr", has_text="p01").inner_text()


def test_a_new_rater_is_shown_no_verdicts(lab, dashboard, screenshot):
    for name, verdict in (("first", "agree"), ("second", "too low")):
        Lab(lab.folder, reviewer=name).review("planted", "p02", verdict)
    with dashboard(lab.workspace, "#review?tab=raters") as page:
        expect(page.get_by_role("heading", name="Disagreements")).to_be_visible()
        assert page.locator(".disagreements tr").count() == 0
        screenshot(page, "new-rater")


def test_validity_on_a_few_people_gives_away_no_labels(workspace, tmp_path, dashboard, screenshot):
    counted(workspace, tmp_path, {"folds": 2}, 6)
    (lab := Lab(workspace.folder)).choose_blind("planted")
    worst = f"{validities_of(lab.workspace, lab.corpus('planted'))[0].metrics['mae']['high']:.2f}"
    with dashboard(workspace, "#validity?corpus=1") as page:
        shown = page.locator("#page-validity")
        expect(shown.locator(".psychometrics")).to_be_visible()
        screenshot(page, "validity-withheld")
        assert worst not in shown.inner_html() and "would give them away" in shown.inner_text()
        page.on("dialog", lambda dialog: dialog.accept())
        shown.get_by_role("button", name="Show labels").click()
        expect(shown).to_contain_text(worst)


def test_validity_blames_the_replies_when_they_all_failed(workspace, tmp_path, dashboard):
    counted(workspace, tmp_path, {"folds": 2}, 6)
    rows = [row | {"text": f"{row['text']} name5"} for row in planted_rows(tmp_path, 6)]
    import_corpus(workspace, write_table(tmp_path / "failing.csv", rows), "unanswered")
    run_here(workspace, "llm-score", "unanswered", COUNTING | {"folds": 2, "model": "mean"})
    with dashboard(workspace, "#validity?corpus=2") as page:
        assert "gave no score for anyone" in page.locator(".psychometrics .notice").inner_text()


def test_someone_can_be_deleted_during_a_blind_review_or_by_their_id_alone(lab, dashboard, screenshot, tmp_path):
    rows = [*planted_rows(tmp_path, 6), {"participant": "qx7734", "phq8": 20}]
    corpus = import_corpus(
        lab.workspace,
        write_table(tmp_path / "other.csv", [row | {"text": row.get("text", "").upper()} for row in rows]),
        "other",
    )
    lab.choose_blind("planted")
    with dashboard(lab.workspace, f"#participant?corpus=1&id={alias_of('p01')}") as page:
        page.on("dialog", lambda dialog: dialog.accept())
        on(page, alias_of("p01"))
        page.get_by_text("Delete this person").click(timeout=5000)
        assert "p01" not in page.locator("#page-participant").inner_html()
        screenshot(page, "blind-deletion")
        page.get_by_role("button", name="Delete Person").click()
        expect(page.get_by_text("The participant is deleted.")).to_be_visible()
        assert [one.id for one in roster(lab.workspace, lab.corpus("planted"))] == ["p00", "p02", "p03", "p04", "p05"]
        page.evaluate(f"location.hash = 'corpus?corpus={corpus.id}'")
        expect(page.locator("#page-corpus h1")).to_have_text("other")
        page.get_by_role("link", name="Delete a participant").click()
        storage = page.locator("#page-storage")
        for typed, answer in (("nobody", "has no participant"), (" qx7734", "No run holds them")):
            storage.get_by_label("Their ID").fill(typed)
            storage.get_by_role("button", name="Find").click()
            expect(storage).to_contain_text(answer)
        screenshot(page, "deletion-by-id")
        with page.expect_navigation():
            storage.get_by_role("button", name="Delete qx7734").dblclick()
        assert b"qx7734" not in lab.workspace.database.path.read_bytes()


def test_a_strategy_that_is_saved_again_shows_no_older_draft(lab, dashboard):
    def save(prompt):
        changes = {"llm.strategy": "cot", "llm.strategy.score_prompt": prompt}
        lab.save_strategy("mine", "llm-score", changes, replace=True)

    save("{dialogue} First")
    with dashboard(lab.workspace, "#prompts") as page:
        setting(page, "llm.strategy").select_option("mine")
        prompt = setting(page, "llm.strategy.score_prompt")
        expect(prompt).to_have_value("{dialogue} First")
        prompt.fill("{dialogue} A draft")
        save("{dialogue} Second")
        page.reload()
        expect(prompt).to_have_value("{dialogue} Second", timeout=15_000)
