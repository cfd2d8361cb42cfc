"""What a derivation needs its document to say, and each place that could meet the need."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...errors import InputError
from ...kernel.terms import Term, fill, substitute, var
from ...notation.printer import readable
from ...outline import Item, Kind, Outline
from ...ties import ITSELF, Tie, Ties
from ..document import Formula
from ..english.quotes import Found, Quote
from ..english.words import Words, marker
from ..mathematics.occurrences import Occurrence, links_of
from ..mathematics.paper import SIDED, Role, is_name, relations, statement_of
from ..passage import Location, Passage, Span
from .index import Index

_ONE_FORMULA = re.compile(r"\$[^$]+\$")
_SIDE = "aleph"  # stands for `{}` inside a quoted formula


class Wanted(NamedTuple):
    """A relation or an expression, with the keys of the ways to write it."""

    term: Term
    keys: tuple[Term, ...]
    role: Role = Role.PLAIN


class Place(NamedTuple):
    offset: int
    occurrences: tuple[Occurrence, ...]
    words: object = None  # the same words cannot meet the same quote twice

    @property
    def uses(self) -> list[object]:
        return [*self.occurrences] if self.words is None else [*self.occurrences, self.words]


@dataclass(eq=False)
class Demand:
    tie: Tie
    span: Span
    wanted: list[Wanted]
    places: list[Place] = field(default_factory=list)
    quote: Quote | None = None
    optional: bool = False
    unstated: bool = False
    fillers: dict[str, dict[str, tuple[Occurrence, ...]]] = field(default_factory=dict)  # by hole

    @property
    def label(self) -> str:
        """Its name in the lock."""
        if self.quote:
            return " ".join(self.tie.quote.split())
        formula = readable(self.wanted[0].term)
        return f"unstated {formula}" if self.unstated else formula

    def place_of(self, found: Found, words: Words) -> Place:
        filled = [o for hole, at in found.holes for o in self.fillers[hole][words.words[at]]]
        offset = words.offsets[found.position]
        return Place(offset, tuple(o for o in filled if not o.is_mention), (self.tie.quote, offset))


def _forms(item: Item) -> list[Term]:
    return [statement_of(item), item.written] if item.written else [statement_of(item)]


def _fits(found: Occurrence, role: Role) -> bool:
    """Under a connective, a relation must play the part that it has in the statement."""
    if found.role in (Role.PLAIN, role):
        return True
    return role is Role.EQUIVALENT and found.role is not Role.ALTERNATIVE


def _parts(relation: Term) -> Iterator[Term]:
    """What `{}` can stand for among words: the relation, a side, or the event of a side."""
    yield relation
    for side in relation.args[:2] if relation.op in SIDED else ():
        if side.op == "probability":
            yield from _parts(fill(side.args[1], var(side.value)))
        if not is_name(side):
            yield side


class Demands:
    def __init__(self, index: Index, outline: Outline, ties: Ties) -> None:
        self._index, self._outline, self._ties = index, outline, ties
        self._meanings = index.meanings

    def all(self) -> list[Demand]:
        """In the derivation's order, with restatements and remarks last."""
        ties, found = self._ties, []
        quoted: dict[Item, list[Tie]] = {}
        for tie in (tie for tie in ties.places if not tie.again):
            for item in tie.items:
                quoted.setdefault(item, []).append(tie)
        for item in self._outline.items:
            if item in quoted:
                found += [d for tie in quoted[item] if tie.items[0] is item for d in self._of(tie)]
            elif not (item.kind is Kind.DEFINITION and item in ties.unstated):
                found += self._of_own_formula(item)
        return found + [demand for tie in ties.places if tie.again for demand in self._of(tie)]

    def _of_own_formula(self, item: Item) -> list[Demand]:
        is_declaration = item.kind is Kind.HYPOTHESIS and item.symbol is not None
        demands = self._of(Tie((item,), ITSELF, item.section, (item.file, item.line)))
        for demand in demands:
            demand.unstated = item in self._ties.unstated and not demand.optional
            demand.optional |= is_declaration or demand.unstated
        return demands

    def own_formula(self, demand: Demand) -> list[Place]:
        """Where a formula says outright what a quote with a hole says in words."""
        tie = demand.tie
        if tie.again or len(tie.items) != 1 or not (demand.quote and demand.quote.holes):
            return []
        relations = self._stated(statement_of(tie.items[0]), tie.items[0])
        return self._formula(tie, relations[0], demand.span).places if len(relations) == 1 else []

    def _of(self, tie: Tie) -> list[Demand]:
        span = self._index.sections.spans[tie.section]
        try:
            if tie.quote == ITSELF:
                items = {statement_of(item): item for item in reversed(tie.items)}.values()
                return [d for item in reversed(items) for d in self._of_item(tie, item, span)]
            links = self._typed(tie.quote, tie) if _ONE_FORMULA.fullmatch(tie.quote) else []
            if links and all(wanted.term.sort == "f" for wanted in links):
                return [self._formula(tie, wanted, span) for wanted in links]
            return [self._quoted(tie, span)]
        except InputError as error:
            raise InputError(error.reason, *tie.source) from None

    def _of_item(self, tie: Tie, item: Item, span: Span) -> list[Demand]:
        """An erratum is met by its mistake or by its correction."""
        choices = [
            [self._formula(tie, wanted, span) for wanted in self._stated(form, item)]
            for form in _forms(item)
        ]
        choices.sort(key=lambda demands: not all(demand.places for demand in demands))
        for demands in choices[1:]:
            for demand in demands:
                demand.optional = True
        return [demand for demands in choices for demand in demands]

    def _stated(self, statement: Term, item: Item) -> list[Wanted]:
        term = self._meanings.written_out(statement, self._outline.contexts[item])
        plain = Role.PREMISE if item.given else Role.CONCLUSION
        found = dict(relations(term, plain))
        return [
            Wanted(part, tuple(self._meanings.keys(part)), role) for part, role in found.items()
        ]

    def _typed(self, hole: str, tie: Tie) -> list[Wanted]:
        text = hole[1:-1].replace(ITSELF, rf"{{\{_SIDE}}}")
        formula = Formula(Passage.at(text, Location("", 0)), 0, 0, display=False)
        wanted = []
        for found in links_of(0, formula, self._meanings.notation(tie.section)):
            if not found.readings:
                reason = f": {found.link.error.reason}" if found.link and found.link.error else ""
                raise InputError(f"cannot read {hole} in a quote{reason}")
            if ITSELF in hole and _SIDE in found.readings[0].term.free:
                found = self._with_own_sides(found, hole, tie)
            terms = self._index.keyed(found, tie.section)
            wanted.append(Wanted(next(iter(terms.values())), tuple(terms), found.role))
        if not wanted:
            raise InputError(f"{hole} in a quote is empty")
        return wanted

    def _with_own_sides(self, found: Occurrence, hole: str, tie: Tie) -> Occurrence:
        """A reading for each side of the statement, in place of the `{}` in a quoted formula."""
        sides = [part.term for part in self._own_parts(tie)[::-1] if part.term.sort == "v"]
        if not sides:
            raise InputError(f"the statement has no side for the {{}} of {hole} to stand for")
        readings = [
            reading._replace(term=substitute(reading.term, {_SIDE: side}))
            for side in sides
            for reading in found.readings
        ]
        return replace(found, readings=tuple(readings))

    def _occurrences(self, wanted: Wanted, span: Span) -> list[Occurrence]:
        found = [o for key in wanted.keys for o in self._index.with_meaning(key, span)]
        return [o for o in dict.fromkeys(found) if _fits(o, wanted.role)]

    def _formula(self, tie: Tie, wanted: Wanted, span: Span) -> Demand:
        places = [Place(o.formula.start, (o,)) for o in self._occurrences(wanted, span)]
        return Demand(tie, span, [wanted], places)

    def _own_parts(self, tie: Tie) -> list[Wanted]:
        if not tie.items:
            raise InputError("a remark has no statement for {} to stand for")
        return [
            Wanted(part, tuple(self._meanings.keys(part)), wanted.role)
            for item in tie.items
            for form in _forms(item)
            for wanted in self._stated(form, item)
            for part in _parts(wanted.term)
        ]

    def _quoted(self, tie: Tie, span: Span) -> Demand:
        demand = Demand(tie, span, [])

        def spellings(hole: str) -> list[str]:
            wanted = self._own_parts(tie) if hole == ITSELF else self._typed(hole, tie)
            demand.wanted += [part for part in wanted if not is_name(part.term)]
            filling = demand.fillers[hole] = {}
            for together in [[part] for part in wanted] if hole == ITSELF else [wanted]:
                filling |= self._fillers(together, span)
            return list(filling)

        words, demand.quote = self._index.words, Quote(tie.quote, spellings)
        demand.places = [demand.place_of(found, words) for found in demand.quote.find(words, span)]
        return demand

    def _fillers(self, together: list[Wanted], span: Span) -> dict[str, tuple[Occurrence, ...]]:
        """The formulas that hold all of these links, and the words that mean the only one."""
        links = [{o.number: o for o in self._occurrences(wanted, span)} for wanted in together]
        found = {
            marker(number): tuple(link[number] for link in links)
            for number in links[0]
            if all(number in link for link in links)
        }
        for key in together[0].keys if len(together) == 1 else ():
            found |= dict.fromkeys(self._index.in_prose(key), ())
        return found
