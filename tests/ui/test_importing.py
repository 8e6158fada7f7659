from downloads import write_files
from playwright.sync_api import expect

from ablatory.core.catalogue import find_corpus, load_person
from helpers import DEMO, ablatory, ablatory_json


def study(folder):
    talk = (DEMO / "transcripts/d01.csv").read_text().replace(",interviewer,", ",Ann,").replace(",participant,", ",Bo,")
    files = {
        "scores.csv": "Code;Sound;Words;Score;Gender\n<b>a</b>;a.opus;a.csv;12;f\nb;gone.wav;b.txt;3;m\nc;;b.txt;7;m",
        "a.opus": (DEMO / "audio/d01.opus").read_bytes(),
        "a.csv": talk,
        "b.txt": "Doctor: Well?\nPatient: Fine.",
    }
    return write_files(folder, files) / "scores.csv"


def test_import_on_the_command_line(workspace, tmp_path):
    table = study(tmp_path / "study")
    refused = ablatory(workspace, "import", table, "--name", "mine")
    assert refused.returncode == 1 and refused.stderr.strip().startswith("None of the columns of scores.csv")
    options = ["--column", "Code=participant", "--column", "Score=phq8", "--speaker", "Bo=interviewer"]
    imported = ablatory_json(workspace, "import", table, "--name", "mine", *options, "--set", "language=en")
    assert (imported["participants"], imported["recordings"], imported["targets"]) == (
        2,
        2,
        ["phq8", "sex", "depressed"],
    )
    assert [problem["participant"] for problem in imported["problems"] if "gone.wav" in problem["message"]] == ["b"]
    ablatory_json(workspace, "swap-roles", "mine", "<b>a</b>")
    ablatory_json(workspace, "relocate", "mine", table.parent.rename(tmp_path / "moved"))
    (recording,) = ablatory_json(workspace, "corpus", "mine")["people"][0]["recordings"]
    assert (recording["language"], recording["roles"]) == ("en", "swapped")
    assert recording["turns"][0] == {
        "start": 0,
        "end": 1.695,
        "role": "interviewer",
        "text": "How have things been lately?",
    }


def test_map_columns_hear_the_voices_swap_them_and_move_the_corpus(workspace, tmp_path, dashboard, screenshot):
    table = study(tmp_path / "study")
    with dashboard(workspace, "#corpora") as page:
        page.get_by_role("textbox", name="Path").fill(str(table))
        start = page.get_by_role("button", name="Import", exact=True)
        start.click()
        page.get_by_label("Meaning of Score").select_option("phq8")
        start.click()
        expect(page.get_by_role("alert")).to_contain_text("is named participant")
        page.get_by_label("Meaning of Code").select_option("participant")
        screenshot(page, "columns")
        start.click()
        expect(page.get_by_role("heading", name="Who is who")).to_be_visible()
        page.get_by_label("Labels by").select_option("sex")
        expect(page.locator(".legendtext", has_text="female").first).to_be_visible()
        player = page.get_by_label("The participant of <b>a</b>")
        began = player.evaluate("async (audio) => { await audio.play(); return audio.currentTime }")
        turns = load_person(workspace, find_corpus(workspace, "scores").id, "<b>a</b>").turns
        assert [turn.role for turn in turns if turn.start - 0.01 <= began < turn.end] == ["participant"]
        moved = table.parent.rename(tmp_path / "moved")
        page.get_by_role("button", name="Swap roles").click()
        expect(page.locator(".badge", has_text="swapped")).to_be_visible()
        screenshot(page, "corpus")
        page.get_by_label("Its new path").fill(str(moved))
        page.get_by_role("button", name="Point to it").click()
        expect(page.get_by_label("Its new path")).to_be_hidden()
    person = load_person(workspace, find_corpus(workspace, "scores").id, "<b>a</b>")
    assert (person.labels["phq8"], person.turns[0].role) == (12, "participant") and len(person.recordings[0].speech())
