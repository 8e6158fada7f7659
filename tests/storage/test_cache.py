import numpy as np

from ablatory.storage.cache import Cache, fingerprint


def test_entries_come_back_as_they_were_written(tmp_path):
    cache, array = Cache(tmp_path), np.arange(6, dtype=np.float32).reshape(2, 3).T
    cache.write_array("owner", "key", array)
    cache.write_document("owner", "key", {"text": "é"})
    np.testing.assert_array_equal(cache.read_array("owner", "key"), array)
    assert cache.read_document("owner", "key") == {"text": "é"}
    assert cache.read_array("another", "key") is None


def test_a_damaged_entry_is_a_miss(tmp_path):
    cache = Cache(tmp_path)
    cache.write_array("owner", "key", np.ones((9, 9), dtype=np.float32))
    cache.write_document("owner", "key", ["some words"])
    for file in (tmp_path / "owner").iterdir():
        file.write_bytes(file.read_bytes()[:-5])
    assert cache.read_array("owner", "key") is None
    assert cache.read_document("owner", "key") is None


def test_a_fingerprint_ignores_the_order_of_keys_and_nothing_else():
    assert fingerprint({"a": 1, "b": 2}) == fingerprint({"b": 2, "a": 1}) != fingerprint({"a": 2, "b": 1})
