"""Runs the parser once for each combination of the choices that a text leaves open."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from functools import partial

from ...kernel.errors import Rejected
from ...kernel.terms import Term
from .errors import FormulaError
from .grammar import chains, relations
from .grammar.cursor import TooAmbiguous
from .grammar.parser import Parser
from .lexing.brackets import arrange
from .lexing.layout import without_layout
from .lexing.tokens import tokenize

MAX_CHARACTERS = 20_000
MAX_ATTEMPTS = 64  # combinations of choices tried for one link


@contextmanager
def refusing(offset: int) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise FormulaError("the formula is nested too deeply", offset) from None
    except Rejected as error:
        raise FormulaError(str(error), offset) from None


def prepared(
    text: str,
    declared: Container[str],
    variables: frozenset[str],
    functions: frozenset[str],
    plain: bool,
    is_statement: bool = False,
) -> tuple[Parser, list[chains.Piece]]:
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"a formula may have at most {MAX_CHARACTERS:,} characters")
    tokens = without_layout(arrange(tokenize(text, declared, plain), plain), is_statement)
    for token in tokens:
        if token.kind == "mod":
            raise FormulaError("congruences are not read", token.start)
    pieces = chains.pieces(tokens, (0, len(tokens)))
    return Parser(text, tokens, variables, functions, is_statement), pieces


def attempts(
    parser: Parser, read: Callable[[], Term], offset: int
) -> tuple[dict[Term, None], dict[str, None]]:
    """The drafts under every combination of choices, and the doubts that led to them."""
    found: dict[Term, None] = {}
    doubts: dict[str, None] = {}
    errors: list[FormulaError] = []
    script: list[bool] = []
    for _ in range(MAX_ATTEMPTS):
        parser.restart(script)
        try:
            with refusing(offset):
                found[read()] = None
            doubts.update({doubt: None for (doubt, _), taken in parser.choices.items() if taken})
        except TooAmbiguous:
            break
        except FormulaError as error:
            errors.append(error)
        script = list(parser.choices.values())
        while script and script[-1]:
            script.pop()
        if not script:
            if not found:
                raise errors[0]
            return found, doubts
        script[-1] = True
    raise FormulaError("ambiguous in too many ways to list; add brackets", offset)


def drafts(
    pattern: str, declared: Container[str], variables: frozenset[str], functions: frozenset[str]
) -> list[Term]:
    """Every draft of a pattern in a table of notation."""
    with refusing(0):
        parser, _ = prepared(pattern, declared, variables, functions, plain=False)
    if not parser.tokens:
        raise FormulaError("a pattern in the table of notation is empty")
    span = 0, len(parser.tokens)
    is_relation = chains.has_relation(parser.tokens, span)
    read = partial(relations.condition, parser) if is_relation else parser.value
    return list(attempts(parser, partial(read, span), 0)[0])
