"""Linear programming over facts, times monomials of known sign.

In a large program floats find which products to use; their weights are then solved for exactly.
"""

from itertools import accumulate
from typing import NamedTuple

from flint import fmpq

from ...clock import remaining
from ...kernel.terms import FALSE, ONE, ZERO, Term, num
from ..core.comparisons import Goal
from ..core.context import Context, Fact, Part
from ..core.looking import may_be_empty
from ..core.ranges import bound, extent, with_sign
from ..core.relevance import connected, is_entangled, relevant
from ..core.signs import is_strict, nonnegative
from ..symbolic.algebra import Monomial, atoms, is_linear, monomials, normal, product, rank, scaled
from ..symbolic.build import Node
from ..symbolic.unknowns import is_arithmetic, unknowns
from .simplex import Vector, combination, usable

MAX_COLUMNS = 400
MAX_EXACT_COLUMNS = 150
ROUNDS = 3
_STRICT = "strict"


class Column(NamedTuple):
    entries: dict[Monomial, fmpq]
    part: Part
    free: bool  # a multiple of an equation, whose weight may be negative

    @property
    def strict(self) -> bool:
        return not self.free and self.part[0].op == "num" and all(map(is_strict, self.part[1]))


def times(a: Monomial, b: Monomial, power: int = 1) -> Monomial:
    exponents = dict(a)
    for atom, n in b:
        exponents[atom] = exponents.get(atom, 0) + power * n
    ordered = sorted(exponents.items(), key=lambda item: rank(item[0]), reverse=True)
    return tuple(item for item in ordered if item[1])


class Columns:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.signs: dict[Term, tuple[int, Node] | None] = {}
        self.found: dict[object, Column] = {}

    def sign(self, atom: Term) -> tuple[int, Node] | None:
        if atom not in self.signs:
            self.signs[atom] = None
            for side, end in enumerate(
                (with_sign if is_arithmetic(atom) else extent)(self.ctx, atom)
            ):
                if end and (end.value <= 0 if side else end.value >= 0):
                    signed = -atom if side else atom
                    gap = bound(self.ctx, atom, end, side)
                    claim = nonnegative(normal(signed), is_strict(gap) or bool(end.value))
                    rest: list[Part] = [(num(abs(end.value)), [], [])] * bool(end.value)
                    self.signs[atom] = (
                        1 - 2 * side,
                        self.ctx.combine(claim, (ONE, [gap], []), *rest),
                    )
        return self.signs[atom]

    def add(
        self, proofs: tuple[Node, ...], polynomial: Term, multiplier: Monomial
    ) -> list[Monomial]:
        """The product of some facts and a monomial. Returns its monomials, if it is of use."""
        if (proofs, multiplier) in self.found or len(self.found) >= MAX_COLUMNS:
            return []
        free = any(proof.conclusion.op == "eq" for proof in proofs)
        direction, weight, above, below = 1, list[Term](), list(proofs), list[Node]()
        for atom, n in multiplier:
            sign = None if free and n > 0 else self.sign(atom)
            if sign and (n > 0 or is_strict(sign[1])):
                direction *= sign[0] ** (n % 2)
                (above if n > 0 else below).extend([sign[1]] * abs(n))
            elif n > 0 and (free or n % 2 == 0):
                weight.append(atom**n)
            else:
                return []
        entries = {times(m, multiplier): c * direction for m, c in monomials(polynomial).items()}
        self.found[proofs, multiplier] = Column(entries, (product(weight), above, below), free)
        return list(entries)


def _usable_facts(ctx: Context, polynomial: Term) -> list[tuple[Term, Node]]:
    """The facts that share atoms with the goal, directly or not, and numeric bounds on those."""
    known = relevant(ctx, polynomial) if atoms(polynomial) else ctx.facts.values()
    waiting = [fact for fact in known if fact.relation != "ne"]
    reached = dict.fromkeys(
        a
        for t in ([polynomial] if atoms(polynomial) else [f.polynomial for f in waiting])
        for a in atoms(t)
    )
    found: list[Fact] = []
    while near := [
        f for f in waiting if any(a in reached and unknowns(a) for a in atoms(f.polynomial))
    ]:
        found += near
        reached.update(dict.fromkeys(a for fact in near for a in atoms(fact.polynomial)))
        waiting = [fact for fact in waiting if not any(fact is other for other in near)]
    usable = [(fact.polynomial, fact.proof) for fact in found]
    if not any(len(atoms(p)) > 1 or len(monomials(p)) > 2 for p, _ in usable) and atoms(polynomial):
        return []
    for atom in reached:
        for side, end in enumerate(extent(ctx, atom)):
            if end is not None and end.proof is None:
                proof = bound(ctx, atom, end, side)
                usable.append((proof.conclusion.args[1], proof))
    return usable


def _generate(
    ctx: Context, polynomial: Term, facts: list[tuple[Term, Node]], rounds: int
) -> list[Column]:
    columns = Columns(ctx)
    columns.add((), ONE, ())
    seen = dict.fromkeys(monomials(polynomial))
    for gap, proof in facts:
        seen.update(dict.fromkeys(columns.add((proof,), gap, ())))
    frontier = list(monomials(polynomial)) or list(seen)
    for _ in range(rounds):
        new = []
        for target in frontier:
            for gap, proof in facts:
                for monomial in monomials(gap):
                    if monomial and dict(target).get(monomial[0][0], 0) >= monomial[0][1]:
                        new += columns.add((proof,), gap, times(target, monomial, -1))
        frontier = [monomial for monomial in dict.fromkeys(new) if monomial not in seen]
        seen.update(dict.fromkeys(frontier))
    for monomial in seen if rounds else ():
        columns.add((), ONE, monomial)
    return list(columns.found.values())


def _float_weights(columns: list[Vector], target: Vector, costs: list[int]) -> list[float]:
    import highspy

    rows = {row: i for i, row in enumerate(dict.fromkeys(m for c in columns for m in c))}
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(columns), len(rows)
    program.col_cost_ = list(map(float, costs))
    program.col_lower_ = [0.0] * len(columns)
    program.col_upper_ = [highspy.kHighsInf] * len(columns)
    program.row_lower_ = program.row_upper_ = [float(target.get(row, 0)) for row in rows]
    program.a_matrix_.start_ = list(accumulate(map(len, columns), initial=0))
    program.a_matrix_.index_ = [rows[row] for column in columns for row in column]
    program.a_matrix_.value_ = [float(entry) for column in columns for entry in column.values()]
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("presolve", "off")
    solver.setOptionValue("time_limit", remaining())
    solver.passModel(program)
    solver.run()
    solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return list(solver.getSolution().col_value) if solved else []


def _weights(vectors: list[Vector], target: Vector, costs: list[int]) -> dict[int, fmpq] | None:
    kept = usable(vectors, target)
    if kept is None:
        return None
    if len(kept) > MAX_EXACT_COLUMNS:
        if any(entry.height_bits() > 900 for i in kept for entry in vectors[i].values()):
            return None
        guesses = _float_weights([vectors[i] for i in kept], target, [costs[i] for i in kept])
        kept = [index for index, guess in zip(kept, guesses, strict=False) if guess > 1e-11]
    kept.sort(key=costs.__getitem__)
    found = combination([vectors[index] for index in kept], target)
    return found and {kept[place]: weight for place, weight in found.items()}


def solve(ctx: Context, claim: Term, polynomial: Term, columns: list[Column]) -> Node | None:
    ctx.search.tick(5 + len(columns) // 10)
    signed = [(c, sign) for c in columns for sign in ((1, -1) if c.free else (1,))]
    vectors: list[Vector] = [
        {m: entry * sign for m, entry in c.entries.items()} for c, sign in signed
    ]
    target: Vector = monomials(polynomial)
    costs = [len(column.part[1]) * (not column.free) for column, _ in signed]
    if claim.op != "le":  # some multiple of the goal has strict parts of weight 1 or more
        pairs = zip(vectors, signed, strict=True)
        vectors = [{**v, _STRICT: fmpq(1)} if c.strict else v for v, (c, _) in pairs]
        vectors += [{_STRICT: fmpq(-1)}, {m: -entry for m, entry in target.items()}]
        target, costs = {**target, _STRICT: fmpq(1)}, [*costs, 0, 0]
    weights = _weights(vectors, target, costs)
    if not weights:
        return None
    multiple, parts = 1 + weights.get(len(signed) + 1, fmpq(0)), []
    for index, (column, sign) in enumerate(signed):
        if index in weights:
            weight, factor = num(weights[index] * sign / multiple), column.part[0]
            parts.append((scaled(factor, weight), *column.part[1:]))
    return ctx.combine(claim, *parts)


def _by_programs(ctx: Context, claim: Term, polynomial: Term, large: bool = True) -> Node | None:
    facts = _usable_facts(ctx, polynomial)
    linear = all(map(is_linear, [polynomial, *[gap for gap, _ in facts]]))
    for rounds in (0,) if linear else (1, ROUNDS) if facts else ():
        if rounds > 1 and (not large or ctx.search.depth + ctx.search.free_steps < 1):
            ctx.search.cut_off = True
            break
        key = ("program", claim, rounds, len(facts))
        if key not in ctx.memo:
            ctx.memo[key] = True
            proof = (
                solve(ctx, claim, polynomial, _generate(ctx, polynomial, facts, rounds))
                if facts
                else None
            )
            if proof is not None:
                return proof
    return None


def by_chained_facts(ctx: Context, goal: Goal) -> Node | None:
    """A linear program comes first where many facts would have to be chained one by one."""
    return by_linear_program(ctx, goal) if is_entangled(ctx, goal.polynomial) else None


def by_linear_facts(ctx: Context, goal: Goal) -> Node | None:
    """A long chain of linear facts, at a cost that a side question can bear."""
    if not is_linear(goal.polynomial) or not is_entangled(ctx, goal.polynomial):
        return None
    facts = [f for f in connected(ctx, [goal.polynomial])[0] if f.relation != "ne"]
    usable = [(fact.polynomial, fact.proof) for fact in facts if is_linear(fact.polynomial)]
    return solve(ctx, goal.formula, goal.polynomial, _generate(ctx, goal.polynomial, usable, 0))


def by_equations(ctx: Context, goal: Goal) -> Node | None:
    """Multiples of an equation that fixes no variable, before its variables are changed."""
    facts = connected(ctx, [goal.polynomial])[0]
    if not any(fact.relation == "eq" for fact in facts):
        return None
    return _by_programs(ctx, goal.formula, goal.polynomial, large=False)


def by_linear_program(ctx: Context, goal: Goal) -> Node | None:
    return _by_programs(ctx, goal.formula, goal.polynomial)


def contradiction_by_linear_program(ctx: Context, goal: Term) -> Node | None:
    return None if ctx.search.asking or not may_be_empty(ctx) else _by_programs(ctx, FALSE, ZERO)
