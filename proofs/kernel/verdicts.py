"""What a certificate must show for each verdict. `confirm` is the kernel's one entry point."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache

from .errors import require
from .meaning import core, defined
from .rules import Checker, Proof
from .terms import FALSE, Term, conjunction, not_, substitute

Definitions = tuple[tuple[str, Term], ...]


class Finding(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    UNDEFINED = "undefined"
    VACUOUS = "vacuous"
    CONSISTENT = "consistent"  # the hypotheses hold at a point; the statement plays no part


def _at(point: Mapping[str, Term] | None, term: Term) -> Term:
    """Definedness is read off before this, since a function may drop an undefined argument."""
    return core(substitute(term, point)) if point else term


@lru_cache(maxsize=1 << 8)
def _expanded(definitions: Definitions) -> Mapping[str, Term]:
    expanded: dict[str, Term] = {}
    used: set[str] = set()
    for name, value in definitions:
        used |= value.free
        require(name not in used, f"{name} is defined twice, or after it is used")
        require(not value.loose, f"the definition of {name} is malformed")
        expanded[name] = substitute(value, expanded)
        used.add(name)
    return expanded


@lru_cache(maxsize=1 << 14)
def _written_out(term: Term, definitions: Definitions) -> Term:
    return core(substitute(term, _expanded(definitions)))


@dataclass(frozen=True)
class Claim:
    """A statement and its hypotheses, as written. Free symbols are universally quantified.

    A definition is an abbreviation: a name, and a value or a `Lambda` over earlier ones.
    """

    statement: Term
    hypotheses: tuple[Term, ...] = ()
    definitions: Definitions = ()

    def meaning(self, term: Term, point: Mapping[str, Term] | None = None) -> Term:
        """A written term in core operators, without abbreviations, at a point if one is given."""
        require(not term.loose, "a term has a variable that nothing binds")
        return _at(point, _written_out(term, self.definitions))

    def holds(self, term: Term, point: Mapping[str, Term] | None = None) -> Term:
        """That a written formula is defined and true."""
        require(term.sort == "f", "a statement or hypothesis is not a formula")
        formula = self.meaning(term)
        return conjunction([_at(point, defined(formula)), _at(point, formula)])

    def assumptions(self, point: Mapping[str, Term] | None = None) -> list[Term]:
        return [self.holds(hypothesis, point) for hypothesis in self.hypotheses]

    def obligation(
        self, finding: Finding, point: Mapping[str, Term], subterm: Term | None = None
    ) -> Term:
        """The formula to prove: from the hypotheses if it is general, from nothing at a point."""
        if finding is Finding.PROVED:
            return self.holds(self.statement)
        if finding is Finding.VACUOUS:
            return FALSE
        closed = all(not value.free and not value.loose for value in point.values())
        require(closed, "a point must be made of closed terms")
        abbreviations = _expanded(self.definitions)
        require(point.keys().isdisjoint(abbreviations), "a point redefines an abbreviation")
        parts = [defined(core(value)) for value in point.values()] + self.assumptions(point)
        if finding is Finding.REFUTED:
            parts.append(self.holds(not_(self.statement), point))
        if finding is Finding.UNDEFINED:
            for term in (self.statement, subterm or self.statement):
                parts.append(not_(_at(point, defined(self.meaning(term)))))
        return conjunction(parts)


@dataclass(frozen=True)
class Evidence:
    finding: Finding
    proof: Proof
    point: Mapping[str, Term] = field(default_factory=dict)
    subterm: Term | None = None  # as written: the part that has no value


def confirm(claim: Claim, evidence: Evidence, checker: Checker | None = None) -> frozenset[Term]:
    """Raise `Rejected` unless the evidence shows its finding; return the citations it rests on.

    A citation is a `schema` term. One `Checker` may serve many claims, and checks a shared
    part of their certificates once.
    """
    require(evidence.finding in list(Finding), "there is no such finding")
    finding = Finding(evidence.finding)
    rests_on = (checker or Checker()).check(evidence.proof)
    obligation = claim.obligation(finding, evidence.point, evidence.subterm)
    require(evidence.proof.conclusion is obligation, "the certificate proves something else")
    if finding not in (Finding.PROVED, Finding.VACUOUS):
        require(not rests_on, "a certificate at a point must assume nothing")
    citations = rests_on.difference(claim.assumptions())
    only_cited = all(formula.op == "schema" for formula in citations)
    require(only_cited, "the certificate assumes more than the hypotheses")
    return citations
