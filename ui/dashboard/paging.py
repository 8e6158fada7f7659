"""Long lists, a page at a time. The macro `pager` draws the links."""

from collections.abc import Sequence
from typing import Generic, TypeVar

Row = TypeVar("Row")


class Paging(Generic[Row]):
    """`rows` are those to show, from the one that the address names."""

    def __init__(self, page: str, query: dict[str, str], rows: Sequence[Row], size: int = 50) -> None:
        self.page, self.query, self.total, self.size = page, query, len(rows), size
        wanted = query.get("from", "")
        self.first = int(wanted) if wanted.isdecimal() and int(wanted) < self.total else 0
        self.rows = rows[self.first : self.first + size]
