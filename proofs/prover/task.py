"""What the prover is told beyond the claim, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..kernel.rules import Proof
from ..kernel.terms import Term
from ..kernel.verdicts import Claim, Evidence
from .symbolic.build import Node


@dataclass(frozen=True, eq=False)
class Established:
    """An earlier step, with the certificate that proved it (or cited it).

    It may come from another section: hypotheses that are not in force become its conditions,
    and the variables that only they mention become its parameters.
    """

    claim: Claim
    proof: Proof
    forms: dict[object, Node] = field(default_factory=dict)  # in which it has been brought in

    @cached_property
    def statement(self) -> Term:
        return self.claim.meaning(self.claim.statement)

    @cached_property
    def assumptions(self) -> list[Term]:
        return self.claim.assumptions()


@dataclass(frozen=True)
class Use:
    """A theorem of the library (by name) or an earlier step, at values that the author gives.

    Values are written terms or `Lambda`s. A parameter that is left out stands for itself.
    """

    theorem: str | Established
    values: Mapping[str, Term] = field(default_factory=dict)


@dataclass(frozen=True)
class Help:
    """Apart from `at_points`, everything here only guides the search."""

    earlier: tuple[Established, ...] = ()
    uses: tuple[Use, ...] = ()
    point: Mapping[str, Term] = field(default_factory=dict)  # of a counterexample or a model
    hypotheses: tuple[Term, ...] | None = None  # if given, a proof may use only these
    consistent: bool = False  # whether a point is known for the arithmetic hypotheses
    at_points: Claim | None = None  # the claim with all that a counterexample must meet
    work: float = float("inf")  # a limit that is counted, and so the same on any machine


@dataclass(frozen=True)
class Outcome:
    """Evidence that the kernel has confirmed, with the citations it rests on; or a reason."""

    evidence: Evidence | None
    citations: frozenset[Term] = frozenset()
    reason: str = ""
    left_open: Term | None = None  # a formula in core operators
