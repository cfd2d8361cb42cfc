"""Sums of squares, times products of facts, plus multiples of equations.

A semidefinite solver finds the Gram matrices. Where the goal is tight they are singular, so the
basis is cut down to their range and the program is solved again, until rounding keeps them valid.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations, combinations_with_replacement
from math import comb, prod, sqrt
from operator import add
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat, fmpq_mpoly

from ...clock import remaining
from ...kernel.field import Field
from ...kernel.native import screened
from ...kernel.terms import FALSE, MINUS_ONE, ONE, Term, num
from ..core.comparisons import Goal
from ..core.context import Context, Part
from ..core.looking import may_be_empty
from ..core.ranges import bound, extent
from ..core.relevance import connected, relevant
from ..numeric.rationals import simplest_between
from ..symbolic import build
from ..symbolic.algebra import atoms, from_polynomial, normal, to_polynomial
from ..symbolic.build import Node
from ..symbolic.unknowns import unknowns
from .coefficients import is_positive

MAX_BASIS = 36
MAX_UNKNOWNS = 1_200
MAX_ATOMS = 8
REDUCTIONS = 4
LEAST_DEPTH = 4
Known = tuple[fmpq_mpoly, tuple[Node, ...]]  # the product of some facts
Exponents = tuple[int, ...]


class Block(NamedTuple):
    """A product of facts, times a sum of squares of combinations of the basis."""

    known: Known
    basis: list[fmpq_mpoly]

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]


class Program(NamedTuple):
    target: fmpq_mpoly
    blocks: list[Block]
    multiples: list[tuple[Known, fmpq_mpoly]]  # an equation and a monomial

    def columns(self) -> list[dict[Any, fmpq]]:
        found = [known[0] * monomial for known, monomial in self.multiples]
        for block in self.blocks:
            basis, factor = block.basis, block.known[0]
            found += [factor * basis[i] * basis[j] * (1 + (i < j)) for i, j in block.places]
        return [column.to_dict() for column in found]

    def matrices(self, weights: list[Any]) -> Iterator[list[list[Any]]]:
        entries = iter(weights[len(self.multiples) :])
        for block in self.blocks:
            matrix = [[0] * len(block.basis) for _ in block.basis]
            for i, j in block.places:
                matrix[i][j] = matrix[j][i] = next(entries)
            yield matrix


def _exact_weights(
    columns: list[dict[Exponents, fmpq]], target: dict[Exponents, fmpq], guesses: list[float]
) -> list[fmpq] | None:
    """A solution near the guesses: those that the equations leave free are rounded."""
    rows = list(dict.fromkeys([*target, *[m for column in columns for m in column]]))
    entries = [column.get(m, 0) for m in rows for column in (*columns, target)]
    bits = max((c.height_bits() for part in (*columns, target) for c in part.values()), default=0)
    quick = min(len(rows), len(columns)) * bits < 10_000
    matrix, independent = screened(fmpq_mat(len(rows), len(columns) + 1, entries).rref, quick)
    exact = [fmpq(*guess.as_integer_ratio()) for guess in guesses]
    weights = [simplest_between(x - abs(x) / 10**9, x + abs(x) / 10**9) for x in exact]
    for row in matrix.tolist()[:independent]:
        pivot = next(index for index, entry in enumerate(row) if entry)
        if pivot == len(columns):
            return None
        others = zip(row[pivot + 1 : -1], weights[pivot + 1 :], strict=True)
        weights[pivot] = row[-1] - sum((entry * weight for entry, weight in others), fmpq(0))
    return weights


def _solved(program: Program, columns: list[dict[Any, fmpq]]) -> list[float] | None:
    """With no objective, an interior-point method ends at matrices of the greatest rank."""
    import clarabel
    from scipy.sparse import csc_matrix

    target = program.target.to_dict()
    rows = {m: i for i, m in enumerate(dict.fromkeys(m for c in (target, *columns) for m in c))}
    scale = max(abs(c) for c in target.values())
    entries = [
        (float(c), rows[m], k) for k, column in enumerate(columns) for m, c in column.items()
    ]
    places = [place for block in program.blocks for place in block.places]
    for k, (i, j) in enumerate(places):
        entries.append((-sqrt(1 + (i < j)), len(rows) + k, len(program.multiples) + k))
    values, *indices = zip(*entries, strict=True)
    count, settings = len(columns), clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
    settings.time_limit = remaining()
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-10
    cones = [clarabel.PSDTriangleConeT(len(block.basis)) for block in program.blocks]
    solution = clarabel.DefaultSolver(
        csc_matrix((count, count)),
        [0.0] * count,
        csc_matrix((values, indices), shape=(len(rows) + len(places), count)),
        [float(target.get(m, 0) / scale) for m in rows] + [0.0] * len(places),
        [clarabel.ZeroConeT(len(rows)), *cones],
        settings,
    ).solve()
    if "Infeasible" in str(solution.status) or not solution.r_prim < 1e-5:
        return None
    return [x * float(scale) for x in solution.x]


def _squares(matrix: list[list[fmpq]], basis: list[fmpq_mpoly]) -> list[Any] | None:
    """(weight, polynomial) pairs, by completing squares exactly. None if there are none."""
    found = []
    for k, row in enumerate(matrix):
        if row[k] < 0 or (row[k] == 0 and any(row[k:])):
            return None
        if row[k]:
            found.append((row[k], sum(basis[j] * (row[j] / row[k]) for j in range(k, len(row)))))
            for i in range(k + 1, len(row)):
                ratio = row[i] / row[k]
                matrix[i] = [a - ratio * b for a, b in zip(matrix[i], row, strict=True)]
    return found


def _parts(program: Program, weights: list[fmpq], names: tuple[Term, ...]) -> list[Part] | None:
    parts: list[Part] = [
        (from_polynomial(monomial * weight, names), known[1], [])
        for (known, monomial), weight in zip(program.multiples, weights, strict=False)
        if weight
    ]
    for block, matrix in zip(program.blocks, program.matrices(weights), strict=True):
        squares = _squares(matrix, block.basis)
        if squares is None:
            return None
        for weight, root in squares:
            square = num(weight) * from_polynomial(root, names) ** 2
            parts.append((normal(square) if root.is_constant() else square, block.known[1], []))
    return parts


def _reduced(block: Block, matrix: list[list[float]], least: float) -> Block:
    """With a basis of simple rational vectors for the matrix's range."""
    import numpy

    values, vectors = numpy.linalg.eigh(numpy.array(matrix))
    rows = vectors[:, values > least].T
    if len(rows) == len(block.basis):
        return block
    for k in range(len(rows)):
        sizes = abs(rows[k])
        pivot = int(numpy.argmax(sizes > sizes.max() / 2))
        row = rows[k] / rows[k, pivot]
        rows = rows - numpy.outer(rows[:, pivot], row)
        rows[k] = row

    def simple(x: float) -> fmpq:
        middle, margin = fmpq(*x.as_integer_ratio()), fmpq(1, 1_000)
        return simplest_between(middle - margin, middle + margin)

    combined = [zip(block.basis, row, strict=True) for row in rows.tolist()]
    return Block(block.known, [reduce(add, (b * simple(x) for b, x in row)) for row in combined])


def _certificate(ctx: Context, program: Program, names: tuple[Term, ...]) -> list[Part] | None:
    for _ in range(REDUCTIONS):
        count = len(program.multiples) + sum(len(block.places) for block in program.blocks)
        ctx.search.tick(10 + min(count, MAX_UNKNOWNS) // 5)
        if not 0 < count <= MAX_UNKNOWNS:
            return None
        columns = program.columns()
        if any(c.height_bits() > 200 for c in program.target.coeffs()):
            return None
        guesses = _solved(program, columns)
        if guesses is None:
            return None
        least = 1e-6 * max(map(abs, guesses))
        matrices = zip(program.blocks, program.matrices(guesses), strict=True)
        blocks = [_reduced(block, matrix, least) for block, matrix in matrices]
        for unit in (1, 2**6, 2**14, 2**26):
            rounded = [round(guess * unit) / unit for guess in guesses]
            weights = _exact_weights(columns, program.target.to_dict(), rounded)
            if weights is None:
                return None
            if parts := _parts(program, weights, names):
                return parts
        if all(new is old for new, old in zip(blocks, program.blocks, strict=True)):
            return None
        program = program._replace(blocks=[block for block in blocks if block.basis])
    return None


def _without_idle(program: Program) -> Program:
    """A monomial whose square nothing else can match or cancel occurs in no square."""
    plain, *others = program.blocks
    reached = {m for c in program._replace(blocks=others).columns() for m in c}
    reached.update(program.target.monoms())
    basis = plain.basis
    while True:
        mixed = reached | {(a * b).monoms()[0] for a, b in combinations(basis, 2)}
        kept = [m for m in basis if (m * m).monoms()[0] in mixed]
        if len(kept) == len(basis):
            return program._replace(blocks=[Block(plain.known, kept)] * bool(kept) + others)
        basis = kept


def _program(field: Field, target: fmpq_mpoly, facts: list[Known], degree: int) -> Program:
    def monomials(limit: int) -> list[fmpq_mpoly]:
        factors = combinations_with_replacement([*field.ring.gens(), field.one], max(limit, 0))
        return [prod(chosen, start=field.one) for chosen in factors] if limit >= 0 else []

    equations = [fact for fact in facts if fact[1][0].conclusion.op == "eq"]
    signs = [fact for fact in facts if fact[1][0].conclusion.op != "eq"]
    blocks = []
    for count in range(4 if len(signs) <= 6 else 3):
        for chosen in combinations(signs, count):
            factor = prod((fact[0] for fact in chosen), start=field.one)
            if basis := monomials((degree - int(factor.total_degree())) // 2):
                blocks.append(Block((factor, tuple(fact[1][0] for fact in chosen)), basis))
    multiples = [(e, m) for e in equations for m in monomials(degree - int(e[0].total_degree()))]
    return _without_idle(Program(target, blocks, multiples))


def _known(ctx: Context, polynomial: Term) -> tuple[list[Node], tuple[Term, ...]]:
    """Proofs of the facts that bear on a polynomial, and the atoms of them all."""
    facts = relevant(ctx, polynomial) if unknowns(polynomial) else list(ctx.facts.values())
    facts = [fact for fact in facts if fact.relation != "ne"]
    terms = [polynomial, *[fact.polynomial for fact in facts if not fact.implied]]
    names = dict.fromkeys(atom for term in terms for atom in atoms(term))
    proofs = []
    for atom in list(names):
        if atom.op == "sqrt":
            root = build.part(ctx.apply("sqrt", x=atom.args[0]), 1)
            proofs.append(root)
            names.update(dict.fromkeys(atoms(atom.args[0])))
        for side, end in enumerate(extent(ctx, atom) if not unknowns(atom) else ()):
            proofs += [bound(ctx, atom, end, side)] if end and atom.op != "sqrt" else []
    proofs += [fact.proof for fact in facts if names.keys() >= set(atoms(fact.polynomial))]
    return proofs, tuple(names)


def _by_programs(ctx: Context, claim: Term, polynomial: Term) -> Node | None:
    proofs, names = _known(ctx, polynomial)
    if not 0 < len(names) <= MAX_ATOMS or any(u.op != "var" for n in names for u in unknowns(n)):
        return None
    field = Field(list(names))
    gaps = [field.value(proof.conclusion.args[1] - proof.conclusion.args[0]) for proof in proofs]
    facts: list[Known] = [
        (gap[0], (p,)) for gap, p in zip(gaps, proofs, strict=True) if gap[1].is_one()
    ]
    target = field.value(polynomial)[0]
    lowest = max(int(p.total_degree()) for p in (target, *[fact[0] for fact in facts]))
    if lowest < 2 or any(c.height_bits() > 200 for fact in facts for c in fact[0].coeffs()):
        return None
    for degree in range(lowest, lowest + 1 + (min(ctx.search.depth // 3, 3) if facts else 0)):
        key = ("squares", claim, degree, len(facts))
        if key in ctx.memo or comb(len(names) + degree // 2, len(names)) > 3 * MAX_BASIS:
            continue
        program = _program(field, target, facts, degree)
        small = all(len(block.basis) <= MAX_BASIS for block in program.blocks)
        parts = _certificate(ctx, program, names) if small else None
        ctx.memo[key] = True
        parts = parts and parts + [(ONE, [], [])] * (claim is FALSE)
        if parts and (claim.op == "le" or any(map(is_positive, parts))):
            return ctx.combine(claim, *parts)
    ctx.search.cut_off |= ctx.search.depth < 9
    return None


def by_squares(ctx: Context, goal: Goal) -> Node | None:
    varying = [atom for atom in atoms(goal.polynomial) if unknowns(atom)]
    if any(atom.op not in ("var", "sqrt", "sin", "cos") for atom in varying):
        return None
    return _by_programs(ctx, goal.formula, goal.polynomial)


def by_squares_on_a_quadric(ctx: Context, goal: Goal) -> Node | None:
    """A small program comes early where facts of degree two leave other methods little to use."""
    terms = [goal.polynomial, *[fact.polynomial for fact in connected(ctx, [goal.polynomial])[0]]]
    if any(atom.op != "var" for term in terms for atom in atoms(term)):
        return None
    degrees = [to_polynomial(term).total_degree() for term in terms]
    return by_squares(ctx, goal) if max(degrees) == 2 and 2 in degrees[1:] else None


def contradiction_by_squares(ctx: Context, goal: Term) -> Node | None:
    hopeless = ctx.search.asking or ctx.search.plain or not may_be_empty(ctx)
    if ctx.search.depth < LEAST_DEPTH:
        ctx.search.cut_off = True
        return None
    return None if hopeless else _by_programs(ctx, goal, MINUS_ONE)
