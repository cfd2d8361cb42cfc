"""Letters with their accents and scripts, and whether a bracket after one makes a call."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ....kernel.terms import ONE, Term, make, num, var
from .. import draft
from ..lexing.brackets import Span, digits_at
from ..lexing.tokens import Token
from . import groups
from .chains import has_relation

if TYPE_CHECKING:
    from .parser import Parser

_Law = tuple[str, Term]  # a random variable's name, and its distribution
_MARKS = {"*": "star", "'": "prime", "+": "plus", "-": "minus", "compose": "degree"}
_USUALLY_FUNCTIONS = ("f", "g", "h")
_LAW_BINDERS = {"E": "expect", "P": "probability", "Var": "variance"}
_NAME_PARTS = ("letter", "digit", "word", "phrase", "function", "big", "connective")


def lone_letters(tokens: list[Token]) -> frozenset[str]:
    """The letters that stand somewhere as values, outside any subscript."""
    found, at = set(), 0
    while at < len(tokens):
        token = tokens[at]
        after = tokens[at + 1].kind if at + 1 < len(tokens) else ""
        if token.kind in ("_", "accent") and after:
            at = tokens[at + 1].partner or at + 1
        elif token.kind == "letter" and after not in ("(", "[", "\\{", "_", "'", "^"):
            found.add(token.text)
        at += 1
    return frozenset(found)


def read(parser: Parser) -> Term:
    first = parser.at
    symbol = _accented(parser)
    if draft.stem(symbol).op != "var":
        return symbol
    if symbol.value in ("one", "I", "chi") and (event := groups.indicated(parser)):
        return event
    symbol, exponent, law = _with_scripts(parser, symbol)
    term = _under_law(parser, symbol, law) if law else _called(parser, symbol, exponent, first)
    if term is None:
        is_unknown_text = _is_text(parser, first) and draft.name_of(symbol) not in parser.variables
        term = draft.opaque("text", symbol) if is_unknown_text else symbol
    elif exponent is make("neg", ONE):
        return draft.opaque("inverse_or_reciprocal", *(term.args or [term]))
    return term if exponent is None else make("pow", term, exponent)


def _with_scripts(parser: Parser, symbol: Term) -> tuple[Term, Term | None, _Law | None]:
    """The symbol with its marks and labels, then its exponent, and the law written below it."""
    exponent, law = None, None
    while True:
        start = parser.at
        if parser.accept("'"):
            symbol = draft.renamed(symbol, suffix="_prime")
        elif not symbol.args and not law and parser.accept("_"):
            law = _law(parser) if symbol.value in _LAW_BINDERS else None
            symbol = symbol if law else _subscripted(parser, symbol)
        elif exponent is not None or not parser.accept("^"):
            break
        elif (marked := mark(parser)) in ("transpose", "degree"):  # operations, not part of a name
            parser.at = start
            break
        elif marked:
            symbol = draft.renamed(symbol, suffix="_" + marked)
        elif _is_label(parser, symbol):
            label = parser.value(parser.take_group())
            letter = draft.renamed(draft.stem(symbol), suffix="_upper")
            symbol = make("call", letter, *symbol.args[1:], label, value=draft.SUBSCRIPT)
        else:
            exponent = parser.exponent()
            if parser.kind() == "^":
                parser.refuse("a double superscript needs brackets")
    return symbol, exponent, law


def _is_text(parser: Parser, at: int) -> bool:
    return parser.tokens[at].kind in ("word", "phrase")


def _accented(parser: Parser) -> Term:
    token = parser.take()
    if token.kind != "accent":
        if parser.kind() == "digit" and parser.touches(0):
            digits = digits_at(parser.tokens, parser.at)[: parser.end - parser.at]
            if f"{token.text}_{digits}" in parser.variables and token.text not in parser.variables:
                parser.at += len(digits)
                return make("call", var(token.text), var(digits), value=draft.SUBSCRIPT)
        return var(token.text)
    inner = parser.value(parser.take_argument())
    inner = inner.args[0] if inner.value == "?text" else inner
    if draft.stem(inner).op == "var" and draft.name_of(draft.stem(inner)):
        return draft.renamed(inner, prefix=token.text + "_")
    return draft.opaque(token.text, inner)


def mark(parser: Parser, raised: bool = True) -> str:
    """Take a script that is a mark, such as a star or a prime, and return its name."""
    if parser.kind() == "{":
        kinds = parser.kinds(parser.inside())
        if kinds and set(kinds) == {"'"}:
            parser.take_group()
            return "_".join(["prime"] * len(kinds))
        return ""
    if not parser.kind():
        return ""
    token = parser.tokens[parser.at]
    spelling = parser.text[token.start : token.end]
    if raised and token.text == "T" and "\\" in spelling:
        parser.take()
        return "transpose"
    is_sign = (
        token.kind == "-" and spelling[-1] != "}" and parser.kind(1) in ("digit", "letter", "(")
    )
    if (raised and is_sign) or (
        token.kind != "mark" and not {token.kind, token.text} & set(_MARKS)
    ):
        return ""
    parser.take()
    return _MARKS.get(token.kind) or _MARKS.get(token.text, token.text)


def _is_label(parser: Parser, symbol: Term) -> bool:
    """`x^{(2)}` may be a power, an iterate or a derivative."""
    if parser.kind() != "{" or parser.kinds(parser.inside()) != ["("] or symbol.value == "e":
        return False
    start, end = parser.inside()
    name = draft.name_of(symbol)
    if end - start > 3 and name in parser.variables:
        return False
    return parser.choose("a bracketed superscript", name or parser.at)


def _subscripted(parser: Parser, letter: Term) -> Term:
    marked = mark(parser, raised=False)
    parts = [var(marked)] if marked else indices(parser, letter.value)
    return make("call", letter, *parts, value=draft.SUBSCRIPT)


def indices(parser: Parser, letter: str = "") -> list[Term]:
    """Take a subscript. A run of letters is one word, unless it holds an index."""
    several_digits = parser.kind() == parser.kind(1) == "digit" and parser.touches(1)
    is_doubtful = several_digits and f"{letter}_{parser.word()}" not in parser.variables
    if is_doubtful and parser.choose("how long a script is"):
        return [parser.numeral()]
    span = parser.take_argument()
    if has_relation(parser.tokens, span) or parser.places(span, "|", ":", ";"):
        return [draft.opaque("index", *groups.arguments(parser, span))]
    return [index for item in parser.items(span) for index in _index(parser, item, letter)]


def _index(parser: Parser, span: Span, letter: str) -> list[Term]:
    tokens = parser.tokens[slice(*span)]
    if not tokens or any(token.kind not in _NAME_PARTS for token in tokens):
        return [parser.value(span)]
    texts = [token.text for token in tokens]
    word = "".join(texts)
    if word.isdigit() and len(word) < 20 and (word == "0" or word[0] != "0"):
        return [num(int(word))]
    running = [
        token.kind == "letter" and (token.text in parser.bound or token.text[0] == "#")
        for token in tokens
    ]
    is_word = word == "in" or f"{letter}_{word}" in parser.variables or len(tokens) > 2
    is_run = len(tokens) > 1 and all(token.kind in ("letter", "digit") for token in tokens)
    if parser.is_statement and is_run and (any(running) or letter in parser.families):
        if not all(running) and (word == "in" or len(tokens) > 2):
            remedy = rf"write `{{{','.join(texts)}}}` or `\text{{{word}}}`"
            parser.refuse(f"the subscript {word} may be indices or a word; {remedy}")
    elif not all(running) and (is_word or not any(running)):
        return [var(word)]
    is_row = parser.is_statement and texts[0] == "1" and len(texts) == 2  # nobody multiplies by 1
    if tokens[0].kind == "digit" and not is_row:
        return [parser.value(span)]
    return [num(int(text)) if text.isdigit() else var(text) for text in texts]


def _law(parser: Parser) -> _Law | None:
    r"""Take the `S \sim D` under an expectation."""
    if parser.kind() != "{":
        return None
    start, end = parser.inside()
    places = parser.places((start, end), "relation", ",")
    if len(places) != 1 or parser.tokens[places[0]].text != "distributed_as":
        return None
    name = draft.name_of(parser.value((start, places[0])))
    if name is None:
        return None
    parser.take_group()
    return name, parser.value((places[0] + 1, end))


def _under_law(parser: Parser, head: Term, law: _Law) -> Term:
    name, distribution = law
    parser.bound.append(name)
    body = draft.as_tuple(_operands(parser))
    parser.bound.pop()
    op = _LAW_BINDERS[head.value]
    if op == "probability":
        body = body.args[0] if body.op == "indicator" else draft.relation("occurs", body)
    return make(op, distribution, body, value=name)


def _operands(parser: Parser) -> list[Term]:
    """What an expectation or a probability applies to."""
    if parser.kind() in ("(", "[", "\\{"):
        return groups.arguments(parser, parser.take_group())
    term = parser.factor()
    if parser.word() in draft.STATISTICS:
        return [term]
    return [parser.perhaps_extended(term, "how far an expectation reaches")]


def _called(parser: Parser, head: Term, exponent: Term | None, first: int) -> Term | None:
    """The call that starts here, or None if the symbol stands alone or is a factor."""
    letter, name = draft.stem(head).value, draft.name_of(head) or ""
    is_variable = name in parser.variables or name in ("e", "pi")
    is_statistic = letter in draft.STATISTICS and not is_variable
    kind, is_text = parser.kind(), _is_text(parser, first)
    if is_statistic and kind in ("(", "[", "\\{"):
        arguments = _operands(parser)
    elif kind == "(" or (kind == "[" and (name in parser.functions or is_text or letter == "H")):
        if not _is_call(parser, head, exponent is not None, first):
            return None
        if parser.is_statement and has_relation(parser.tokens, parser.inside()):
            parser.refuse(r"a relation is no argument; write a condition with `\text{if}`")
        arguments = groups.arguments(parser, parser.take_group())
    elif kind == "[" and exponent is None and _is_single(parser, parser.inside()):
        if is_variable and not parser.choose("an element or a product", name):
            return None
        return make("at", head, parser.value(parser.take_group()))
    elif is_statistic and _is_prefix_expectation(parser, head):
        arguments = _operands(parser)
    else:
        return None
    term = make("call", head, *arguments, value=draft.APPLY)
    if name == "Gamma" and len(arguments) == 1 and name not in parser.functions:
        term = make("gamma", *arguments)
    while parser.kind() == "(" and _is_single(parser, parser.inside()):
        term = make("at", term, parser.value(parser.take_group()))
    is_raised_mean = is_statistic and letter == "E" and kind == "(" and parser.kind() == "^"
    if is_raised_mean and parser.choose("what a power applies to"):
        parser.take()
        term = make("call", head, parser.raised(draft.as_tuple(arguments)), value=draft.APPLY)
    return term


def _is_prefix_expectation(parser: Parser, head: Term) -> bool:
    r"""`\mathbb{E} X`, without brackets. A subscript that is a word makes a name instead."""
    if draft.stem(head).value not in ("E", "hat_E") or not parser.factor_follows():
        return False
    return all(len(draft.name_of(index) or "") <= 1 for index in head.args[1:])


def _is_single(parser: Parser, span: Span) -> bool:
    """Whether a span is one number or one symbol, which a product would not put in brackets."""
    kinds = [kind for kind in parser.kinds(span) if kind != "accent"]
    is_symbol = kinds[:1] == ["letter"] and kinds[1:2] in ([], ["_"], ["'"]) and len(kinds) <= 3
    return is_symbol or set(kinds) == {"digit"}


def _is_call(parser: Parser, head: Term, is_raised: bool, first: int) -> bool:
    name, span = draft.name_of(head) or "", parser.inside()
    kinds = parser.kinds(span)
    if name in parser.functions or groups.is_argument_list(parser, span):
        return True
    is_single = _is_single(parser, span)
    is_lone = name in parser.lone_letters and not is_raised
    if name in parser.variables or name in ("e", "pi"):
        doubtful = is_single or (name in _USUALLY_FUNCTIONS and not is_raised)
        return doubtful and not is_lone and parser.choose("a call or a product", name)
    letter = draft.stem(head).value
    if (
        is_single
        or _is_text(parser, first)
        or letter in (*draft.ORDERS, "Gamma")
        or "prime" in letter
    ):
        return True
    if _repeats(parser, first, span):
        return False
    after = parser.tokens[span[1] + 1].kind if span[1] + 1 < parser.end else ""
    needed = after == "!" or (after == "^" and kinds[1:2] != ["("])
    if not needed and {"+", "-", "/", "frac", "big", "additive", "."}.isdisjoint(kinds):
        return True
    if name in parser.lone_letters or name in parser.bound:
        return False
    is_usually_a_call = letter.lower() in _USUALLY_FUNCTIONS
    return is_usually_a_call != parser.choose("a call or a product", name or parser.at)


def _repeats(parser: Parser, first: int, span: Span) -> bool:
    """Whether the symbol before a bracket comes again inside it, as in `p_1(1 - p_1)`."""
    texts = [token.text for token in parser.tokens[first : span[0] - 1]]
    texts = texts[: texts.index("^")] if "^" in texts else texts
    inside = [token.text for token in parser.tokens[span[0] : span[1] + 1]]
    return any(
        inside[at : at + len(texts)] == texts and inside[at + len(texts)] not in ("(", "_")
        for at in range(len(inside) - len(texts))
    )
