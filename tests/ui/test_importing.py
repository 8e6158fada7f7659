from downloads import write_files
from playwright.sync_api import expect

from ablatory.core.catalogue import find_corpus, import_corpus, load_person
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
        3,
        3,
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
        expect(page.get_by_role("alert")).to_contain_text("is named participant")
        page.get_by_label("Meaning of Score").select_option("phq8")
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


def export(folder):
    """With a code for a missing age, roles that are guessed wrongly, a rare encoding, and files that nothing names."""
    talk = "Ann Roe: Tell me, in as much detail as you like, how the week has been.\nPia: {}\nAnn Roe: Go on.\nPia: No."
    files = {
        "export.csv": "record_id,age,Mood,transcript,form_complete\n1,999,17,1.txt,2\n2,41,3,2.txt,2\n3,35,5,3.txt,0",
        "1.txt": talk.format("<img src=x> Slow."),
        "2.txt": talk.format("Søvnløs.").encode("cp865"),
        "3.txt": "",
        "spare/4.txt": "Fine.",
        "consent.pdf": b"%PDF",
    }
    return write_files(folder, files) / "export.csv"


def test_a_dry_run_shows_what_the_import_then_does(workspace, tmp_path):
    table = export(tmp_path / "study")
    refused = ablatory(workspace, "import", table, "--dry-run")
    assert refused.returncode == 1 and "age holds 999" in refused.stderr and "record_id: participant" in refused.stdout
    options = ["--missing", "age=999", "--encoding", "2.txt=cp865", "--speaker", "Ann Roe=interviewer"]
    look = ablatory_json(workspace, "import", table, "--dry-run", *options)
    assert not workspace.corpora.latest()
    assert look["encodings"][0] == {"file": "2.txt", "encoding": "cp865", "words": ["Søvnløs"]}
    assert [one["file"] for one in look["unused"]] == ["3.txt", "consent.pdf", "spare/4.txt"]
    imported = ablatory_json(workspace, "import", table, *options)
    assert imported == {key: look[key] for key in imported}


def test_look_correct_and_import(workspace, tmp_path, dashboard, screenshot):
    table = export(tmp_path / "study")
    with dashboard(workspace, "#corpora") as page:
        page.get_by_role("textbox", name="Path").fill(str(table))
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("age holds 999")
        expect(page.get_by_label("Means missing in age")).to_have_value("999")
        screenshot(page, "look-refused")
        again = page.get_by_role("button", name="Look again")
        page.get_by_label("Meaning of Mood").select_option("age")
        again.click()
        expect(page.get_by_role("alert")).to_contain_text("would both be read as age")
        page.get_by_label("Meaning of Mood").select_option("phq9")
        again.click()
        expect(page.get_by_text("2 participants, 2 recordings")).to_be_visible()
        expect(page.get_by_text("<img src=x> Slow.")).to_be_visible()
        screenshot(page, "look")
        page.get_by_label("Role of Pia").select_option("participant")
        page.get_by_label("Encoding of 2.txt").select_option("mac-roman")
        again.click()
        expect(page.get_by_text("participant Pia: Sõvnlõs.")).to_be_visible()
        page.reload()
        expect(page.get_by_label("Role of Pia")).to_have_value("participant")
        assert not workspace.corpora.latest()
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator("#page-corpus h1")).to_have_text("export")
    person = load_person(workspace, find_corpus(workspace, "export").id, "1")
    assert person.labels == {"phq9": 17, "depressed": True}
    assert [turn.role for turn in person.turns[:2]] == ["interviewer", "participant"]


MOODS = "participant,text,phq9\np1,I sleep badly.,16\np2,A good fortnight.,3\n"


def test_the_command_asks_before_it_removes_and_sets_a_role_back(workspace, tmp_path):
    folder = write_files(tmp_path / "study", {"labels.csv": MOODS})
    assert ablatory_json(workspace, "import", folder, "--speaker", "Ann=ignore").get("changes") is None
    write_files(folder, {"labels.csv": MOODS.replace("phq9", "mood")})
    refused = ablatory(workspace, "import", folder, "--json")
    assert refused.returncode == 1 and "the labels phq9, depressed. If that is meant, add --allow" in refused.stderr
    done = ablatory(workspace, "import", folder, "--allow-removal", "--speaker", "Ann=")
    assert "Adds the label mood.\nRemoves the labels phq9, depressed." in done.stdout
    assert find_corpus(workspace, "study").options == {"speakers": {}}


def test_the_page_removes_only_what_was_agreed_to(workspace, tmp_path, dashboard, screenshot):
    folder = write_files(tmp_path / "study", {"labels.csv": MOODS})
    stored = import_corpus(workspace, folder, "study")
    write_files(folder, {"labels.csv": MOODS.replace("phq9", "mood")})
    with dashboard(workspace, f"#corpus?corpus={stored.id}") as page:
        page.get_by_role("button", name="Import again").click()
        expect(page.get_by_text("Removes the labels phq9, depressed.")).to_be_visible()
        screenshot(page, "look-removal")
        write_files(folder, {"labels.csv": MOODS.replace("phq9", "mood").replace("p2", "p3")})
        agree = page.get_by_role("button", name="Remove these and import")
        agree.dblclick()
        expect(page.get_by_text("Removes 1 person (p2); the labels")).to_be_visible()
        assert find_corpus(workspace, "study").digest == stored.digest
        page.reload()
        page.get_by_label("Meaning of mood").select_option("phq9")
        page.get_by_role("button", name="Look again").click()
        expect(page.get_by_text("Removes 1 person (p2).")).to_be_visible()
        agree.click()
        expect(page.locator(".toast")).to_have_text("Adds 1 person (p3). Removes 1 person (p2).")
        expect(page.locator("#page-corpus h1")).to_have_text("study")
        screenshot(page, "imported-again")
    assert load_person(workspace, find_corpus(workspace, "study").id, "p3").labels["phq9"] == 3


def test_import_again_finds_a_table_that_was_added(workspace, tmp_path, dashboard):
    folder = write_files(tmp_path / "study", {"a.txt": "Fine.", "b.txt": "Bad."})
    with dashboard(workspace, f"#corpus?corpus={import_corpus(workspace, folder, 'study').id}") as page:
        expect(page.get_by_text("add a labels.csv")).to_be_visible()
        write_files(folder, {"labels.csv": "participant,phq9\na,1\nb,12"})
        page.get_by_role("button", name="Import again").click()
        expect(page.get_by_text("2 participants, 2 recordings, text only, in the table format")).to_be_visible()


def test_the_page_sets_a_role_and_an_encoding_back_to_as_found(workspace, tmp_path, dashboard, screenshot):
    talk = "Ann: Tell me all about the week that you have had.\nBo: Café.\n".encode("cp1252")
    folder = write_files(tmp_path / "study", {"a.txt": talk})
    import_corpus(workspace, folder, "study", options={"speakers": {"Bo": "participant"}, "encodings": {"*": "cp1251"}})
    with dashboard(workspace, "#corpora") as page:
        page.get_by_role("textbox", name="Path").fill(str(folder))
        page.get_by_text("Speakers and other options").click()
        page.get_by_label("Interviewers in the transcripts").fill("Ann")
        page.keyboard.press("Enter")
        expect(page.get_by_text("participant Bo: Cafй.")).to_be_visible()
        screenshot(page, "look-given")
        for name in ("Ann", "Bo"):
            page.get_by_label(f"Role of {name}").select_option("")
        page.get_by_role("button", name="Look again").click()
        expect(page.get_by_text("interviewer Bo: Cafй.")).to_be_visible()
        expect(page.get_by_label("Interviewers in the transcripts")).to_have_value("")
        page.locator(".look").get_by_label("Encoding of all text files").select_option("")
        page.get_by_role("button", name="Import", exact=True).click()
        expect(page.locator("#page-corpus h1")).to_have_text("study")
    turn = load_person(workspace, find_corpus(workspace, "study").id, "a").turns[-1]
    assert (turn.role, turn.text) == ("interviewer", "Café.")
