"""Small finite models: values for function symbols, sets and laws at which a formula holds."""

from collections.abc import Iterable, Iterator, Mapping
from random import Random

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.evaluation import Stack, Table, Value
from ...kernel.meaning import core
from ...kernel.terms import BOUND, FALSE, ONE, TRUE, ZERO, Term, eq, make, num, substitute, subterms
from ..core.search import Search
from ..symbolic.algebra import operators
from ..symbolic.connectives import conjuncts
from ..symbolic.unknowns import Brief

TRIALS = 16
RETRIES = 8
_SET_FIRST = ("sum", "product", "sup", "filter", "image", "map", "finite", "uniform", "maps")
_LAW_FIRST = ("expect", "integrable", "law", "joint", "conditional", "entropy", "iid", "kl", "tv")
_NO_FINITE_MODEL = {"normal", "growth", "vc_dimension", "measurable", "independent", "limit"}
_NUMBERS = [
    num(fmpq(p, q))
    for p, q in ((0, 1), (1, 1), (2, 1), (1, 2), (-1, 1), (3, 1), (1, 4), (4, 1), (10, 1))
]


def kinds(formula: Term) -> dict[str, str]:
    """What each symbol stands for, or gives: a `set`, a `law`, a `map`, a `truth` or a `number`."""
    found: dict[str, str] = {}
    for term in subterms(formula):
        if term.op in ("var", "call", "holds"):
            found.setdefault(term.value, "truth" if term.op == "holds" else "number")
        both = term.op in ("maps", "kl", "tv")
        roles = [(term.args[1], "set")] if term.op in ("in", "insert") else []
        roles += [(term.args[0], "map")] if term.op == "in" and term.args[1].op == "maps" else []
        kind = "set" if term.op in _SET_FIRST else "law" if term.op in _LAW_FIRST else "map"
        if kind != "map" or term.op in ("at", "replace"):
            roles += [(arg, kind) for arg in term.args[: 1 + both]]
        found.update((arg.value, role) for arg, role in roles if arg.op in ("var", "call"))
    return found


def is_needed(*formulas: Term) -> bool:
    """Whether numbers alone cannot make a point."""
    formula = make("and", *formulas)
    has_functions = any(term.op == "call" for term in subterms(formula))
    return has_functions or set(kinds(formula).values()) - {"number"} != set()


def may_exist(formula: Term) -> bool:
    return operators(formula).isdisjoint(_NO_FINITE_MODEL)


class _Glance(Brief):
    """Tries an unbounded quantifier on a few values only, so it suggests and shows nothing."""

    def quantified_range(self, body: Term, stack: Stack) -> Iterable[Value]:
        found = list(super().quantified_range(body, stack))
        return [fmpq(n) for n in (0, 1, 2, 3, -1)] if found == [None] else found


def _term_of(value: Value) -> Term:
    if isinstance(value, Table):
        table = make("map", make("empty"), ZERO)
        for key, entry in sorted(value.rows, key=repr):
            table = make("replace", table, _term_of(key), _term_of(entry))
        return table
    if isinstance(value, frozenset):
        return (
            core(make("set", *sorted(map(_term_of, value), key=repr))) if value else make("empty")
        )
    return num(value)


class _Builder:
    def __init__(self, formula: Term, seed: int) -> None:
        self.random, self.kinds = Random(seed), kinds(formula)
        self.pieces = list(_flat(formula))
        self.arity = {
            t.value: len(t.args) for t in subterms(formula) if t.op in ("var", "call", "holds")
        }
        self.breadth = 2

    def number(self) -> Term:
        return self.random.choice(_NUMBERS[: self.breadth])

    def plain(self, kind: str) -> Term:
        random, size = self.random, self.random.randint(1, min(self.breadth, 4))
        outcomes = core(make("set", *map(num, range(size))))
        if kind == "law":
            return random.choice(
                [
                    make("uniform", outcomes),
                    make("bernoulli", random.choice(_NUMBERS[3:7:3]), ONE, ZERO),
                ]
            )
        if kind == "map":
            return make("map", make("between", ZERO, num(3)), self.table(BOUND, "number"))
        if kind == "set":
            return random.choice([outcomes, outcomes, core(make("set", self.number()))])
        return random.choice([TRUE, FALSE]) if kind == "truth" else self.number()

    def table(self, argument: Term, kind: str) -> Term:
        result = self.plain(kind)
        for key in range(self.random.randint(0, min(self.breadth - 1, 3))):
            if kind == "truth":
                result = make(self.random.choice(["or", "iff"]), eq(argument, num(key)), result)
            else:
                result = make("if", eq(argument, num(key)), self.plain(kind), result)
        return result

    def value(self, name: str, model: Mapping[str, Term]) -> dict[str, Term]:
        """For a symbol: what a hypothesis dictates, or else a random choice."""
        for piece in self.pieces:
            if piece.op in ("eq", "in") and piece.args[1].free <= model.keys():
                left, right = piece.args[0], substitute(piece.args[1], model)
                if left.op == "var" and left.value == name and piece.op == "eq":
                    return {name: right}
                if left.op == "var" and left.value == name:
                    members = Brief().value(right)
                    return (
                        {name: self.random.choice(sorted(map(_term_of, members), key=repr))}
                        if members
                        else {}
                    )
                if (
                    left.op == "law"
                    and left.free.isdisjoint(model)
                    and name in left.free
                    and [a.op for a in left.args] == ["var", "call"]
                ):
                    return {left.args[0].value: right, left.args[1].value: make("lambda", BOUND)}
        arity, kind = self.arity[name], self.kinds[name]
        result = (
            self.table(make("bound", value=self.random.randrange(arity)), kind)
            if arity
            else self.plain(kind)
        )
        for _ in range(arity):
            result = make("lambda", result)
        return {name: result}

    def order(self) -> list[str]:
        """A symbol that a hypothesis dictates comes after those that dictate it."""
        pairs = [p.args[::-1] if p.op in ("eq", "in") else (p,) for p in self.pieces]
        return list(
            dict.fromkeys(name for pair in pairs for side in pair for name in sorted(side.free))
        )

    def holds(self, model: Mapping[str, Term], news: Iterable[str]) -> bool:
        ready = [p for p in self.pieces if p.free <= model.keys() and not p.free.isdisjoint(news)]
        return all(
            _Glance().value(substitute(piece, model)) for piece in ready if _is_checkable(piece)
        )

    def model(self, fixed: Mapping[str, Term]) -> dict[str, Term] | None:
        model = {name: value for name, value in fixed.items() if name in self.arity}
        for name in self.order():
            for _ in range(RETRIES if name not in model else 0):
                try:
                    news = self.value(name, model)
                    if news and self.holds({**model, **news}, news):
                        model.update(news)
                        break
                except Rejected:
                    continue
            if name not in model:
                return None
        return model


def _is_checkable(piece: Term) -> bool:
    """A bare existence statement comes from definedness, which small models meet."""
    return piece.op != "not" or piece.args[0].op != "forall" or piece.args[0].args[0].op != "not"


def _flat(formula: Term) -> Iterator[Term]:
    pieces = conjuncts(formula)
    yield from [formula] if pieces is None else (item for piece in pieces for item in _flat(piece))


def search(
    state: Search, formula: Term, fixed: Mapping[str, Term], effort: int
) -> Iterator[dict[str, Term]]:
    """Smallest first."""
    if not may_exist(formula):
        return
    builder = _Builder(formula, effort)
    trials = TRIALS * max(effort, 1) ** 2
    for trial in range(trials):
        state.tick()
        builder.breadth = 2 + trial * (len(_NUMBERS) - 1) // trials
        model = builder.model(fixed)
        if model is not None:
            yield model
