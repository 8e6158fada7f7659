"""A study is bundled and reproduced, and a frozen model scores a corpus, in the dashboard."""

from playwright.sync_api import expect

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.core.lab.launches import prepare_study
from ablatory.core.recipes.study import Arm, Study
from helpers import HOSTILE, planted_rows, read_table, started_here, write_table


def test_a_bundle_is_read_before_it_is_run_and_a_corpus_is_scored(workspace, tmp_path, dashboard, screenshot):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 44)
    import_corpus(lab.workspace, write_table(tmp_path / "first.csv", rows[:30]), "first")
    later = [*rows[29:], {"participant": HOSTILE, "text": "Zzyzx"}]
    import_corpus(lab.workspace, write_table(tmp_path / "later.csv", later), "later")
    import_corpus(lab.workspace, write_table(tmp_path / "another.csv", rows[:8]), "another")
    lab.new_plugin("model", "mine")
    (plugin,) = (lab.folder / "plugins").glob("mine.py")
    plugin.write_text(f"{plugin.read_text()}# {HOSTILE}\n")
    lab.workspace.rescan_plugins()
    arms = (Arm(name="words"), Arm(name="own", set={"model": "mine"}))
    started_here(prepare_study(lab.workspace, Study(recipe="tfidf", arms=arms), "first", {"folds": 3}, "mine").start)

    with dashboard(workspace, "#compare?study=1") as page:
        with page.expect_download() as download:
            page.get_by_role("link", name="Bundle for a reviewer").click()
        download.value.save_as(bundle := tmp_path / "study.zip")
        page.get_by_role("link", name="Studies", exact=True).click()
        page.get_by_role("link", name="Reproduce a study from its bundle").click()
        shown = page.locator("#page-reproduce")
        shown.locator("input[type=file]").set_input_files(tmp_path / "first.csv")
        expect(shown.get_by_role("alert")).to_contain_text("cannot be used as a bundle")
        shown.get_by_label("Clear").click()
        shown.locator("input[type=file]").set_input_files(bundle)
        expect(shown.locator("pre")).to_contain_text(HOSTILE)
        shown.get_by_role("button", name="Reproduce it").click()
        expect(page.locator(".toast")).to_contain_text("plugins have not been run")
        shown.get_by_label("I have read these plugins").check()
        shown.get_by_label("Your copy of the corpus").select_option("first")
        shown.get_by_role("button", name="Reproduce it").click()
        expect(shown.get_by_role("button", name="Stop")).to_be_visible()
        page.reload()
        expect(shown.get_by_role("heading", name="Reproduced: all")).to_be_visible()
        expect(shown.get_by_role("heading", name="figures of mine match on first.")).to_be_visible()
        expect(shown.get_by_label("Your copy of the corpus")).to_have_value("first")
        screenshot(page, "reproduced")

        page.get_by_role("link", name="Predict", exact=True).click()
        shown = page.locator("#page-predict")
        shown.locator("select[name=model]").select_option("1")
        shown.get_by_label("Corpus to score").select_option("later")
        shown.get_by_role("button", name="Score the corpus").click()
        expect(shown).to_contain_text("External validation on 14 new people")
        expect(shown.get_by_role("row").filter(has_text="p29")).to_contain_text("Was trained on")
        expect(shown.get_by_role("row").filter(has_text=HOSTILE)).to_contain_text("cannot be scored")
        for has_labels in (False, True):
            if has_labels:
                shown.get_by_role("button", name="Show labels").click()
            expect(shown.get_by_role("columnheader", name="Label")).to_have_count(int(has_labels))
            with page.expect_download() as download:
                shown.get_by_role("link", name="Download the predictions").click()
            table = read_table(download.value.path())
            assert (len(table), "truth" in table[0]) == (16, has_labels)
        screenshot(page, "cohort")
        lab.delete_participant("later", "p40")
        page.reload()
        expect(shown.get_by_role("button", name="Score the corpus")).to_be_visible()
        expect(shown).not_to_contain_text("p40")
