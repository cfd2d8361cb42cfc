"""Evidence at a point: a counterexample, a term without a value, or consistent hypotheses."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from ..kernel.meaning import defined
from ..kernel.terms import FALSE, TRUE, Term, conjunction, eq, subterms, var
from ..kernel.verdicts import Evidence, Finding
from .core.context import Context
from .goals import evaluated
from .refuting import models
from .refuting.counterexamples import points_where
from .schedule import DEPTHS, deepening
from .setting import Setting
from .symbolic import build
from .symbolic.algebra import operators, size
from .symbolic.build import PRECISION, Node, Stuck, certificate

Point = Mapping[str, Term]


class PointSearch:
    def __init__(self, setting: Setting) -> None:
        self.setting, self.claim, self.search = setting, setting.claim, setting.shared.search
        self.tried: set[object] = set()

    def counterexample(self, effort: int, maybe_undefined: bool) -> Evidence | None:
        statement = self.setting.statement
        if maybe_undefined and (
            found := self.at_a_point(Finding.UNDEFINED, effort, defined(statement))
        ):
            return found
        return self.at_a_point(Finding.REFUTED, effort, statement)

    def names(self, finding: Finding) -> list[str]:
        terms = [
            *self.claim.hypotheses,
            *[self.claim.statement] * (finding is not Finding.CONSISTENT),
        ]
        return sorted({name for term in terms for name in self.claim.meaning(term).free})

    def candidates(self, finding: Finding, effort: int, failing: Term) -> Iterator[Point]:
        names, given = self.names(finding), self.setting.help.point
        if given and set(names) <= set(given):
            yield {name: given[name] for name in names}
        hypotheses = conjunction(self.setting.assumptions)
        wanted = build.denial(failing) if failing is not FALSE else TRUE
        if finding is Finding.REFUTED:
            hypotheses = conjunction([hypotheses, defined(failing)])
        if not names:
            yield {}
        elif models.is_needed(hypotheses, wanted):
            fixed = {name: self.claim.meaning(value) for name, value in given.items()}
            if effort or given:
                yield from models.search(
                    self.setting.own.search, conjunction([hypotheses, wanted]), fixed, effort
                )
        elif "forall" in operators(wanted) and not effort:
            return  # sampling cannot see into it, so each candidate costs a proof
        else:
            ctx, parts = self.setting.everything, subterms(self.setting.statement)
            functions = {part.value for part in parts if part.op in ("call", "holds")}
            names = [name for name in names if name not in functions]  # they play no part
            for name, value in given.items():
                ctx = ctx.assuming(eq(var(name), self.claim.meaning(value)))
            for found in points_where(ctx, names, hypotheses, wanted, effort):
                yield {x.value: value for x, value in found.items()}

    def at_a_point(self, finding: Finding, effort: int, failing: Term) -> Evidence | None:
        """Evidence that the hypotheses hold at a point where a formula fails."""
        if failing is TRUE or (finding, effort) in self.tried:
            return None
        with suppress(Stuck), self.search.allowing(2):
            for count, point in enumerate(self.candidates(finding, effort, failing)):
                if count > (6 * (effort + 1) if "forall" not in operators(failing) else 2 * effort):
                    break
                key = (finding, tuple(point.items()), effort if not point else 0)
                if key not in self.tried:
                    if found := self.certify(finding, point, effort):
                        return found
                    self.tried.add(key)  # only now, since the attempt may be interrupted
        self.tried.add((finding, effort))
        return None

    def certify(self, finding: Finding, point: Point, effort: int) -> Evidence | None:
        proof = self.closed_proof(
            self.claim.obligation(finding, point, self.claim.statement), effort
        )
        if proof is None or finding is not Finding.UNDEFINED:
            return Evidence(finding, certificate(proof), point) if proof else None
        for subterm in sorted(self.suspects(), key=size):
            narrower = self.closed_proof(self.claim.obligation(finding, point, subterm), effort)
            if narrower is not None:
                return Evidence(finding, certificate(narrower), point, subterm)
        return None

    def suspects(self) -> Iterator[Term]:
        for term in subterms(self.claim.statement):
            if (
                not term.loose
                and term.sort != "l"
                and term.op != "undefined"  # the missing last piece, which nobody wrote
                and defined(self.claim.meaning(term)) is not TRUE
            ):
                yield term

    def closed_proof(self, goal: Term, effort: int) -> Node | None:
        ctx = Context(self.search)
        with suppress(Stuck), ctx.search.allowing(0, 600 * (1 + effort)):
            return evaluated(goal, (PRECISION, 1_000, 5_000)) or deepening(
                ctx, goal, DEPTHS[: 3 + effort]
            )
        return None
