"""`Derivation`: how an author writes an argument down. Nothing is decided here."""

from __future__ import annotations

import sys
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from os import PathLike, fspath
from typing import Any

from .callers import caller, located
from .errors import InputError
from .hints import HintReader
from .kernel.meaning import core
from .kernel.terms import Term, eq, make, substitute, var
from .notation.scope import OUTCOME, Scope, is_function_symbol, is_symbol
from .notation.shorthands import parameters_and_body
from .notation.statements import (
    Link,
    as_logged,
    is_random,
    of_outcome,
    read_symbol,
    read_values,
    read_written,
    require_outcome_first,
    returns_values,
    surely,
)  # fmt: skip
from .outline import Item, Kind, Outline
from .suggestions import nearest
from .ties import ITSELF, Tie, Ties

Statement = Any  # a lambda, text, or a sympy object
Symbols = Iterable[Any]  # sympy symbols, or their names
Made = list[tuple["Derivation", dict[str, Any], int | None]]  # with its maker's globals, and line
RECORDINGS: list[Made] = []  # one for each file that is being run


def listed(values: Any) -> list[Any]:
    """One value may be given in place of a list of them."""
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _unused(name: str, taken: Container[str]) -> str:
    candidate, count = name, 1
    while candidate in taken:
        count += 1
        candidate = f"{name} ({count})"
    return candidate


def _label(name: object, what: str) -> str:
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"{what} must be given as text, not as {type(name).__name__} {name!r}")
    return name


class Derivation:
    """The hypotheses, definitions and steps of one document, in its order.

    Variables are real unless they are in `integers`. Those in `random` are functions of an
    outcome. `functions` declares function symbols for statements that are given as text.
    """

    def __init__(
        self,
        document: str | PathLike[str] | None = None,
        *,
        integers: Symbols = (),
        random: Symbols = (),
        functions: Symbols = (),
    ) -> None:
        self.document = None if document is None else fspath(document)
        self.outline, self.ties = Outline(), Ties()
        self.file = caller()[0]
        self._scope = Scope()
        self._section: tuple[str, ...] = ()
        self._titles: dict[tuple[str, ...], set[str]] = {}
        self._unnamed = 0
        self._unentered: dict[object, InputError] = {}  # sections that wait for their `with`
        maker = sys._getframe(1).f_globals
        if RECORDINGS and not maker.get("__name__", "").startswith(f"{__package__}."):
            RECORDINGS[-1].append((self, maker, caller()[1]))
        with located():
            self._declare(integers, random, functions)

    @located()
    def assume(self, *statements: Statement, name: str | None = None, point: Any = None) -> None:
        """Adds hypotheses, until the section ends. `point` is one at which they all hold."""
        links = [link for statement in statements for link in self._links(statement)]
        if not links:
            raise InputError("assume needs at least one hypothesis")
        self._assume(links, name, point=self._point(point))

    @located()
    def define(self, symbol: Any, value: Statement) -> None:
        """Makes a letter stand for a value. The lambda's arguments are a function's parameters."""
        scope = self._scope
        name = scope.name(symbol)
        written = read_written(value, scope, "?")
        term, function = written.term, written.term.op == "lambda"
        if not isinstance(symbol, str) and function != is_function_symbol(symbol):
            needed = "a sympy Function" if function else "a Symbol, as it has no parameters"
            raise InputError(f"to be defined like this, {name} must be {needed}")
        if random := is_random(term, scope):
            require_outcome_first(parameters_and_body(term)[1], pointwise=True)
        term = as_logged(of_outcome(term) if random else term)
        label = _unused(f"definition of {name}", self.outline.names)
        self._add(Kind.DEFINITION, label, label, written.links[0]._replace(term=term), symbol=name)
        scope.definitions[name] = term
        scope.ranges.pop(name, None)
        scope.random = scope.random | {name} if random else scope.random - {name}
        self.ties.random |= scope.random
        scope.functions = scope.functions | {name} if function else scope.functions - {name}

    @located()
    def step(
        self,
        name: str,
        statement: Statement,
        *,
        using: Iterable[str] | None = None,
        by: Any = (),
        point: Any = None,
        split: bool = True,
    ) -> None:
        """Adds a claim to prove. The links of a chain become steps `name.1`, `name.2`, ...

        `using` names the only earlier steps and hypotheses that it may rest on. `by` gives the
        idea of its proof, and `point` a counterexample to try. `split=False` keeps a chain whole.
        """
        links = self._links(statement) if split else [self._whole(statement)]
        self._add_chain(Kind.STEP, name, links, **self._guidance(using, by, point))

    @located()
    def erratum(
        self,
        name: str,
        *,
        written: Statement,
        corrected: Statement,
        using: Iterable[str] | None = None,
        by: Any = (),
        point: Any = None,
        note: str | None = None,
    ) -> None:
        """Records a mistake of the document: `written` is to be refuted, `corrected` proved."""
        mistake = self._whole(written).term
        self._assume_ranges(mistake.free)
        self._add_chain(
            Kind.ERRATUM,
            name,
            [self._whole(corrected)],
            written=mistake,
            note=None if note is None else _label(note, "a note"),
            **self._guidance(using, by, point),
        )

    @located()
    def cite(self, name: str, statement: Statement, *, source: str) -> None:
        """Takes a statement on trust, under the hypotheses in force. Every report lists it."""
        note = _label(source, "a citation's source")
        self._add_chain(Kind.CITATION, name, [self._whole(statement)], note=note)

    @located()
    def notation(self, table: Mapping[str, Statement]) -> None:
        """Says what the document's notation stands for. `#A` in a pattern is the term's `A`."""
        if not isinstance(table, Mapping):
            raise InputError("a table of notation is given as {pattern: term}")
        for pattern, meaning in table.items():
            term = read_written(meaning, self._scope, "?").term
            self.ties.tables.setdefault(self._section, {})[_label(pattern, "a pattern")] = term
            self.ties.sources[pattern] = caller()

    @located()
    def tie(self, target: Any, *quotes: str) -> None:
        """Ties earlier items to quoted words instead of their formulas: one place a quote.

        `target` is a name, a defined symbol, a hypothesis as a lambda, or a list of these.
        """
        self._add_ties(tuple(self._targets(target)), quotes, again=False)

    @located()
    def restated(self, target: Any, *quotes: str) -> None:
        """Ties earlier items to further places. Without a quote, their formulas stand again."""
        self._add_ties(tuple(self._targets(target)), quotes or (ITSELF,), again=True)

    @located()
    def remark(self, *quotes: str) -> None:
        """Holds the document to words or formulas that no item checks."""
        self._add_ties((), quotes, again=True)

    @located()
    def unstated(self, *targets: Any) -> None:
        """Says that the document need not have these items. The coverage lists them."""
        self.ties.unstated.update(self._targets(targets))

    def _add_ties(self, items: tuple[Item, ...], quotes: tuple[str, ...], again: bool) -> None:
        if not quotes:
            raise InputError("at least one quote is needed")
        for quote in quotes:
            self.ties.places.append(
                Tie(items, _label(quote, "a quote"), self._section, caller(), again)
            )

    def _targets(self, targets: Any) -> Iterator[Item]:
        """Of this section and those inside it; failing that, of any."""
        for target in listed(targets):
            if isinstance(target, list | tuple):
                yield from self._targets(target)
                continue
            items, depth = self._matching(target), len(self._section)
            if not items:
                known = self.outline.names | self.outline.groups.keys()
                named = (
                    f"is named {target!r}{nearest(target, known)}"
                    if isinstance(target, str)
                    else ""
                )
                raise InputError(f"nothing earlier {named or 'defines or assumes this'}")
            yield from [item for item in items if item.section[:depth] == self._section] or items

    def _matching(self, target: Any) -> list[Item]:
        items = self.outline.contexts
        if isinstance(target, str):
            return self.outline.named(target)
        if is_symbol(target):
            name = self._scope.name(target)
            return [item for item in items if item.symbol == name and item.kind is Kind.DEFINITION]
        terms = {core(link.term) for link in self._links(target)}
        found = [i for i in items if i.kind is Kind.HYPOTHESIS and core(i.term) in terms]
        return found if {core(item.term) for item in found} == terms else []

    def section(
        self,
        title: str,
        *,
        starts: str | None = None,
        integers: Symbols = (),
        random: Symbols = (),
        functions: Symbols = (),
    ) -> AbstractContextManager[Derivation]:
        """Hypotheses, definitions and declarations made inside end with the `with` block.

        In the document it starts at the heading of this title, or at the quoted words `starts`.
        """
        return self._block(
            "section", title, starts, lambda: self._declare(integers, random, functions)
        )

    def example(
        self, title: str, values: Any, *, starts: str | None = None, **declarations: Symbols
    ) -> AbstractContextManager[Derivation]:
        """A section that assumes values: `{d: 10, eps: "0.1"}`, or a lambda of equations."""

        def begin() -> None:
            self._declare(**declarations)
            if returns_values(values, self._scope):
                links = [
                    Link(surely(self._equation(name, value), self._scope))
                    for name, value in read_values(values, self._scope).items()
                ]
            else:
                links = [link for part in listed(values) for link in self._links(part, True)]
            self._assume(links, None)

        return self._block("example", title, starts, begin)

    def _block(
        self, kind: str, title: str, starts: str | None, begin: Callable[[], None]
    ) -> AbstractContextManager[Derivation]:
        @contextmanager
        def entered() -> Iterator[Derivation]:
            del self._unentered[begin]
            outer = self._scope, self._section
            try:
                with located():
                    self._open(title, starts)
                    begin()
                yield self
            finally:
                self._scope, self._section = outer

        reason = f"this {kind} is never entered; put `with` before it, and indent what it holds"
        self._unentered[begin] = InputError(reason, *caller())
        return entered()

    def _open(self, title: str, starts: str | None) -> None:
        titles = self._titles.setdefault(self._section, set())
        title = _unused(_label(title, "a section's title"), titles)
        titles.add(title)
        self._scope, self._section = self._scope.copy(), (*self._section, title)
        self.ties.starts[self._section] = starts and _label(starts, "starts"), caller()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        from .reports.notebook import of_derivation

        return of_derivation(self)

    def _equation(self, name: str, value: Term) -> Term:
        if value.sort != "v" or name in self._scope.functions:
            raise InputError(f"an example gives values to variables; use define for {name}")
        return eq(read_symbol(name, self._scope), value)

    def _declare(
        self, integers: Symbols = (), random: Symbols = (), functions: Symbols = ()
    ) -> None:
        scope, context = self._scope, self.outline.context(self._section)
        scope.functions.update(map(scope.name, listed(functions)))
        in_use = {n for item in context.hypotheses + context.definitions for n in item.term.free}
        for name in map(scope.name, listed(random)):
            if name not in scope.random and (name in in_use or name in scope.definitions):
                raise InputError(f"{name} is already in use here, and cannot become random")
            scope.random.add(name)
            self.ties.random.add(name)
        if scope.random and OUTCOME in in_use | scope.random:
            raise InputError(f"{OUTCOME} names the outcome of random variables; rename yours")
        for name in map(scope.name, listed(integers)):
            if name in scope.definitions:
                raise InputError(
                    f"{name} is defined, so only a step can show that it is an integer"
                )
            if name in scope.functions:
                raise InputError(f"{name} is a function; assume ForAll(IsInteger({name}(x)), x)")
            scope.restrict(name, make("integer", var(name)))
            self._assume_ranges([name])

    def _assume_ranges(self, names: Iterable[str]) -> None:
        """Shows as hypotheses what the declarations of these letters say."""
        scope = self._scope
        for name in sorted(scope.ranges.keys() & names):
            for formula in scope.ranges[name]:
                term = surely(substitute(formula, {name: read_symbol(name, scope)}), scope)
                if all(h.term is not term for h in self.outline.context(self._section).hypotheses):
                    label = _unused(f"declaration of {name}", self.outline.names)
                    place = self._section, *caller()
                    self.outline.add(Item(Kind.HYPOTHESIS, label, label, term, *place, name))

    def _links(self, statement: Statement, several: bool = False) -> list[Link]:
        links = read_written(statement, self._scope, several=several).links
        return [link._replace(term=surely(link.term, self._scope)) for link in links]

    def _whole(self, statement: Statement) -> Link:
        written = read_written(statement, self._scope)
        return written.links[0]._replace(term=surely(written.term, self._scope))

    def _assume(self, links: list[Link], name: str | None, **fields: Any) -> None:
        if name is not None:
            self._add_chain(Kind.HYPOTHESIS, name, links, **fields)
            return
        for link in links:
            self._unnamed += 1
            label = _unused(f"hypothesis {self._unnamed}", self.outline.names)
            self._add(Kind.HYPOTHESIS, label, label, link, **fields)

    def _add_chain(self, kind: Kind, name: str, links: list[Link], **fields: Any) -> None:
        if _label(name, f"a {kind}'s name") in self.outline.groups or name in self.outline.names:
            raise InputError(f"the name {name!r} is used twice")
        for number, link in enumerate(links, 1):
            self._add(kind, f"{name}.{number}" if len(links) > 1 else name, name, link, **fields)

    def _add(self, kind: Kind, name: str, group: str, link: Link, **fields: Any) -> None:
        if self._unentered:
            raise self._unentered.popitem()[1]
        self._assume_ranges(link.term.free)
        file, line = (link.file, link.line) if link.file else caller()
        self.outline.add(Item(kind, name, group, link.term, self._section, file, line, **fields))

    def _find(self, name: str) -> list[Item]:
        """The earlier item of this name, or the links of the chain of this name."""
        outline = self.outline
        items = outline.named(_label(name, "a reason"))
        if not items:
            known = outline.names | outline.groups.keys()
            raise InputError(f"nothing earlier is named {name!r}{nearest(name, known)}")
        in_force = outline.context(self._section).hypotheses
        if items[0].kind is Kind.HYPOTHESIS and items[0] not in in_force:
            raise InputError(f"the hypothesis {name!r} is not in force here")
        return items

    def _point(self, point: Any) -> dict[str, Term]:
        values = {} if point is None else read_values(point, self._scope)
        for name in values.keys() & self._scope.definitions.keys():
            raise InputError(f"{name} is defined, so a point cannot give it a value")
        return {name: as_logged(value) for name, value in values.items()}

    def _guidance(self, using: Iterable[str] | None, by: Any, point: Any) -> dict[str, Any]:
        reasons = None if using is None else [i for name in listed(using) for i in self._find(name)]
        return {
            "using": None if reasons is None else tuple(reasons),
            "hints": tuple(HintReader(self.outline, self._scope, self._find).read(by or ())),
            "point": self._point(point),
        }
