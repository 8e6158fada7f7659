"""The one description of a paper, from which Word, LaTeX and HTML are all written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import ClassVar

import matplotlib.figure
import numpy as np

from .. import tables, wording

_LONGEST_WORD, _LONGEST_LINE, _LETTERS_ACROSS = 16, 46, 84
_SHORT_ROWS, _SHORT_LETTERS = 16, 1200


@dataclass(frozen=True)
class Heading:
    kind: ClassVar = "heading"
    text: str
    level: int = 1
    begins_supplement: bool = False


@dataclass(frozen=True)
class Paragraph:
    """`lead` opens it, in bold."""

    kind: ClassVar = "paragraph"
    text: str
    lead: str = ""


@dataclass(frozen=True)
class Table(tables.Table):
    kind: ClassVar = "table"
    label: str = ""

    @property
    def is_short(self) -> bool:
        """Enough to be kept on one page."""
        return len(self.rows) <= _SHORT_ROWS and sum(len(cell) for row in self.rows for cell in row) < _SHORT_LETTERS

    def shares(self) -> list[float]:
        """Of the page's width. Each column has room for its longest word, and the rest goes to long cells."""
        columns = [*zip(*self.rows, strict=True)]
        words = np.array([max(map(len, " ".join(column).split()), default=0) for column in columns])
        least = 3 + np.minimum(words, _LONGEST_WORD)
        wanted = 1 + np.clip([max(map(len, column[1:])) for column in columns] - words, 0, _LONGEST_LINE)
        widths = least + wanted / wanted.sum() * max(0, _LETTERS_ACROSS - least.sum())
        return (widths / widths.sum()).tolist()


@dataclass(frozen=True)
class Figure:
    kind: ClassVar = "figure"
    title: str
    drawing: matplotlib.figure.Figure
    note: str = ""
    label: str = ""


Block = Heading | Paragraph | Table | Figure


@dataclass
class Document:
    """`places` says where each topic is covered, which is how the checklist is answered."""

    title: str
    blocks: list[Block] = field(default_factory=list)
    places: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    _prefix: str = ""

    def __post_init__(self) -> None:
        self.title = _plain(self.title)

    def heading(self, text: str, level: int = 1) -> None:
        self.blocks.append(Heading(text, level))

    def begin_supplement(self) -> None:
        """It begins on a new page, and its tables and figures are numbered from S1."""
        self.blocks.append(Heading("Supplement", begins_supplement=True))
        self._prefix = "S"

    def paragraph(self, sentences: Iterable[str | None], lead: str = "", *topics: str) -> None:
        """Its lead is a topic too. Nothing is added where there is nothing to say."""
        if text := _plain(" ".join(filter(None, sentences))):
            self.blocks.append(Paragraph(text, lead := _plain(lead)))
            for topic in (lead.lower(), *topics):
                self.places[topic].append(f"“{lead}”")

    def table(self, table: tables.Table, *topics: str, fixed: int = 1) -> None:
        """A wide table becomes several, each of which repeats the first `fixed` columns."""
        for number, rows in enumerate(_panels(table.rows, fixed) if table.rows[1:] else []):
            title, note = (f"{table.title}, continued", "") if number else (table.title, table.note)
            self._numbered(Table(title, [[*map(_plain, row)] for row in rows], note), topics)

    def figure(self, title: str, drawing: matplotlib.figure.Figure, note: str = "", *topics: str) -> None:
        self._numbered(Figure(title, drawing, note), topics)

    def _numbered(self, block: Table | Figure, topics: Iterable[str]) -> None:
        series = f"{block.kind.capitalize()} {self._prefix}"
        label = f"{series}{1 + sum(getattr(other, 'label', '').startswith(series) for other in self.blocks)}"
        self.blocks.append(replace(block, title=_plain(block.title), note=_plain(block.note), label=label))
        for topic in topics:
            self.places[topic].append(label)


def _panels(rows: list[list[str]], fixed: int, most: int = 6) -> Iterator[list[list[str]]]:
    for at in range(fixed, len(rows[0]), most - fixed):
        yield [[*row[:fixed], *row[at : at + most - fixed]] for row in rows]


def _plain(text: str) -> str:
    """Word refuses a file with a control character in it."""
    return wording.drawable(" ".join(text.split()), str.isprintable)
