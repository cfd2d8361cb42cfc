"""What is taken on trust: an author's own citations, and the names of the library's."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from typing import NamedTuple

from .kernel.errors import Rejected
from .kernel.rules import Checker, Proof
from .kernel.terms import Term, abstract, implies, make, subterms
from .kernel.verdicts import Claim, Evidence, Finding, confirm
from .notation.printer import readable
from .notation.scope import AMBIENT_LAW
from .outline import Outline

AT_A_POINT = (Finding.REFUTED, Finding.UNDEFINED)
UNNAMED = "an unnamed assumption"


class Citation(NamedTuple):
    name: str
    source: str | None
    schema: Term  # as the kernel checked it

    @property
    def formula(self) -> str:
        """What is assumed, printed from the checked term."""
        parameters = ", ".join(map(str, self.schema.value))
        return f"for all {parameters}: " * bool(parameters) + readable(self.schema)

    @property
    def label(self) -> str:
        """For a report that leaves out the formulas of named ones."""
        return f"{self.name}: {self.formula}" if self.name == UNNAMED else self.name


def cited(claim: Claim) -> tuple[Evidence, Term]:
    """A certificate that assumes a claim and nothing more, and the schema that it rests on.

    It is general in the claim's variables. A function symbol stays the one that the author means,
    and so does the law of the outcome.
    """
    assumptions, conclusion = claim.assumptions(), claim.holds(claim.statement)
    formula = reduce(
        lambda rest, premise: implies(premise, rest), reversed(assumptions), conclusion
    )
    variables = {term.value for term in subterms(formula) if term.op == "var"}
    parameters = tuple(sorted(variables - {AMBIENT_LAW}))
    premises = [Proof("cite", formula, (), parameters), *[Proof("assume", a) for a in assumptions]]
    evidence = Evidence(Finding.PROVED, Proof("instantiate", conclusion, premises))
    return evidence, make("schema", formula, value=parameters)


def _closed(schema: Term) -> Term:
    formula = schema.args[0]
    for name in schema.value:
        formula = make("forall", abstract(formula, name))
    return formula


class Citations:
    """Names a schema only if it is the very one that the library or an earlier citation states."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._known: dict[Term, Citation] = {}
        self._library_read = False

    def add(self, citation: Citation) -> None:
        self._known.setdefault(citation.schema, citation)

    @cached_property
    def _about_symbols(self) -> list[Term]:
        schemas = []
        for claim in self._outline.citations:
            with suppress(Rejected):  # then nothing can rest on it
                schemas.append(cited(claim)[1])
        return [schema for schema in dict.fromkeys(schemas) if schema.free]

    def at_points(self, claim: Claim) -> Claim:
        """A point must also meet what is cited of the claim's function symbols."""
        waiting = self._about_symbols
        terms = (claim.statement, *claim.hypotheses) if waiting else ()
        symbols, bearing = {name for term in terms for name in claim.meaning(term).free}, []
        while near := [schema for schema in waiting if schema.free & symbols]:
            bearing += near
            symbols.update(*[schema.free for schema in near])
            waiting = [schema for schema in waiting if schema not in near]
        if not bearing:
            return claim
        return replace(claim, hypotheses=(*claim.hypotheses, *map(_closed, bearing)))

    def confirm(self, claim: Claim, evidence: Evidence, checker: Checker) -> frozenset[Term]:
        at_a_point = evidence.finding in AT_A_POINT
        return confirm(self.at_points(claim) if at_a_point else claim, evidence, checker)

    def find(self, schema: Term) -> Citation | None:
        if schema not in self._known and not self._library_read:
            from .library.theorems import THEOREMS

            for theorem in THEOREMS.values():
                if theorem.source is not None:
                    named = Citation(theorem.name, theorem.source, theorem.schema)
                    self._known.setdefault(theorem.schema, named)
            self._library_read = True
        return self._known.get(schema)

    def named(self, schemas: Iterable[Term]) -> list[Citation]:
        found = [self.find(schema) or Citation(UNNAMED, None, schema) for schema in schemas]
        return sorted(found, key=lambda citation: citation.name)
