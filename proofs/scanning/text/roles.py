"""Tells a claim from a hypothesis, a definition or a value, and gives the facts that it states."""

from __future__ import annotations

from dataclasses import replace

from ...documents.mathematics import paper
from ...documents.mathematics.occurrences import Occurrence
from ...kernel.terms import ZERO, Term, make
from ...notation.formulas.draft import ORDERS, STATISTICS
from ...notation.formulas.names import stem_of
from .letters import names
from .statements import Fact, Role, function

_NATURALS = ("bb_N", "bb_N_0", "bb_Z_plus", "bb_N_plus")


def role_of(
    found: Occurrence, terms: tuple[Term, ...], chain: tuple[Occurrence, ...], blank: Fact
) -> tuple[Role, list[Fact]]:
    """`blank` has the place and the cue of any fact that the formula states."""
    if not terms:
        return Role.UNREAD, []
    term, blank = terms[0], replace(blank, occurrence=found)
    if term.sort != "f":
        return Role.EXPRESSION, []
    if found.role in (paper.Role.EQUIVALENT, paper.Role.ALTERNATIVE):
        return Role.CONDITION, []
    definition = definition_in(term) if found is chain[0] else None
    if definition and not (term.args[0].args and definition[0] in found.readings[0].opaque):
        symbol, value = definition
        role = Role.DEFINITION if value.free or term.args[0].args else Role.VALUE
        lasting = blank.lasting or (role is Role.DEFINITION and blank.cue in ("where", "with"))
        fact = replace(blank, role=role, term=value, symbol=symbol, lasting=lasting)
        return role, [replace(fact, is_ambiguous=len(terms) > 1)]
    if found.link and found.link.relation == "define":
        return Role.OTHER, []
    is_cued = blank.cue and term.free
    if is_cued and not _calculates(term, found, chain) and not _recalls(term, blank.cue):
        hypotheses = _hypotheses(term)
        if hypotheses is None:
            return Role.OTHER, []
        return Role.HYPOTHESIS, [replace(blank, term=part) for part in hypotheses]
    is_claim = term.op in paper.SIDED or term.value == "approximately"
    return Role.CLAIM if is_claim else Role.OTHER, []


def _calculates(term: Term, found: Occurrence, chain: tuple[Occurrence, ...]) -> bool:
    """In "where z = 3/2 = 1.5", only the first link is a condition."""
    first = chain[0].readings[0].term if chain[0].readings else term
    return found is not chain[0] and term.op in ("eq", "approx") and first.op == "eq"


def _recalls(term: Term, cue: str) -> bool:
    """No letter is restricted by "where log y <= y was used", nor by "at x + x = 2x"."""
    if cue != "where" and not (cue in ("at", "with", "given") and term.op == "eq"):
        return False
    if term.op not in paper.SIDED:
        return False
    left, right = term.args[:2]
    return left.op != "var" and left.free == right.free


def _hypotheses(term: Term) -> list[Term] | None:
    """A condition in arithmetic terms, or None if it has no such meaning."""
    if term.op in paper.SIDED or term.op == "integer":
        return [term]
    if term.op != "in":
        return None
    x, domain = term.args
    if domain.op in ("between", "from"):
        bounds = [make("le", domain.args[0], x), *(make("le", x, end) for end in domain.args[1:])]
        return [make("integer", x), *bounds]
    if domain.op == "set" and "dots" not in domain.free:
        return [make("or", *(make("eq", x, value) for value in domain.args))]
    if domain.op == "var" and domain.value in _NATURALS:
        return [make("integer", x), make("gt" if "plus" in domain.value else "ge", x, ZERO)]
    if domain.op == "var" and domain.value in ("bb_R", "bb_R_plus"):
        return [make("ge", x, ZERO)] if "plus" in domain.value else []
    return None


def definition_in(term: Term) -> tuple[str, Term] | None:
    """The name and the value in `x = ...` or `f(x, y) = ...`."""
    if term.op != "eq":
        return None
    head, value = term.args
    if head.op not in ("var", "call") or head.value in value.free or head.value == "previous":
        return None
    if not (names(value, "call") | names(value, "holds")).isdisjoint(
        (*ORDERS, *(head.free - {head.value}))
    ):
        return None
    parameters = [arg.value for arg in head.args if arg.op == "var"]
    if len(set(parameters)) < len(head.args) or (parameters and value.free.isdisjoint(parameters)):
        return None
    if head.args and stem_of(head.value) in STATISTICS | ORDERS:
        return None
    return head.value, function(value, *parameters)
