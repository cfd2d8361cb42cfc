"""A derivation as an ordered list of items, and what is in force at each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from .errors import InputError
from .kernel.terms import TRUE, Term, subterms
from .kernel.verdicts import Claim

_ARITHMETIC = frozenset(
    "num var bound undefined true false pi add mul div pow if exp log sqrt max floor sin cos atan "  # noqa: SIM905
    "erf gamma binomial lt le eq integer and or not implies iff between from interval".split()
)
_RANGE_AT = {"sum": 0, "product": 0, "in": 1}


class Kind(StrEnum):
    HYPOTHESIS = "hypothesis"
    DEFINITION = "definition"
    STEP = "step"
    CITATION = "citation"
    ERRATUM = "erratum"


@dataclass(frozen=True)
class Hint:
    """A theorem of the library, by name, or an earlier item, at the author's values."""

    theorem: str | Item
    values: Mapping[str, Term]


@dataclass(frozen=True, eq=False)
class Item:
    """One link of what the author wrote. All terms are as written, with defined letters in them."""

    kind: Kind
    name: str  # unique in the derivation
    group: str  # the author's name, which the links of a chain share
    term: Term  # the statement; a definition's value; an erratum's corrected form
    section: tuple[str, ...] = ()
    file: str | None = None
    line: int | None = None
    symbol: str | None = None  # the letter that is defined, or that a hypothesis declares
    written: Term | None = None  # an erratum's mistaken form
    note: str | None = None  # a citation's source, or a remark on an erratum
    # The rest guides the search, and is not logged.
    using: tuple[Item, ...] | None = None
    hints: tuple[Hint, ...] = ()
    point: Mapping[str, Term] = field(default_factory=dict)

    @property
    def given(self) -> bool:
        return self.kind in (Kind.HYPOTHESIS, Kind.DEFINITION)


@dataclass(frozen=True)
class Context:
    """The hypotheses and definitions in force at one place."""

    hypotheses: tuple[Item, ...] = ()
    definitions: tuple[Item, ...] = ()

    def claim(self, statement: Term = TRUE) -> Claim:
        definitions = tuple((str(item.symbol), item.term) for item in self.definitions)
        return Claim(statement, tuple(item.term for item in self.hypotheses), definitions)

    def arithmetic(self) -> Context:
        """Without the hypotheses on function symbols, sets, laws or quantified variables."""
        meaning = self.claim().meaning
        kept = tuple(item for item in self.hypotheses if is_arithmetic(meaning(item.term)))
        return Context(kept, self.definitions)

    def then(self, item: Item) -> Context:
        """With one more hypothesis or definition. A definition hides its letter's earlier use."""
        if item.kind is Kind.HYPOTHESIS:
            return Context((*self.hypotheses, item), self.definitions)
        if any((d.symbol, d.section) == (item.symbol, item.section) for d in self.definitions):
            reason = f"{item.symbol} is defined twice in one section; open another to reuse it"
            raise InputError(reason)
        hypotheses, definitions = (
            tuple(other for other in items if other.symbol != item.symbol)
            for items in (self.hypotheses, self.definitions)
        )
        if item.symbol in item.term.free:
            raise InputError(f"the definition of {item.symbol} mentions {item.symbol} itself")
        for other in (*hypotheses, *definitions):
            if item.symbol in other.term.free:
                remedy = "define it earlier, or assume an equation"
                raise InputError(f"{item.symbol} is already used in {other.name}; {remedy}")
        return Context(hypotheses, (*definitions, item))


def is_arithmetic(formula: Term) -> bool:
    """Whether a core formula speaks of numbers alone."""
    return all(
        part.args[_RANGE_AT[part.op]].op in ("between", "from", "interval")
        if part.op in _RANGE_AT
        else part.op in _ARITHMETIC
        for part in subterms(formula)
    )


class Outline:
    """`contexts` gives what is in force at each item, the item itself included."""

    def __init__(self) -> None:
        self.contexts: dict[Item, Context] = {}
        self.groups: dict[str, list[Item]] = {}
        self.names: set[str] = set()
        self.citations: list[Claim] = []
        self._latest: dict[tuple[str, ...], Context] = {(): Context()}

    @property
    def items(self) -> list[Item]:
        return list(self.contexts)

    def context(self, section: tuple[str, ...]) -> Context:
        """What is in force for the next item of a section."""
        while section not in self._latest:
            section = section[:-1]
        return self._latest[section]

    def add(self, item: Item) -> None:
        if item.name in self.names:
            raise InputError(f"the name {item.name!r} is used twice")
        context = self.context(item.section)
        if item.given:
            context = self._latest[item.section] = context.then(item)
        self.contexts[item] = context
        self.groups.setdefault(item.group, []).append(item)
        self.names.add(item.name)
        if item.kind is Kind.CITATION:
            self.citations.append(context.claim(item.term))

    def named(self, name: str) -> list[Item]:
        """The links of the chain of this name, or else the item of this name."""
        return self.groups.get(name) or [item for item in self.contexts if item.name == name]

    def claim(self, item: Item) -> Claim:
        return self.contexts[item].claim(item.term)

    def last_hypotheses(self) -> list[Item]:
        """Each section's last hypothesis, and its last before a definition hides a declaration.

        All that is in force at any step is in force at one of these.
        """
        last: dict[Item, None] = {}
        for item, context in self.contexts.items():
            if item.kind is Kind.HYPOTHESIS:
                earlier = context.hypotheses[:-1]
                same_section = earlier and earlier[-1].section == item.section
                if same_section and self.contexts[earlier[-1]].hypotheses == earlier:
                    last.pop(earlier[-1], None)
                last[item] = None
        return list(last)
