"""A document as a zip file of `paper.tex` and its figures, which is also what Overleaf takes."""

import io
from zipfile import ZIP_DEFLATED, ZipFile

from ..figures import picture
from ..latex import typeset
from .document import Document, Figure, Heading, Paragraph, Table

_PREAMBLE = r"""% Run pdflatex twice. Chinese shows once ctex or xeCJK is loaded.
\documentclass[a4paper,11pt]{article}
\usepackage[margin=25mm]{geometry}
\usepackage{array,booktabs,float,graphicx,longtable}
\usepackage[labelfont=bf,labelsep=period,singlelinecheck=false,justification=raggedright,font=small]{caption}
\setlength{\tabcolsep}{4pt}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\LTpost}{2pt}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash\hspace{0pt}}p{\dimexpr#1\linewidth-2\tabcolsep\relax}}
\makeatletter
\newcommand{\atmost}{\ifdim\Gin@nat@width>\linewidth\linewidth\else\Gin@nat@width\fi}
\makeatother
\raggedright"""
_SUPPLEMENT = r"""\clearpage\setcounter{table}{0}\setcounter{figure}{0}
\renewcommand{\thetable}{S\arabic{table}}\renewcommand{\thefigure}{S\arabic{figure}}"""


def as_latex(document: Document) -> bytes:
    file, parts = io.BytesIO(), [_PREAMBLE, r"\begin{document}", rf"{{\LARGE\bfseries {typeset(document.title)}\par}}"]
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for block in document.blocks:
            match block:
                case Heading():
                    parts += [_SUPPLEMENT] * block.begins_supplement
                    parts.append(rf"\{'sub' * (block.level - 1)}section*{{{typeset(block.text)}}}")
                case Paragraph():
                    parts.append(rf"\textbf{{{typeset(block.lead)}.}} " * bool(block.lead) + typeset(block.text))
                case Table():
                    parts.append(_table(block))
                case Figure():
                    name = f"{block.label.lower().replace(' ', '-')}.pdf"
                    archive.writestr(name, picture(block.drawing, "pdf"))
                    parts.append(_figure(block, name))
        archive.writestr("paper.tex", "\n\n".join([*parts, "\\end{document}\n"]))
    return file.getvalue()


def _table(table: Table) -> str:
    header, *rows = (" & ".join(map(typeset, row)) + r" \\" + "*" * table.is_short for row in table.rows)
    columns = "".join(f"L{{{share - 0.001:.3f}}}" for share in table.shares())
    head = rf"\toprule {header} \midrule"
    return "\n".join(
        [
            rf"{{\footnotesize\renewcommand{{\arraystretch}}{{1.2}}\begin{{longtable}}[l]{{{columns}}}",
            rf"\caption[]{{{typeset(table.title)}}} \\*",
            rf"{head} \endfirsthead {head} \endhead \bottomrule \endlastfoot",
            *rows,
            rf"\end{{longtable}}\nopagebreak {typeset(table.note)}\par}}",
        ]
    )


def _figure(figure: Figure, file: str) -> str:
    return "\n".join(
        [
            r"\begin{figure}[H]",
            rf"\includegraphics[width=\atmost,height=0.8\textheight,keepaspectratio]{{{file}}}",
            rf"\caption[]{{{typeset(figure.title)}}}",
            rf"{{\footnotesize\raggedright {typeset(figure.note)}\par}}",
            r"\end{figure}",
        ]
    )
