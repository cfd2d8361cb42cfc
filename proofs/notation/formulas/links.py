"""Reads a formula link by link, in every way that it can be read."""

from __future__ import annotations

from functools import lru_cache, partial
from typing import NamedTuple

from flint import fmpq

from ...kernel.terms import Term, make
from ..printer import show
from .attempts import attempts, prepared, refusing
from .errors import FormulaError
from .grammar import chains, relations
from .grammar.parser import Parser
from .lexing.brackets import Span
from .lexing.tokens import tokenize
from .notation import Notation, Reading

_NO_NOTATION = Notation()


class Link(NamedTuple):
    """One relation between two members, or a bare expression. Spans are offsets in the text."""

    relation: str  # empty for a bare expression
    left: Span | None  # None also where the formula starts with its relation
    right: Span
    clause: int  # the links of one chain share it
    joint: str  # what stands before the clause: "", ",", "gap", "row", "implies", "if", ...
    readings: tuple[Reading, ...]  # the usual one first; none if the link is unreadable
    doubts: tuple[str, ...]  # why there are several
    error: FormulaError | None
    units: dict[Term, fmpq]  # for each numeral, one unit in its last printed place

    @property
    def start(self) -> int:
        return (self.left or self.right)[0]

    @property
    def end(self) -> int:
        return self.right[1]

    def only(self, opaque: bool = True) -> Term:
        """The single reading, or a FormulaError that lists them all."""
        if self.error:
            raise self.error
        terms = tuple(reading.term for reading in self.readings)
        if len(terms) > 1:
            listed = " or ".join(f"`{show(term)}`" for term in terms)
            reason = f"ambiguous ({'; '.join(self.doubts)}): it may mean {listed}"
            raise FormulaError(reason, self.start, terms)
        if self.readings[0].opaque and not opaque:
            names = ", ".join(sorted(self.readings[0].opaque)).replace("_", " ")
            raise FormulaError(f"this notation has no arithmetic meaning: {names}", self.start)
        return terms[0]


def read_formula(text: str, notation: Notation | None = None, plain: bool = False) -> list[Link]:
    """Every link with its readings. An unreadable link carries its error and spares the others.

    `plain` says that the text is typed as it shows, rather than for TeX.
    """
    return list(_links(text, notation or _NO_NOTATION, plain))


@lru_cache(maxsize=1024)  # a document repeats its short formulas
def _links(text: str, notation: Notation, plain: bool) -> tuple[Link, ...]:
    with refusing(0):
        parser, pieces = prepared(
            text, notation.words, notation.variables, notation.functions, plain
        )
    parser.log_base = notation.log_base
    return tuple(_link(parser, piece, notation) for piece in pieces)


def spelling(text: str, plain: bool = False) -> str:
    """The tokens without spacing, sizes or synonyms: a stand-in for an unreadable meaning."""
    with refusing(0):
        tokens = tokenize(text, plain=plain)
    return " ".join(token.text for token in tokens if token.kind not in ("&", "gap", "row"))


def whole(links: list[Link], terms: list[Term]) -> Term:
    """The term of a whole formula, from one reading of each link."""
    with refusing(0):
        joined = chains.join([(k.clause, k.joint, t) for k, t in zip(links, terms, strict=True)])
        return _unmarked(joined)


def is_plain(text: str) -> bool:
    return not any(sign in text for sign in "\\{")


def read_assumption(text: str, notation: Notation) -> Term:
    """A relation about a document's letters, which are universal and keep their subscripts."""
    links = read_formula(text, notation, is_plain(text))
    if not links:
        raise FormulaError("the formula is empty")
    terms = [link.only(opaque=False) for link in links]
    term = whole(links, terms)
    if not term.free <= frozenset().union(*(part.free for part in terms)):
        raise FormulaError("the parts of this formula do not make one statement")
    return of_sort(term, "f")


def of_sort(term: Term, sort: str) -> Term:
    if sort not in (term.sort, "?"):
        raise FormulaError(
            f"{'a relation, such as a <= b,' if sort == 'f' else 'a number'} is needed"
        )
    return term


def _unmarked(term: Term) -> Term:
    if not any(name[0] == "?" for name in term.free):
        return term
    name = term.value.lstrip("?") if term.op in ("call", "holds") else term.value
    return make(term.op, *map(_unmarked, term.args), value=name)


def blank_link(parser: Parser, piece: chains.Piece) -> Link:
    """A link's place, before it is read."""

    def offsets(span: Span) -> Span:
        end = parser.tokens[span[1] - 1].end
        return (parser.tokens[span[0]].start if span[0] < span[1] else end), end

    left, right = piece.left and offsets(piece.left), offsets(piece.right)
    return Link(piece.relation, left, right, piece.clause, piece.joint, (), (), None, {})


def _link(parser: Parser, piece: chains.Piece, notation: Notation) -> Link:
    link = blank_link(parser, piece)
    parser.units = {}
    try:
        found, doubts = attempts(parser, partial(relations.link, parser, piece), link.start)
        with refusing(link.start):
            readings = dict.fromkeys(map(notation.resolve, found))
    except FormulaError as error:
        return link._replace(error=error)
    return link._replace(readings=tuple(readings), doubts=tuple(doubts), units=parser.units)
