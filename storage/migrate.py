"""Brings a database to the current format."""

import shutil
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from filelock import FileLock

from .database import FORMAT_VERSION, Database, NewerFormatError


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def migrate(database: Database) -> None:
    config = alembic_config()
    with FileLock(database.path.with_suffix(".lock")):
        found = database.format_version()
        if found == FORMAT_VERSION:
            return
        if found and found not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
            raise NewerFormatError(found)
        with database.writing() as session:
            if found:
                shutil.copy2(database.path, database.path.with_suffix(f".format-{found}.backup"))
            config.attributes["connection"] = session.connection()
            command.upgrade(config, "head")
