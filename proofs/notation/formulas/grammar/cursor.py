"""A place in a formula's tokens, and the choices that make one reading of it."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

from ..errors import FormulaError
from ..lexing.brackets import Span, cut, outermost
from ..lexing.tokens import Token

T = TypeVar("T")
MAX_CHOICES = 64


class TooAmbiguous(Exception):
    """There are more readings than could be listed."""


class Cursor:
    """Where a formula can be read two ways, `choose` follows a script, then takes the usual way."""

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text, self.tokens = text, tokens
        self.at = self.end = 0
        self.script: list[bool] = []
        self.choices: dict[tuple[str, object], bool] = {}

    def choose(self, doubt: str, key: object = None) -> bool:
        """Whether to take the less usual reading. One key gets one answer throughout a link."""
        made = len(self.choices)
        if made > MAX_CHOICES:
            raise TooAmbiguous
        planned = made < len(self.script) and self.script[made]
        return self.choices.setdefault((doubt, self.at if key is None else key), planned)

    def kind(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].kind if self.at + ahead < self.end else ""

    def word(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < self.end else ""

    def take(self) -> Token:
        if self.at >= self.end:
            self.unexpected()
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, kind: str) -> bool:
        found = self.kind() == kind
        self.at += found
        return found

    def inside(self) -> Span:
        """The span within the bracket that opens here."""
        return self.at + 1, self.tokens[self.at].partner

    def take_group(self) -> Span:
        span = self.inside()
        self.at = span[1] + 1
        return span

    def take_argument(self) -> Span:
        """As TeX takes a macro's argument: a group in braces, or else one token."""
        if self.kind() == "{":
            return self.take_group()
        start = self.at
        if self.take().partner:
            self.at = self.tokens[start].partner + 1
        elif self.tokens[start].kind == "accent":
            self.take_argument()
        return start, self.at

    def within(self, span: Span, read: Callable[[], T]) -> T:
        """Read all of a span, and come back."""
        outer = self.at, self.end
        self.at, self.end = span
        result = read()
        if self.at < self.end:
            self.unexpected()
        self.at, self.end = outer
        return result

    def kinds(self, span: Span) -> list[str]:
        return [self.tokens[at].kind for at in outermost(self.tokens, span)]

    def places(self, span: Span, *kinds: str) -> list[int]:
        return [at for at in outermost(self.tokens, span) if self.tokens[at].kind in kinds]

    def items(self, span: Span) -> list[Span]:
        """The parts of a span between its commas."""
        commas = [
            at
            for at in self.places(span, ",", ",?")
            if self.tokens[at].kind == "," or not self.choose("a comma in a number", span)
        ]
        return cut(span, commas)

    def refuse(self, reason: str) -> NoReturn:
        raise FormulaError(reason, self.tokens[min(self.at, len(self.tokens) - 1)].start)

    def unexpected(self) -> NoReturn:
        if self.at >= self.end:
            self.refuse("an operand is missing")
        token = self.tokens[self.at]
        if token.kind == "unknown":
            self.refuse(f"`{token.text}` is not known notation")
        self.refuse(f"`{self.text[token.start : token.end]}` cannot be read here")
