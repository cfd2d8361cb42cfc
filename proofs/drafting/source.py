"""Writes the sections of a draft as a Python file."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from ..documents.occurrences import Occurrence
from ..documents.passage import Location
from ..kernel.terms import Term, make, var
from ..notation.formulas import to_latex
from ..notation.printer import show
from ..scanning.statement import Fact, Role
from ..ties import ITSELF
from .entries import Cue, Link, Section, State, is_proposal, stated
from .expressions import Symbols, bracketed, broken, continues, words_of
from .names import Names
from .quoting import WIDTH, comment, excerpt, literal, plain

_FROM_SYMPY = frozenset(
    """Abs E Function Max Min Piecewise Product Sum Integral atan binomial ceiling cos cosh erf exp
    factorial floor gamma log oo pi sin sinh sqrt symbols tan tanh""".split()  # noqa: SIM905
)
_INDENT = "    "
_LONGEST_TITLE = 200
_LONGEST_CONDITION = 44
_NOTES = {
    Cue.LIMIT: "A limit of a sum is an integer.",
    Cue.REASON: "The text gives this as its reason. It is assumed here, and not proved.",
    Cue.TACIT: "Not in the text. If it is meant, uncomment it and the steps that need it:",
    Cue.EARLIER: "Not proved. To take it on trust, uncomment it and the steps that need it:",
}


class Hold(IntEnum):
    """How the gate holds an item to the text. Each is tried if the one before it fails."""

    MEANING = 0
    QUOTE = 1
    NONE = 2


Holds = Mapping[Occurrence | Fact, Hold]


class Line(NamedTuple):
    text: str
    about: tuple[Link | Fact, ...] = ()
    is_tie: bool = False


class Lambda(NamedTuple):
    body: ast.expr
    parameters: str = ""

    @property
    def head(self) -> str:
        return f"lambda {self.parameters}".strip() + ": "


def _call(head: str, arguments: Sequence[str | Lambda], width: int, tail: str = "") -> list[str]:
    """A trailing comma keeps ruff from joining the lines, and `fmt: skip` a statement's own."""
    texts = [a if isinstance(a, str) else a.head + ast.unparse(a.body) for a in arguments]
    if len(line := f"{head}({', '.join(texts)}){tail}") <= width:
        return [line]
    lines, inner = [], width - len(_INDENT)
    for argument, text in zip(arguments, texts, strict=True):
        if isinstance(argument, str) or len(text) < inner:
            lines.append(f"{text},")
        elif isinstance(argument.body, ast.Call):
            lines += broken(argument.body, inner, argument.head, ",")
        else:
            lines += bracketed(
                f"{argument.head}(", broken(argument.body, inner - len(_INDENT)), "),"
            )
    return bracketed(f"{head}(", lines, f"){tail}" + "  # fmt: skip" * (len(lines) > len(texts)))


def _imports(words: Iterable[str]) -> Iterator[list[str]]:
    """In the order of ruff's isort: constants, classes, then functions."""
    ordered = sorted(words, key=lambda w: (w.islower(), not (w[1:] and w.isupper()), w.lower()))
    for module in ("sympy", "proofs"):
        names = [word for word in ordered if (word in _FROM_SYMPY) == (module == "sympy")]
        if len(line := f"from {module} import {', '.join(names)}") > WIDTH:
            yield bracketed(f"from {module} import (", [f"{name}," for name in names], ")")
        elif names:
            yield [line]


def _declarations(symbols: Symbols) -> Iterator[str]:
    def line(row: list[tuple[str, str]], function: bool) -> str:
        names, own = ", ".join(name for name, _ in row), " ".join(name for _, name in row)
        return f"{names} = symbols({literal(own)}{', cls=Function' * function})"

    for function in (False, True):
        row: list[tuple[str, str]] = []
        for names in (pair for key, pair in symbols.declared.items() if key[1] == function):
            if row and len(line([*row, names], function)) > WIDTH:
                yield line(row, function)
                row = []
            row.append(names)
        if row:
            yield line(row, function)


def _walk(section: Section) -> Iterator[tuple[Link | Fact, Section]]:
    for element in section.body:
        if isinstance(element, Section):
            yield from _walk(element)
        else:
            yield from ((x, section) for x in (element if isinstance(element, list) else [element]))


def _is_live(entry: Link | Fact) -> bool:
    return entry.state is State.PROVED if isinstance(entry, Link) else not is_proposal(entry)


def _conditions(link: Link) -> list[Fact]:
    """What a commented step must carry itself, as no section is opened for it."""
    return [] if link.needs else [f for f in link.facts if not (f.lasting or f.symbol)]


def _terms(entry: Link | Fact) -> list[Term]:
    if isinstance(entry, Link):
        return [*(fact.term for fact in _conditions(entry)), entry.term] if entry.term else []
    return [stated(entry)]


def formula_quote(text: str) -> str:
    return f"${text.replace(ITSELF, '{ }').strip()}$"


def _is_its_formula(fact: Fact) -> bool:
    """Unlike `n in N`, which the file states as two hypotheses."""
    readings = fact.occurrence.readings if fact.occurrence else ()
    return bool(readings) and (bool(fact.symbol) or readings[0].term.op == fact.term.op)


def _quote(fact: Fact) -> str:
    if fact.occurrence:
        return formula_quote(fact.occurrence.text)
    words = " ".join(
        f"(non {w[3:]}|{w})" if w[:3] == "non" else f"{w[:-1]}*" for w in fact.words.split()
    )
    return f"{words} ~ ${to_latex(var(min(fact.letters)))}$"


def _chains(facts: list[Fact]) -> list[list[Term]]:
    chains: list[list[Term]] = []
    for last, fact in zip([None, *facts], facts, strict=False):
        if last and last.location == fact.location and continues(last.term, fact.term):
            chains[-1].append(fact.term)
        else:
            chains.append([fact.term])
    return chains


class Source:
    """`remarks` are formulas that the gate is to hold without trying them."""

    def __init__(self, root: Section, document: str, holds: Holds, remarks: Iterable[str]) -> None:
        self._holds, self._names = holds, Names()
        placed = list(_walk(root))
        entries = [entry for entry, _ in placed]
        self._file = next(
            (e.statement.occurrence.location.file for e in entries if isinstance(e, Link)), ""
        )
        self._document = document
        counts = Counter(entries)
        # The gate looks for an item in its own section, and gives a formula to one item alone.
        self._elsewhere = {e for e, at in placed if counts[e] > 1 or len(at.scope) > len(e.scope)}
        live = [term for entry in entries if _is_live(entry) for term in _terms(entry)]
        others = [term for entry in entries if not _is_live(entry) for term in _terms(entry)]
        self._symbols = Symbols([*live, *others])
        self._words = {"Derivation"}.union(*map(words_of, live))
        self._later = set[str]().union(*map(words_of, others))
        self._words |= {
            "Function" if function else "symbols" for _, function in self._symbols.declared
        }
        self._words |= {"symbols"} if self._symbols.declared else set()
        self._ties: dict[tuple[object, str | None], list[tuple[str, Link | Fact]]] = {}
        self._defined: Counter[str] = Counter()
        body = self._body(root.body, WIDTH)
        lines = [*map(Line, self._header()), *body, *self._footer(remarks)]
        self.lines = [one for one, after in pairwise([*lines, Line("")]) if one.text or after.text]

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    def _header(self) -> Iterator[str]:
        yield '"""The steps of a document that the kernel proves. Comments show the others."""'
        for lines in _imports(self._words):
            yield from ["", *lines]
        if later := self._later - self._words:
            yield from ["", "# For the steps that are commented out:"]
            yield from (f"# {line}" for lines in _imports(later) for line in lines)
        if self._symbols.declared:
            yield from ["", *_declarations(self._symbols)]
        yield from ["", *_call("doc = Derivation", [literal(self._document)], WIDTH)]

    def _footer(self, remarks: Iterable[str]) -> Iterator[Line]:
        if self._ties:
            yield from map(Line, ["", "# These stand elsewhere in the text, or in other words."])
        for (_, quote), members in self._ties.items():
            names, about = [literal(name) for name, _ in members], tuple(e for _, e in members)
            rows = [names[i : i + 2] for i in range(0, len(names), 2)]
            if quote is None:
                calls = [_call("doc.unstated", row, WIDTH) for row in rows]
            else:
                listed = f"[{', '.join(names)}]" if names[1:] else names[0]
                if len(listed) > WIDTH - 5:
                    listed = f"\n{_INDENT}".join(bracketed("[", [f"{n}," for n in names], "]"))
                calls = ["\n".join(_call("doc.tie", [listed, literal(quote)], WIDTH)).split("\n")]
            yield from (Line(text, about, True) for call in calls for text in call)
        for place, text in enumerate(remarks):
            if not place:
                yield from map(
                    Line, ["", "# False as they stand, as noted above: held, not checked."]
                )
            yield from map(Line, _call("doc.remark", [literal(formula_quote(text))], WIDTH))

    # Sections

    def _body(self, body: list[Fact | list[Link] | Section], width: int) -> list[Line]:
        lines: list[Line] = []
        for _, members in groupby(body, self._statement):
            first, *rest = members
            if isinstance(first, Section):
                new = self._section(first, width)
            elif isinstance(first, list):
                new = self._step(first, _conditions(first[0]), width)
            else:
                new = self._facts([first, *(x for x in rest if isinstance(x, Fact))], width)
            lines += new
        return lines

    def _statement(self, element: Fact | list[Link] | Section) -> object:
        """What the hypotheses of one `assume` have in common."""
        if not isinstance(element, Fact) or element.symbol:
            return object()
        if element.cue in (Cue.TACIT, Cue.LIMIT):
            return element.cue
        tie = self._tie(element)
        return element.cue if element.cue in _NOTES else "", element.sentence, tie

    def _section(self, section: Section, width: int) -> list[Line]:
        body = list(section.body)
        facts = [x for x in body if isinstance(x, Fact)]
        if not section.title and isinstance(last := body[-1], list) and len(body) == len(facts) + 1:
            own = [
                f for f in facts if f.sentence == last[0].statement.sentence and f.cue not in _NOTES
            ]
            if not last[1:] and all(f in own and not (f.symbol or self._tie(f)) for f in facts):
                return self._step(last, facts, width)
        is_live = any(_is_live(entry) for entry, _ in _walk(section))
        title = literal(plain(section.title, _LONGEST_TITLE) or _title(facts))
        values: list[Fact] = []
        while body[1:] and isinstance(x := body[0], Fact) and x.role is Role.VALUE:
            if self._tie(x) or len(show(x.term)) > _LONGEST_CONDITION // 2 or values[4:]:
                break
            values.append(x)
            body.pop(0)
        if values:
            head = _call("with doc.example", [title, self._values(values)], width, ":")
        else:
            head = _call("with doc.section", [title], width - 2 * (not is_live), ":")
        inner = self._body(body, width - len(_INDENT))
        inner = inner[not inner[0].text : len(inner) - (not inner[-1].text)]
        if not is_live:
            if section.title:  # nothing is in it but comments
                return [
                    Line(""),
                    *map(Line, comment(f"--- {plain(section.title, width - 9)}", width)),
                    *inner,
                    Line(""),
                ]
            inner = [line._replace(text=_nested(line.text)) for line in inner]
            return [Line(""), *(Line(f"# {text}") for text in head), *inner, Line("")]
        inner = [line._replace(text=line.text and _INDENT + line.text) for line in inner]
        return [Line(""), *(Line(text, tuple(values)) for text in head), *inner, Line("")]

    def _values(self, facts: list[Fact]) -> str:
        pairs = [(self._symbols.expression(f.term.args[0]), show(f.term.args[1])) for f in facts]
        listed = (f"{ast.unparse(x)}: {v if v.isdigit() else literal(v)}" for x, v in pairs)
        return f"{{{', '.join(listed)}}}"

    # Items

    def _tie(self, fact: Fact) -> tuple[object, str | None] | None:
        """Its place in the text and the quote for it, if the gate would not find that itself."""
        if fact.cue in (Cue.LIMIT, Cue.TACIT, Cue.EARLIER):
            return None
        place = fact.occurrence or (fact.sentence, fact.letters)
        hold = self._holds.get(fact, Hold.MEANING)
        if hold is Hold.NONE or not (fact.occurrence or fact.words):
            return None, None
        if hold is Hold.QUOTE or not _is_its_formula(fact):
            return place, _quote(fact)
        return (place, ITSELF) if fact in self._elsewhere else None

    def _facts(self, facts: list[Fact], width: int) -> list[Line]:
        first, symbols = facts[0], self._symbols
        tie, proposed = self._tie(first), is_proposal(first)
        room = width - 2 * proposed
        if first.symbol:
            head, value = stated(first).args
            python, own = symbols.declared[first.symbol, bool(head.args)]
            listed = ", ".join(ast.unparse(symbols.expression(x)) for x in head.args)
            code = _call("doc.define", [python, Lambda(symbols.expression(value), listed)], room)
            self._defined[own] += 1
            name = f"definition of {own}" + f" ({self._defined[own]})" * (self._defined[own] > 1)
        else:
            chains = _chains(facts)
            arguments: list[str | Lambda] = [Lambda(symbols.chain(chain)) for chain in chains]
            if first.cue == Cue.TACIT:
                name = self._names.unused("tacit")
            else:
                name = self._names.of(chains[-1]) if tie else ""
            code = _call("doc.assume", arguments + [f"name={literal(name)}"] * bool(name), room)
            code += [f"doc.unstated({literal(name)})"] * (first.cue == Cue.TACIT)
        if tie:
            self._ties.setdefault(tie, []).extend((name, fact) for fact in facts[:1])
        note = comment(_NOTES[Cue(first.cue)], width) if first.cue in _NOTES else []
        code = [f"# {text}" if proposed else text for text in code]
        return _paragraph(note, code, tuple(facts))

    def _step(self, chain: list[Link], conditions: list[Fact], width: int) -> list[Line]:
        first, is_live = chain[0], _is_live(chain[0])
        found = first.statement.occurrence
        note = comment(f"{self._place(found.location)} {first.note}", width) if first.note else []
        terms = [link.term for link in chain if link.term]
        if not terms:
            return list(map(Line, ["", *note, excerpt(found.text, width), ""]))
        name, body = self._names.of(terms, found.formula.label), self._symbols.chain(terms)
        if conditions:
            parts = [self._symbols.chain(links) for links in _chains(conditions)]
            premise = ast.BoolOp(ast.And(), parts) if parts[1:] else parts[0]
            body = ast.Call(ast.Name("Implies"), [premise, body], [])
            (self._words if is_live else self._later).add("Implies")
        code = _call("doc.step", [literal(name), Lambda(body)], width - 2 * (not is_live))
        if is_live and self._holds.get(found) is Hold.QUOTE:
            self._ties[found, formula_quote(found.text)] = [(name, first)]
        code = [text if is_live else f"# {text}" for text in code]
        return _paragraph(note, code, tuple(chain))

    def _place(self, at: Location) -> str:
        file = f" of {at.file.rpartition('/')[2]}" if at.file != self._file else ""
        return f"Line {at.line}{file}" + (f" (cell {at.cell})" if at.cell else "")


def _paragraph(note: list[str], code: list[str], about: tuple[Link | Fact, ...]) -> list[Line]:
    lines = [*map(Line, note), *(Line(text, about) for text in code)]
    return [Line(""), *lines, Line("")] if note else lines


def _nested(text: str) -> str:
    """One level further in, behind the comment sign."""
    return text and f"# {_INDENT}{text[2:]}"


def _title(facts: list[Fact]) -> str:
    if any(fact.cue == Cue.REASON for fact in facts):
        return "Given its reasons"
    if all(fact.symbol for fact in facts):
        return plain(f"With {', '.join(str(fact.symbol) for fact in facts)} as defined here", 60)
    chains = _chains([fact for fact in facts if not fact.symbol])
    said = ", ".join(show(make("and", *chain) if chain[1:] else chain[0]) for chain in chains)
    letters = ", ".join(sorted(frozenset().union(*(fact.letters for fact in facts))))
    said = said.replace("==", "=")
    return (
        f"For {said}" if len(said) <= _LONGEST_CONDITION else plain(f"Conditions on {letters}", 60)
    )
