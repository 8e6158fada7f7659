"""A run on a server with a content filter, from the command line and on its pages."""

from playwright.sync_api import expect
from services import azure, refusal, said

from ablatory.core.catalogue import import_corpus
from ablatory.core.lab import Lab
from helpers import ablatory, ablatory_json, planted_rows, read_table, write_table
from mock_servers import completion, mock_server


def test_the_filtered_are_listed_and_the_run_goes_on_also_when_resumed(workspace, tmp_path, dashboard, screenshot):
    lab, rows = Lab(workspace.folder), planted_rows(tmp_path, 12)
    rows[3]["text"] += " I want to end it all."
    rows[5]["text"] += " I hurt myself."
    rows[7]["text"] += " Mumble."
    rows[8]["text"] += " This one is too dear."
    import_corpus(lab.workspace, write_table(tmp_path / "labels.csv", rows), "filtered")
    has_credit = False

    def respond(body, _):
        if "temperature" in body:
            return refusal("Unsupported parameter.", "temperature")
        if "Mumble" in said(body):
            return completion("Pardon?")
        return azure(body) if has_credit or "too dear" not in said(body) else refusal("No credit.", code="billing")

    with mock_server(respond) as url:
        changes = ["llm=server", f"llm.url={url}", "llm.strategy=standard", "model.bertscore_model=null", "folds=2"]
        stopped = ablatory(workspace, "run", "llm-score", "--corpus", "filtered", *(f"--set={own}" for own in changes))
        assert (stopped.returncode, "(400 billing: No credit)" in stopped.stderr) == (1, True)
        has_credit = True
        assert ablatory_json(workspace, "resume", 1)["status"] == "finished"
    ablatory(workspace, "export", 1, "--predictions", file := tmp_path / "predictions.csv")
    notes = {row["participant"]: row["note"] for row in read_table(file)}
    assert {row["participant"] for row in rows} - notes.keys() == {"p03", "p05"}
    assert [person for person, note in notes.items() if "no score" in note] == ["p07"]

    lab.choose_blind("filtered", False)
    with dashboard(workspace, "#run?run=1") as page:
        run = page.locator("#page-run")
        expect(run.get_by_text("content filter refused the texts of p03, p05")).to_be_visible()
        expect(run.get_by_text("The server allows no temperature")).to_be_visible()
        run.get_by_text("Left out: 2 people").click()
        expect(run.get_by_role("row").filter(has_text="content_filter")).to_have_count(2)
        screenshot(page, "run-filtered")
        run.get_by_role("row").filter(has_text="mean stood in").get_by_role("link", name="p07").click()
        person = page.locator("#page-participant")
        expect(person.get_by_text("mean stood in")).to_be_visible()
        page.evaluate("location.hash = location.hash.replace('p07', 'p03')")
        expect(person.get_by_text("content filter refused").first).to_be_visible()
        expect(person.get_by_role("heading", name="Predictions")).to_have_count(0)
        screenshot(page, "participant-filtered")
