"""Writes phrases as text or HTML. All that a user wrote passes through `escaped` or `formula`."""

from __future__ import annotations

import html
import re
from functools import lru_cache
from itertools import pairwise

from math_core import LatexError, LatexToMathML

from ..kernel.errors import TooLarge
from ..kernel.terms import Term
from ..notation.formulas import distinct, to_latex
from ..notation.printer import RELATIONS, show
from ..results import Verdict
from .phrases import Line, Name, Phrase
from .terminal import printable

_LONGEST_TYPESET = 1_500  # characters of the text form
_SHORTEST_PIECE = 40  # characters of LaTeX
_STRUCTURE = re.compile(
    r"(?P<open>\\(?:left\b(?:\\\{)?|begin|\{)|\{)|(?P<close>\\(?:right\b(?:\\\})?|end|\})|\})"
    r"|(?P<sign> (?:[-+<>=]|\\(?:le|ge|ne|approx|land|lor|implies|iff)) )"
)
_CONVERTER = LatexToMathML(fancy_error=False)
_COLOURS = {"proved": "#1a7f37", "given": "#6e7781", "cited": "#9a6700", "erratum": "#9a6700"}


def colour(verdict: str) -> str:
    """Dark enough for white letters, on a light page or a dark one."""
    return _COLOURS.get(verdict, "#cf222e")


def _text(part: str | Term | Name) -> str:
    if not isinstance(part, Term):
        return printable(part.text if isinstance(part, Name) else part)
    try:
        return printable(show(part)).replace(" == ", " = ")
    except TooLarge:
        return "(a term that is too long to print)"


def plain(phrase: Phrase) -> str:
    return "".join(map(_text, phrase))


def plain_table(lines: list[Line]) -> str:
    width = max(len(label) for label, _ in lines)
    return "\n".join(f"{label:<{width}}  {plain(phrase)}".rstrip() for label, phrase in lines)


def _latex(term: Term) -> str:
    """A conjunction that is a chain is written as one."""
    term = distinct(term)
    links = term.args if term.op == "and" else ()
    is_chain = links and all(link.op in RELATIONS for link in links)
    if not is_chain or any(a.args[1] is not b.args[0] for a, b in pairwise(links)):
        return to_latex(term)
    rests = [to_latex(link).removeprefix(to_latex(link.args[0])) for link in links]
    return to_latex(links[0].args[0]) + "".join(rests)


def _pieces(latex: str) -> list[str]:
    """Cut before signs outside all brackets, since MathML itself never breaks a line."""
    cuts, depth = [0], 0
    for token in _STRUCTURE.finditer(latex):
        depth += (token.lastgroup == "open") - (token.lastgroup == "close")
        if token.lastgroup == "sign" and not depth and token.start() - cuts[-1] > _SHORTEST_PIECE:
            cuts.append(token.start())
    return ["{}" * (start > 0) + latex[start:end] for start, end in pairwise([*cuts, len(latex)])]


@lru_cache(maxsize=4096)
def _typeset(term: Term) -> tuple[str, str] | None:
    """MathML and LaTeX."""
    if len(_text(term)) > _LONGEST_TYPESET or _text(term).endswith("to print)"):
        return None
    latex = _latex(term)
    pieces = [rf"\displaystyle {piece}" for piece in _pieces(latex)]
    try:
        parts = [_CONVERTER.convert_with_local_state(p, displaystyle=False) for p in pieces]
    except LatexError:
        return None
    return "<wbr>".join(parts), rf"\displaystyle {latex}"


class Typesetter:
    """A notebook that is not yet trusted loses MathML and style sheets, and keeps inline styles.

    So there each formula comes twice: MathML, which only the style sheet reveals, and LaTeX for
    the viewer's own typesetter, which the style sheet hides.
    """

    def __init__(self, notebook: bool = False, anchors: dict[str, str] | None = None) -> None:
        self.notebook, self.anchors = notebook, anchors or {}

    def escaped(self, text: str) -> str:
        safe = html.escape(printable(text))
        # In an element of its own, a delimiter starts no formula.
        return re.sub(r"[$\\]", r"<span>\g<0></span>", safe) if self.notebook else safe

    def formula(self, term: Term) -> str:
        forms = _typeset(term)
        if forms is None:
            return f"<code>{self.escaped(_text(term))}</code>"
        if not self.notebook:
            return f'<span class="formula" title="{html.escape(_text(term))}">{forms[0]}</span>'
        return (
            f'<span class="formula" style="display:none">{forms[0]}</span>'
            f'<span class="latex">${html.escape(forms[1])}$</span>'
        )

    def part(self, part: str | Term | Name) -> str:
        if isinstance(part, Term):
            return self.formula(part)
        if isinstance(part, Verdict):
            style = f"background-color:{colour(part)};color:#fff;padding:1px 6px"
            return f'<span class="verdict" style="{style}">{part}</span>'
        if isinstance(part, str):
            return self.escaped(part)
        name, anchor = self.escaped(part.text), self.anchors.get(part.text)
        return f'<a href="#{anchor}">{name}</a>' if anchor else f"<b>{name}</b>"

    def phrase(self, phrase: Phrase) -> str:
        return "".join(map(self.part, phrase))

    def row(self, *cells: tuple[str, str], attributes: str = "") -> str:
        """Each cell has a class and its HTML."""
        align = ' style="text-align:left"' * self.notebook
        inner = "".join(f'<td class="{kind}"{align}>{content}</td>' for kind, content in cells)
        return f"<tr{attributes}>{inner}</tr>"

    def table(self, lines: list[Line]) -> str:
        rows = [self.row(("label", self.escaped(a)), ("wide", self.phrase(b))) for a, b in lines]
        return f'<table class="details">{"".join(rows)}</table>' if rows else ""
