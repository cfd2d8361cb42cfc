"""The one term of a claim or hypothesis. Nothing is dropped, merged or guessed."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import partial
from itertools import pairwise

from ....kernel.terms import Term
from ..attempts import attempts, prepared, refusing
from ..errors import FormulaError
from ..grammar import chains, relations
from ..grammar.parser import Parser
from ..lexing.brackets import ENDS_OPERAND, outermost
from ..links import blank_link, is_plain, of_sort
from ..names import canonical
from ..notation import Notation, Reading
from . import letters
from .logic import Logic

# Text that the tokenizer passes over, and which may hold a condition.
_HIDDEN = re.compile(
    r"\\(?:(?:short)?intertext|footnote)\b|\\tag\*?\s*\{[^}]{0,200}?[A-Za-z]{2}"
    r"|(?<![\\\d])%|(?<=\d)%[A-Za-z]"
    r"|\\(?:overset|stackrel)\s*\{[^{}]{0,200}?(?:[<>=]|\\(?:[lgn]eq?|in)\b|\\text(?!\w*\{def))"
)
_SPACE = re.compile(r"\\[ ;]|~")


def read_statement(
    text: str, notation: Notation | None = None, sort: str = "f", in_use: Container[str] = ()
) -> Term:
    """The one arithmetic meaning of a relation (`f`), an expression (`v`) or either (`?`).

    `in_use` holds the canonical names of the letters that earlier statements speak of.
    """
    notation = (notation or Notation()).for_statement()
    with refusing(0):
        parser = _parser(text, notation)
        whole, term = _read(parser, notation, in_use)
        indexed = frozenset(map(canonical, letters.families(term)))
        if not indexed <= notation.sequences:  # beside `x_i`, `x_1` is an element too
            notation = notation.for_statement(indexed)
            whole, term = _read(parser, notation, in_use)
        letters.require_one_shape(parser)
        letters.require_distinct_names(whole, notation.variables)
        letters.require_whole_families(term, whole)
    return of_sort(term, sort)


def _parser(text: str, notation: Notation) -> Parser:
    names = notation.words, notation.variables, notation.functions
    parser, _ = prepared(text, *names, is_plain(text), is_statement=True)
    if not parser.tokens:
        raise FormulaError("the formula is empty")
    if not is_plain(text) and (hidden := _HIDDEN.search(text)):
        remedy = r"leave it out, or write it with `\text{if}`"
        raise FormulaError(f"this note would not be read; {remedy}", hidden.start())
    parser.log_base = notation.log_base
    return parser


def _read(parser: Parser, notation: Notation, in_use: Container[str]) -> tuple[Term, Term]:
    """The draft, and its finished term."""
    parser.families = notation.sequences
    logic = Logic(parser, partial(_link, parser, notation), in_use)
    whole = logic.statement((0, len(parser.tokens)))
    return whole, notation.resolve(whole).term


def _require_one_member(parser: Parser, piece: chains.Piece) -> None:
    r"""A small space in `x^2 > 1 \; x > 1` may separate two relations."""
    start, end = piece.left or (0, 0)
    if start == 0 or parser.tokens[start - 1].kind != "relation":
        return
    for at in list(outermost(parser.tokens, (start, end)))[1:]:
        before, token = parser.tokens[at - 1 : at + 1]
        is_spaced = _SPACE.search(parser.text, before.end, token.start)
        if is_spaced and before.kind in ENDS_OPERAND and token.kind in ("letter", "digit", "-"):
            reason = r"this space may separate two relations; write `\text{if}`, or leave it out"
            raise FormulaError(reason, token.start)


def _link(parser: Parser, notation: Notation, piece: chains.Piece, bound: list[str]) -> Term:
    """The only draft of a link."""
    link = blank_link(parser, piece)
    tokens = parser.tokens[(piece.left or piece.right)[0] : piece.right[1]]
    _require_one_member(parser, piece)
    # An integral names its variable only after its body.
    has_integral = any(token.text == "integral" for token in tokens)
    differentials = [b.text for a, b in pairwise(tokens) if has_integral and a.text == "d"]

    def read() -> Term:
        parser.bound = [*bound, *differentials]
        return relations.link(parser, piece)

    found, doubts = attempts(parser, read, link.start)
    readings: dict[Reading, None] = dict.fromkeys(map(notation.resolve, found))
    if any("text" in reading.opaque for reading in readings):
        remedy = r"declare them if they name a variable, or write a condition as `\text{if } n > 0`"
        raise FormulaError(f"words have no arithmetic meaning; {remedy}", link.start)
    link._replace(readings=tuple(readings), doubts=tuple(doubts)).only(opaque=False)
    return next(iter(found))
