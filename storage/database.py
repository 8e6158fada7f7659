"""The connection to a workspace's SQLite file, and the passage between its rows and plain records."""

import errno
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock
from sqlalchemy import URL, Connection, Executable, Table, create_engine, delete, event, inspect, select, text
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.engine import ExceptionContext

from .records import Record
from .tables import METADATA, TABLES

R = TypeVar("R", bound=Record)
FORMAT_VERSION = "3"
BUSY_SECONDS = 120
_NO_ROOM = 1 << 20


class NewerFormatError(Exception):
    """The database was written by a later release."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path, self._thread = path, threading.local()
        # The default rollback journal stays: WAL is unsafe on shared disks and in older SQLite builds.
        address = URL.create("sqlite", database=str(path))
        self.engine = create_engine(address, connect_args={"timeout": BUSY_SECONDS}, hide_parameters=True)
        event.listen(self.engine, "handle_error", self._raise_plainly)
        event.listen(self.engine, "connect", _configure)
        if self.format_version() != FORMAT_VERSION:
            self._migrate()

    def close(self) -> None:
        """Windows cannot delete a file that is open."""
        self.engine.dispose()

    def format_version(self) -> str | None:
        with self.reading() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.scalar(text("SELECT version_num FROM alembic_version"))

    def reading(self) -> AbstractContextManager[Connection]:
        writing = getattr(self._thread, "writing", None)
        return nullcontext(writing) if writing else self.engine.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction that takes the write lock first, so that writers wait for each other and never deadlock.

        Whatever this thread reads or writes meanwhile is a part of it.
        """
        if outer := getattr(self._thread, "writing", None):
            yield outer
            return
        with self.engine.begin() as connection:
            connection.execute(text("BEGIN IMMEDIATE"))
            self._thread.writing = connection
            try:
                yield connection
            finally:
                self._thread.writing = None

    def _migrate(self) -> None:
        with FileLock(self.path.with_suffix(".lock")), self.writing() as connection:
            if not (found := self.format_version()):
                METADATA.create_all(connection)
                connection.execute(text("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)"))
                connection.execute(text("INSERT INTO alembic_version VALUES (:format)"), {"format": FORMAT_VERSION})
            elif found != FORMAT_VERSION:
                from . import migrate  # Alembic takes longer to import than most commands take to run.

                if found not in migrate.known_formats():
                    raise NewerFormatError(found)
                shutil.copy2(self.path, self.path.with_suffix(f".format-{found}.backup"))
                migrate.upgrade(connection)

    def _raise_plainly(self, context: ExceptionContext) -> None:
        code = getattr(context.original_exception, "sqlite_errorcode", 0) & 0xFF
        # A disk that fills while the journal is made or flushed is reported as a plain failure to write.
        failed = code in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)
        if code == sqlite3.SQLITE_FULL or (failed and shutil.disk_usage(self.path.parent).free < _NO_ROOM):
            raise OSError(errno.ENOSPC, "The disk is full", str(self.path))
        if failed:
            raise OSError(
                errno.EIO, "The database cannot be written; check its disk, quota and permissions", str(self.path)
            )
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise OSError(errno.EIO, "The database is damaged; put back a copy of it", str(self.path))


class Store:
    """`where` are SQL conditions, and `wanted` are the values that columns must have."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def rows(self, query: Executable) -> Sequence[Any]:
        with self.database.reading() as connection:
            return connection.execute(query).all()

    def column(self, query: Executable) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def all(
        self, kind: type[R], /, *where: Any, order: Any = (), limit: Any = None, offset: Any = 0, **wanted: Any
    ) -> list[R]:
        names = list(vars(kind)["__dataclass_fields__"])
        query = select(*(TABLES[kind].c[name] for name in names)).select_from(TABLES[kind]).filter_by(**wanted)
        rows = self.rows(query.where(*where).order_by(*order).limit(limit).offset(offset))
        return [kind(**dict(zip(names, row, strict=True))) for row in rows]

    def one(self, kind: type[R], /, *where: Any, **wanted: Any) -> R | None:
        return next(iter(self.all(kind, *where, limit=1, **wanted)), None)

    def save(self, *records: Record) -> None:
        """All or none. Each takes the place of any that has its key."""
        with self.database.writing() as connection:
            for kind, own in groupby(records, type):
                adding = insert(table := TABLES[kind])
                saving = adding.on_conflict_do_update(index_elements=table.primary_key, set_=dict(adding.excluded))
                connection.execute(saving, [vars(record) for record in own])

    def numbered(self, record: R) -> R:
        """Store a new record, and give it back with its number."""
        values = vars(record) | {"id": vars(record)["id"] or None}
        with self.database.writing() as connection:
            number = connection.execute(insert(TABLES[type(record)]), values).lastrowid
        return type(record)(**values | {"id": number})

    def remove(self, table: Table, *where: Any, **wanted: Any) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(table).filter_by(**wanted).where(*where))


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    # Deleted transcripts must not linger in free pages.
    connection.execute("PRAGMA secure_delete = ON")
    # SQLite's own lower() knows only ASCII.
    connection.create_function("casefold", 1, lambda text: str(text).casefold(), deterministic=True)
