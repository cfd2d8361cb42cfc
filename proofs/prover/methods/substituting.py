"""Changes of variable: name a repeated subterm, or undo a function."""

from collections.abc import Iterator

from ...kernel.terms import ONE, ZERO, Term, eq, le, num
from ..core.comparisons import Goal
from ..core.context import Context
from ..core.looking import samples, values
from ..core.relevance import connected, is_whole
from ..core.signs import sign_of, signed
from ..learning import add_rewrite
from ..symbolic.algebra import atoms, coefficients, fraction, is_linear, mentions, normal, replace
from ..symbolic.build import Node
from ..symbolic.solving import solve_for
from ..symbolic.unknowns import functions_in, unknowns
from .changes import Change, changeable, changed, fresh_variable


def _solved(ctx: Context, subterm: Term, x: Term) -> Change | None:
    """The change that makes a subterm a variable, in place of x."""
    y = fresh_variable(ctx)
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
    if not changeable(goal) or ctx.search.plain:
        return None
    options = sorted(_namings(ctx, goal), key=lambda option: option[0])
    return changed(ctx, goal, [options[0][1]]) if options else None


def by_naming_an_argument(ctx: Context, goal: Goal) -> Node | None:
    """Then another variable can move while this function stays as it is."""
    for atom in functions_in(goal.polynomial) if changeable(goal) else ():
        argument = atom.args[0]
        if "changed" in ctx.done or atom.op != "log" or len(unknowns(argument)) < 2:
            continue
        for x in atoms(argument)[:1] if is_linear(argument) else ():
            if x.op == "var" and (change := _solved(ctx, argument, x)):
                return changed(ctx, goal, [change])
    return None


def by_naming_a_root(ctx: Context, goal: Goal) -> Node | None:
    """A fact that bounds x by its own root is a quadratic one about that root."""
    for fact in connected(ctx, [goal.polynomial])[0] if changeable(goal) else ():
        found = atoms(fact.polynomial)
        for root in found:
            if root.op == "sqrt" and root.args[0].op == "var" and root.args[0] in found:
                change = _solved(ctx, root, root.args[0])
                if change and solve_for(normal(fact.polynomial, {root: ONE}), root.args[0]):
                    return changed(ctx, goal, [change])
    return None


def by_roots(ctx: Context, goal: Goal) -> Node | None:
    """An equation fixes the square of a variable whose sign is known."""
    variables = changeable(goal)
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
    variables = changeable(goal)
    if len(variables) != 1 or "changed" in ctx.done or ctx.search.plain:
        return None
    (x,), y = variables, fresh_variable(ctx)
    far = samples(ctx, x).values(x)
    if not any(abs(value) > 10**6 for value in far) or any(abs(value) < 1e-3 for value in far):
        return None
    arguments = [
        a.args[0] for a in functions_in(goal.polynomial) if a.op not in ("log", "sqrt", "atan")
    ]
    if not functions_in(goal.polynomial) or any(not mentions(fraction(u)[1], x) for u in arguments):
        return None
    return changed(ctx, goal, [Change(x, y, ONE / y, ONE / x)])
