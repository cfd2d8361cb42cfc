"""What "for all", "for some", "for" and "if" do to the claim beside them."""

from __future__ import annotations

from collections.abc import Container
from typing import NamedTuple

from ....kernel.terms import Term, make, subterms
from .. import draft
from ..errors import FormulaError
from .clauses import all_of, as_condition, conjuncts, letter, letters, members, subjects

QUANTIFIERS = ("forall", "exists")
_NAME_THEM = r"name them first, as in `\forall x, y: x < y \implies ...`"


class Qualifier(NamedTuple):
    word: str  # "forall", "exists", "for" or "if"
    clauses: list[Term]  # conditions, and bare letters
    offset: int

    @property
    def names(self) -> list[str]:
        """The letters that it ranges over."""
        later = [name for clause in self.clauses[1:] for name in subjects(clause)]
        first = [name for clause in self.clauses[:1] for name in _ranged(clause)]
        return list(dict.fromkeys(first + later))


def _ranged(clause: Term) -> list[str]:
    if clause.op == "or":
        return [name for part in clause.args for name in _ranged(part)]
    names = letters(clause)
    return subjects(clause) or (list(names) if len(names) == 1 and clause.sort == "f" else [])


def _arguments(claim: Term) -> set[str]:
    """The letters that stand in an index or in the argument of a function."""
    calls = [p for p in subterms(claim) if p.value in (draft.SUBSCRIPT, draft.APPLY)]
    return set().union(*(letters(argument) for call in calls for argument in call.args[1:]))


def _bound_by_for(qualifier: Qualifier, claim: Term, in_use: Container[str]) -> list[str]:
    """A plain "for" may mean "if" or "for all". In a hypothesis, these can differ."""
    used = letters(claim)
    names = [name for name in qualifier.names if name in used]
    if not names or used <= set(names):
        return []
    if _arguments(claim).issuperset(names) and not any(name in in_use for name in names):
        return names
    reason = f"this may speak of every {names[0]} or of a given one"
    raise FormulaError(rf"{reason}; write `\text{{for all}}` or `\text{{if}}`", qualifier.offset)


def bound_by(
    qualifier: Qualifier, claim: Term, declared: Container[str], in_use: Container[str]
) -> list[str]:
    if qualifier.word == "for":
        return _bound_by_for(qualifier, claim, in_use)
    if qualifier.word not in QUANTIFIERS:
        return []
    names, used = qualifier.names, letters(claim)
    for clause in qualifier.clauses:
        ends = {letter(side) for side in members(clause)} if clause.sort == "f" else set()
        open_ends = [end for end in ends & used if end and end not in names and end not in declared]
        if letters(clause).isdisjoint(names) or open_ends:
            reason = f"the letters under this quantifier cannot be told; {_NAME_THEM}"
            raise FormulaError(reason, qualifier.offset)
    if used.isdisjoint(names):
        reason = f"the statement under this quantifier does not mention {' or '.join(names)}"
        raise FormulaError(f"{reason}; mark its start with a colon", qualifier.offset)
    return names


def require_plain_reach(qualifier: Qualifier, claim: Term, leads: bool) -> None:
    """Beside an arrow without brackets, a qualifier may belong to the nearer side alone."""
    names = set(qualifier.names)
    for arrow in conjuncts(claim):
        if arrow.op not in ("implies", "iff") or names.isdisjoint(letters(arrow)):
            continue
        matters = arrow.op == "iff" or qualifier.word == "exists"
        matters = matters or (leads and qualifier.word == "forall")
        if matters and names.isdisjoint(letters(arrow.args[leads])):
            reason = "this may cover one side of the arrow or both; put what it covers in brackets"
            raise FormulaError(reason, qualifier.offset)


def qualified(claim: Term, qualifiers: list[Qualifier], names: list[str]) -> Term:
    conditions = []
    for word, clauses, offset in qualifiers:
        stated = [clause for clause in clauses if clause.sort == "f"]
        if word not in QUANTIFIERS and stated != clauses:
            reason = r"a condition needs a relation; for every value, write `\forall`"
            raise FormulaError(reason, offset)
        conditions += [as_condition(stated, offset)] if stated else []
    words = {qualifier.word for qualifier in qualifiers}
    if "exists" in words and words & {"forall", "for"}:
        reason = "the order of these quantifiers cannot be told; put them before the statement"
        raise FormulaError(reason, qualifiers[0].offset)
    if conditions and "exists" in words:
        claim = all_of([*conditions, claim])
    elif conditions:
        claim = make("implies", all_of(conditions), claim)
    for name in reversed(names):
        claim = make("exists" if "exists" in words else "forall", claim, value=name)
    return claim
