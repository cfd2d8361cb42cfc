"""Two sides that are built alike are compared by the one part in which they differ."""

from ...kernel.terms import ONE, Term
from ..core.context import Context
from ..core.looking import plausible
from ..core.ranges import INCREASING
from ..core.signs import need_sign
from ..symbolic.algebra import normal, product
from ..symbolic.build import Node
from ..symbolic.unknowns import is_plain


def _differing(a: Term, b: Term) -> tuple[Term, Term, Term] | None:
    """The parts that differ, and by how much `b - a` grows with their difference."""
    if a.op != b.op or a.op not in ("add", "mul", "div") or len(a.args) != len(b.args):
        return None
    places = [
        i for i, pair in enumerate(zip(a.args, b.args, strict=True)) if pair[0] is not pair[1]
    ]
    if len(places) != 1 or (a.op == "div" and places != [0]):
        return None
    (i,) = places
    others = product([*a.args[:i], *a.args[i + 1 :]])
    return a.args[i], b.args[i], {"add": ONE, "mul": others, "div": ONE / others}[a.op]


def by_peeling(ctx: Context, goal: Term) -> Node | None:
    """Normal forms split logarithms and roots, after which it is hard to see that they match."""
    (a, b), weight = goal.args, ONE
    if ctx.search.asking or ctx.search.plain or not is_plain(goal):
        return None
    while found := _differing(a, b):
        a, b, weight = found[0], found[1], weight * found[2]
    if a.op != b.op or a.op not in INCREASING:
        return None
    strict = goal.op == "lt"
    sign, scale = need_sign(ctx, normal(weight), strict)
    low, high = (a.args[0], b.args[0])[::sign]
    if not plausible(ctx, high - low, strict):
        return None
    ordered = ctx.derive(f"{a.op}_monotone" + "_strict" * strict, a=low, b=high)
    return ctx.combine(goal, (ONE, [scale, ordered], []))
