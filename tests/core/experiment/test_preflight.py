import pytest
from huggingface_hub import constants

from ablatory.core import Pretrained, UserError
from ablatory.core.support import devices
from helpers import QUICK, TINY_EMBEDDER, TINY_LLM, prepare


def test_it_lists_only_what_will_really_be_downloaded(workspace, planted, tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "empty"))
    downloads = prepare(workspace, "ciedep-net-laptop", planted, QUICK).preflight.downloads
    assert downloads.keys() == {
        TINY_LLM,
        TINY_EMBEDDER,
        "facebook/wav2vec2-base-960h",
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",  # The planted words are in no language.
    }  # The corpus has text: no Whisper.
    assert downloads[TINY_LLM] == pytest.approx(270e6, rel=0.03)


def test_a_model_that_does_not_fit_is_refused_and_not_swapped(workspace, planted, monkeypatch):
    monkeypatch.setattr(devices, "memory_bytes", lambda: 1e9)
    with pytest.raises(UserError, match=r"SmolLM2-135M-Instruct needs about .* this machine has 1\.0 GB"):
        prepare(workspace, "ciedep-net-laptop", planted, QUICK).start()
    assert workspace.runs.count() == 0


def test_a_downloaded_model_is_used_without_the_hub(monkeypatch):
    folder = Pretrained(TINY_EMBEDDER).folder()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert Pretrained(TINY_EMBEDDER).revision() == folder.name
    assert Pretrained(TINY_EMBEDDER).size() == Pretrained(str(folder)).size()
    with pytest.raises(UserError, match="nobody/nothing cannot be downloaded"):
        Pretrained("nobody/nothing").folder()
