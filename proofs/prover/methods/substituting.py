"""Changes of variable: scale out a symmetry, name a repeated subterm, or undo a function."""

from collections.abc import Iterator
from typing import NamedTuple

from flint import arb, arb_mat, fmpq

from ...kernel.terms import ONE, ZERO, Term, eq, le, make, num, substitute, var
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.looking import sample_for, samples, values
from ..core.relevance import connected, is_whole
from ..core.signs import nonnegative, sign_of, signed, strip
from ..learning import add_rewrite
from ..numeric.rationals import simple_near
from ..symbolic import build
from ..symbolic.algebra import atoms, coefficients, fraction, mentions, normal, replace
from ..symbolic.build import Node, Stuck
from ..symbolic.slopes import slope_of
from ..symbolic.solving import solve_for
from ..symbolic.unknowns import functions_in, unknowns

MAX_VARIABLES = 7
MAX_WEIGHT = 4


class Change(NamedTuple):
    """The variable `old` is `forward`, a term in `new`, which stands for `meaning`."""

    old: Term
    new: Term
    forward: Term
    meaning: Term


def _fresh(ctx: Context, index: int = 0) -> Term:
    return var(f"#new{len(ctx.assumed)}.{index}")


def _guards(ctx: Context, change: Change) -> Iterator[Term]:
    meaning = ctx.simplify(change.meaning)[0]
    for strict in (True, False):
        if sign := sign_of(ctx, meaning, strict):
            yield nonnegative(signed(change.new, sign[0]), strict)
            return


def changed(ctx: Context, goal: Goal, changes: list[Change], fewer: bool = False) -> Node:
    """`fewer` gives up unless a variable leaves the goal."""
    guards = [guard for change in changes for guard in _guards(ctx, change)]
    equations = [eq(change.old, change.forward) for change in changes]
    meanings = {change.new.value: change.meaning for change in changes}
    conditions = [ctx.need(substitute(formula, meanings)) for formula in (*guards, *equations)]
    search, left_open, key = ctx.search, ctx.search.left_open, tuple(changes)
    if key not in ctx.children:
        inner = ctx.copy()
        inner.assumed |= {*guards, *equations}
        inner.done.add("changed")
        for guard in guards:
            inner.learn(build.assume(guard))
        for change, equation in zip(changes, equations, strict=True):
            add_rewrite(inner, change.old, build.assume(equation))
        inner.revise()
        ctx.children[key] = inner
    inner = ctx.children[key]
    if fewer:
        rest = strip(inner, inner.simplify(goal.polynomial)[0]).rest
        if len(unknowns(rest)) >= len(unknowns(goal.polynomial)):
            raise Stuck
    try:
        with progressing(ctx):
            proof = inner.show(goal.formula)
    finally:
        search.left_open = left_open  # the author has never seen the new variables
    for formula in reversed((*guards, *equations)):
        proof = build.discharge(formula, proof)
    return build.instantiate(proof, meanings, *conditions)


def _variables(goal: Goal) -> tuple[Term, ...]:
    found = unknowns(goal.polynomial)
    return found if len(found) <= MAX_VARIABLES and all(x.op == "var" for x in found) else ()


def _relations(columns: list[list[arb]]) -> Iterator[list[fmpq]]:
    """Simple weights with which the columns add up to zero, one for each dependent column."""
    sizes = [sum(map(abs, row), arb(0)) for row in zip(*columns, strict=True)]
    good = [i for i, size in enumerate(sizes) if size > 0 and size.rel_accuracy_bits() > 100]
    scaled = [[(column[i] / sizes[i]).mid() for i in good] for column in columns]
    independent = [0]
    for k in range(1, len(columns)) if len(good) > 2 * len(columns) else ():
        basis, wanted = arb_mat([scaled[i] for i in independent]), arb_mat([scaled[k]]).transpose()
        solved = (basis * basis.transpose()).solve(basis * wanted, nonstop=True)
        near = [
            simple_near(w if abs(w) > 1e-9 else arb(0), fmpq(1, 10**6)) for w in solved.entries()
        ]
        exact = [w.value for w in near if w is not None]
        fits = len(exact) == len(near) and all(
            abs(error) < 1e-20
            for error in (basis.transpose() * arb_mat(len(exact), 1, exact) - wanted).entries()
        )
        if fits:
            weights = {k: fmpq(-1), **dict(zip(independent, exact, strict=True))}
            yield [weights.get(i, fmpq(0)) for i in range(len(columns))]
        else:
            independent.append(k)


def _symmetries(ctx: Context, polynomial: Term, scaling: bool) -> Iterator[dict[Term, fmpq]]:
    """How fast each variable grows, or is shifted, along a flow that keeps the goal's sign."""
    variables, sample = unknowns(polynomial), sample_for(ctx, polynomial)
    accurate = sum(x.rel_accuracy_bits() > 100 and x != 0 for x in sample.few.values(polynomial))
    points = sample.few if accurate > 3 * (len(variables) + 1) else sample.many
    rates = [slope_of(polynomial, x) * (x if scaling else ONE) for x in variables]
    for weights in _relations([points.values(term) for term in (polynomial, *rates)]):
        found = {x: w for x, w in zip(variables, weights[1:], strict=True) if w}
        if len(found) > 1:
            yield found


def _quotients(ctx: Context, weights: dict[Term, fmpq], scaling: bool) -> list[Change]:
    """New variables that the flow leaves alone."""
    for pivot in sorted(weights, key=lambda x: abs(weights[x])):
        ratios = {x: w / weights[pivot] for x, w in weights.items() if x is not pivot}
        sign = sign_of(ctx, pivot, strict=True) if scaling else (1, None)
        if sign is None or (
            scaling and any(r.q > 2 or abs(r) > MAX_WEIGHT for r in ratios.values())
        ):
            continue
        changes, size = [], signed(pivot, sign[0])
        for index, (x, ratio) in enumerate(ratios.items()):
            y = _fresh(ctx, index)
            if scaling:
                unit = (size if ratio.q == 1 else make("sqrt", size)) ** int(ratio.p)
                changes.append(Change(x, y, y * unit, x / unit))
            else:
                changes.append(Change(x, y, y + num(ratio) * pivot, x - num(ratio) * pivot))
        return changes
    return []


def by_symmetry(ctx: Context, goal: Goal) -> Node | None:
    if len(_variables(goal)) < 2 or not functions_in(goal.polynomial) or ctx.search.plain:
        return None
    key = ("symmetries", goal.polynomial)
    if key not in ctx.memo:
        found = [
            (w, kind) for kind in (True, False) for w in _symmetries(ctx, goal.polynomial, kind)
        ]
        ctx.memo[key] = sorted(found, key=lambda item: len(item[0]))
    for weights, scaling in ctx.memo[key]:
        if changes := _quotients(ctx, weights, scaling):
            return changed(ctx, goal, changes, fewer=True)
    return None


def _solved(ctx: Context, subterm: Term, x: Term) -> Change | None:
    """The change that makes a subterm a variable, in place of x."""
    y = _fresh(ctx)
    if subterm.op == "exp" and len(unknowns(subterm)) > 1:
        return None
    solved = solve_for(fraction(normal(subterm - y))[0], x)
    return solved and Change(x, y, normal(solved[1]), subterm)


def _may_vanish(ctx: Context, term: Term) -> bool:
    return any(value < 1e-6 for value in values(ctx, term))


def _namings(ctx: Context, goal: Goal) -> Iterator[tuple[int, Change]]:
    """Changes that leave fewer functions or variables, with how many they leave."""
    terms = [goal.polynomial, *[fact.polynomial for fact in connected(ctx, [goal.polynomial])[0]]]
    functions = list(dict.fromkeys(atom for term in terms for atom in functions_in(term)))
    for atom in functions:
        for x in unknowns(atom) if atom.op in ("sqrt", "log", "exp") else ():
            others = [a for a in functions if mentions(a, x) and not mentions(a, atom)]
            alone = not mentions(replace(goal.polynomial, {atom: ONE}), x)
            if x.op != "var" or not mentions(goal.polynomial, x):
                continue
            if atom.op == "sqrt":
                useful = all(a.op == "log" and a.args[0] is atom.args[0] for a in others)
                useful |= (
                    len(unknowns(goal.polynomial)) == 1
                    and _may_vanish(ctx, atom.args[0])
                    and not any(a.op == "sqrt" for a in others)
                )
            else:
                useful = alone and mentions(goal.polynomial, atom) and not others
            if useful and (change := _solved(ctx, atom, x)):
                yield len(unknowns(atom)) + is_whole(ctx, x), change


def by_naming(ctx: Context, goal: Goal) -> Node | None:
    if not _variables(goal) or ctx.search.plain:
        return None
    options = sorted(_namings(ctx, goal), key=lambda option: option[0])
    return changed(ctx, goal, [options[0][1]]) if options else None


def by_naming_a_root(ctx: Context, goal: Goal) -> Node | None:
    """A fact that bounds x by its own root is a quadratic one about that root."""
    for fact in connected(ctx, [goal.polynomial])[0] if _variables(goal) else ():
        found = atoms(fact.polynomial)
        for root in found:
            if root.op == "sqrt" and root.args[0].op == "var" and root.args[0] in found:
                change = _solved(ctx, root, root.args[0])
                if change and solve_for(normal(fact.polynomial, {root: ONE}), root.args[0]):
                    return changed(ctx, goal, [change])
    return None


def by_roots(ctx: Context, goal: Goal) -> Node | None:
    """An equation fixes the square of a variable whose sign is known."""
    variables = _variables(goal)
    plain = [x for x in variables if not any(mentions(f, x) for f in functions_in(goal.polynomial))]
    for fact in connected(ctx, [goal.polynomial])[0] if len(variables) <= 2 else ():
        for x in plain if fact.relation == "eq" else ():
            found = coefficients(fact.polynomial, x)
            if len(found) != 3 or found[1] is not ZERO or any(mentions(c, x) for c in found):
                continue
            if sign := sign_of(ctx, x, strict=False):
                square = normal(-found[0] / found[2])
                size = signed(x, sign[0])
                known = ctx.restate(eq(size**2, square), fact.proof, normal(-ONE / found[2]))
                root = ctx.apply("sqrt_is", known, r=size, u=square)
                value = num(sign[0]) * root.conclusion.args[0]
                inner = ctx.copy()
                del inner.facts[fact.polynomial, "eq"]
                inner.learn(ctx.combine(le(ZERO, square), (ONE, [known], []), (size**2, [], [])))
                add_rewrite(inner, x, ctx.restate(eq(x, value), root, num(-sign[0])))
                return inner.show(goal.formula)
    return None


def by_reciprocal(ctx: Context, goal: Goal) -> Node | None:
    """Brings infinity to zero, where what vanishes there can be expanded."""
    variables = _variables(goal)
    if len(variables) != 1 or "changed" in ctx.done or ctx.search.plain:
        return None
    (x,), y = variables, _fresh(ctx)
    far = samples(ctx, x).values(x)
    if not any(abs(value) > 10**6 for value in far) or any(abs(value) < 1e-3 for value in far):
        return None
    arguments = [
        a.args[0] for a in functions_in(goal.polynomial) if a.op not in ("log", "sqrt", "atan")
    ]
    if not functions_in(goal.polynomial) or any(not mentions(fraction(u)[1], x) for u in arguments):
        return None
    return changed(ctx, goal, [Change(x, y, ONE / y, ONE / x)])
