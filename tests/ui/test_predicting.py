"""Whatever the Predict page shows is of what it names."""

import threading

import pytest
import soundfile
from noises import noises
from playwright.sync_api import expect

from ablatory.core import SAMPLE_RATE
from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from ablatory.ui.dashboard.background import BackgroundWork
from helpers import DEMO, planted_rows, run_here, short_interviews, write_table


@pytest.fixture
def predict(workspace, tmp_path, dashboard):
    import_corpus(workspace, short_interviews(tmp_path), "interviews")
    run_here(workspace, "mel-linear", "interviews", {"folds": 2})
    with dashboard(workspace, "#predict") as page:
        expect(page.get_by_label("Trained by")).to_have_value("mel-linear (run 1, phq8 in interviews)")
        yield page.locator("#page-predict")


def give(predict, file):
    if predict.get_by_role("button", name="Clear").count():
        predict.get_by_role("button", name="Clear").first.click()
    with predict.page.expect_response("**/upload?*"):
        predict.locator("input[type=file]").first.set_input_files(file)
    expect(predict.get_by_text(file.stem, exact=True)).to_be_visible()


def test_each_voice_can_be_heard_one_speaker_can_be_declared_and_hiss_gets_no_score(predict, tmp_path, screenshot):
    soundfile.write(hiss := tmp_path / "hiss.wav", 0.01 * noises()["hiss"], SAMPLE_RATE)
    give(predict, hiss)
    predict.get_by_role("button", name="Score it").click()
    expect(predict.get_by_role("alert")).to_contain_text("No speech is heard")
    give(predict, DEMO / "audio" / "d20.opus")
    predict.get_by_role("button", name="Score it").click()
    expect(predict).to_contain_text("For d20.opus, by mel-linear (run 1)")
    expect(players := predict.locator(".view audio")).to_have_count(2)
    assert players.last.evaluate("async (player) => (await player.play(), player.duration)") > 1
    screenshot(predict.page, "predict-two-voices")
    predict.get_by_label("One person").check()
    expect(players).to_have_count(0)
    predict.get_by_role("button", name="Score it").click()
    expect(players).to_have_count(1)


def test_a_late_score_does_not_appear_beside_the_next_file(predict):
    page, held = predict.page, []
    give(predict, DEMO / "audio" / "d20.opus")
    page.route("**/gradio_api/run/**", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/gradio_api/run/**"):
        predict.get_by_role("button", name="Score it").click()
    give(predict, DEMO / "audio" / "d21.opus")
    with page.expect_response("**/gradio_api/run/**") as late:
        held[0].continue_()
    assert "Predicted phq8" in late.value.text()
    page.wait_for_timeout(1000)
    assert predict.locator(".prediction").count() == 0
    # Nor does a second press, made before the first has been answered, get lost.
    held.clear()
    with page.expect_request("**/gradio_api/run/**"):
        predict.get_by_role("button", name="Score it").click()
    give(predict, DEMO / "audio" / "d22.opus")
    predict.get_by_role("button", name="Score it").click()
    held[0].continue_()
    expect(predict).to_contain_text("For d22.opus")


def test_a_corpus_is_scored_from_its_own_table_of_features_and_a_download_is_of_what_is_shown(
    workspace, tmp_path, dashboard, screenshot
):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 30)
    for name, own in (("first", rows[:20]), ("later", rows[20:])):
        import_corpus(lab.workspace, write_table(tmp_path / f"{name}.csv", own), name)
        features = [{"participant": row["participant"], "gloom": row["phq8"] + n % 5} for n, row in enumerate(own)]
        write_table(tmp_path / f"{name}-features.csv", features)
    changes = {"model.encoder.file": str(tmp_path / "first-features.csv"), "folds": 2, "role": "control"}
    run_here(workspace, "feature-table", "first", changes)
    with dashboard(workspace, "#predict") as page:
        page.get_by_label("Corpus to score").select_option("later")
        page.get_by_label("Their table of features").fill(str(tmp_path / "later-features.csv"))
        page.get_by_role("button", name="Score the corpus").click()
        expect(page.get_by_text("External validation on 10 new people")).to_be_visible()
        page.reload()
        expect(page.get_by_role("heading", name="Predictions for later, by run 1")).to_be_visible()
        expect(page.get_by_label("Corpus to score")).to_have_value("later")
        screenshot(page, "cohort-features")
        address = page.get_by_role("link", name="Download the predictions").evaluate("link => link.href")
        page.get_by_label("Corpus to score").select_option("first")
        page.get_by_role("button", name="Score the corpus").click()
        expect(page.get_by_role("heading", name="Predictions for first")).to_be_visible()
        assert "no longer held" in page.evaluate("async (address) => (await fetch(address)).text()", address)


def test_work_does_not_end_while_its_page_is_half_drawn(workspace):
    work, may_end = BackgroundWork(workspace), threading.Event()
    started = work.start(lambda _: may_end.wait(), "Waiting", {})
    being_drawn = work.latest()
    may_end.set()
    started.ended.wait()
    assert (being_drawn.result, work.latest().result) == (None, True)
