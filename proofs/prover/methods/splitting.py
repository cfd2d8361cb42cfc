"""Proof by cases, and by contradiction."""

from ...kernel.terms import FALSE, ZERO, Term, eq, fill, le, lt, make
from ..core.comparisons import Goal, progressing
from ..core.context import Context
from ..core.instances import enrich
from ..core.looking import likely_signs, may_be_empty, samples
from ..core.relevance import connected, open_clauses
from ..symbolic import build
from ..symbolic.algebra import atoms, factors, linear_in, local_parts, negated
from ..symbolic.build import Node, denial, logic
from ..symbolic.connectives import disjuncts
from ..symbolic.unknowns import is_arithmetic, unknowns, variables_in_functions


def _condition(ctx: Context, term: Term) -> Term | None:
    """What decides a conditional that stands in the term itself, else its innermost one."""
    outermost = [atom for atom in atoms(term) if atom.op == "if"] if term.sort == "v" else []
    for atom in (*outermost, *local_parts(term)):
        if atom.op in ("max", "if"):
            condition = le(*atom.args) if atom.op == "max" else atom.args[0]
            if not (ctx.recall(condition) or ctx.recall(denial(condition))):
                return condition
    return None


def by_branches(ctx: Context, goal: Goal) -> Node | None:
    condition = _condition(ctx, goal.polynomial)
    return ctx.cases(goal.formula, condition) if condition else None


def _sign_of_a_base(ctx: Context, term: Term) -> Term | None:
    """A power has one form for each sign of its base, and of its exponent if the base is zero."""
    for atom in local_parts(term):
        base, exponent = atom.args if atom.op == "pow" else (ZERO, ZERO)
        options = [lt(ZERO, exponent)] if base is ZERO else [lt(ZERO, base), lt(base, ZERO)]
        for condition in filter(unknowns, options):
            if ctx.recall(condition):
                break
            if not ctx.recall(denial(condition)):
                return condition
    return None


def by_vanishing_base(ctx: Context, goal: Goal) -> Node | None:
    condition = _sign_of_a_base(ctx, goal.polynomial)
    return ctx.cases(goal.formula, condition) if condition else None


def by_vanishing_factor(ctx: Context, goal: Goal) -> Node | None:
    """Many methods want an atom positive that is only known not to be negative, or not zero."""
    for atom in reversed(atoms(goal.polynomial)):
        for side in (atom, ctx.simplify(-atom)[0]):
            weak = (side, "le") in ctx.facts or (side, "ne") in ctx.facts
            signed = ctx.recall(lt(ZERO, atom)) or ctx.recall(lt(ZERO, negated(atom)))
            if atom.op == "var" and weak and not signed:
                return ctx.cases(goal.formula, lt(ZERO, side))
    return None


def by_factors_of_an_equation(ctx: Context, goal: Goal) -> Node | None:
    for fact in connected(ctx, [goal.polynomial])[0]:
        pieces = factors(fact.polynomial)[1] if fact.relation == "eq" else ()
        if len(pieces) > 1:
            with progressing(ctx):
                return ctx.cases(goal.formula, eq(ZERO, pieces[0][0]))
    return None


def by_sign_of_a_variable(ctx: Context, goal: Goal) -> Node | None:
    """A goal may be tight on both sides of zero, and then no one move serves for both."""
    for x in variables_in_functions(goal.polynomial) if len(unknowns(goal.polynomial)) > 1 else ():
        if not likely_signs(ctx, x):
            return ctx.cases(goal.formula, le(ZERO, x))
    return None


def settle_clauses(ctx: Context) -> None:
    """Drop the disjunctions that plainly hold, and shorten those with a plainly false part."""
    for clause, proof in list(ctx.clauses.items()):
        pieces = disjuncts(clause) or []
        if any(ctx.ask(piece, 1) for piece in pieces):
            ctx.clauses.pop(clause, None)
            continue
        denials = [ctx.ask(denial(piece), 1) for piece in pieces]
        if any(denials) and clause in ctx.clauses:
            rest = [piece for piece, denied in zip(pieces, denials, strict=True) if not denied]
            del ctx.clauses[clause]
            shorter = make("or", *rest) if len(rest) > 1 else rest[0] if rest else FALSE
            ctx.learn(logic(shorter, proof, *filter(None, denials)), revise=True)


def by_clauses(ctx: Context, goal: Term) -> Node | None:
    """Split a disjunction that bears on the goal, or name what a statement says exists."""
    for clause in open_clauses(ctx, goal):
        proof, pieces = ctx.clauses[clause], disjuncts(clause)
        if pieces is None:
            if ctx.search.asking and goal.op != "in":
                continue
            variable = ctx.fresh()
            inner = ctx.opening(denial(fill(clause.args[0].args[0], variable)))
            inner.clauses.pop(clause, None)
            return build.use_witness(proof, variable, inner.show(goal))
        branches = []
        for piece in pieces:
            branch = ctx.assuming(piece, clause).show(goal)
            if piece not in branch.needs:
                return branch
            branches.append(build.discharge(piece, branch))
        return logic(goal, proof, *branches)
    return None


def by_branches_of_facts(ctx: Context, goal: Term) -> Node | None:
    if ctx.search.asking and goal.op not in ("lt", "le"):
        return None
    facts = (
        list(ctx.facts.values())
        if goal is FALSE and may_be_empty(ctx)
        else connected(ctx, [goal])[0]
    )
    for term in [goal, *[fact.polynomial for fact in facts if not fact.implied]]:
        condition = _condition(ctx, term)
        if condition is None and goal.op in ("lt", "le") and not ctx.search.asking:
            condition = _sign_of_a_base(ctx, term) if is_arithmetic(term) else None
        if condition is not None and _may_go_deeper(ctx):
            with ctx.search.allowing(ctx.search.depth - 1):
                return ctx.cases(goal, condition)
    return None


def _may_go_deeper(ctx: Context) -> bool:
    ctx.search.cut_off |= ctx.search.depth <= 0
    return ctx.search.depth > 0


def by_absurdity(ctx: Context, goal: Term) -> Node | None:
    """Where sampling finds no point, there may be none."""
    if goal is FALSE or FALSE in ctx.active or samples(ctx, goal).count:
        return None
    return logic(goal, ctx.show(FALSE))


def by_contraposition(ctx: Context, goal: Goal) -> Node | None:
    """Turns a hypothesis that bounds no variable into the goal, so that all methods apply to it."""
    facts, _ = connected(ctx, [goal.polynomial])
    if not (is_arithmetic(goal.polynomial) or ctx.search.thorough):
        ctx.search.cut_off = True
        return None
    if ctx.search.asking or all(_bounds_one_variable(fact.polynomial) for fact in facts):
        return None
    return build.by_contradiction(goal.formula, ctx.assuming(denial(goal.formula)).show(FALSE))


def _bounds_one_variable(polynomial: Term) -> bool:
    found = atoms(polynomial)
    return len(found) == 1 and found[0].op == "var" and bool(linear_in(polynomial, found[0]))


def by_instances(ctx: Context, goal: Term) -> Node | None:
    """False, where a universal fact contradicts what is known of some object."""
    for statement in list(ctx.statements) if ctx.universals else ():
        enrich(ctx, statement)
    return ctx.recall(FALSE)


def against_a_fact(ctx: Context, goal: Term) -> Node | None:
    """False, by disproving one fact from the others."""
    if not may_be_empty(ctx) or not _may_go_deeper(ctx):
        return None
    facts = [fact for fact in ctx.facts.values() if not fact.implied]
    for fact in sorted(facts[::-1], key=lambda fact: _bounds_one_variable(fact.polynomial))[:8]:
        if samples(ctx, fact.polynomial).count:
            continue
        others = ctx.without(fact)
        opposite = denial(fact.proof.conclusion)
        with ctx.search.allowing(ctx.search.depth - 1):
            proof = others.attempt(opposite) if samples(others, fact.polynomial).count else None
        if proof is not None:
            return logic(FALSE, proof, fact.proof)
    return None
