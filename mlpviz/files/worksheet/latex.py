"""A worksheet as a LaTeX document, with the diagram in TikZ."""

from collections.abc import Iterator

from mlpviz.engine.network import INPUT, Node
from mlpviz.explain.markup import escape_latex, to_latex
from mlpviz.explain.writer import Writer
from mlpviz.files.worksheet.content import Worksheet
from mlpviz.files.worksheet.sketch import sketched_layers, sketched_weights

_MOST_LABELS = 12

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{amsmath,graphicx,tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
% pdflatex shows a character that it lacks as a question mark, and goes on.
\makeatletter\def\UTFviii@undefined@err#1{?}\makeatother
% Shrinks what is too wide for the page.
\newsavebox{\fitted}
\newcommand{\fit}[1]{\sbox{\fitted}{#1}\par\hspace*{1em}%
  \ifdim\wd\fitted>.97\linewidth\resizebox{.97\linewidth}{!}{\usebox{\fitted}}\else\usebox{\fitted}\fi\par}
\newcommand{\working}[1]{\fit{\renewcommand{\arraystretch}{1.4}$\displaystyle #1$}}
\begin{document}"""


def as_latex(sheet: Worksheet) -> str:
    lines = [
        _PREAMBLE,
        rf"\section*{{{_text(sheet.title)}}}",
        _text(sheet.introduction),
        "",
        *_diagram(sheet),
    ]
    for heading, items in sheet.sections:
        lines.append(rf"\subsection*{{{heading}}}")
        for sentence, blocks in items:
            lines += [
                _text(sentence) + r"\par\nopagebreak",
                *(rf"\working{{{to_latex(b)}}}" for b in blocks),
                "",
            ]
    return "\n".join([*lines, rf"{{\small {_text(sheet.credit)}\par}}", r"\end{document}", ""])


def _text(text: str) -> str:
    return escape_latex(" ".join(text.split()))


def _name(node: Node) -> str:
    return f"n{node.layer + 1}-{node.unit}"


def _diagram(sheet: Worksheet) -> Iterator[str]:
    writer = Writer(sheet.scene, sheet.style)
    layers, symbols = sketched_layers(writer.network), writer.symbols
    pitch = min(2.6, 8 / max(map(len, layers)))
    yield r"\fit{\begin{tikzpicture}[unit/.style={circle,draw,minimum size=9mm,inner sep=1pt},"
    yield r"  input/.style={circle,fill,inner sep=2pt}, weight/.style={fill=white,inner sep=1pt,pos=0.27}]"
    for column, nodes in enumerate(layers):
        for slot, node in enumerate(nodes):
            at = f"({5.5 * column:.1f},{pitch * ((len(nodes) - 1) / 2 - slot):.2f})"
            if node is None:
                yield rf"  \node at {at} {{$\vdots$}};"
                continue
            name = f"${to_latex(symbols.name(node))}$"
            look, inside = (f"input,label=left:{{{name}}}", "") if node.layer == INPUT else ("unit", name)
            yield rf"  \node[{look}] ({_name(node)}) at {at} {{{inside}}};"
    weights = list(sketched_weights(writer.network))
    for weight in weights:
        label = f" node[weight] {{${to_latex(symbols.name(weight))}$}}" * (len(weights) <= _MOST_LABELS)
        yield rf"  \draw[->] ({_name(weight.start)}) --{label} ({_name(weight.end)});"
    yield r"\end{tikzpicture}}"
