"""A study is the same wherever it is shown, written down or launched again."""

import pytest
from playwright.sync_api import expect

from ablatory.core import UserError
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.recipes.study import Arm, Study
from ablatory.core.recipes.study_design import design_study
from ablatory.core.runs.follow_ups import start_audit
from helpers import started_here


def test_the_yaml_holds_the_changes_to_every_arm(workspace, planted, dashboard, tmp_path):
    with dashboard(workspace, "#studies") as page:
        form = page.locator("#page-studies")
        form.get_by_label("Study", exact=True).select_option("controls")
        form.get_by_label("Recipe", exact=True).select_option("length")
        form.get_by_label("Target").select_option("sex")
        form.get_by_label("Changes to every arm").fill("folds=3\nrepeats=2")
        expect(form.locator("pre").first).to_contain_text("repeats=2")
        (file := tmp_path / "study.yaml").write_text(form.locator("pre").last.text_content())
        first = prepare_study(workspace, file, planted).fresh[0].recipe
        assert (first.model.name, first.target, first.folds, first.repeats) == ("length", "sex", 3, 2)


def test_a_million_repeats_do_not_jam_the_preview(workspace, planted, dashboard):
    with dashboard(workspace, "#studies?study=controls&recipe=length") as page:
        form = page.locator("#page-studies")
        form.get_by_label("Changes to every arm").fill("repeats=1000000")
        expect(form.get_by_role("alert")).to_contain_text("at most 200 repeats")
        form.get_by_label("Changes to every arm").fill("repeats=3")
        expect(form.locator("pre").first).to_contain_text("repeats=3")


def test_a_designed_study_that_lost_its_reference_is_launched_again_from_its_page(
    workspace, planted, dashboard, screenshot
):
    lab, changes = Lab(workspace.folder), {"folds": "2", "repeats": "1", "target": "phq8"}
    study = design_study(lab.registry, "tfidf", [], [("model.ngrams", "2"), ("model", "length")], changes)
    started_here(prepare_study(lab.workspace, study, planted, changes, "Mine").start)
    lab.delete_run(1)
    with dashboard(workspace, "#studies?sweep3=model.ngrams&values3=3&layout=grid") as page:
        page.get_by_role("link", name="Mine").click()
        expect(page.get_by_text("was deleted; launch the study again")).to_be_visible()
        screenshot(page, "study-without-reference")
        page.get_by_role("button", name="Launch again").click()
        expect(page.get_by_text("not run again: model = length, model.ngrams = 2.")).to_be_visible()
        screenshot(page, "study-again")
        page.get_by_role("button", name="Launch the study").click()
        expect(page.locator(".comparison tr", has_text="model = length")).to_contain_text("p ", timeout=120_000)
    assert [(entry.name, entry.run.id) for entry in lab.comparison(study=2).entries] == [
        ("tfidf", 4),
        ("model.ngrams = 2", 2),
        ("model = length", 3),
    ]


@pytest.fixture
def broken(workspace, planted):
    """Study 1 has runs 1 and 2. Run 3 is the audit of run 2, whose plugin no longer loads."""
    lab = Lab(workspace.folder)
    lab.new_plugin("model", "mine")
    study = Study(recipe="tfidf", arms=(Arm(name="words"), Arm(name="own", set={"model": "mine"})))
    started_here(prepare_study(lab.workspace, study, planted, {"folds": 2, "role": "control"}).start)
    started_here(lambda: start_audit(lab.workspace, 2, 1))
    (workspace.folder / "plugins" / "mine.py").write_text("import not_installed")
    return lab


def test_an_audit_does_not_count_as_a_comparison(broken, dashboard):
    with dashboard(broken.workspace, "#compare?runs=1,2,3") as page:
        expect(page.get_by_role("alert")).to_contain_text("is the leak audit of run 2")
        page.get_by_role("link", name="Runs", exact=True).click()
        expect(page.get_by_label("Compare run 3")).to_be_disabled()


def test_an_audit_keeps_its_page_when_its_models_plugin_fails_to_load(broken, dashboard):
    with dashboard(broken.workspace, "#run?run=3") as page:
        expect(page.locator("#page-run")).to_contain_text("This model has no published protocol")


def test_a_download_that_fails_says_why_on_the_page(broken, dashboard, tmp_path):
    with pytest.raises(UserError) as failure:
        broken.export_bundle(tmp_path / "study.zip", study=1)
    with dashboard(broken.workspace, "#compare?study=1") as page:
        page.get_by_role("link", name="Bundle for a reviewer").click()
        expect(page.locator(".toast")).to_have_text(str(failure.value))
        expect(page.locator(".comparison")).to_be_visible()
