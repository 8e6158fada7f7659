import pytest
from playwright.sync_api import expect
from simulated import VISITS, simulated_rows, simulated_study

from ablatory.core.analysis.case import open_case
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.people import validities_of
from ablatory.core.reporting import wording
from helpers import COUNTER, COUNTING, ablatory, ablatory_json, read_table, run_here


@pytest.fixture
def lab(workspace, tmp_path):
    """A language model has read every visit."""
    (workspace.subfolder("plugins") / "counting.py").write_text(COUNTER, encoding="utf-8")
    lab = Lab(workspace.folder)
    import_corpus(lab.workspace, simulated_study(tmp_path / "study", "signal", people=30), "study")
    run_here(lab.workspace, "llm-score", "study", COUNTING)
    return lab


def scores_of(person):
    return [row["phq8"] for row in simulated_rows("signal", 30) if row["participant"] == person]


@pytest.mark.slow
def test_commands_count_people_and_visits_apart(lab, workspace, tmp_path):
    imported = ablatory_json(workspace, "import", tmp_path / "study" / "study.xlsx", "--name", "study")
    assert (imported["participants"], imported["visits"], imported["recordings"]) == (30, 90, 90)
    first, *others = ablatory_json(workspace, "corpus", "study")["people"]
    assert (len(others), first["id"], first["labels"]["site"], "phq8" in first["labels"]) == (
        29,
        "s000",
        "Aberdeen",
        False,
    )
    assert [visit["labels"]["phq8"] for visit in first["visits"]] == scores_of("s000")
    assert [recording["visit"] for recording in first["recordings"]] == [*VISITS]
    shown = ablatory(workspace, "show", 1).stdout
    assert all(words in shown for words in ("30 people (90 visits)", "Change within a person", "earlier true label"))
    lab.export(1, predictions=tmp_path / "out.csv")
    row = read_table(tmp_path / "out.csv")[0]
    assert (row["participant"], row["visit"], float(row["truth"])) == ("s000", "baseline", scores_of("s000")[0])
    (validity,) = validities_of(lab.workspace, lab.corpus("study"))
    assert (validity.people, validity.visits, validity.items["sleep"].people) == (30, 90, 0)


def test_a_blind_review_hides_each_visit_until_it_has_its_own_verdict(lab, tmp_path):
    lab.choose_blind("study")
    hidden = open_case(lab.workspace, lab.corpus("study"), "s004 @ week 4")
    assert hidden.course is None and "s004" not in repr(hidden) and "week" not in repr(hidden.person)
    lab.review("study", hidden.person.id, "agree")
    shown = lab.reveal("study", hidden.person.id)
    assert (shown.course.visits, shown.hidden_visits) == (["week 4"], 2)
    assert shown.course.series[0].values == scores_of("s004")[1:2]
    assert [entry.participant for entry in lab.queue("study").entries if "s004" in entry.participant] == [
        shown.person.id
    ]
    lab.review("study", "s004 @ baseline", "too low")
    lab.export_reviews("study", tmp_path / "reviews.csv")
    assert [(row["participant"], row["visit"], row["blind"]) for row in read_table(tmp_path / "reviews.csv")] == [
        ("s004", "week 4", "True"),
        ("s004", "baseline", "True"),
    ]
    lab.course("study", "s005")
    lab.review("study", "s005 @ week 12", "agree")
    assert not open_case(lab.workspace, lab.corpus("study"), "s005 @ week 12").review.blind


def test_leave_a_site_out_and_follow_one_person_over_time(lab, workspace, dashboard, screenshot):
    with dashboard(workspace, "#corpus?corpus=1") as page:
        expect(page.get_by_text("30 participants, 90 visits, 90 recordings")).to_be_visible()
        page.get_by_role("button", name="Show labels").click()
        expect(page.get_by_role("columnheader", name="phq8", exact=True)).to_be_visible()
        screenshot(page, "visits-corpus")
        page.get_by_role("link", name="Launch a run").click()
        page.get_by_label("Recipe", exact=True).select_option("tfidf")
        expect(page.get_by_text("5 fits of phq8 on 30 people (90 visits)")).to_be_visible()
        page.get_by_text("Evaluation", exact=True).click()
        page.get_by_label("Leave out").fill("site")
        expect(page.get_by_text("Aberdeen (10), Bristol (10), Cardiff (10)")).to_be_visible()
        screenshot(page, "visits-launch")
        page.get_by_role("button", name="Launch", exact=True).click()
        expect(page.get_by_role("heading", name="By site")).to_be_visible(timeout=180_000)
        change = wording.interval(lab.result(2).within_people["metrics"]["r"])
        expect(page.locator(".between-and-within tr", has_text="Change within a person")).to_contain_text(change)
        expect(page.get_by_text("Control: same as last visit")).to_be_visible()
        screenshot(page, "visits-run")
        page.evaluate("location.hash = '#participant?corpus=1&id=s004+%40+baseline'")
        page.locator("#course").get_by_role("link", name="week 12").click()
        expect(page.get_by_role("heading", name="s004 @ week 12")).to_be_visible()
        cells = page.locator("#course tr", has_text="Their phq8").locator("td")
        expect(cells).to_have_text(["Their phq8", *map(str, scores_of("s004"))])
        expect(page.locator("#course tr", has_text="tfidf (run 2)")).to_be_visible()
        screenshot(page, "visits-participant")
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_text("Delete this person").click()
        page.get_by_role("button", name="Delete s004", exact=True).click()
        expect(page.get_by_text("29 participants, 87 visits")).to_be_visible()
