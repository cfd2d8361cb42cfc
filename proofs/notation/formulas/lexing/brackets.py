"""Pairs brackets, drops the braces that group nothing, and finds the commas in numbers."""

from collections.abc import Iterator

from ..errors import FormulaError
from .tokens import Token

MAX_NESTING = 60
CLOSERS = {
    "(": (")", "]"), "[": ("]", ")"), "{": ("}",), "\\{": ("\\}",), "⌊": ("⌋",), "⌈": ("⌉",),
    "⟨": ("⟩",), "<|": ("|>",), "<‖": ("‖>",), "⟦": ("⟧",), "begin": ("end",),
}  # fmt: skip
CLOSING = frozenset(kind for kinds in CLOSERS.values() for kind in kinds)
ENDS_OPERAND = CLOSING | {"letter", "digit", "word", "phrase", "fraction", "!", "'", "%", "mark"}
INFIX = frozenset(("relation", "+", "-", "*", "/", "additive", "multiplicative"))
_ARGUMENTS = {"frac": 2, "binom": 2, "sqrt": 1, "^": 1, "_": 1, "accent": 1}
_NEGATED = {"eq": "ne", "in": "not_in"}

Span = tuple[int, int]


def outermost(tokens: list[Token], span: Span) -> Iterator[int]:
    """The indices in a span that lie inside no bracket. An opening bracket stands for its group."""
    at, end = span
    while at < end:
        yield at
        at = (tokens[at].partner or at) + 1


def with_enclosing(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    """Each token with the kind of the innermost bracket that is open after it, if any."""
    opened = [""]
    for token in tokens:
        if token.kind in CLOSERS:
            opened.append(token.kind)
        elif token.kind in CLOSING:
            opened.pop()
        yield token, opened[-1]


def cut(span: Span, places: list[int]) -> list[Span]:
    starts = [span[0], *(place + 1 for place in places)]
    return list(zip(starts, [*places, span[1]], strict=True))


def arrange(tokens: list[Token], plain: bool) -> list[Token]:
    """The tokens without idle braces, and with their brackets paired."""
    tokens = pair(_without_debris(tokens))
    tokens = pair(_without_idle_braces(tokens, plain))
    _mark_thousands(tokens)
    return tokens


def _without_debris(tokens: list[Token]) -> list[Token]:
    """Unwrap `{x}` and `{)}`, join `\\not` to its relation, and read a braced array as cases."""
    kept: list[Token] = []
    for token in tokens:
        last = kept[-1].kind if kept else ""
        if token.kind == "}" and last == "{" and (len(kept) < 2 or kept[-2].kind not in "^_"):
            kept.pop()
        elif (
            token.kind == "}"
            and len(kept) > 1
            and kept[-2].kind == "{"
            and last not in ("digit", "}", "{")
        ):
            token.kind, token.text = last, kept[-1].text
            token.start = min(kept[-2].start, kept[-1].start)
            token.end = max(kept[-1].end, token.end)
            kept[-2:] = [token]
        elif token.kind == "relation" and last == "not":
            token.text = _NEGATED.get(token.text, "not_" + token.text)
            token.start = kept.pop().start
            kept.append(token)
        elif token.kind == "begin" and token.text in ("array", "matrix") and last == "\\{":
            token.text = "cases"
            kept[-1] = token
        else:
            kept.append(token)
    return kept


def pair(tokens: list[Token]) -> list[Token]:
    opened: list[Token] = []
    for place, token in enumerate(tokens):
        if token.kind in CLOSERS:
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise FormulaError(f"brackets may nest at most {MAX_NESTING} deep", token.start)
        elif token.kind in CLOSING:
            if not opened or token.kind not in CLOSERS[opened[-1].kind]:
                raise FormulaError("unbalanced brackets: this one closes nothing", token.start)
            opened.pop().partner = place
    if opened:
        raise FormulaError("unbalanced brackets: this one is never closed", opened[-1].start)
    return tokens


def _without_idle_braces(tokens: list[Token], plain: bool) -> list[Token]:
    """Drop braces and frames that hold a relation or start in mid-sum, as they group nothing."""
    arguments, idle = set(), set()
    for place, token in enumerate(tokens):
        at = place + 1
        if token.kind == "sqrt" and at < len(tokens) and tokens[at].kind == "[":
            at = tokens[at].partner + 1
        for _ in range(_ARGUMENTS.get(token.kind, 0)):
            if at < len(tokens):
                arguments.add(at)
                at = (tokens[at].partner or at) + 1
        if place in arguments or not (token.kind in "{⟦" or token.text == "array"):
            continue
        inside = [tokens[at].kind for at in outermost(tokens, (place + 1, token.partner))]
        before = tokens[place - 1].kind if place else ""
        related = "relation" in inside
        if token.kind == "{" and plain and not {"relation", ",", ":"}.isdisjoint(inside):
            token.kind, tokens[token.partner].kind = "\\{", "\\}"
        elif (
            related
            or (token.kind == "{" and before == "(" and _wraps_arguments(inside, tokens, token))
            or (token.kind != "begin" and _starts_mid_sum(inside, before))
            or (
                token.partner + 1 < len(tokens) and _wraps_symbol(inside, tokens[token.partner + 1])
            )
        ):
            idle |= {place, token.partner}
    return [token for place, token in enumerate(tokens) if place not in idle]


def _wraps_symbol(inside: list[str], after: Token) -> bool:
    """Whether braces only stand between a symbol and its subscript or arguments."""
    kinds = [kind for kind in inside if kind != "accent"]
    if kinds == ["letter"]:
        return after.kind in ("_", "(", "[", "'")
    return len(kinds) == 3 and kinds[:2] == ["letter", "_"] and after.kind in ("(", "[")


def _wraps_arguments(inside: list[str], tokens: list[Token], brace: Token) -> bool:
    """As in `f({x, y})`, which a macro leaves."""
    after = [token.kind for token in tokens[brace.partner + 1 : brace.partner + 2]]
    is_list = not {",", ";", "|", "‖"}.isdisjoint(inside)
    return after == [")"] and is_list and {"over", "choose"}.isdisjoint(inside)


def _starts_mid_sum(inside: list[str], before: str) -> bool:
    return bool(inside) and inside[0] in INFIX and before in ENDS_OPERAND


def _mark_thousands(tokens: list[Token]) -> None:
    """Mark the commas of `1,403,484`. Inside brackets they may also separate two numbers."""
    digits, grouped = "", False
    for place, (token, bracket) in enumerate(with_enclosing(tokens)):
        if token.kind in ("digit", "."):
            digits += token.text
            continue
        group = digits_at(tokens, place + 1) if token.kind == "," else ""
        grouped = (
            len(group) == 3
            and token.end == tokens[place + 1].start
            and digits.isdigit()
            and (grouped or (len(digits) <= 3 and digits[0] != "0"))
        )
        if grouped:
            certain = group[0] == "0" or bracket in ("", "{")
            token.kind = "{,}" if certain else ",?"
        digits = ""


def digits_at(tokens: list[Token], start: int) -> str:
    """The run of touching digits that starts here."""
    at = start
    while at < len(tokens) and tokens[at].kind == "digit":
        if at > start and tokens[at - 1].end < tokens[at].start:
            break
        at += 1
    return "".join(token.text for token in tokens[start:at])
