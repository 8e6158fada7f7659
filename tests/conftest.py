import os

# The tests already run side by side, one to a core.
os.environ["OMP_NUM_THREADS"] = "1"

import pytest

from ablatory.core.catalogue import import_corpus
from ablatory.core.recipes.registry import Registry
from ablatory.core.workspace import Workspace
from helpers import planted_rows, write_table

# The tests must never touch the cache or the workspace of whoever runs them.
for name in [name for name in os.environ if name.startswith("ABLATORY_")]:
    del os.environ[name]
os.environ["PYTHONUTF8"] = "1"


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture(scope="session")
def registry():
    return Registry()


@pytest.fixture
def planted(workspace, tmp_path):
    """The name of an imported corpus with a signal in its text and its audio."""
    table = write_table(tmp_path / "planted" / "labels.csv", planted_rows(tmp_path / "planted", audio=True))
    return import_corpus(workspace, table, "planted").name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.slow)
