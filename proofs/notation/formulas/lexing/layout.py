"""Drops what only lays a formula out: alignment marks, wide spaces, line breaks and remarks."""

from ..errors import FormulaError
from .brackets import CLOSERS, CLOSING, INFIX, outermost, pair
from .tokens import Token

_MARKS = ("&", "row", "gap")
_TEXT = ("word", "phrase")
_REASONS = ("by", "since", "because", "using", "from")


def without_layout(tokens: list[Token]) -> list[Token]:
    """A mark is kept only where it separates two statements, or two cells of a table."""
    kept: list[Token] = []
    marks: list[Token] = []
    aligned = related = has_aside = False
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if token.kind in _MARKS:
            marks.append(token)
            at += 1
            continue
        kinds = [mark.kind for mark in marks]
        if marks and kept:
            is_first_column = kinds == ["&"] and not aligned and token.kind not in _TEXT
            if "row" not in kinds and kept[-1].kind not in INFIX and _is_remark(tokens, at):
                marks, at = [], _row_end(tokens, at)
                continue
            starts_row = kinds[-1] == "row" and related and token.kind == "-"
            runs_on = token.kind in INFIX and not (starts_row and _is_related(tokens, at))
            if "row" in kinds and runs_on and has_aside and token.kind != "relation":
                raise FormulaError("a row runs on after a condition", token.start)
            joins = kept[-1].kind in INFIX or runs_on or (is_first_column and kept[-1].kind != ",")
            if not joins or ("row" in kinds and token.kind == "relation"):
                kind = "row" if "row" in kinds else "gap"
                kept.append(Token(kind, kind, marks[0].start, marks[-1].end))
                related, has_aside = related and joins, kind == "gap"
                if kind == "gap" and token.kind == "phrase" and _is_related(tokens, at + 1):
                    token.kind = "connective"
        for kind in kinds:
            aligned = kind == "&" or (aligned and kind != "row")
        if token.kind == "relation":
            related = True
            while kept and kept[-1].kind in (".", ","):
                kept.pop()
        marks, end = [], (token.partner or at) + 1
        kept += _in_brackets(tokens[at:end])
        at = end
    return pair(kept)


def _in_brackets(tokens: list[Token]) -> list[Token]:
    kept, enclosing = [], []
    for token in tokens:
        if token.kind in CLOSERS:
            enclosing.append(token.kind)
        elif token.kind in CLOSING:
            enclosing.pop()
        if token.kind not in _MARKS or (token.kind != "gap" and enclosing[-1] == "begin"):
            kept.append(token)
    return kept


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
