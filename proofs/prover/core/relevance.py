"""Which facts bear on a goal, and which atoms they make integers."""

from collections.abc import Iterable
from itertools import permutations

from ...kernel.terms import FALSE, ZERO, Term, lt, make
from ..symbolic.algebra import atoms, cached, factors, linear_in, monomials, negated, operators
from ..symbolic.build import Node
from ..symbolic.unknowns import ELEMENTARY, unknowns
from .context import Context, Fact

MAX_IMPLIED = 12


@cached
def _slope_factors(polynomial: Term, unknown: Term) -> tuple[int, tuple[tuple[Term, int], ...]]:
    """A sign, or 0, and what multiplies it in the slope in an unknown."""
    solved = linear_in(polynomial, unknown)
    terms = monomials(solved[0]) if solved else {}
    signs = {1 if coefficient > 0 else -1 for coefficient in terms.values()}
    if len(signs) == 1:  # the power 0 marks an atom that must be positive
        return signs.pop(), tuple((atom, 0) for monomial in terms for atom, _ in monomial)
    constant, pieces = factors(solved[0]) if solved else (0, ())
    return (constant > 0) - (constant < 0), pieces


def direction_of(ctx: Context, fact: Fact, unknown: Term) -> int:
    """1 if the fact holds for all large values of the unknown, -1 for all small ones, else 0."""
    if fact.relation not in ("lt", "le"):
        return 0
    sign, pieces = _slope_factors(fact.polynomial, unknown)
    for piece, power in pieces:
        if not ctx.recall(lt(ZERO, piece)):
            if not (power and ctx.recall(lt(ZERO, negated(piece)))):
                return 0
            sign *= (-1) ** power
    return sign


def _binding(ctx: Context, wanted: frozenset[Term]) -> list[Fact]:
    """The facts, less those that some other unknown can meet by going far enough."""
    facts = [fact for fact in ctx.facts.values() if not fact.implied]
    while True:
        places: dict[Term, list[Fact]] = {}
        for fact in facts:
            for unknown in unknowns(fact.polynomial):
                places.setdefault(unknown, []).append(fact)
        loose = {
            unknown
            for unknown, own in places.items()
            if unknown not in wanted and {direction_of(ctx, f, unknown) for f in own} in ({1}, {-1})
        }
        if not loose:
            return facts
        facts = [fact for fact in facts if loose.isdisjoint(unknowns(fact.polynomial))]


def _links(ctx: Context, fact: Fact) -> Iterable[Term]:
    """At first, a fact about opaque terms is taken to say nothing new of its variables."""
    found = unknowns(fact.polynomial)
    return found if ctx.search.thorough else [u for u in found if u.op != "var"] or found


def connected(ctx: Context, terms: Iterable[Term]) -> tuple[list[Fact], list[Term]]:
    """The facts that constrain the terms' unknowns, directly or not, and all their unknowns."""
    reached = dict.fromkeys(u for term in terms for u in unknowns(term))
    key = ("connected", frozenset(reached))
    if key not in ctx.memo:
        linked: dict[Term, list[Fact]] = {}
        for fact in _binding(ctx, key[1]):
            for unknown in _links(ctx, fact):
                linked.setdefault(unknown, []).append(fact)
        near: dict[Node, Fact] = {}
        queue = list(reached)
        for unknown in queue:
            for fact in linked.get(unknown, ()):
                near[fact.proof] = fact
                news = [u for u in unknowns(fact.polynomial) if u not in reached]
                reached.update(dict.fromkeys(news))
                queue += news
        found = list(near.values())
        ctx.memo[key] = found, list(reached)
    result: tuple[list[Fact], list[Term]] = ctx.memo[key]
    return result


def is_entangled(ctx: Context, term: Term) -> bool:
    """Whether so many facts couple its unknowns that taking them one by one is slow."""
    return sum(len(unknowns(fact.polynomial)) > 1 for fact in connected(ctx, [term])[0]) > 3


def relevant(ctx: Context, term: Term) -> list[Fact]:
    """The facts about nothing but what constrains the term. Of implied ones, the most alike."""
    reached, own = set(connected(ctx, [term])[1]), set(atoms(term))
    found = [fact for fact in ctx.facts.values() if reached.issuperset(unknowns(fact.polynomial))]
    joint = [fact for fact in reversed(found) if fact.implied and len(atoms(fact.polynomial)) > 1]
    if len(joint) <= MAX_IMPLIED:
        return found
    joint.sort(key=lambda fact: len(own.symmetric_difference(atoms(fact.polynomial))))
    dropped = {fact.proof for fact in joint[MAX_IMPLIED:]}
    return [fact for fact in found if fact.proof not in dropped]


def is_whole(ctx: Context, unknown: Term) -> bool:
    if unknown.sort != "v":
        return False
    return unknown.op == "if" or make("integer", unknown) in ctx.statements


def is_integral(ctx: Context, atom: Term) -> bool:
    """Whether an atom looks like an integer: a whole unknown, a floor, or a whole power."""
    power = whole_power(atom)
    return atom.op == "floor" or is_whole(ctx, power[1] if power else atom)


def whole_power(atom: Term) -> tuple[Term, Term] | None:
    """The base and exponent of `exp(n * log(b))`, where b is an integer numeral."""
    if atom.op != "exp" or atom.args[0].op != "mul" or len(atom.args[0].args) != 2:
        return None
    for log, n in permutations(atom.args[0].args):
        if log.op == "log" and log.args[0].op == "num" and log.args[0].value.q == 1:
            return log.args[0], n
    return None


def escapes(ctx: Context, polynomial: Term) -> bool:
    """Whether some unknown is free to make a polynomial negative, which spares sampling."""
    for unknown in atoms(polynomial):
        solved = linear_in(polynomial, unknown) if unknowns(unknown) == (unknown,) else None
        if solved and solved[0].op == "num" and unknown.op != "if":
            own = [
                f for f in ctx.facts.values() if not f.implied and unknown in unknowns(f.polynomial)
            ]
            if all(direction_of(ctx, fact, unknown) * solved[0].value < 0 for fact in own):
                return True
    return False


def open_clauses(ctx: Context, goal: Term) -> list[Term]:
    """The disjunctions and existence statements that bear on a goal, newest first."""
    if not ctx.clauses:
        return []
    if goal is FALSE and ctx.latest is not None:
        goal = ctx.latest
    reached = set(connected(ctx, [goal])[1])
    opaque = {name for unknown in reached if unknown.op != "var" for name in unknown.free}

    def bears(clause: Term) -> bool:
        if clause.op == "not" and clause.args[0].op == "forall":
            plain = operators(clause) <= {*ELEMENTARY, "forall", "bound", "var"}
            return bool(clause.free) and (clause.free & (goal.free if plain else opaque) != set())
        return not reached.isdisjoint(unknowns(clause))

    return [clause for clause in reversed(ctx.clauses) if goal is FALSE or bears(clause)]
