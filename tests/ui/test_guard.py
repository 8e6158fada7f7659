import json
import ssl
import subprocess
from functools import partial
from pathlib import Path

import httpx
import pytest
from fastapi.responses import PlainTextResponse
from fastapi.testclient import TestClient

from ablatory.core.catalogue import import_corpus
from ablatory.core.runs import erasure
from ablatory.core.workspace import Workspace, scratch
from ablatory.ui.dashboard.guard import Guard, Keys
from helpers import DEMO, ROOT, ablatory, command_line, planted_rows, program, wait_until, write_table

SOUND = "/media/sound?corpus=1&participant=p00&recording=0"


@pytest.fixture(scope="module")
def served(serve, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("served"))
    folder = tmp_path_factory.mktemp("corpus")
    import_corpus(workspace, write_table(folder / "labels.csv", planted_rows(folder, 2, audio=True)), "short")
    with (
        serve(workspace) as address,
        httpx.Client(base_url=address.partition("?")[0], trust_env=False, timeout=60) as client,
    ):
        assert "default-src 'self'" in client.get(address).headers["content-security-policy"]
        yield client, workspace


@pytest.mark.parametrize("path", ["/", "/config", "/gradio_api/info", "/download/reviews?corpus=1", SOUND])
def test_nothing_is_served_without_the_token_or_under_another_name(served, path):
    client, _ = served
    assert client.get(path).status_code == 200
    assert httpx.get(client.base_url.join(path), trust_env=False).status_code == 401
    assert client.get(path, headers={"Host": "dashboard.invalid"}).status_code == 400
    assert client.get(path, headers={"Origin": "http://localhost:1"}).status_code == 400


def test_the_workspaces_files_cannot_be_fetched(served):
    client, workspace = served
    assert client.get(f"/gradio_api/file={workspace.database.path}").status_code == 403
    assert client.get(f"/gradio_api/file={client.base_url}plotly.js").status_code == 403


def test_sound_is_served_in_ranges_and_never_written(served):
    client, workspace = served
    assert client.get(SOUND, headers={"Range": "bytes=100-199"}).content == client.get(SOUND).content[100:200]
    assert [file for file in (workspace.folder / "temporary").rglob("*") if file.is_file()] == []


@pytest.mark.parametrize(
    ("browser_name", "start"),
    [("Version/17.6 Safari/605.1.15", b"RIFF"), ("Chrome/140.0.0.0 Safari/537.36", b"OggS"), ("Firefox/143", b"OggS")],
)
def test_opus_is_decoded_for_a_browser_that_may_not_play_it(served, browser_name, start):
    client, workspace = served
    row = {"participant": "a", "audio": DEMO / "audio/d01.opus", "transcript": DEMO / "transcripts/d01.csv"}
    corpus = import_corpus(workspace, write_table(workspace.folder.parent / "opus" / "labels.csv", [row]), "opus")
    headers = {"User-Agent": browser_name, "Range": "bytes=0-3"}
    assert client.get(f"/media/sound?corpus={corpus.id}&participant=a&recording=0", headers=headers).content == start


@pytest.mark.parametrize("path", ["/gradio_api/queue/join", "/gradio_api/upload", "/gradio_api/component_server/"])
def test_nothing_is_accepted_without_the_token(served, path):
    assert httpx.post(served[0].base_url.join(path), json={}, trust_env=False).status_code == 401


def test_only_the_dashboards_own_temporary_folder_can_be_fetched_from(served, tmp_path):
    client, workspace = served
    (uploaded,) = client.post("/gradio_api/upload", files={"files": ("mine.txt", b"mine")}).json()
    assert client.get(f"/gradio_api/file={uploaded}").content == b"mine"
    (tmp_path / "outside.txt").write_text("private")
    climbing = Path(uploaded).parent.as_posix() + "/%2E%2E" * 3 + "/ablatory.sqlite"
    for path in (tmp_path / "outside.txt", ROOT / "README.md", "README.md", climbing):
        assert client.get(f"/gradio_api/file={path}").status_code == 403
    erasure.erase_participant(workspace, "short", "p01", with_runs=True)
    assert not Path(uploaded).exists()


@pytest.mark.slow
def test_uploads_go_when_the_dashboard_is_stopped_or_after_it_was_killed(serve, workspace):
    def upload(address):
        with httpx.Client(trust_env=False, timeout=60) as client:
            client.get(address)
            reply = client.post(address.partition("?")[0] + "gradio_api/upload", files={"files": ("a.txt", b"a")})
        return Path(reply.json()[0])

    command = command_line(workspace, "serve", "--no-browser", "--port=0", "--json")
    with subprocess.Popen(command, stdout=subprocess.PIPE) as killed:
        try:
            left = upload(json.loads(killed.stdout.readline())["address"])
            scratch.sweep(workspace)
            assert left.exists()
        finally:
            killed.kill()
    wait_until(lambda: not left.exists())
    (left := workspace.folder / "temporary" / "of a power cut").mkdir()
    with serve(workspace) as address:
        assert not left.exists()
        assert upload(address).exists()
    assert list((workspace.folder / "temporary").iterdir()) == []
    assert {(workspace.folder / name).stat().st_mode & 0o077 for name in ("", "temporary", "ablatory.sqlite")} == {0}


def test_a_browser_is_handed_a_token_that_works_once():
    keys = Keys()
    first, second = (
        TestClient(Guard(PlainTextResponse("in"), keys, "127.0.0.1", 80), "http://localhost") for _ in "ab"
    )
    address = f"/?token={keys.ticket}"
    assert [client.get(address).status_code for client in (first, second, first)] == [200, 401, 200]


@pytest.mark.slow
def test_another_address_needs_a_password(serve, workspace, monkeypatch, tmp_path):
    refused = ablatory(workspace, "serve", "--no-browser", "--host=0.0.0.0")
    assert (refused.returncode, "needs a password" in refused.stderr) == (1, True)
    monkeypatch.setenv("ABLATORY_PASSWORD", password := "pässword: long")
    pem = tmp_path / "own.pem"
    make = "req -x509 -newkey rsa:2048 -nodes -subj /CN=own -addext subjectAltName=IP:127.0.0.2".split()  # noqa: SIM905
    subprocess.run([program("openssl"), *make, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    with serve(workspace, "--host=127.0.0.2", f"--certificate={pem}") as address:
        get = partial(httpx.get, trust_env=False, verify=ssl.create_default_context(cafile=pem), timeout=60)
        assert [get(address, auth=auth).status_code for auth in (None, ("", "guess"), ("", password))] == [
            401,
            401,
            200,
        ]
        assert get(address.partition("?")[0], auth=("", password)).status_code == 401
        assert get(address, auth=("", password), headers={"Host": "dashboard.invalid"}).status_code == 400
