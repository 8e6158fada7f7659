"""Brings a database to the newest format.

It first gains the tables and columns that it lacks. Each format's migration then fills them in, and removes the rest.
"""

import json
from dataclasses import MISSING, Field
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.operations import Operations
from alembic.script import ScriptDirectory
from sqlalchemy import JSON, Column, Connection, inspect, literal

from .tables import METADATA, TABLES


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    return config


def known_formats() -> set[str]:
    return {script.revision for script in ScriptDirectory.from_config(alembic_config()).walk_revisions()}


def upgrade(connection: Connection) -> None:
    METADATA.create_all(connection)
    operations = Operations(MigrationContext.configure(connection))
    for record, table in TABLES.items():
        stored = {column["name"] for column in inspect(connection).get_columns(table.name)}
        for column in (column for column in table.columns if column.name not in stored):
            operations.add_column(table.name, _for_old_rows(column, vars(record)["__dataclass_fields__"][column.name]))
    config = alembic_config()
    config.attributes["connection"] = connection
    command.upgrade(config, "head")


def _for_old_rows(column: Column[Any], field: Field[Any]) -> Column[Any]:
    """They get the field's default, or else an empty document or text."""
    if isinstance(column.type, JSON):
        value = json.dumps({} if field.default_factory is MISSING else field.default_factory())
    else:
        value = "" if field.default is MISSING else field.default
    default = None if column.nullable else literal(value)
    return Column(column.name, column.type, nullable=column.nullable, server_default=default)
