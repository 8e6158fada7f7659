"""Long lists, a page at a time."""

from dataclasses import dataclass

from .rendering import link


@dataclass(frozen=True)
class Paging:
    page: str
    query: dict[str, str]
    total: int
    size: int = 50

    @property
    def first(self) -> int:
        wanted = self.query.get("from", "")
        return int(wanted) if wanted.isdecimal() and int(wanted) < self.total else 0

    @property
    def stop(self) -> int:
        return min(self.first + self.size, self.total)

    @property
    def earlier(self) -> str | None:
        return self._link(max(0, self.first - self.size)) if self.first else None

    @property
    def later(self) -> str | None:
        return self._link(self.stop) if self.stop < self.total else None

    def _link(self, first: int) -> str:
        return link(self.page, **{**self.query, "from": first})
