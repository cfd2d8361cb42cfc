"""Writes the sections of a draft as a Python file."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from ...documents.passage import Location
from ...kernel.terms import Term
from ...notation.printer import show
from ...outline import Item
from ...scanning.text.statements import Fact, Role
from ..entries import Cue, Element, Link, Section, State, is_proposal, stated
from .calls import Argument, Lambda, String, call, commented, declarations, imports
from .chains import chains_of
from .expressions import Symbols, words_of
from .line_breaks import INDENT
from .names import LONGEST_CONDITION, Names, title_of
from .quoting import WIDTH, comment, excerpt, literal, plain
from .ties import Place, TiePlan, formula_quote

_MERE_EQUATION = "The text only states this equation. It is taken for a definition."
_NOTES: dict[str, str] = {
    Cue.LIMIT: "A limit of a sum is an integer.",
    Cue.REASON: "The text gives this as its reason. It is assumed here, and not proved.",
    Cue.TACIT: "Not in the text. If it is meant, uncomment it and the steps that need it:",
    Cue.EARLIER: "Not proved. To take it on trust, uncomment it and the steps that need it:",
}


class Line(NamedTuple):
    text: str = ""
    about: tuple[Link | Fact, ...] = ()
    is_tie: bool = False

    @property
    def is_code(self) -> bool:
        return self.text.lstrip()[:1] not in ("", "#")


class Origin(NamedTuple):
    """What the file says of its surroundings."""

    document: str  # as a path from the file
    main: str  # as the document's locations name it
    imports_apart: bool


def _rank(entry: Link | Fact) -> int:
    """0 for code, 1 for a proposal, and 2 for any other comment."""
    if isinstance(entry, Link):
        return (entry.state is not State.PROVED) + (not entry.follows)
    return is_proposal(entry)


def _conditions(link: Link) -> list[Fact]:
    """What a commented step must carry itself, as no section is opened for it."""
    return [] if link.follows else [f for f in link.facts if not (f.lasting or f.symbol)]


def _terms(entry: Link | Fact) -> list[Term]:
    if isinstance(entry, Link):
        return [*(fact.term for fact in _conditions(entry)), entry.term] if entry.term else []
    return [stated(entry)]


def _paragraph(note: list[str], code: list[str], about: tuple[Link | Fact, ...]) -> list[Line]:
    lines = [*map(Line, note), *(Line(text, about) for text in code)]
    return [Line(), *lines, Line()] if note else lines


def _tidied(lines: list[Line]) -> list[Line]:
    """With no blank line at either end, nor two together."""
    kept = [line for line, after in pairwise([*lines, Line()]) if line.text or after.text]
    return kept[1:] if kept and not kept[0].text else kept


class Source:
    """With `uncommented`, it is the file as it will be once all its proposals are taken up."""

    def __init__(self, root: Section, origin: Origin, plan: TiePlan, uncommented: bool) -> None:
        self._uncommented = uncommented
        self._origin, self._plan, self._names = origin, plan, Names()
        plan.survey(root)
        entries = [entry for entry, _ in root.walk()]
        live = [term for entry in entries if self._is_live(entry) for term in _terms(entry)]
        others = [term for entry in entries if not self._is_live(entry) for term in _terms(entry)]
        self._symbols = Symbols(
            term for entry in sorted(entries, key=_rank) for term in _terms(entry)
        )
        self._words = {"Derivation"}.union(*map(words_of, live))
        self._later = set[str]().union(*map(words_of, others))
        for _, function in self._symbols.declared:
            self._words |= {"symbols", "Function"} if function else {"symbols"}
        self._ties: dict[Place, list[tuple[str, Link | Fact]]] = {}
        self._defined: Counter[str] = Counter()
        body = self._body(root.body, WIDTH)
        self.lines = _tidied([*map(Line, self._header()), *body, *self._footer()])

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    def entries_of(self, item: Item) -> tuple[Link | Fact, ...]:
        """Of the entries on an item's line, the one that it states, if that can be told."""
        about = self.lines[item.line - 1].about if item.line else ()
        return tuple(x for x in about if x.term and show(x.term) == show(item.term)) or about

    def _is_live(self, entry: Link | Fact) -> bool:
        return _rank(entry) <= self._uncommented

    def _header(self) -> Iterator[str]:
        yield '"""The steps of a document that the kernel proves. Comments show the others."""'
        yield from ["", *imports(self._words, self._origin.imports_apart)]
        if later := self._later - self._words:
            yield from ["", "# For the steps that are commented out:"]
            yield from commented(imports(later, apart=False))
        yield from ["", *declarations(self._symbols)]
        yield from ["", *call("doc = Derivation", [String(self._origin.document)])]

    def _footer(self) -> Iterator[Line]:
        if self._ties:
            yield from [Line(), Line("# These stand elsewhere in the text, or in other words.")]
        for place, members in self._ties.items():
            names, about = [name for name, _ in members], tuple(entry for _, entry in members)
            yield from (Line(text, about, True) for text in self._tie(names, place, WIDTH))
        if self._plan.remarks:
            yield from [Line(), Line("# False as they stand, so they are held and not checked.")]
        for text in self._plan.remarks:
            yield from map(Line, call("doc.remark", [String(formula_quote(text))]))

    @staticmethod
    def _tie(names: list[str], place: Place, width: int) -> list[str]:
        listed = list(map(literal, names))
        if place.quote is None:
            return call("doc.unstated", listed, width)
        return call("doc.tie", [listed if listed[1:] else listed[0], String(place.quote)], width)

    # Sections

    def _body(self, body: list[Element], width: int) -> list[Line]:
        lines: list[Line] = []
        for _, members in groupby(body, self._statement):
            first, *rest = members
            if isinstance(first, Section):
                lines += self._section(first, width)
            elif isinstance(first, list):
                lines += self._step(first, _conditions(first[0]), width)
            else:
                lines += self._facts([first, *(x for x in rest if isinstance(x, Fact))], width)
        return lines

    def _statement(self, element: Element) -> object:
        """What the hypotheses of one `assume` have in common."""
        if not isinstance(element, Fact) or element.symbol:
            return object()
        if element.cue in _NOTES:
            return element.cue, self._plan.place(element)
        return element.sentence, self._plan.place(element)

    def _as_implication(self, section: Section, width: int) -> list[Line] | None:
        """One relation under the conditions of its own sentence."""
        *before, last = section.body
        if section.title or not isinstance(last, list) or last[1:]:
            return None
        facts = [
            fact
            for fact in before
            if isinstance(fact, Fact) and fact.sentence == last[0].statement.sentence
            if not (fact.symbol or fact.cue in _NOTES or self._plan.place(fact))
        ]
        is_plain = facts == before and not self._plan.is_alone(last[0])
        return self._step(last, facts, width) if is_plain else None

    def _section(self, section: Section, width: int) -> list[Line]:
        if lines := self._as_implication(section, width):
            return lines
        body, title = list(section.body), title_of(section)
        live = [x for x in body if any(self._is_live(e) for e, _ in Section("", [x]).walk())]
        is_shell = not live or (len(live) == 1 and isinstance(live[0], Section))
        if is_shell and not any(isinstance(x, Fact) for x in body):
            rule = comment(f"--- {plain(title, width - 9)}", width)
            return [Line(), *map(Line, rule), *self._body(body, width), Line()]
        values: list[Fact] = []
        while live[1:] and isinstance(x := body[0], Fact) and x.role is Role.VALUE:
            if self._plan.place(x) or len(self._values([*values, x])) > LONGEST_CONDITION:
                break
            values.append(x)
            del body[0], live[0]
        opening = "with doc.example" if values else "with doc.section"
        head = call(opening, [String(title), *[self._values(values)] * bool(values)], width, ":")
        inner = self._body(body, width - len(INDENT))
        inner += [Line("pass")] * (not any(line.is_code for line in inner))
        inner = [x._replace(text=x.text and INDENT + x.text) for x in _tidied(inner)]
        return [Line(), *(Line(text, tuple(values)) for text in head), *inner, Line()]

    def _values(self, facts: list[Fact]) -> str:
        pairs = [(self._symbols.expression(f.term.args[0]), show(f.term.args[1])) for f in facts]
        listed = (f"{ast.unparse(x)}: {v if v.isdigit() else literal(v)}" for x, v in pairs)
        return f"{{{', '.join(listed)}}}"

    # Items

    def _definition(self, fact: Fact, width: int) -> tuple[str, list[str]]:
        """The name that the derivation will give it, and its code."""
        (head, value), symbols = stated(fact).args, self._symbols
        python, own = symbols.declared[str(fact.symbol), bool(head.args)]
        parameters = ", ".join(ast.unparse(symbols.expression(x)) for x in head.args)
        self._defined[own] += 1
        name = f"definition of {own}" + f" ({self._defined[own]})" * (self._defined[own] > 1)
        value_of = Lambda(symbols.expression(value), parameters)
        return name, call("doc.define", [python, value_of], width)

    def _assumption(self, facts: list[Fact], width: int) -> tuple[str, list[str]]:
        """Its name, if a tie needs one, and its code."""
        chains = chains_of(facts)
        arguments: list[Argument] = [Lambda(self._symbols.chain(chain)) for chain in chains]
        if facts[0].cue == Cue.TACIT:
            name = self._names.unused("tacit")
        else:
            name = self._names.of(chains[-1]) if self._plan.place(facts[0]) else ""
        return name, call("doc.assume", arguments + [f"name={literal(name)}"] * bool(name), width)

    def _facts(self, facts: list[Fact], width: int) -> list[Line]:
        first = facts[0]
        place, is_live = self._plan.place(first), self._is_live(first)
        room = width - 2 * (not is_live)
        name, code = (
            self._definition(first, room) if first.symbol else self._assumption(facts, room)
        )
        if place and is_proposal(first):
            code += self._tie([name], place, room)
        elif place:
            self._ties.setdefault(place, []).append((name, first))
        is_mere = first.symbol and not first.is_deliberate
        note = comment(_MERE_EQUATION if is_mere else _NOTES.get(first.cue, ""), width)
        return _paragraph(note, code if is_live else commented(code), tuple(facts))

    def _step(self, chain: list[Link], conditions: list[Fact], width: int) -> list[Line]:
        first, is_live = chain[0], self._is_live(chain[0])
        found, room = first.statement.occurrence, width - 2 * (not is_live)
        note = comment(f"{self._at(found.location)} {first.note}", width) if first.note else []
        terms = [link.term for link in chain if link.term]
        if not terms:
            return _paragraph(note, [excerpt(found.text, width)], ())
        name, body = self._names.of(terms, found.formula.label), self._symbols.chain(terms)
        if conditions:
            parts = [self._symbols.chain(links) for links in chains_of(conditions)]
            premise = ast.BoolOp(ast.And(), parts) if parts[1:] else parts[0]
            body = ast.Call(ast.Name("Implies"), [premise, body], [])
            (self._words if is_live else self._later).add("Implies")
        code = call("doc.step", [literal(name), Lambda(body)], room)
        place = self._plan.place(first)
        if place and first.state is State.PROVED:
            self._ties[place] = [(name, first)]
        elif place:
            code += self._tie([name], place, room)
        return _paragraph(note, code if is_live else commented(code), tuple(chain))

    def _at(self, place: Location) -> str:
        file = f" of {place.file.rpartition('/')[2]}" if place.file != self._origin.main else ""
        return f"Line {place.line}{file}" + (f" (cell {place.cell})" if place.cell else "")
