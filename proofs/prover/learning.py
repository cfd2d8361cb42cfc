"""Files a proved formula in a context, in the form in which the methods look for it."""

from contextlib import suppress

from ..kernel.errors import Rejected
from ..kernel.terms import FALSE, MINUS_ONE, ONE, ZERO, Term, eq, le, lt, make, not_, num
from .binders.sets import consequences
from .core.context import Context, Fact, Part
from .core.properties import describe
from .core.relevance import is_integral, is_whole
from .core.search import OutOfWork
from .core.signs import sign_of, signed, strip, to_stripped
from .core.simplifier import COSTLY, simplify_arguments
from .methods.divisibility import refute_fraction
from .symbolic import build
from .symbolic.algebra import (
    atoms,
    coefficients,
    factors,
    linear_in,
    local_parts,
    monomial_term,
    monomials,
    negated,
    normal,
    parts,
)
from .symbolic.build import Node, Stuck, denial, logic
from .symbolic.connectives import conjuncts, disjuncts, plainest
from .symbolic.unknowns import is_arithmetic, unknowns


def learn(ctx: Context, proof: Node, implied: bool) -> None:
    if proof.conclusion in ctx.done:
        return
    ctx.done.add(proof.conclusion)
    try:
        _file(ctx, proof, implied)
    except OutOfWork:
        ctx.done.discard(proof.conclusion)  # so that an attempt with more work can finish it
        raise


def _file(ctx: Context, proof: Node, implied: bool) -> None:
    ctx.remember(proof)
    proof = ctx.remember(logic(plainest(proof.conclusion), proof))
    formula = proof.conclusion
    core = formula.args[0] if formula.op == "not" else formula
    if (pieces := conjuncts(formula)) is not None:
        for piece in pieces:
            learn(ctx, logic(piece, proof), implied)
    elif formula.op == "forall" and not formula.args[0].loose:
        learn(ctx, build.specialize(proof, ZERO), implied)
    elif formula.op == "forall":
        ctx.universals[formula] = proof
    elif disjuncts(formula) is not None or core.op == "forall":
        if not implied:
            ctx.clauses[formula] = proof
    else:
        with suppress(Stuck, Rejected):
            simple, equations = simplify_arguments(ctx, core)
            restated = build.rewrite(simple if core is formula else not_(simple), proof, *equations)
            if core.op in ("lt", "le", "eq"):
                _learn_comparison(ctx, restated, simple, implied)
            else:
                _learn_statement(ctx, ctx.remember(restated))


def _learn_statement(ctx: Context, proof: Node) -> None:
    formula = proof.conclusion
    ctx.statements[formula] = proof
    ctx.memo.clear()
    opposite = ctx.recall(denial(formula))
    if opposite is not None:
        ctx.remember(logic(FALSE, proof, opposite))
    for consequence in consequences(ctx, proof):
        ctx.learn(consequence)
    if formula.op == "integer":
        refute_fraction(ctx, proof)
        for fact in list(ctx.facts.values()):
            if formula.args[0] in atoms(fact.polynomial):
                _round(ctx, fact)


def _learn_comparison(ctx: Context, proof: Node, comparison: Term, implied: bool) -> None:
    left, right = comparison.args
    gap = normal(right - left)
    simple, equation = ctx.simplify(gap)
    if proof.conclusion.op == "not":
        _learn_nonzero(ctx, proof, gap, implied)
        return
    proof = ctx.restate(make(comparison.op, ZERO, gap), proof)
    proof = build.rewrite(make(comparison.op, ZERO, simple), proof, equation)
    stripped = strip(ctx, simple)
    polynomial, relation = stripped.rest, comparison.op
    proof = to_stripped(ctx, make(relation, ZERO, polynomial), stripped, proof)
    if polynomial.op == "num":
        _learn_constant(ctx, proof)
    elif relation != "eq" or not _solve(ctx, proof, left):
        add_fact(ctx, Fact(polynomial, relation, proof, implied))


def _learn_constant(ctx: Context, proof: Node) -> None:
    relation, value = proof.conclusion.op, proof.conclusion.args[1].value
    if relation == "eq" and value:
        ctx.remember(ctx.combine(FALSE, (ONE, [], []), (num(-1 / value), [proof], [])))
    elif value < 0:
        ctx.remember(ctx.combine(FALSE, (num(-value), [], []), (ONE, [proof], [])))
    elif relation == "lt" and not value:
        ctx.remember(ctx.restate(FALSE, proof))


def _learn_nonzero(ctx: Context, proof: Node, gap: Term, implied: bool) -> None:
    """Each factor above the line of a nonzero gap is nonzero."""
    if gap is ZERO:
        ctx.remember(ctx.restate(FALSE, proof))
    power = 2 if proof.conclusion.op == "not" else 1
    for factor in [factor for factor, n in factors(gap)[1] if n > 0]:
        claim = not_(eq(ZERO, factor))
        if claim is not proof.conclusion:
            cancelling: Part = (normal(-(gap**power) / factor), [build.assume(claim.args[0])], [])
            absurdity = ctx.combine(FALSE, (ONE, [proof], []), cancelling)
        nonzero = proof if claim is proof.conclusion else build.by_contradiction(claim, absurdity)
        add_fact(ctx, Fact(factor, "ne", nonzero, implied))


def add_fact(ctx: Context, fact: Fact) -> None:
    polynomial, relation, proof, implied = fact
    known = ctx.facts.get((polynomial, relation))
    if known and (implied or not known.implied):
        return
    ctx.facts[polynomial, relation] = fact
    ctx.remember(proof)
    ctx.ranges.clear()
    if not implied:
        ctx.memo.clear()
        describe(ctx, polynomial, elementary_only=True)
    pieces = factors(polynomial)[1]
    if relation == "lt" and (len(pieces) > 1 or pieces[0][1] > 1):
        _learn_nonzero(ctx, proof, polynomial, True)
    if relation == "le":
        _meet(ctx, fact)
    if relation == "ne":
        for side in (polynomial, negated(polynomial)):
            if (side, "le") in ctx.facts:
                _meet(ctx, ctx.facts[side, "le"])
    if relation in ("eq", "ne"):
        _cancel(ctx)
    if relation == "eq":
        _squared(ctx, fact)
    if relation in ("lt", "le"):
        _round(ctx, fact)
        _below_maximum(ctx, fact)
        _between_roots(ctx, fact)
        _odd_power(ctx, fact)
        _in_logarithms(ctx, fact)


def _cancel(ctx: Context) -> None:
    """An equation does not need a factor that is not zero."""
    for key, fact in list(ctx.facts.items()):
        pieces = factors(fact.polynomial)[1] if fact.relation == "eq" else ()
        for piece, _ in pieces if len(pieces) > 1 else ():
            if (nonzero := ctx.recall(not_(eq(ZERO, piece)))) and ctx.facts.pop(key, None):
                claim = eq(ZERO, normal(fact.polynomial / piece))
                ctx.learn(ctx.combine(claim, (piece, [fact.proof], [nonzero])), fact.implied)


def _squared(ctx: Context, fact: Fact) -> None:
    """An equation that gives the value of its only root gives that of the radicand too."""
    roots = [atom for atom in local_parts(fact.polynomial) if atom.op == "sqrt" and unknowns(atom)]
    solved = len(roots) == 1 and not ctx.search.plain and linear_in(fact.polynomial, roots[0])
    if solved and solved[0].op == "num" and not unknowns(solved[1]):
        (root,), value = roots, solved[1]
        with suppress(Stuck):
            square = build.part(ctx.apply("sqrt", x=root.args[0]), 1)
            known: Part = (-(root + value) / solved[0], [fact.proof], [])
            claim = eq(root.args[0], value**2)
            ctx.learn(ctx.combine(claim, known, (MINUS_ONE, [square], [])), fact.implied)


def _meet(ctx: Context, fact: Fact) -> None:
    """A weak inequality is an equation if its reverse holds, and strict if it is not tight."""
    polynomial, opposite = fact.polynomial, negated(fact.polynomial)
    reverse = ctx.facts.get((opposite, "le"))
    nonzero = ctx.facts.get((polynomial, "ne")) or ctx.facts.get((opposite, "ne"))
    at_most = le(polynomial, ZERO)
    if reverse or nonzero:
        upper = ctx.restate(at_most, reverse.proof) if reverse else build.assume(at_most)
        tight = ctx.apply("antisymmetry", fact.proof, upper, a=ZERO, b=polynomial)
        if nonzero and not reverse:
            absurdity = ctx.combine(FALSE, (ONE, [nonzero.proof], []), (opposite, [tight], []))
            tight = build.by_contradiction(lt(ZERO, polynomial), absurdity)
        ctx.learn(tight, fact.implied and (reverse or nonzero or fact).implied)


def _round(ctx: Context, fact: Fact) -> None:
    """An integer that is above a number is at least the next integer."""
    polynomial = fact.polynomial
    whole = all(is_integral(ctx, atom) for atom in atoms(polynomial))
    if fact.relation not in ("lt", "le") or not whole:
        return
    constant = monomials(polynomial).get((), ZERO.value)
    scale = abs(factors(normal(polynomial - num(constant)))[0])
    varying, threshold = normal((polynomial - num(constant)) / num(scale)), -constant / scale
    least = threshold.floor() + 1 if fact.relation == "lt" else threshold.ceil()
    if least != threshold:
        shifted, room = normal(varying - num(int(least) - 1)), threshold - (least - 1)
        pieces: list[Part] = [
            (num(1 / scale), [fact.proof], []),
            *[(num(room), [], [])] * bool(room),
        ]
        with suppress(Stuck):
            ctx.learn(ctx.apply("discrete", ctx.combine(lt(ZERO, shifted), *pieces), n=shifted))


def _below_maximum(ctx: Context, fact: Fact) -> None:
    """What lies above a maximum lies above both of its arguments."""
    for atom in atoms(fact.polynomial):
        found = coefficients(fact.polynomial, atom) if atom.op == "max" else ()
        sign = sign_of(ctx, found[1], strict=False) if len(found) == 2 else None
        if sign and sign[0] < 0:
            both = ctx.apply("max_bounds", a=atom.args[0], b=atom.args[1])
            if not fact.implied:
                ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
            for index, argument in enumerate(atom.args):
                claim = make(fact.relation, ZERO, found[0] + found[1] * argument)
                gain: Part = (ONE, [sign[1], build.part(both, index)], [])
                ctx.learn(ctx.combine(claim, (ONE, [fact.proof], []), gain), fact.implied)
            return


def _between_roots(ctx: Context, fact: Fact) -> None:
    """If a product of two factors is positive, they have the sign of a positive combination."""
    constant, pieces = factors(fact.polynomial)
    if [n for _, n in pieces] != [1, 1]:
        return
    a, b = pieces[0][0], normal(pieces[1][0] * num(constant))
    shared = [m for m in monomials(a) if m and monomials(a)[m] * monomials(b).get(m, 0) < 0]
    opened = [m for m in shared if m[0][0] in ctx.opened[-1:]]
    for monomial in (opened or shared)[:1]:
        weight = num(-monomials(a)[monomial] / monomials(b)[monomial])
        b = normal(b * weight)
        sign = sign_of(ctx, normal(a + b), strict=True)
        if sign is not None:
            a, b = signed(a, sign[0]), signed(b, sign[0])
            known = ctx.restate(make(fact.relation, ZERO, a * b), fact.proof, weight)
            name = "both_signs_strict" if fact.relation == "lt" else "both_signs"
            ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
            ctx.learn(ctx.apply(name, known, a=a, b=b), fact.implied)


def _odd_power(ctx: Context, fact: Fact) -> None:
    """It has the sign of its base."""
    constant, pieces = factors(fact.polynomial)
    if len(pieces) == 1 and pieces[0][1] % 2 and pieces[0][1] > 1:
        claim = make(fact.relation, ZERO, signed(pieces[0][0], 1 if constant > 0 else -1))
        opposite = [build.assume(denial(claim))] * pieces[0][1]
        absurdity = ctx.combine(FALSE, (ONE, [fact.proof], []), (num(abs(constant)), opposite, []))
        ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
        ctx.learn(build.by_contradiction(claim, absurdity), fact.implied)


def _in_logarithms(ctx: Context, fact: Fact) -> None:
    """A comparison of two products with exponentials in them is linear in their logarithms."""
    terms = sorted(monomials(fact.polynomial).items(), key=lambda item: item[1])
    powers = any(atom.op == "exp" and unknowns(atom) for atom in atoms(fact.polynomial))
    if len(terms) != 2 or not powers or not terms[0][1] < 0 < terms[1][1] or ctx.search.plain:
        return
    small, large = (monomial_term(monomial, abs(coefficient)) for monomial, coefficient in terms)
    if not all(is_arithmetic(atom) or ctx.recall(lt(ZERO, atom)) for atom, _ in terms[0][0]):
        return
    if positive := ctx.ask(lt(ZERO, small), 1):
        ordered = ctx.restate(make(fact.relation, small, large), fact.proof)
        name = "log_monotone_strict" if fact.relation == "lt" else "log_monotone"
        logarithmic = ctx.apply(name, ordered, a=small, b=large)
        ctx.facts[fact.polynomial, fact.relation] = fact._replace(implied=True)
        domain = ctx.combine(lt(ZERO, large), (ONE, [positive], []), (ONE, [ordered], []))
        ctx.learn(domain, fact.implied)
        ctx.learn(logarithmic, fact.implied)


def _solve(ctx: Context, proof: Node, written_left: Term) -> bool:
    """Turn an equation into a rewrite rule for one of its atoms, if it fixes one."""
    polynomial = proof.conclusion.args[1]

    def preference(atom: Term) -> tuple[int, ...]:
        if atom in ctx.opened:
            return (-1, -ctx.opened.index(atom))
        return (
            atom.op == "var",
            atom is not written_left or atom.op in ("sum", "expect"),
            is_whole(ctx, atom),
        )

    free_to_fix = [a for a in atoms(polynomial) if ctx.search.plain or unknowns(a) == (a,)]
    if sum(atom.op in COSTLY and atom.args[-1] is not ONE for atom in free_to_fix) > 1:
        return False  # later goals may be written with either side
    for atom in sorted(free_to_fix, key=preference):
        solved = linear_in(polynomial, atom)
        if solved and (solved[0].op == "num" or ctx.ask(not_(eq(ZERO, solved[0])), 2)):
            equation = ctx.restate(eq(atom, solved[1]), proof, normal(MINUS_ONE / solved[0]))
            add_rewrite(ctx, atom, equation)
            return True
    return False


def add_rewrite(ctx: Context, atom: Term, equation: Node) -> None:
    stale = [p for t, p in ctx.rewrites.items() if t is not atom and atom in parts(t)]
    for proof in stale:
        del ctx.rewrites[proof.conclusion.args[0]]
    ctx.rewrites[atom] = equation
    ctx.memo.clear()
    ctx.ranges.clear()
    ctx.failed.clear()
    ctx.children.clear()
    for cache in (ctx.settled, ctx.tentative):
        for term in [
            term
            for term, (result, _) in cache.items()
            if atom in parts(result) or (stale and atom in parts(term))
        ]:
            del cache[term]
    facts = [ctx.facts.pop(key) for key in list(ctx.facts) if atom in parts(key[0])]
    stale += [ctx.statements.pop(key) for key in list(ctx.statements) if atom in parts(key)]
    for proof, implied in [(f.proof, f.implied) for f in facts] + [(p, False) for p in stale]:
        ctx.done.discard(proof.conclusion)
        ctx.learn(proof, implied)
