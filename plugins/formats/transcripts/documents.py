"""The text of a word processor's file or a web page."""

import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from ....core import UserError, limits
from ..files import File

# The suffixes of running text, which many layouts share.
TEXTS = (".txt", ".docx", ".rtf", ".html", ".htm")
# A six-hour interview takes a tenth of this, and XML takes many times its size once it is parsed.
XML_BYTES = 30_000_000
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LONGEST_FONT = 1000
# What is left of the colours in text that was saved from a terminal.
_COLOUR = re.compile(r"\x1b\[[\d;]{0,20}m")
_BLOCKS = ("p", "div", "br", "li", "tr", "dt", "dd", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6")
# noScribe names each stretch of speech by its start and its end, in milliseconds.
_ANCHOR = re.compile(r"ts_(\d{1,9})_(\d{1,9})")


def text_in(file: File) -> str:
    read = {".docx": _word, ".rtf": _rtf, ".html": _page, ".htm": _page}.get(file.place.suffix.lower())
    return unicodedata.normalize("NFC", read(file)) if read else _COLOUR.sub("", file.text())


def trimmed(text: str) -> str:
    """With one kind of line end, and no spaces before it, which parsers stumble over."""
    return "\n".join(row.rstrip() for row in text.strip().splitlines()) + "\n"


def _word(file: File) -> str:
    from docx.oxml import parse_xml

    try:
        # Only the text is unpacked, and no more of it than the limit, whatever size the archive declares.
        with zipfile.ZipFile(io.BytesIO(file.read())) as archive:
            (part, *_) = (part for part in archive.infolist() if re.fullmatch(r"word/document\d*\.xml", part.filename))
            limits.check_size(file.name, part.file_size, XML_BYTES)
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(part) as packed:
                document: Any = parse_xml(packed.read(XML_BYTES))
        if document.getroottree().docinfo.doctype:
            raise ValueError
        (body,) = document.iterchildren(f"{_WORD}body")
        return "\n".join(_rows(body))
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, ValueError):
        raise UserError(
            f"{file.name} cannot be read as a Word file; save it again as docx, with no password."
        ) from None


def _rows(container: Any) -> Iterator[str]:
    """Tracked changes count as accepted, whereas python-docx's own `Paragraph.text` would drop what was inserted."""
    for element in container:
        if element.tag == f"{_WORD}p":
            runs = element.xpath(".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::w:txbxContent)]")
            yield "".join(run.text for run in runs)
        elif element.tag == f"{_WORD}tr":
            cells = ["\n".join(_rows(cell)) for cell in element if cell.tag in (f"{_WORD}tc", f"{_WORD}sdt")]
            # A table of one column is only a frame around paragraphs.
            yield cells[0] if len(cells) == 1 else "\t".join(" ".join(cell.split()) for cell in cells)
        else:
            yield from _rows(element)


def _page(file: File) -> str:
    from bs4 import BeautifulSoup

    limits.check_size(file.name, len(text := file.text()), XML_BYTES)
    page = BeautifulSoup(f"<html>{' '.join(text.split())}", "lxml")
    for tag in page(True):
        if tag.name in _BLOCKS and not (tag.name == "p" and tag.parent and tag.parent.name in ("td", "th")):
            tag.insert(0, "\n")
        elif tag.name in ("td", "th"):
            tag.append("\t")
        elif times := _ANCHOR.match(str(tag.get("name"))):
            tag.insert(0, f"\n[{int(times[1]) / 1000:.3f} -> {int(times[2]) / 1000:.3f}] ")
    return "\n".join(filter(None, map(str.strip, (page.body or page).get_text().split("\n"))))


def _rtf(file: File) -> str:
    from striprtf.striprtf import font_table_group, rtf_to_text

    source = file.text()
    # striprtf's searches for fonts and for links take hours on a damaged file, unless they are kept short.
    fonts = (table := font_table_group(source)).split(";")
    try:
        if not source.startswith("{\\rtf") or max(map(len, fonts)) > _LONGEST_FONT or "\\fcharset" in fonts[-1]:
            raise ValueError
        source = source.replace(table, ";\n".join(fonts), 1).replace("{\\field", "{\\ltrch")
        return rtf_to_text(re.sub(r"\\cell(?![a-z])", r"\\tab", source))
    except (ValueError, LookupError, TypeError, OverflowError):
        raise UserError(f"{file.name} cannot be read as RTF; save it again as docx.") from None
