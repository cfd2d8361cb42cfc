"""Proves the library's lemmas from their outlines, each when it is first used."""

from contextlib import suppress
from functools import cache, partial

from flint import ctx as arithmetic

from ..kernel.axioms import AXIOMS, axiom
from ..kernel.errors import Rejected
from ..kernel.rules import Checker, Proof
from ..kernel.terms import SYMBOLS, Term, substitute, subterms, var
from ..library.theorem import Hint
from ..library.theorems import FACTS
from . import goals, learning, stored
from .binders.linearity import pointwise
from .core import simplifier
from .core.context import Context
from .core.search import Engine, OutOfWork, Search
from .schedule import DEPTHS, deepening
from .symbolic import build
from .symbolic.algebra import monomial_term, monomials, normal
from .symbolic.build import NOTHING, PRECISION, Node, Stuck

MAX_WORK = 20_000
_ORDER = {name: place for place, name in enumerate(FACTS)}


@cache
def theorem(name: str) -> tuple[Term, int, Node | None]:
    """Its formula, how many conditions it has, and its certificate unless it is an axiom."""
    if name in AXIOMS:
        conditions = AXIOMS[name].split("|-")[0]
        return axiom(name), conditions.count(";") + bool(conditions.strip()), None
    fact = FACTS[name]
    if fact.source is not None:
        proof = build.node("cite", fact.formula, (), fact.parameters)
        return fact.formula, len(fact.conditions), proof
    if fact.restates is not None:
        return fact.formula, len(fact.conditions), _renamed(fact.formula, *fact.restates)
    kept = stored.load(name, fact.formula, _certificate)
    return fact.formula, len(fact.conditions), build.adopt(kept, NOTHING) if kept else _proved(name)


def _certificate(name: str) -> Proof:
    lemma = theorem(name)[2]
    assert lemma is not None
    return build.certificate(lemma)


def _proved(name: str) -> Node:
    fact = FACTS[name]
    ctx = Context(Search(ENGINE._replace(theorem=partial(_earlier, name)), plain=fact.plain))
    ctx.search.work_limit = MAX_WORK
    with ctx.search.allowing(DEPTHS[3]):
        for condition in fact.conditions:
            ctx = ctx.assuming(condition)
        for hint in fact.hints:
            ctx.adopt(_hinted(ctx, hint), revise=True)
    proof = _established(ctx, fact.conclusion)
    for condition in reversed(fact.conditions):
        proof = build.discharge(condition, proof)
    return proof


def _renamed(formula: Term, name: str, names: tuple[tuple[str, str], ...]) -> Node:
    values = {}
    for old, new in names:
        use = next(t for t in subterms(formula) if t.op in SYMBOLS and t.value == new)
        variables = [var(f"#{index}") for index in range(len(use.args))]
        values[old] = build.function(use.with_args(variables), *variables)
    return build.use(name, None, formula, [], values)


def _earlier(lemma: str, name: str) -> tuple[Term, int, Node | None]:
    """The proof of a lemma may use only those that stand before it."""
    if _ORDER.get(name, -1) >= _ORDER[lemma]:
        raise Stuck
    return theorem(name)


def _hinted(ctx: Context, hint: Hint) -> Node:
    if isinstance(hint, Term):
        return _established(ctx, hint)
    name, values = hint
    if name == "termwise":
        gap = monomials(normal(values["large"] - values["small"]))
        return pointwise(ctx, "le", [(monomial_term(m[1:], c), m[0][0]) for m, c in gap.items()])
    if name[0] not in "?*":
        return ctx.apply(name, **values)
    formula, count, lemma = theorem(name[1:])
    formula, conditions = substitute(formula, values), []
    for _ in range(count - 1 if name[0] == "*" else 0):
        conditions.append(ctx.need(formula.args[0]))
        formula = formula.args[1]
    proof = build.use(name[1:], lemma, formula, conditions, values)
    return proof if name[0] == "?" else build.generalize(proof, formula.args[0].args[0])


def _established(ctx: Context, goal: Term) -> Node:
    proof = deepening(ctx, goal)
    if proof is None:
        raise Stuck
    return proof


ENGINE = Engine(goals.show, learning.learn, simplifier.simplify, theorem)


def store_certificates() -> list[str]:
    """Rewrite the file of certificates. Returns the lemmas that have none."""
    checked = {}
    for name in FACTS:
        with arithmetic.workprec(PRECISION), suppress(Stuck, OutOfWork, Rejected):
            Checker().check(proof := _certificate(name))
            checked[name] = proof
    stored.save(checked)
    return [name for name in FACTS if name not in checked]


if __name__ == "__main__":
    missing = store_certificates()
    raise SystemExit(f"not proved: {', '.join(missing)}" if missing else 0)
