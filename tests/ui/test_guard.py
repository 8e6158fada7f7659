import httpx
import pytest

from ablatory.core.catalogue import import_corpus
from ablatory.core.workspace import Workspace
from helpers import planted_rows, write_table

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
