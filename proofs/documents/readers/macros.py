"""Defines and expands an author's macros. What a macro writes is located where it is used."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ...notation.braces import closing_braces
from ..passage import Location, Passage
from .builder import Builder

MAX_DEPTH = 40
FREE_EXPANSION = 200_000  # characters that macros may write, beyond GROWTH times the input
GROWTH = 20
MAX_SPENT = 50_000_000  # on all macros, however long the input
_USE, _PIECE = 12, 4  # the cost of a use and of each piece in it, in characters
DEFINERS = (
    "newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "def", "gdef", "edef",
    "let", "DeclareMathOperator", "DeclarePairedDelimiter", "newenvironment", "renewenvironment",
    "NewDocumentCommand", "RenewDocumentCommand", "DeclareDocumentCommand",
)  # fmt: skip
_STRIKING = ("\\sout", "\\xout")  # what they strike out is no longer said
_SIGNATURE = re.compile(r"\s*(?:O\{([^{}]*)\})?((?:\s*\+?m)*)\s*")
_CONTROL = re.compile(r"\\(?:[A-Za-z]+|.)", re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z@]+|\\.|\S)", re.DOTALL)
_OPTIONAL = re.compile(r"[ \t]*\[((?:[^\[\]{}]|\{[^{}]*\}){0,200})\]")
_PARAMETERS = re.compile(r"[^{}]{0,80}(?=\{)")
# A body that programs TeX is not mathematics, so its macro stays as it is written.
_PROGRAM = re.compile(
    r"\\[A-Za-z]*@|\\(?:if(?!f\b)|csname|expandafter|mathchoice|mathpalette|def\b|let\b)"
)


class Macro(NamedTuple):
    body: str
    arity: int = 0
    default: str | None = None


class Arguments:
    """Takes arguments from a passage, as TeX does."""

    def __init__(self, source: Passage) -> None:
        self.source, self.at = source, 0
        self.closing = closing_braces(source.text)

    def accept(self, sign: str) -> None:
        if self.source.text.startswith(sign, self.at):
            self.at += len(sign)

    def optional(self) -> Passage | None:
        match = _OPTIONAL.match(self.source.text, self.at)
        if not match:
            return None
        self.at = match.end()
        return self.source.part(*match.span(1))

    def required(self) -> Passage | None:
        match = _ARGUMENT.match(self.source.text, self.at)
        if not match or match[1] == "}" or (match[1] == "{" and match.start(1) not in self.closing):
            return None
        if match[1] != "{":
            self.at = match.end()
            return self.source.part(*match.span(1))
        self.at = self.closing[match.start(1)] + 1
        return self.source.part(match.end(), self.at - 1)

    def text(self) -> str:
        argument = self.required()
        return argument.text if argument else ""


class Macros:
    def __init__(self, given: Mapping[str, str]) -> None:
        self.table = {
            "\\" + name.lstrip("\\"): Macro(
                body, max(map(int, re.findall(r"#(\d)", body)), default=0)
            )
            for name, body in given.items()
        }
        self.table = dict.fromkeys(_STRIKING, Macro("", 1)) | self.table
        self.saved: set[str] = set()  # built-in macros that \let has copied, to restyle them
        self.allowance, self.spent = FREE_EXPANSION, 0

    def expanded(self, source: Passage) -> Passage:
        """The passage with its definitions taken out, and their uses replaced."""
        self.allowance += GROWTH * len(source.text)
        return self._expand(source, 0)

    def defined_in(self, source: Passage) -> list[tuple[int, int]]:
        """Learn a passage's definitions, and return their spans."""
        arguments, spans = Arguments(source), []
        while match := _CONTROL.search(source.text, arguments.at):
            arguments.at = match.end()
            if match[0][1:] in DEFINERS:
                self._define(match[0][1:], arguments)
                spans.append((match.start(), arguments.at))
        return spans

    def _expand(self, source: Passage, depth: int) -> Passage:
        parts: list[Passage] = []
        arguments: Arguments | None = None
        copied = at = 0
        while match := _CONTROL.search(source.text, at):
            name, at = match[0], match.end()
            if name not in self.table and name[1:] not in DEFINERS:
                continue
            arguments = arguments or Arguments(source)
            arguments.at = at
            if name[1:] in DEFINERS:
                self._define(name[1:], arguments)
                written = []
            elif use := self._use(name, arguments, match.start(), depth):
                written = [use]
            else:
                continue
            parts += [source.part(copied, match.start()), *written]
            copied = at = arguments.at
        return Passage.joined([*parts, source.part(copied, len(source.text))]) if parts else source

    def _use(self, name: str, arguments: Arguments, start: int, depth: int) -> Passage | None:
        """None if an argument is missing."""
        source, macro = arguments.source, self.table[name]
        location = source.locate(start)
        values = _values(macro, arguments, location)
        is_complete = len(values) >= macro.arity
        parts = _filled(macro, values, location) if is_complete else values
        # Before the parts are joined, and for the work on an incomplete use too.
        cost = _USE + sum(len(part.text) + _PIECE for part in parts)
        self.allowance -= cost
        self.spent += cost
        if depth > MAX_DEPTH or self.allowance < 0 or self.spent > MAX_SPENT:
            raise source.error(f"the macro {name} expands without end, or to too much text", start)
        if not is_complete:
            return None
        if source.text[start - 1 : start] in ("^", "_"):
            parts = [Passage.at("{", location), *parts, Passage.at("}", location)]
        written = Passage.joined(parts)
        return self._expand(written, depth + 1)

    def _define(self, definer: str, arguments: Arguments) -> None:
        arguments.accept("*")
        name = arguments.text().strip()
        macro = self._definition(definer, arguments)
        if name in self.saved or (definer == "providecommand" and name in self.table):
            return
        if macro is None or _PROGRAM.search(macro.body):
            self.table.pop(name, None)
        else:
            self.table[name] = macro

    def _definition(self, definer: str, arguments: Arguments) -> Macro | None:
        """None for what is left as it is written."""
        if definer == "let":
            return self._copy(arguments)
        if definer == "DeclareMathOperator":
            return Macro(f"\\operatorname{{{arguments.text()}}}")
        if definer == "DeclarePairedDelimiter":
            return Macro(f"\\left{arguments.text()} #2\\right{arguments.text()}", 2, "")
        if definer.endswith("def"):
            return _primitive_definition(arguments)
        if definer.endswith("DocumentCommand"):
            return _specified_definition(arguments)
        count, default, body = arguments.optional(), arguments.optional(), arguments.text()
        if definer.endswith("environment"):
            arguments.required()
            return None
        number = int(count.text) if count and re.fullmatch(r"\s*[0-9]\s*", count.text) else 0
        return Macro(body, number, default.text if default else None)

    def _copy(self, arguments: Arguments) -> Macro | None:
        target = arguments.text()
        if target == "=":
            target = arguments.text()
        if target not in self.table:
            self.saved.add(target)
        if target in ("\\relax", "\\undefined"):
            return None
        return self.table.get(target, Macro(target))


def _primitive_definition(arguments: Arguments) -> Macro | None:
    r"""That of a `\def`, unless text stands between its parameters."""
    parameters = _PARAMETERS.match(arguments.source.text, arguments.at)
    if not parameters:
        return None
    arguments.at = parameters.end()
    body = arguments.text()
    is_plain = re.fullmatch(r"\s*(?:#\d)*", parameters[0])
    return Macro(body, parameters[0].count("#")) if is_plain else None


def _specified_definition(arguments: Arguments) -> Macro | None:
    r"""That of a `\NewDocumentCommand`, if it takes what a `\newcommand` could."""
    signature, body = _SIGNATURE.fullmatch(arguments.text()), arguments.text()
    if not signature or "\\If" in body:
        return None
    return Macro(body, signature[2].count("m") + (signature[1] is not None), signature[1])


def _values(macro: Macro, arguments: Arguments, location: Location) -> list[Passage]:
    """As many of its arguments as are there."""
    values = []
    if macro.arity:
        arguments.accept("*")
    if macro.default is not None:
        values.append(arguments.optional() or Passage.at(macro.default, location))
    while len(values) < macro.arity and (value := arguments.required()):
        values.append(value)
    return values


def _filled(macro: Macro, values: list[Passage], location: Location) -> list[Passage]:
    """The pieces of a macro's body, with the values in place of its parameters."""
    parts = []
    for place, piece in enumerate(re.split(r"(?<!\\)#([1-9])", macro.body)):
        is_parameter = place % 2 and int(piece) <= len(values)
        parts.append(values[int(piece) - 1] if is_parameter else Passage.at(piece, location))
        if re.search(r"\\[A-Za-z]+$", parts[-1].text[-40:]):  # keep it from the next letter
            parts.append(Passage.at(" ", location))
    return parts


def expand_in_formulas(builder: Builder, macros: Macros) -> None:
    """Outside LaTeX, macros are defined in formulas or between them, and used only in formulas."""
    formulas, at = [], 0
    for formula in sorted(builder.formulas, key=lambda formula: formula.start):
        _define_in_prose(builder, macros, at, formula.start)
        source, at = macros.expanded(formula.source), formula.end
        if source.text.strip():
            formulas.append(formula._replace(source=source))
        else:
            builder.hide(formula.start, formula.end)
    _define_in_prose(builder, macros, at, len(builder.source.text))
    builder.formulas = formulas


def _define_in_prose(builder: Builder, macros: Macros, start: int, end: int) -> None:
    if "\\" in builder.source.text[start:end]:
        for first, last in macros.defined_in(builder.source.part(start, end)):
            builder.hide(start + first, start + last)
