"""A document as a Word file, with real headings, captions and tables, so that an author can restyle it."""

import io
import re
from datetime import UTC, datetime
from typing import Any

import docx
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor

from ..figures import picture
from .document import Document, Figure, Heading, Paragraph, Table

_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(25)
_WIDTH, _TALLEST_FIGURE = _PAGE[0] - 2 * _MARGIN, Mm(200)


def as_word(document: Document) -> bytes:
    word = _blank(document.title)
    word.add_heading(document.title, 0)
    for block in document.blocks:
        match block:
            case Heading():
                heading = word.add_heading(block.text, block.level)
                heading.paragraph_format.page_break_before = block.begins_supplement or None
            case Paragraph():
                _led(word.add_paragraph(), block.lead, block.text)
            case Table():
                _led(word.add_paragraph(style="Caption"), block.label, block.title).keep_with_next = True
                _add_table(word, block)
                _add_text(word.add_paragraph(style="Note"), block.note)
            case Figure():
                _add_picture(word, block)
                _led(word.add_paragraph(style="Caption"), block.label, block.title).keep_with_next = True
                word.add_paragraph(block.note, "Note")
    word.save(file := io.BytesIO())
    return file.getvalue()


def _blank(title: str) -> Any:
    word: Any = docx.Document()
    about, page, styles = word.core_properties, word.sections[0], word.styles
    about.title, about.author, about.comments = title[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = _PAGE
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = _MARGIN
    styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(11)
    for name in ("Cell", "Note"):
        styles.add_style(name, styles["Normal"].type).base_style = styles["Normal"]
    for name, size, before, after in (("Cell", 9, 2, 2), ("Note", 9, 3, 10), ("Caption", 10, 8, 3)):
        font, spacing = styles[name].font, styles[name].paragraph_format
        font.size, font.bold = Pt(size), False
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
    for name in ("Title", "Heading 1", "Heading 2", "Caption"):
        styles[name].font.color.rgb = RGBColor(0, 0, 0)
    return word


def _led(paragraph: Any, lead: str, text: str) -> Any:
    """Gives the paragraph's format."""
    if lead:
        paragraph.add_run(f"{lead}. ").bold = True
    _add_text(paragraph, text)
    return paragraph.paragraph_format


def _add_text(paragraph: Any, text: str) -> Any:
    """Word could otherwise end a line between a minus sign and its number."""
    first, *rest = re.split(r"(?<![^ (])-(?=\d)", text)
    run = paragraph.add_run(first)
    for part in rest:
        run._r.append(OxmlElement("w:noBreakHyphen"))
        run.add_text(part)
    return run


def _add_table(word: Any, table: Table) -> None:
    """Ruled as journals do: above and below the header, and at the foot."""
    made, widths = word.add_table(0, len(table.rows[0])), [Emu(int(share * _WIDTH)) for share in table.shares()]
    made.autofit, style = False, word.styles["Cell"].style_id
    for column, width in zip(made.columns, widths, strict=True):
        column.width = width
    is_short = table.is_short
    for number, texts in enumerate(table.rows):
        row = made.add_row()
        row._tr.get_or_add_trPr().extend(map(OxmlElement, ["w:cantSplit", *["w:tblHeader"] * (not number)]))
        rules = ["top", "bottom"] if not number else ["bottom"] * (number == len(table.rows) - 1)
        for cell, text in zip(row.cells, texts, strict=True):
            (paragraph,) = cell.paragraphs
            # Setting a style by its name searches all the styles, for every cell.
            paragraph._p.style = style
            _add_text(paragraph, text).bold = not number or None
            paragraph.paragraph_format.keep_with_next = not number or is_short or None
            cell._tc.get_or_add_tcPr().append(borders := OxmlElement("w:tcBorders"))
            borders.extend(OxmlElement(f"w:{side}", {qn("w:val"): "single", qn("w:sz"): "6"}) for side in rules)


def _add_picture(word: Any, figure: Figure) -> None:
    shape = word.add_picture(io.BytesIO(picture(figure.drawing, "png")))
    scale = min(1, _WIDTH / shape.width, _TALLEST_FIGURE / shape.height)
    shape.width, shape.height = int(shape.width * scale), int(shape.height * scale)
    shape._inline.docPr.set("descr", figure.title)
    word.paragraphs[-1].paragraph_format.keep_with_next = True
