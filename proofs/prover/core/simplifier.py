"""Brings a term to its normal form, with a proof that the two are equal.

Arguments are simplified first. Then the rules that are registered for the operator are tried,
so a new function needs only a new rule.
"""

from collections.abc import Callable

from flint import fmpq

from ...kernel.errors import Rejected
from ...kernel.field import is_atom
from ...kernel.signature import BINDERS
from ...kernel.terms import ONE, ZERO, Term, eq, num
from ..symbolic import build
from ..symbolic.algebra import atoms, fraction, monomials, normal
from ..symbolic.build import Node, Stuck, chain
from ..symbolic.unknowns import closed_value
from .context import Context
from .registry import Registry
from .search import Simplified

Rule = Callable[[Context, Term], Node | None]  # proves that the atom equals something simpler
RULES = Registry[Rule]()
rewrites = RULES.under
ROOTS: dict[str, Callable[[Context, Term], Node | None]] = {}  # prove `atom**n == something`
_IRRATIONAL = ("exp", "log", "pi", "erf", "atan", "sin", "cos")  # at almost every closed term
COSTLY = frozenset(["sum", "product", "expect", "sup", "map", "kl", "iid", "entropy"])
_STRUCTURAL = ("if", "max", "sum", "at")  # rules that rest on no lemma about exp, log or sqrt


def simplify(ctx: Context, term: Term) -> Simplified:
    if term.op == "num":
        return term, None
    result = ctx.settled.get(term)
    if result is not None:
        return result
    search = ctx.search
    result = ctx.tentative.get(term)
    if result is not None:
        search.doubts += 1
        search.lasting_doubts += term.op == "expect"
        return result
    if term in ctx.active:  # a side question about the term itself
        search.doubts += 1
        return term, None
    search.tick(term.op in BINDERS)
    doubts, lasting, rewritten = search.doubts, search.lasting_doubts, len(ctx.rewrites)
    ctx.active.add(term)
    try:
        result = _atom(ctx, term) if is_atom(term) else _arithmetic(ctx, term)
    finally:
        ctx.active.discard(term)
    if term.op in BINDERS and lasting == search.lasting_doubts:
        search.doubts = doubts  # too costly to simplify again in every case
    if rewritten == len(ctx.rewrites):
        (ctx.settled if search.doubts == doubts else ctx.tentative)[term] = result
    return result


def simplify_arguments(ctx: Context, term: Term) -> tuple[Term, list[Node]]:
    """The term with its arguments outside binders in normal form, and the equations used."""
    args, equations = list(term.args), []
    for position, arg in enumerate(term.args[: BINDERS.get(term.op)]):
        if arg.sort == "f":
            args[position], more = simplify_arguments(ctx, arg)
            equations += more
        else:
            args[position], equation = simplify(ctx, arg)
            equations += [equation] if equation else []
    return term.with_args(args), equations


def _then(ctx: Context, proof: Node) -> Simplified:
    result, more = simplify(ctx, proof.conclusion.args[1])
    return result, chain(proof, more)


def _rules(ctx: Context, op: str) -> list[Rule]:
    if ctx.search.plain and op not in _STRUCTURAL:
        return []
    return RULES.get(f"shallow {op}" if ctx.shallow and op in COSTLY else op, [])


def _atom(ctx: Context, atom: Term) -> Simplified:
    if atom in ctx.rewrites:
        return _then(ctx, ctx.rewrites[atom])
    if atom.op == "var":
        return atom, None
    if not atom.free and (atom.op not in _IRRATIONAL or atom.args in ((ZERO,), (ONE,))):
        value = closed_value(atom)
        if type(value) is fmpq:
            return num(value), build.by_enclosure(eq(atom, num(value)))
    try:
        inner, equations = simplify_arguments(ctx, atom)
    except Stuck:
        if atom.op != "if":  # whose branches need a value only under its condition
            raise
        inner = atom
    if inner is not atom:
        return _then(ctx, build.congruence(atom, inner, *equations))
    for rule in _rules(ctx, atom.op):
        try:
            proof = rule(ctx, atom)
            if proof is not None:
                return _then(ctx, proof)
        except (Stuck, Rejected):
            ctx.search.doubts += 1
    return atom, None


def _arithmetic(ctx: Context, term: Term) -> Simplified:
    equations = [equation for atom in atoms(term) if (equation := simplify(ctx, atom)[1])]
    result, proof = rewritten(ctx, term, equations)
    powers = _powers_of_roots(ctx, result)
    if not powers:
        return result, proof
    reduced, step = rewritten(ctx, result, powers)
    final, more = simplify(ctx, reduced)
    return final, chain(chain(proof, step), more)


def rewritten(ctx: Context, term: Term, equations: list[Node]) -> Simplified:
    """The normal form by algebra alone, after replacing the equations' left sides."""
    result = normal(term, {e.conclusion.args[0]: e.conclusion.args[1] for e in equations})
    return result, None if result is term else ctx.by_algebra(term, result, *equations)


def _powers_of_roots(ctx: Context, term: Term) -> list[Node]:
    """Equations that bring each power of an n-th root below n."""
    if not any(atom.op in ROOTS for atom in atoms(term)):
        return []
    found = []
    powers = [power for side in fraction(term) for m in monomials(side) for power in m]
    for atom, exponent in dict.fromkeys(p for p in powers if p[1] > 1 and p[0].op in ROOTS):
        root = ROOTS[atom.op](ctx, atom)
        if root is not None:
            power, radicand = root.conclusion.args
            whole, rest = divmod(exponent, int(power.args[1].value.p))
            if whole:
                reduced = radicand**whole * atom**rest
                weight = normal((reduced - atom**exponent) / (radicand - power))
                found.append(ctx.restate(eq(atom**exponent, reduced), root, weight))
    return found
