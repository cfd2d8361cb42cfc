"""Tests a goal at sample points before time is spent on it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import permutations

from ..kernel.terms import FALSE, ZERO, Term, lt, make
from .algebra import atoms, cached, linear_in, monomials, negated, normal, operators
from .build import Node
from .context import Context, Fact
from .numeric import ELEMENTARY, Column, Points, unknowns
from .region import Constraint, Region

SAMPLES = 28
MORE_SAMPLES = 280
MAX_IMPLIED = 12
NOISE = 1e-20  # a point may lie this far outside a fact that rounding cannot decide


@cached
def _slope_sign(polynomial: Term, unknown: Term) -> tuple[int, tuple[Term, ...]]:
    """The sign of the slope in an unknown, or 0, and the conditions under which it is that."""
    solved = linear_in(polynomial, unknown)
    terms = monomials(solved[0]) if solved else {}
    signs = {1 if coefficient > 0 else -1 for coefficient in terms.values()}
    conditions = tuple(lt(ZERO, atom) for monomial in terms for atom, _ in monomial)
    return (signs.pop(), conditions) if len(signs) == 1 else (0, ())


def _direction(ctx: Context, fact: Fact, unknown: Term) -> int:
    """1 if the fact holds for all large values of the unknown, -1 for all small ones, else 0."""
    if fact.relation not in ("lt", "le"):
        return 0
    sign, conditions = _slope_sign(fact.polynomial, unknown)
    return sign if all(map(ctx.recall, conditions)) else 0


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
            if unknown not in wanted and {_direction(ctx, f, unknown) for f in own} in ({1}, {-1})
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


def region(ctx: Context, *terms: Term) -> Region:
    facts, reached = connected(ctx, terms)
    constraints = [Constraint(fact.polynomial, fact.relation) for fact in facts]
    return Region(constraints, reached, [u for u in reached if is_whole(ctx, u)])


class Sample:
    """A few points of a region, and many more that are drawn only for a stubborn goal."""

    def __init__(self, region: Region) -> None:
        self.region, self.few = region, region.sample(SAMPLES)

    @cached_property
    def many(self) -> Points:
        return self.region.sample(MORE_SAMPLES, seed=1)

    def survives(self, term: Term) -> bool:
        """A point that shows a term negative joins the few, to stop similar goals early."""
        row = next((row for row, x in enumerate(self.many.values(term)) if x < -NOISE), None)
        if row is not None and self.few.count < 3 * SAMPLES:
            columns = {
                u: [*self.few.columns[u], self.many.columns[u][row]] for u in self.region.unknowns
            }
            self.few = Points(self.few.count + 1, columns)
        return row is None


def sample_for(ctx: Context, *terms: Term) -> Sample:
    wanted = frozenset(u for term in terms for u in unknowns(term))
    sample: Sample | None = ctx.memo.get(wanted)
    if sample is None:
        facts, reached = connected(ctx, terms)
        key = (
            frozenset((fact.polynomial, fact.relation) for fact in facts),
            frozenset((u, is_whole(ctx, u)) for u in reached),
        )
        if key not in ctx.search.regions:
            ctx.search.tick(3)
            ctx.search.regions[key] = Sample(region(ctx, *terms))
        ctx.memo[wanted] = sample = ctx.search.regions[key]
    return sample


def samples(ctx: Context, *terms: Term) -> Points:
    """Points at which the facts hold and the terms can be worked out. There may be none."""
    return sample_for(ctx, *terms).few


def may_be_empty(ctx: Context) -> bool:
    """Whether sampling finds no point for what the latest assumption brought."""
    facts = [fact for fact in ctx.facts.values() if not fact.implied]
    news = [fact for fact in facts if ctx.latest in fact.proof.needs] if ctx.latest else facts
    return not samples(ctx, *[fact.polynomial for fact in news]).count


def values(ctx: Context, term: Term) -> Column:
    return samples(ctx, term).values(term)


def escapes(ctx: Context, polynomial: Term) -> bool:
    """Whether some unknown is free to make a polynomial negative, which spares sampling."""
    for unknown in atoms(polynomial):
        solved = linear_in(polynomial, unknown) if unknowns(unknown) == (unknown,) else None
        if solved and solved[0].op == "num" and unknown.op != "if":
            own = [
                f for f in ctx.facts.values() if not f.implied and unknown in unknowns(f.polynomial)
            ]
            if all(_direction(ctx, fact, unknown) * solved[0].value < 0 for fact in own):
                return True
    return False


def plausible(ctx: Context, term: Term, strict: bool = False) -> bool:
    """Whether no sample speaks against `0 <= term`, or `0 < term`."""
    return not any(x <= 0 if strict else x < 0 for x in values(ctx, term))


def promising(ctx: Context, term: Term, strict: bool = False) -> bool:
    """Plausible, and with a value at most samples."""
    column = values(ctx, term)
    return plausible(ctx, term, strict) and 2 * sum(x.is_finite() for x in column) >= len(column)


def is_polynomial(term: Term) -> bool:
    return term.op != "div" and normal(term) is term


def likely_signs(ctx: Context, term: Term) -> list[int]:
    """Those of 1 and -1 that may be the term's weak sign everywhere."""
    if is_polynomial(term) and escapes(ctx, term) and escapes(ctx, negated(term)):
        return []
    column = values(ctx, term)
    return [1] * (not any(x < 0 for x in column)) + [-1] * (not any(x > 0 for x in column))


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
