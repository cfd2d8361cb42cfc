"""Membership, finiteness, integrality and finite maps."""

from collections.abc import Iterator

from ...kernel.field import is_atom
from ...kernel.meaning import card, forall_in
from ...kernel.terms import (
    BOUND,
    ONE,
    TWO,
    ZERO,
    Term,
    eq,
    fill,
    integer_exponent,
    le,
    make,
    member,
    not_,
)
from ..core.context import Context
from ..core.instances import enrich
from ..core.registry import proves
from ..core.relevance import whole_power
from ..core.simplifier import rewrites, simplify_arguments
from ..elementary.rewrites import branch
from ..symbolic import build
from ..symbolic.algebra import atoms
from ..symbolic.build import Node, body_of, denial, logic, part

_PREDICATES = [
    "in",
    "finite",
    "integer",
    "holds",
    "independent",
    "measurable",
    "vc_dimension",
    "finite_kl",
]


def membership(ctx: Context, x: Term, of: Term) -> Node | None:
    """What it means to lie in a set that is built by a known operation."""
    args = of.args
    match of.op:
        case "empty":
            never = ctx.apply("in_empty", x=x)
            return logic(make("iff", member(x, of), make("false")), never)
        case "insert":
            return ctx.apply("in_insert", x=x, a=args[0], S=args[1])
        case "between" | "interval" | "from":
            return ctx.apply(f"in_{of.op}", x=x, **dict(zip("ab", args, strict=False)))
        case "filter":
            return ctx.apply("in_filter", x=x, S=args[0], p=body_of(of))
        case "image":
            return ctx.apply("in_image", x=x, S=args[0], f=body_of(of))
    return None


def listed(of: Term) -> list[Term] | None:
    """The members of a set that is given by a list."""
    if of.op != "insert":
        return [] if of.op == "empty" else None
    rest = listed(of.args[1])
    return None if rest is None else [of.args[0], *rest]


def consequences(ctx: Context, proof: Node) -> Iterator[Node]:
    formula = proof.conclusion
    holds = formula.op != "not"
    statement = formula if holds else formula.args[0]
    if statement.op != "in":
        return
    x, of = statement.args
    members = listed(of)
    if holds and members:
        rests = [of, *_tails(of)]
        steps = [step for rest in rests if (step := membership(ctx, x, rest))]
        choice = logic(make("or", *[eq(x, m) for m in members]), proof, *steps)
        yield choice
        if all(m.op == "num" for m in members):
            low, *_, high = sorted(members * 2, key=lambda m: m.value)
            yield from (_in_each_case(choice, bound) for bound in (le(low, x), le(x, high)))
    elif (meaning := membership(ctx, x, of)) is not None:
        condition = meaning.conclusion.args[1]
        yield logic(condition if holds else not_(condition), meaning, proof)
    elif holds and of.op == "maps":
        yield part(ctx.apply("maps_value", proof, s=x, A=of.args[0], B=of.args[1]), 0)


def _in_each_case(choice: Node, bound: Term) -> Node:
    """A bound that holds for each of the numerals that a term may equal."""
    cases = []
    for case in choice.conclusion.args:
        x, value = case.args
        plain = bound.with_args(value if side is x else side for side in bound.args)
        known = build.by_enclosure(plain)
        cases.append(build.discharge(case, build.rewrite(bound, known, build.assume(case))))
    return logic(bound, choice, *cases)


def _tails(of: Term) -> Iterator[Term]:
    while of.op == "insert":
        of = of.args[1]
        yield of


@proves("integer")
def _integer(ctx: Context, goal: Term) -> Node | None:
    (term,) = goal.args
    if not is_atom(term) or term.op == "floor":
        if not _whole_arithmetic(term):
            return None
        premises = [ctx.show(make("integer", atom)) for atom in atoms(term) if atom.op != "floor"]
        return build.node("integer", goal, premises)
    if term.op == "pow":
        return ctx.apply("integer_power", m=term.args[0], n=term.args[1])
    if power := whole_power(term):
        base, n = power
        same = ctx.simplify(make("pow", base, n))[1]
        return build.rewrite(goal, ctx.apply("integer_power", m=base, n=n), same)
    if term.op == "sum" and term is card(term.args[0]):
        return ctx.apply("size_integer", S=term.args[0])
    if term.op == "max":
        return ctx.apply("max_integer", a=term.args[0], b=term.args[1])
    if term.op == "if" and term.args[1:] == (ONE, ZERO):
        cases = [branch(ctx, term, build.assume(c)) for c in (term.args[0], denial(term.args[0]))]
        return logic(goal, *[_whole_in_a_case(goal, equation) for equation in cases])
    return (
        ctx.cases(goal, term.args[0]) if term.op == "if" and ctx.simplify(term)[0] is term else None
    )


def _whole_in_a_case(goal: Term, equation: Node) -> Node:
    (case,), numeral = equation.needs, make("integer", equation.conclusion.args[1])
    return build.discharge(case, build.rewrite(goal, build.node("integer", numeral), equation))


def _whole_arithmetic(term: Term) -> bool:
    if term.op == "num":
        return bool(term.value.q == 1)
    if is_atom(term):
        return True
    divides = term.op == "div" or (integer_exponent(term) or 0) < 0
    return not divides and all(map(_whole_arithmetic, term.args))


@proves(*_PREDICATES, *[f"not {name}" for name in _PREDICATES], "integrable")
def _known(ctx: Context, goal: Term) -> Node | None:
    simple, equations = simplify_arguments(ctx, goal)
    if simple is not goal:
        return build.rewrite(goal, ctx.show(simple), *equations)
    enrich(ctx, goal)
    return ctx.recall(goal)


@proves("in", "not in")
def _member(ctx: Context, goal: Term) -> Node | None:
    x, of = (goal if goal.op == "in" else goal.args[0]).args
    meaning = membership(ctx, x, of)
    if meaning is not None:
        condition = meaning.conclusion.args[1]
        return logic(goal, meaning, ctx.show(condition if goal.op == "in" else not_(condition)))
    if goal.op != "in" or of.op != "maps":
        return None
    keys, values = of.args
    if x.op == "replace":
        s, i, a = x.args
        return ctx.apply("maps_replace", A=keys, B=values, s=s, i=i, a=a)
    if x.op == "map" and x.args[0] is keys:
        return ctx.apply("maps_map", A=keys, B=values, f=body_of(x))
    return None


@proves("finite")
def _finite(ctx: Context, goal: Term) -> Node | None:
    (of,) = goal.args
    match of.op, of.args:
        case "insert", (a, rest):
            return ctx.apply("finite_insert", a=a, S=rest)
        case "between", (a, b):
            return ctx.apply("finite_between", a=a, b=b)
        case "filter", (whole, _):
            return ctx.apply("finite_subset", S=whole, A=of)
        case "image", (whole, _):
            return part(ctx.apply("image_size", S=whole, f=body_of(of)), 0)
        case "maps", (a, b):
            return part(ctx.apply("maps_size", A=a, B=b), 0)
    for other in [s.args[0] for s in ctx.statements if s.op == "finite"]:
        if ctx.ask(subset(of, other), 1):
            return ctx.apply("finite_subset", S=other, A=of)
    return None


def subset(a: Term, b: Term) -> Term:
    return forall_in(a, member(BOUND, b))


@rewrites("at")
def _value_of_map(ctx: Context, atom: Term) -> Node | None:
    table, key = atom.args
    if table.op == "pair" and key in (ONE, TWO):
        return part(ctx.apply("pair", a=table.args[0], b=table.args[1]), int(key is TWO))
    if table.op == "replace":
        s, i, a = table.args
        return ctx.apply("replace", s=s, i=i, a=a, j=key)
    if table.op == "map":
        return ctx.apply("map_value", A=table.args[0], f=body_of(table), a=key)
    return None


@rewrites("map")
def _map_body(ctx: Context, atom: Term) -> Node | None:
    domain, x = atom.args[0], ctx.fresh()
    body = fill(atom.args[1], x)
    simple = ctx.opening(member(x, domain)).simplify(body)[0]
    if simple is body:
        return None
    return ctx.apply("map_congruence", A=domain, f=body_of(atom), g=build.function(simple, x))


@proves("eq")
def _maps_agree(ctx: Context, goal: Term) -> Node | None:
    """Two maps are equal if they agree everywhere."""
    if not {side.op for side in goal.args} & {"replace", "map"}:
        return None
    for space in dict.fromkeys(s.args[1] for s in ctx.statements if s.op == "in"):
        if space.op == "maps" and all(
            ctx.ask(member(side, space), cases=True) for side in goal.args
        ):
            keys, values = space.args
            tables = [part(ctx.apply("maps_value", s=s, A=keys, B=values), 1) for s in goal.args]
            f, g = (body_of(table.conclusion.args[1]) for table in tables)
            return build.rewrite(goal, ctx.apply("map_congruence", A=keys, f=f, g=g), *tables)
    return None
