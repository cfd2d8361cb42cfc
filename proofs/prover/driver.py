"""Decides a claim: alternates between proof and counterexample, and has the kernel confirm."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from flint import ctx as arithmetic

from ..clock import Overdue, Overgrown, within
from ..collector import collecting_seldom
from ..kernel.errors import Rejected, TooLarge
from ..kernel.meaning import defined
from ..kernel.rules import Checker
from ..kernel.terms import FALSE, conjunction
from ..kernel.verdicts import Claim, Evidence, Finding, confirm
from .core.context import Context
from .core.instances import enrich
from .core.looking import may_be_empty
from .core.search import OutOfTime
from .points import PointSearch
from .proving import Proving
from .refuting import models
from .refuting.diagnosis import diagnosis
from .schedule import DEPTHS, deepening
from .setting import QUICK_ROUNDS, Setting, Workspace
from .symbolic import build
from .symbolic.algebra import operators
from .symbolic.build import PRECISION, Node, Stuck, certificate
from .task import Help, Outcome

# Each round: depths of proof search, then the effort of the search for a point.
ROUNDS = (
    ((1, 2), 0),
    ((4,), 1),
    ((6, 8), 2),
    ((10,), 0),
    ((12,), 4),
    ((15,), 0),
    ((18,), 8),
    ((22,), 16),
)
# After this much work on a proof, a search for a point with this effort.
INTERRUPTIONS = ((250, 1), (1_200, 2))
INSTANCE_WORK = 60
DIAGNOSIS_SECONDS = 0.1
GRACE_SECONDS = 0.5  # for the search to stop by itself, or the kernel to finish its check
MAX_STEPS_KEPT = 80  # what many steps have left behind slows down the next
MAX_FRAMES = 3_000
OWN_FAULT = "the search failed through a fault of ours, which please report"


@contextmanager
def _room_to_search() -> Iterator[None]:
    """A search recurses deeply."""
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, MAX_FRAMES))
    try:
        with collecting_seldom():
            yield
    finally:
        sys.setrecursionlimit(limit)


class Prover:
    """What it proves on the way is kept, so one prover should serve all steps of a derivation."""

    def __init__(self, checker: Checker | None = None) -> None:
        self.checker = checker or Checker()
        self.forget()

    def forget(self) -> None:
        self.workspace, self.decided = Workspace(), 0

    def decide(self, claim: Claim, help: Help | None = None, timeout: float = 10) -> Outcome:
        if self.decided >= MAX_STEPS_KEPT:
            self.forget()
        self.decided += 1
        return _Attempt(self, claim, help or Help()).run(_Attempt.decide_in_turns, timeout)

    def refute(self, claim: Claim, help: Help | None = None, timeout: float = 10) -> Outcome:
        """Only `refuted`, `undefined` or nothing."""
        return _Attempt(self, claim, help or Help()).run(_Attempt.refute, timeout)

    def satisfy(self, claim: Claim, help: Help | None = None, timeout: float = 10) -> Outcome:
        """Only `consistent`, `vacuous` or nothing."""
        return _Attempt(self, claim, help or Help()).run(_Attempt.satisfy, timeout)


class _Attempt:
    def __init__(self, prover: Prover, claim: Claim, help: Help) -> None:
        self.prover, self.claim, self.shared = prover, claim, prover.workspace
        self.setting = Setting(claim, help, self.shared, prover.checker)
        at_points = Setting(help.at_points or claim, help, self.shared, prover.checker)
        self.proving = Proving(self.setting)
        self.points = PointSearch(self.setting if at_points.claim is claim else at_points)
        self.search = self.proving.search

    def run(self, task: "Callable[[_Attempt], Evidence | None]", timeout: float) -> Outcome:
        try:
            return within(timeout + GRACE_SECONDS, lambda: self.outcome(task, timeout))
        except Overgrown:
            reason = "too large: the search needs too much memory"
        except Overdue:
            reason = f"{self.proving.stage or 'neither proved nor refuted'} within {timeout:g} s"
        except Exception as error:  # the search is not trusted, and the other steps still count
            reason = f"{OWN_FAULT}: {error!r}"
        self.prover.forget()  # it stopped just anywhere
        return Outcome(None, reason=reason)

    def outcome(self, task: "Callable[[_Attempt], Evidence | None]", timeout: float) -> Outcome:
        deadline, explains = time.monotonic() + timeout, task is _Attempt.decide_in_turns
        for search in (self.search, self.shared.search):
            search.thorough = False
            search.deadline = deadline - explains * min(DIAGNOSIS_SECONDS, timeout / 20)
        try:
            with arithmetic.workprec(PRECISION), _room_to_search():
                with self.shared.search.allowing(0, self.setting.help.work):
                    evidence = task(self)
                if evidence is not None:
                    general = evidence.finding in (Finding.PROVED, Finding.VACUOUS)
                    claim = self.claim if general else self.points.claim
                    citations = confirm(claim, evidence, self.prover.checker)
                    return Outcome(evidence, citations, self.remark(evidence))
            reason = self.proving.stage or "no method applies, and no counterexample was found"
        except OutOfTime:
            reason = f"{self.proving.stage or 'neither proved nor refuted'} within {timeout:g} s"
            self.shared.contexts.clear()  # one may be half built
        except Stuck:
            self.shared.contexts.clear()  # one may be half built
            return Outcome(None, reason="neither proved nor refuted with the work allowed")
        except TooLarge as error:
            reason = f"too large: {error}"
        except OverflowError:
            reason = "too large: a number is beyond the range of the search"
        except RecursionError:
            reason = "too large: the search is nested too deeply"
        except Rejected as error:
            reason = f"the kernel did not accept the certificate ({error})"
        if explains and not reason.startswith("too large"):
            reason = self.diagnosed(reason, deadline)
        return Outcome(None, reason=reason, left_open=self.proving.left_open)

    def remark(self, evidence: Evidence) -> str:
        if evidence.finding is not Finding.PROVED:
            return ""
        if self.may_be_vacuous():
            return "but no point was found at which the hypotheses hold"
        value = self.search.witnesses.get(self.setting.statement)
        return f"with the constant {value.value}" if value and value.op == "num" else ""

    def may_be_vacuous(self) -> bool:
        """Samples vouch for the hypotheses, except for equations between integers."""
        hypotheses = conjunction(self.setting.assumptions)
        if self.setting.help.earlier or models.is_needed(hypotheses):
            return False  # a derivation asks this of each section
        with suppress(OutOfTime):
            if not {"eq", "integer"} <= operators(hypotheses) and self.setting.seems_consistent():
                return False
            return not any(self.points.at_a_point(Finding.CONSISTENT, e, FALSE) for e in (0, 1))
        self.shared.contexts.clear()  # one may be half built
        return True

    def diagnosed(self, reason: str, deadline: float) -> str:
        """With what samples say of the claim, if there is time to ask them."""
        hypotheses = conjunction(self.setting.assumptions)
        statement, names = self.setting.statement, self.points.names(Finding.REFUTED)
        may_diverge = self.proving.stage and operators(statement) & {"limit", "integral"}
        if may_diverge or models.is_needed(hypotheses, statement):
            return reason
        self.shared.search.deadline = deadline
        try:
            with arithmetic.workprec(PRECISION), self.shared.search.allowing(2):
                seen = diagnosis(self.setting.everything, names, hypotheses, statement)
        except (OutOfTime, Stuck, Rejected, RecursionError):
            return reason
        return f"{reason}; {seen}" if seen else reason

    def decide_in_turns(self) -> Evidence | None:
        """A round of proof search may be long, and must not keep a counterexample waiting."""
        for work, effort in () if self.setting.help.earlier else INTERRUPTIONS:
            with suppress(Stuck, RecursionError), self.search.allowing(0, work):
                return self.decide()
            if found := self.points.counterexample(
                effort, maybe_undefined=bool(self.proving.stage)
            ):
                return found
        return self.decide()

    def decide(self) -> Evidence | None:
        claim, statement = self.claim, self.setting.statement
        domain = defined(statement)
        if not self.setting.seems_consistent() and (found := self.contradiction(DEPTHS[:4], 3_000)):
            return found
        has_value: Node | None = None
        exhausted = False
        for number, (depths, effort) in enumerate(ROUNDS):
            if has_value is None:
                self.proving.stage = "not shown to be defined everywhere"
                has_value = self.proving.prove(domain, number, depths)
                if (
                    not has_value
                    and not number
                    and (found := self.points.at_a_point(Finding.UNDEFINED, 0, domain))
                ):
                    return found
                self.proving.stage = "" if has_value else self.proving.stage
            if has_value is not None and not exhausted:
                proof = self.proving.prove(statement, number, depths, has_value)
                if proof is not None:
                    proof = build.logic(claim.holds(claim.statement), has_value, proof)
                    return Evidence(Finding.PROVED, certificate(proof))
                exhausted = not self.search.cut_off and number >= QUICK_ROUNDS
            if (
                has_value
                and not number
                and (found := self.points.at_a_point(Finding.REFUTED, 0, statement))
            ):
                return found
            if effort and (found := self.points.counterexample(effort, has_value is None)):
                return found
        return self.contradiction(DEPTHS, 30_000) if not self.setting.seems_consistent() else None

    def refute(self) -> Evidence | None:
        self.proving.stage = "no counterexample was found"
        domain = defined(self.setting.statement)
        has_value = None if self.setting.help.point else self.proving.prove(domain, 0, ROUNDS[0][0])
        for effort in (0, 1, 2, 4):
            maybe_undefined = not has_value and (effort > 0 or not self.setting.help.point)
            if found := self.points.counterexample(effort, maybe_undefined):
                return found
        return None

    def satisfy(self) -> Evidence | None:
        self.proving.stage = "the hypotheses were neither satisfied nor contradicted"
        opaque = models.is_needed(*self.setting.assumptions)
        for effort in (1,) if opaque else (0, 1, 2, 4):
            found = self.points.at_a_point(Finding.CONSISTENT, effort, FALSE)
            if not found and not self.setting.seems_consistent():
                found = self.contradiction(DEPTHS[: 2 + 2 * effort], 1_000 * 4**effort)
            if found:
                return found
        return self.contradiction_by_instances() if opaque else None

    def contradiction_by_instances(self) -> Evidence | None:
        """As of `f(1) < 0` and `f(x) >= 0` for all x, which sampling takes for unrelated."""
        with suppress(Stuck), self.shared.search.allowing(1, INSTANCE_WORK):
            ctx = self.setting.everything.copy()
            for fact in list(ctx.facts.values()) if ctx.universals else ():
                if "call" in operators(fact.polynomial):
                    enrich(ctx, fact.polynomial)
            if len(ctx.facts) > len(self.setting.everything.facts) and may_be_empty(ctx):
                return self.contradiction(DEPTHS[:2], INSTANCE_WORK, ctx)
            if proof := ctx.recall(FALSE):
                return Evidence(Finding.VACUOUS, certificate(proof))
        return None

    def contradiction(
        self, depths: tuple[int, ...], work: int, ctx: Context | None = None
    ) -> Evidence | None:
        with suppress(Stuck), self.shared.search.allowing(0, work):
            proof = deepening(ctx or self.setting.everything, FALSE, depths)
            return Evidence(Finding.VACUOUS, certificate(proof)) if proof else None
        return None
