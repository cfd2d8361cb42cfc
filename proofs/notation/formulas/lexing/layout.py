"""Drops what only lays a formula out: alignment marks, wide spaces, line breaks and remarks."""

from ..errors import FormulaError
from .brackets import INFIX, outermost, pair, with_enclosing
from .tokens import Token

_MARKS = ("&", "row", "gap")
_TEXT = ("word", "phrase")
_REASONS = ("by", "since", "because", "using", "from")


def without_layout(tokens: list[Token], is_statement: bool = False) -> list[Token]:
    """A mark is kept only where it separates two statements, or two cells of a table."""
    rows, at = _Rows(tokens, is_statement), 0
    while at < len(tokens):
        at = rows.read(at)
    return pair(rows.kept)


class _Rows:
    def __init__(self, tokens: list[Token], is_statement: bool) -> None:
        self.tokens, self.is_statement = tokens, is_statement
        self.kept: list[Token] = []
        self.aligned = False  # this row has had its `&`
        self.related = False  # this statement has had a relation
        self.has_aside = False  # something was set apart by a gap, in this row

    def read(self, start: int) -> int:
        """Take the marks here and the token or bracket after them, and return the next place."""
        tokens, kept = self.tokens, self.kept
        rest = range(start, len(tokens))
        at = next((at for at in rest if tokens[at].kind not in _MARKS), len(tokens))
        if at == len(tokens):
            return at
        token, marks = tokens[at], tokens[start:at]
        if marks and kept:
            in_same_row = all(mark.kind != "row" for mark in marks)
            if in_same_row and kept[-1].kind not in INFIX and _is_remark(tokens, at):
                end = _row_end(tokens, at)
                if self.is_statement and any(part.kind in _TEXT for part in tokens[at:end]):
                    remedy = r"leave them out, or write a condition as `\text{if } n > 0`"
                    raise FormulaError(f"these words would not be read; {remedy}", token.start)
                return end
            self.separate(marks, at)
        for mark in marks:
            self.aligned = mark.kind == "&" or (self.aligned and mark.kind != "row")
        if token.kind == "relation":
            self.related = True
            while kept and kept[-1].kind in (".", ","):
                kept.pop()
        end = (token.partner or at) + 1
        kept += _in_brackets(tokens[at:end])
        return end

    def separate(self, marks: list[Token], at: int) -> None:
        """Keep one token for the marks before `at`, unless the formula runs on across them."""
        token, last, kinds = self.tokens[at], self.kept[-1], [mark.kind for mark in marks]
        kind = "row" if "row" in kinds else "gap"
        is_first_column = kinds == ["&"] and not self.aligned and token.kind not in _TEXT
        is_apart = kinds[-1] == "row" or set(kinds) == {"gap"}
        may_be_a_sign = is_apart and self.related and token.kind == "-"
        runs_on = token.kind in INFIX and not (may_be_a_sign and _is_related(self.tokens, at))
        if kind == "row" and runs_on and self.has_aside and token.kind != "relation":
            raise FormulaError("a row runs on after a condition", token.start)
        joins = last.kind in INFIX or runs_on or (is_first_column and last.kind != ",")
        if not joins or (kind == "row" and token.kind == "relation"):
            self.kept.append(Token(kind, kind, marks[0].start, marks[-1].end))
            self.related, self.has_aside = self.related and joins, kind == "gap"
            if kind == "gap" and token.kind == "phrase" and _is_related(self.tokens, at + 1):
                token.kind = "connective"


def _in_brackets(tokens: list[Token]) -> list[Token]:
    """Inside brackets, only a table keeps its marks."""
    return [
        token
        for token, bracket in with_enclosing(tokens)
        if token.kind not in _MARKS or (token.kind != "gap" and bracket == "begin")
    ]


def _row_end(tokens: list[Token], start: int) -> int:
    rest = outermost(tokens, (start, len(tokens)))
    return next((at for at in rest if tokens[at].kind == "row"), len(tokens))


def _is_related(tokens: list[Token], start: int) -> bool:
    """Whether the rest of a row holds a relation."""
    rest = outermost(tokens, (start, len(tokens)))
    first = next((tokens[at].kind for at in rest if tokens[at].kind in ("relation", "row")), "")
    return first == "relation"


def _is_remark(tokens: list[Token], start: int) -> bool:
    """Words or an equation's number, set apart at the end of a row."""
    token = tokens[start]
    if token.kind in ("(", "["):
        inside = tokens[start + 1 : token.partner]
        is_number = {part.kind for part in inside} <= {"digit", ".", "*", "mark"}
        is_last = all(t.kind in ("row", ".", ",") for t in tokens[token.partner + 1 :][:1])
        return is_last and (is_number or inside[0].kind in _TEXT)
    if token.kind not in _TEXT:
        return False
    return token.text.lower().split("_")[0] in _REASONS or not _is_related(tokens, start)
