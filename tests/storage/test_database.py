import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory

from ablatory.core import UserError
from ablatory.core.workspace import Workspace
from ablatory.storage.database import FORMAT_VERSION
from ablatory.storage.migrate import alembic_config


def test_the_format_version_is_the_newest_migration():
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == FORMAT_VERSION


def test_a_database_from_a_later_release_is_refused_untouched(workspace):
    with closing(sqlite3.connect(workspace.database.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    before = workspace.database.path.read_bytes()
    with pytest.raises(UserError, match="later release"):
        Workspace(workspace.folder)
    assert workspace.database.path.read_bytes() == before


def test_a_workspace_may_have_any_name(tmp_path):
    assert Workspace(tmp_path / "50% of my #1 runs; é").runs.count() == 0
