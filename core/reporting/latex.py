"""A comparison's table for a paper. It needs only booktabs, and takes the width of the text around it."""

import re

from ..analysis.comparison import Comparison
from . import tables, wording

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "²": "$^2$", "–": "--"},
    **{"×": r"$\times$", "−": "$-$"},
}
# What pdflatex can set with no package: ASCII, the commoner accents, and a few signs.
_SETTABLE = re.compile("[ -~À-ÏÑ-Ýß-ïñ-ýÿĀ-ăĆ-ďĒ-ėĚ-ģİıŁ-ňŌ-ťŨ-űŴ-ž–—‘’“”…±°²×−]")
_NAME_SHARE = 0.32
_LINES_ON_A_PAGE, _FEWEST_LETTERS_ON_A_LINE = 48, 10


def latex(comparison: Comparison) -> str:
    """The verdicts, and under them the other metrics, since one row of all of them is wider than a page."""
    others = [name for name in comparison.metrics if name != comparison.metric]
    panels = [(tables.cells(comparison, [comparison.metric]), [0.09, 0.17, 0.18, 0.1, 0.14])]
    for metrics in (others[at : at + 4] for at in range(0, len(others), 4)):
        rows = [[row[0], *row[2:-3]] for row in tables.cells(comparison, metrics)]
        panels.append((rows, [(1 - _NAME_SHARE) / len(metrics)] * len(metrics)))
    labels = [(wording.label(entry), wording.label(entry, _SETTABLE.match)) for entry in comparison.entries]
    names = [
        *(_text(*label) for label in labels),
        typeset(wording.guessing(comparison)),
    ]
    # A tabular cannot break across pages, so a long table is several.
    most = _LINES_ON_A_PAGE // max(2, *(1 + len(label) // _FEWEST_LETTERS_ON_A_LINE for label, _ in labels))
    parts = []
    for (header, *rows), shares in panels:
        lines = [_row(name, row[1:]) for name, row in zip(names, rows, strict=True)]
        columns = "".join(rf"@{{}}p{{{share - 0.001:.3f}\linewidth}}" for share in (_NAME_SHARE, *shares))
        for at in range(0, len(lines), most):
            parts += [rf"\noindent\begin{{tabular}}{{{columns}@{{}}}}", r"\toprule", _row(header[0], header[1:])]
            parts += [r"\midrule", *lines[at : at + most], r"\bottomrule", r"\end{tabular}\par\medskip"]
    said = " ".join(" ".join(wording.notes(comparison)).split())
    notes = rf"\raggedright {typeset(said)}\par}}"
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}. Chinese names show with a package such as CJKutf8.",
            r"{\footnotesize",
            *parts,
            notes,
            "",
        ]
    )


def typeset(text: str) -> str:
    """Any text, as LaTeX that prints it."""
    return re.sub(r"(?<![^ (])-(?=\d)", "$-$", _text(text, wording.drawable(text, _SETTABLE.match)))


def _row(name: str, cells: list[str]) -> str:
    return (
        " & ".join([rf"\raggedright {name}", *(rf"\centering {_cell(cell)}" for cell in cells)])
        + r" \tabularnewline[2pt]"
    )


def _cell(cell: str) -> str:
    if figures := re.fullmatch(r"(-?[\d.]+) \((-?[\d.]+) to (-?[\d.]+)\)", cell):
        return r"${}$\\{{\scriptsize $[{}$, ${}]$}}".format(*figures.groups())
    return _escaped(cell)


def _text(whole: str, settable: str) -> str:
    """A document that has loaded a package for Chinese, such as CJKutf8, gets the whole text."""
    if whole == settable:
        return _escaped(whole)
    return rf"\ifdefined\CJKfamily {_escaped(wording.drawable(whole, str.isprintable))}\else {_escaped(settable)}\fi"


def _escaped(text: str) -> str:
    # A word that could be wider than its column may break, where nothing else will do.
    text = re.sub(r"\S{16,}|[^\sa-z]{11,}", lambda word: "\n".join(re.findall(".{1,8}", word[0])), text)
    return "".join(_ESCAPES.get(character, character) for character in text).replace("\n", r"\nolinebreak[3]{}")
