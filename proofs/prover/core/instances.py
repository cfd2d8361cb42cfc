"""Adds what is known about a goal's atoms: their general properties, and quantified facts."""

import itertools
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from ...kernel.errors import Rejected
from ...kernel.field import is_atom
from ...kernel.signature import BINDERS
from ...kernel.terms import ONE, Term, fill, substitute, subterms, var
from ..symbolic import build
from ..symbolic.algebra import atoms, cached, local_parts, operators, parts
from ..symbolic.build import Node, Stuck
from ..symbolic.unknowns import is_plain, unknowns
from .context import Context
from .properties import describe
from .relevance import connected
from .search import Asking
from .simplifier import rewrites

MAX_INSTANCES = 16
MAX_NESTING = 2  # an instance may bring in terms that call for another, without end
_APPLICATIONS = ("call", "holds", "at", "in", "growth", "kl", "tv")
_ATOMS = ("sum", "expect", "sup", "kl", "tv", "entropy", "call", "product", "integral")
_LIGHT_BINDERS = {"forall", "map", "filter", "image", "law", "conditional", "joint"}


@dataclass(frozen=True, eq=False)
class Pattern:
    variables: tuple[Term, ...]
    ranges: dict[Term, Term]  # the set in which a variable must lie
    body: Term
    triggers: tuple[Term, ...]
    heavy: bool  # about sums, expectations and their like, which are costly to simplify


def _is_heavy(term: Term) -> bool:
    return not (operators(term) & BINDERS.keys()) <= _LIGHT_BINDERS or "kl" in operators(term)


@cached
def _pattern(formula: Term) -> Pattern:
    variables: list[Term] = []
    ranges: dict[Term, Term] = {}
    while formula.op in ("forall", "implies"):
        if formula.op == "forall":
            variables.append(var(f"?{len(variables)}"))
            formula = fill(formula.args[0], variables[-1])
        else:
            guard, formula = formula.args
            for piece in guard.args if guard.op == "and" else [guard]:
                if piece.op == "in":
                    ranges[piece.args[0]] = piece.args[1]
    names = {variable.value for variable in variables}
    found = [t for t in subterms(formula) if t.op in _APPLICATIONS and t.free & names]
    return Pattern(tuple(variables), ranges, formula, tuple(found), _is_heavy(formula))


def _match(pattern: Term, term: Term, found: dict[Term, Term]) -> bool:
    """Loosely: arithmetic may be arranged differently, and a bound variable matches anything."""
    if pattern.op == "var" and pattern.value.startswith("?"):
        return bool(term.loose) or found.setdefault(pattern, term) is term
    if pattern.op == "bound" or term.op == "bound" or pattern is term:
        return True
    if (pattern.op, pattern.value, len(pattern.args)) != (term.op, term.value, len(term.args)):
        return not is_atom(pattern) and pattern.op != "num"
    matches = [_match(a, b, found) for a, b in zip(pattern.args, term.args, strict=True)]
    return all(matches) or not is_atom(pattern)


@cached
def _applications(term: Term) -> tuple[Term, ...]:
    inner = [part for arg in term.args for part in _applications(arg)]
    return tuple(dict.fromkeys([term, *inner] if term.op in _APPLICATIONS else inner))


@cached
def _matches(triggers: tuple[Term, ...], term: Term) -> list[tuple[Term, Term]]:
    pairs: list[tuple[Term, Term]] = []
    for trigger, target in itertools.product(triggers, _applications(term)):
        found: dict[Term, Term] = {}
        if (
            trigger.op == target.op
            and trigger.value == target.value
            and _match(trigger, target, found)
        ):
            pairs += found.items()
    return pairs


def _candidates(ctx: Context, pattern: Pattern, term: Term) -> list[list[Term]]:
    options: dict[Term, list[Term]] = {variable: [] for variable in pattern.variables}
    for variable, value in _matches(pattern.triggers, term):
        options[variable].append(value)
    opened = [variable for variable in ctx.opened if variable.value in term.free]
    for variable, values in options.items():
        if pattern.heavy and variable in pattern.ranges:
            own = pattern.ranges[variable]
            members = [s.args for s in ctx.statements if s.op == "in"]
            values += [x for x, of in members if x in opened or (of is own and x in parts(term))]
            values += [] if values else [x for x, of in members if of is own]
        if not values and (pattern.heavy or not pattern.triggers):
            values += opened or (
                [] if pattern.heavy else [u for u in unknowns(term) if u.sort == "v"]
            )
    return [list(dict.fromkeys(values)) for values in options.values()]


def instance(ctx: Context, proof: Node, values: Iterable[Term]) -> Node:
    """A universal statement at values, with those conditions discharged that can be shown."""
    waiting = list(values)
    while proof.conclusion.op == "implies" or (waiting and proof.conclusion.op == "forall"):
        if proof.conclusion.op == "forall":
            proof = build.specialize(proof, waiting.pop(0))
            continue
        guard, rest = proof.conclusion.args
        shown = ctx.ask(guard)
        if shown is None:
            if waiting or operators(guard) & {"in", "integer"} or _is_heavy(rest):
                raise Stuck
            break
        proof = build.logic(rest, proof, shown)
    return proof


def _instantiate(ctx: Context, formula: Term, rows: Iterable[tuple[Term, ...]]) -> None:
    under_way = ctx.search.instantiating
    if under_way.count(formula) >= MAX_NESTING:
        return
    for values in itertools.islice(rows, MAX_INSTANCES):
        key = (formula, values)
        if key not in ctx.done and key not in ctx.seen:
            ctx.done.add(key)
            learnt = False
            under_way.append(formula)
            try:
                ctx.learn(instance(ctx, ctx.universals[formula], values))
                learnt = True
            except (Stuck, Rejected):
                ctx.seen.add(key)  # a special case may meet the conditions
            finally:
                under_way.pop()
                if not learnt:
                    ctx.done.discard(key)


@cached
def _opaque_parts(pattern: Pattern, values: tuple[Term, ...]) -> list[Term]:
    names = {x.value: value for x, value in zip(pattern.variables, values, strict=True)}
    pieces = local_parts(substitute(pattern.body, names))
    return [p for p in pieces if p.op in _ATOMS and not (p.op == "sum" and p.args[1] is ONE)]


def _touches(ctx: Context, pattern: Pattern, values: tuple[Term, ...], term: Term) -> bool:
    """Whether an instance, as it is written, has an opaque part of the goal or of a fact on it."""
    near = {*local_parts(term), *connected(ctx, [term])[1]}
    for piece in _opaque_parts(pattern, values):
        with suppress(Stuck):
            simple = atoms(ctx.simplify(piece)[0]) if piece.op == "expect" else ()
            if piece in near or not near.isdisjoint(simple):
                return True
    return False


def _is_wanted(ctx: Context, pattern: Pattern, term: Term, is_goal: bool) -> bool:
    if not pattern.heavy:
        return bool(_matches(pattern.triggers, term)) or (is_goal and not pattern.triggers)
    if term.sort == "f":
        return term.op in _heads(pattern.body)
    return is_goal and not ctx.search.asking and (ctx.shallow or _related(pattern.body, term))


def _rows(ctx: Context, formula: Term, term: Term) -> Iterable[tuple[Term, ...]]:
    """The values at which a universal fact is worth having for a term."""
    pattern = _pattern(formula)
    rows = itertools.product(*_candidates(ctx, pattern, term))
    if pattern.heavy and ctx.shallow and term.sort == "v":
        few = itertools.islice(rows, MAX_INSTANCES)
        return (r for r in few if (formula, r) not in ctx.done and _touches(ctx, pattern, r, term))
    return rows


def _instantiate_for(ctx: Context, term: Term, is_goal: bool) -> None:
    """Twice, since one instance may bring in what another is about."""
    for _ in range(1 + (is_goal and ctx.shallow and not ctx.search.asking)):
        seen: set[Term] = set()
        while waiting := [formula for formula in ctx.universals if formula not in seen]:
            seen.update(waiting)
            for formula in waiting:
                if _is_wanted(ctx, _pattern(formula), term, is_goal):
                    _instantiate(ctx, formula, _rows(ctx, formula, term))


@cached
def _heads(formula: Term) -> frozenset[str]:
    inner = [_heads(arg) for arg in formula.args if arg.sort == "f"]
    return frozenset([formula.op]).union(*inner)


def enrich(ctx: Context, term: Term) -> None:
    """For the goal, then twice for the facts, which keeps `f(n + 1) <= f(n)` from running on."""
    key: tuple[object, ...] = (
        term,
        len(ctx.universals),
        len(ctx.statements),
        not ctx.search.asking,
    )
    if key in ctx.seen or (ctx.search.asking is Asking.GLANCED and not is_plain(term)):
        return
    describe(ctx, term)
    opaque = [atom for atom in unknowns(term) if atom.op != "var" and not ctx.search.asking]
    for fact in list(ctx.facts.values()) if opaque else ():
        if not fact.implied and any(atom in unknowns(fact.polynomial) for atom in opaque):
            describe(ctx, fact.polynomial)
    if ctx.universals:
        _instantiate_for(ctx, term, is_goal=True)
    ctx.seen.add(key)
    if not ctx.universals or (len(ctx.facts), len(ctx.universals)) in ctx.seen:
        return
    for generation in range(3):
        for polynomial in [fact.polynomial for fact in ctx.facts.values()]:
            key = ("enriched", polynomial, len(ctx.universals))
            if _applications(polynomial) and key not in ctx.done:
                ctx.done.add(key)
                if generation < 2:
                    _instantiate_for(ctx, polynomial, is_goal=False)
    ctx.seen.add((len(ctx.facts), len(ctx.universals)))


@cached
def _height(term: Term) -> int:
    """How deeply sums, means and suprema are nested in a term. Sizes of sets do not count."""
    counts = term.op in ("sum", "expect", "sup") and term.args[1] is not ONE
    inner = term.args[1:] if term.op in ("sum", "sup") else term.args
    return counts + max(map(_height, inner), default=0)


@cached
def _related(body: Term, term: Term) -> bool:
    """Whether an instance of a costly fact could share an atom with a goal."""

    def symbols(of: Term) -> set[object]:
        return {part.value or part.op for part in _applications(of) if part.op not in ("in", "at")}

    if any(atom.op == "if" for atom in atoms(term)):
        return False  # its cases come first
    opaque = [
        u for u in unknowns(body) if u.op != "var" and not (u.op == "sum" and u.args[1] is ONE)
    ]
    if min(map(_height, opaque), default=0) > _height(term):
        return False
    return bool(symbols(body) & symbols(term)) or (_is_heavy(term) and not symbols(body))


@rewrites("call", "at", "conditional", "law")
def _by_universal_equation(ctx: Context, atom: Term) -> Node | None:
    for formula in list(ctx.universals):
        pattern = _pattern(formula)
        found: dict[Term, Term] = {}
        left = pattern.body.args[0] if pattern.body.op == "eq" else None
        if left and left.op == atom.op and _match(left, atom, found):
            with suppress(KeyError):
                _instantiate(ctx, formula, [tuple(found[v] for v in pattern.variables)])
    return ctx.rewrites.get(atom)
