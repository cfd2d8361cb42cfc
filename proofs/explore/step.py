"""Reads the arguments of a question about one step, and hands it to the module that answers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any

from flint import ctx

from ..api import seconds
from ..derivation import listed
from ..errors import InputError
from ..kernel.meaning import core
from ..kernel.signature import BINDERS
from ..kernel.terms import SYMBOLS, Term, subterms, var
from ..notation.from_sympy import MAX_FLOAT_DIGITS
from ..notation.printer import fresh_name, show
from ..notation.scope import Scope
from ..notation.statements import read_written
from ..outline import Item
from ..prover.numeric.tables import value_of
from ..reports.dependencies import Dependencies
from ..reports.phrases import Rich
from ..results import Result, Run
from ..suggestions import nearest
from .replacing import replaced
from .variants import Workbench

if TYPE_CHECKING:
    from .constants import Threshold
    from .plots import Plot
    from .points import Point


@dataclass(frozen=True, repr=False)
class Uses(Rich):
    """What a proof rests on, by way of earlier steps too. Another proof might need less."""

    result: Result
    hypotheses: tuple[Item, ...]
    steps: tuple[Item, ...]
    unused: tuple[Item, ...]  # hypotheses in force

    def _lines(self) -> list[Any]:
        from ..reports.answers import uses

        return uses(self)


@dataclass(frozen=True, repr=False)
class Needs(Rich):
    """`without` maps each hypothesis, as text, to the result of the step without it."""

    result: Result
    without: Mapping[str, Result]

    def _lines(self) -> list[Any]:
        from ..reports.answers import needs

        return needs(self)


class Step:
    def __init__(self, result: Result) -> None:
        if result.item.given or result.run is None:
            raise InputError(f"{result.step} is given, and is no step to explore")
        self.result, self.context = result, result.context
        self.run: Run = result.run
        self.items = [result.item, *self.context.hypotheses, *self.context.definitions]

    def _read(self, written: Any, sort: str = "?") -> list[Term]:
        """The links of a statement, or the one term of a value."""
        parts = list(subterms(*[item.term for item in self.items]))
        functions = {part.value for part in parts if part.op in ("call", "holds")}
        scope = Scope(functions=functions, letters=self._letters - functions)
        if isinstance(written, float) and float(f"{written:.{MAX_FLOAT_DIGITS}g}") != written:
            raise InputError(f"the float {written} is not an exact number; write it as text")
        text = str(written) if isinstance(written, int | float | Fraction) else written
        links = read_written(text, scope, sort).links
        for name in sorted(scope.ranges.keys() - self._letters):
            raise InputError(f"{name} is new to {self.result.step}, and can bring no assumptions")
        return [link.term for link in links]

    @cached_property
    def _letters(self) -> set[str]:
        """Free, bound or defined."""
        parts = subterms(*[item.term for item in self.items])
        names = {part.value for part in parts if part.op in (*SYMBOLS, *BINDERS)}
        return names.union(item.symbol for item in self.items if item.symbol)

    def _term(self, written: Any) -> Term:
        first, *others = self._read(written)
        if others:
            raise InputError("a chain is several statements; give one link of it")
        return first

    def _point(self, point: Any, values: Mapping[str, Any]) -> dict[str, Any]:
        if point is not None and not isinstance(point, Mapping):
            raise InputError("a point is given as {symbol: value}, or as name=value")
        return {Scope().name(name): value for name, value in {**(point or {}), **values}.items()}

    def _number(self, written: Any) -> float:
        from ..prover.symbolic.build import PRECISION

        term = self._term(repr(float(written)) if isinstance(written, float) else written)
        with ctx.workprec(PRECISION):
            value = float(value_of(core(term)).mid()) if term.sort == "v" else math.nan
        if not math.isfinite(value):
            raise InputError(f"a plot needs a number of ordinary size, not {show(term)}")
        return value

    def _hypotheses(self, wanted: Any) -> list[Item]:
        """By name, by the name of their chain, or by statement."""
        in_force = self.context.hypotheses
        if found := [
            h for h in in_force if isinstance(wanted, str) and wanted in (h.name, h.group)
        ]:
            return found
        known = {
            core(h.term): [g for g in in_force if core(g.term) is core(h.term)] for h in in_force
        }
        try:
            return [h for link in self._read(wanted, "f") for h in known[core(link)]]
        except (KeyError, InputError):
            if not isinstance(wanted, str):
                self._read(wanted, "f")  # its own error, if it cannot be read
        texts = [show(h.term) for h in in_force]
        others = f"; in force are {', '.join(texts) or 'none'}"
        hint = nearest(str(wanted), [*texts, *[h.group for h in in_force]], others)
        what = f"`{wanted}`" if isinstance(wanted, str) else "that"
        raise InputError(f"{what} is no hypothesis of {self.result.step}{hint}")

    def _places(self, names: Iterable[Any]) -> list[Item]:
        places = []
        for name in names:
            found = [i for i in self.items if str(name) in (i.name, i.group, i.symbol)]
            places += found or self._hypotheses(name)
        return places or self.items

    def _bench(self) -> Workbench:
        return Workbench.of_result(self.result, self.run)

    def _changed(self, old: Any, new: Term, inside: Any) -> Workbench:
        term, places = self._term(old), self._places(listed(inside))
        if term.sort != new.sort:
            raise InputError(f"{show(term)} and {show(new)} are not both values")
        if all(replaced(item.term, term, var("#")) is item.term for item in places):
            numerals = [show(t) for t in subterms(*[i.term for i in places]) if t.op == "num"]
            raise InputError(f"{show(term)} does not occur; the numbers are {', '.join(numerals)}")
        for part in subterms(*[item.term for item in places]):
            if part.op == "approx" and part.args[1] is term and term.op == "num":
                remedy = f"replace {show(part)} as a whole"
                raise InputError(f"the digits of {show(term)} set a tolerance; {remedy}")
        for item in self.context.definitions:
            is_named = item.symbol in term.free or (item in places and places != self.items)
            if is_named and self._may_be_written_out(item):
                remedy = "change a term of its value, in the step too"
                raise InputError(f"{item.symbol} is not used here, or is written out; {remedy}")
        return self._bench().changed(
            lambda item: replaced(item.term, term, new) if item in places else item.term
        )

    def _may_be_written_out(self, definition: Item) -> bool:
        """As it is under a binder of one of its letters."""
        others = [item.term for item in self.items if item is not definition]
        bound = {p.value for p in subterms(*others) if p.op in BINDERS and p.op != "lambda"}
        scope = Scope({str(item.symbol): item.term for item in self.context.definitions})
        is_used = any(definition.symbol in term.free for term in others)
        return not is_used or not bound.isdisjoint(scope.mentioned(str(definition.symbol)))

    def plot(self, axis: Any, between: Any, point: Any, values: Mapping[str, Any]) -> Plot:
        from .extra import needed

        needed("matplotlib")
        from .plots import Plot
        from .slack import Slack

        slack, given = Slack(self.result), self._point(point, values)
        others = {slack.require(name): self._number(value) for name, value in given.items()}
        free = [name for name in slack.variables if name not in others] or slack.variables
        name = next(iter(free), None) if axis is None else slack.require(Scope().name(axis))
        if between is None:
            return Plot(slack, name, others, None)
        ends = [self._number(end) for end in listed(between)]
        if len(ends) != 2 or ends[0] >= ends[1]:
            raise InputError(f"a range is a pair (low, high), not {between!r}")
        return Plot(slack, name, others, (ends[0], ends[1]))

    def at(self, point: Any, values: Mapping[str, Any]) -> Point:
        from .points import at

        given = self._point(point, values)
        return at(self.result, {name: self._term(value) for name, value in given.items()})

    def tightest(self) -> Point:
        from .points import at
        from .slack import Slack

        point = Slack(self.result).tightest
        if point is None:
            raise InputError(
                f"no point was found where both sides of {self.result.step} are numbers"
            )
        return at(self.result, point)

    def uses(self) -> Uses:
        dependencies = Dependencies(self.run)
        if self.result.item not in dependencies.usage:
            raise InputError(f"{self.result.step} is {self.result.verdict}, so it has no proof")
        behind = dependencies.behind(self.result.item)
        hypotheses = tuple(h for h in self.context.hypotheses if h in behind)
        unused = tuple(h for h in self.context.hypotheses if h not in behind)
        return Uses(self.result, hypotheses, tuple(i for i in behind if not i.given), unused)

    def needs(self, timeout: float) -> Needs:
        bench, limit = self._bench(), seconds(timeout)
        found = {show(h.term): bench.without([h]).decide(limit) for h in self.context.hypotheses}
        return Needs(self.result, found)

    def without(self, hypotheses: Iterable[Any], timeout: float) -> Result:
        dropped = [item for wanted in hypotheses for item in self._hypotheses(wanted)]
        if not dropped:
            raise InputError("name a hypothesis to drop")
        return self._bench().without(dropped).decide(seconds(timeout))

    def replace(self, old: Any, new: Any, inside: Any, timeout: float) -> Result:
        return self._changed(old, self._term(new), inside).decide(seconds(timeout))

    def best_constant(
        self, old: Any, inside: Any, timeout: float, tolerance: float | Fraction
    ) -> Threshold:
        from .constants import bracket

        name = fresh_name("c", self._letters)
        return bracket(self._changed(old, var(name), inside), name, timeout, tolerance)
