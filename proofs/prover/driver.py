"""Decides a claim: alternates between proof and counterexample, and has the kernel confirm."""

import gc
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import cached_property

from flint import ctx as arithmetic

from ..clock import Overdue, Overgrown, within
from ..kernel.errors import Rejected, TooLarge
from ..kernel.meaning import defined
from ..kernel.rules import Checker
from ..kernel.terms import FALSE, TRUE, Term, conjunction, eq, subterms, var
from ..kernel.verdicts import Claim, Evidence, Finding, confirm
from . import build, models, reuse
from .algebra import operators, size
from .build import Node, Stuck, certificate
from .context import Context, OutOfTime, Search
from .counterexamples import points_where
from .diagnosis import diagnosis
from .formulas import evaluated
from .learning import conjuncts, disjuncts
from .lemmas import ENGINE
from .looking import samples
from .methods.splitting import settle_clauses
from .numeric import PRECISION, is_plain
from .schedule import DEPTHS, deepening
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
DIAGNOSIS_SECONDS = 0.1
GRACE_SECONDS = 0.5  # for the search to stop by itself, or the kernel to finish its check
MAX_STEPS_KEPT = 80  # what many steps have left behind slows down the next
MAX_FRAMES = 3_000
NAMED_LAWS = frozenset(["uniform", "normal", "bernoulli", "joint"])
WORK_PER_DEPTH = 80
Point = Mapping[str, Term]


class View(Enum):
    """How a step about sums or means is looked at, cheapest first."""

    AS_WRITTEN = auto()  # it follows from earlier steps, whose sums it repeats
    WORKED_OUT = auto()  # it is a calculation, and needs no earlier step about sums
    BOTH = auto()


Contexts = dict[tuple[View, bool], dict[tuple[Term, ...], Context]]


@contextmanager
def _room_to_search() -> Iterator[None]:
    """A search recurses deeply, and makes many objects but few cycles for the collector."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(max(limit, MAX_FRAMES))
    gc.set_threshold(max(thresholds[0], 200_000), 50, 50)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


def _is_equation(formula: Term) -> bool:
    return (
        _is_equation(formula.args[-1])
        if formula.op in ("forall", "implies")
        else formula.op == "eq"
    )


class Prover:
    """What it proves on the way is kept, so one prover should serve all steps of a derivation."""

    def __init__(self, checker: Checker | None = None) -> None:
        self.checker = checker or Checker()
        self.forget()

    def forget(self) -> None:
        self.search = Search(ENGINE)
        self.contexts: Contexts = {}
        self.decided = 0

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
        self.prover, self.claim, self.help = prover, claim, help
        self.search = prover.search if help.hypotheses is None else Search(ENGINE)
        self.own: Contexts = {}
        self.stage = ""
        self.left_open: Term | None = None
        self.tried: set[object] = set()

    @cached_property
    def statement(self) -> Term:
        return self.claim.meaning(self.claim.statement)

    @cached_property
    def assumptions(self) -> tuple[Term, ...]:
        return tuple(self.claim.assumptions())

    @cached_property
    def is_plain(self) -> bool:
        return all(map(is_plain, (self.statement, *self.assumptions)))

    def run(self, task: "Callable[[_Attempt], Evidence | None]", timeout: float) -> Outcome:
        try:
            return within(timeout + GRACE_SECONDS, lambda: self.outcome(task, timeout))
        except Overgrown:
            reason = "too large: the search needs too much memory"
        except Overdue:
            reason = f"{self.stage or 'neither proved nor refuted'} within {timeout:g} s"
        self.prover.forget()  # it stopped just anywhere
        return Outcome(None, reason=reason)

    def outcome(self, task: "Callable[[_Attempt], Evidence | None]", timeout: float) -> Outcome:
        deadline, explains = time.monotonic() + timeout, task is _Attempt.decide_in_turns
        self.search.thorough = self.prover.search.thorough = False
        self.search.deadline = deadline - explains * min(DIAGNOSIS_SECONDS, timeout / 20)
        try:
            with arithmetic.workprec(PRECISION), _room_to_search():
                evidence = task(self)
                if evidence is not None:
                    citations = confirm(self.claim, evidence, self.prover.checker)
                    return Outcome(evidence, citations, self.remark(evidence))
            reason = self.stage or "no method applies, and no counterexample was found"
        except OutOfTime:
            reason = f"{self.stage or 'neither proved nor refuted'} within {timeout:g} s"
            self.prover.contexts.clear()  # one may be half built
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
        return Outcome(None, reason=reason, left_open=self.left_open)

    def remark(self, evidence: Evidence) -> str:
        if evidence.finding is not Finding.PROVED:
            return ""
        if self.may_be_vacuous():
            return "but no point was found at which the hypotheses hold"
        value = self.search.witnesses.get(self.statement)
        return f"with the constant {value.value}" if value and value.op == "num" else ""

    def may_be_vacuous(self) -> bool:
        """Samples vouch for the hypotheses, except for equations between integers."""
        hypotheses = conjunction(self.assumptions)
        if self.help.earlier or models.is_needed(hypotheses):
            return False  # a derivation asks this of each section
        with suppress(OutOfTime):
            if not {"eq", "integer"} <= operators(hypotheses) and self.seems_consistent():
                return False
            return not any(self.at_a_point(Finding.CONSISTENT, e, FALSE) for e in (0, 1))
        self.prover.contexts.clear()  # one may be half built
        return True

    def context(self, hypotheses: tuple[Term, ...], search: Search, view: View) -> Context:
        whole = hypotheses is self.claim.hypotheses
        assumptions = self.assumptions if whole else tuple(map(self.claim.holds, hypotheses))
        kept = self.prover.contexts if search is self.prover.search else self.own
        contexts = kept.setdefault((view, search.thorough and not self.is_plain), {})
        if assumptions not in contexts:
            shared = max(
                (n for n in range(len(assumptions)) if assumptions[:n] in contexts), default=0
            )
            outer = contexts.get(assumptions[:shared])
            ctx = outer.copy() if outer else Context(search, shallow=view is View.AS_WRITTEN)
            ctx.assumed = frozenset(assumptions)
            pieces = [
                (size(formula), index, build.logic(piece, build.assume(formula)))
                for index, formula in enumerate(assumptions[shared:])
                for piece in conjuncts(formula) or [formula]
            ]
            with search.allowing(2):
                for _, _, proof in sorted(pieces, key=lambda item: item[:2]):
                    ctx.adopt(proof)
                settle_clauses(ctx)
                if outer is None:
                    ctx.revise()
            contexts[assumptions] = ctx
        return contexts[assumptions]

    @property
    def everything(self) -> Context:
        return self.context(self.claim.hypotheses, self.prover.search, View.WORKED_OUT)

    def decide_in_turns(self) -> Evidence | None:
        """A round of proof search may be long, and must not keep a counterexample waiting."""
        for work, effort in () if self.help.earlier else INTERRUPTIONS:
            with suppress(Stuck, RecursionError), self.search.allowing(0, work):
                return self.decide()
            if found := self.counterexample(effort, maybe_undefined=bool(self.stage)):
                return found
        return self.decide()

    def diagnosed(self, reason: str, deadline: float) -> str:
        """With what samples say of the claim, if there is time to ask them."""
        hypotheses = conjunction(self.assumptions)
        statement, names = self.statement, self.names(Finding.REFUTED)
        may_diverge = self.stage and operators(statement) & {"limit", "integral"}
        if may_diverge or models.is_needed(hypotheses, statement):
            return reason
        self.prover.search.deadline = deadline
        try:
            with arithmetic.workprec(PRECISION), self.prover.search.allowing(2):
                seen = diagnosis(self.everything, names, hypotheses, statement)
        except (OutOfTime, Stuck, Rejected, RecursionError):
            return reason
        return f"{reason}; {seen}" if seen else reason

    def decide(self) -> Evidence | None:
        claim = self.claim
        self.prover.search.deadline = self.search.deadline
        statement = self.statement
        domain = defined(statement)
        if not self.seems_consistent() and (found := self.contradiction(DEPTHS[:4], 3_000)):
            return found
        has_value: Node | None = None
        exhausted = False
        for number, (_, effort) in enumerate(ROUNDS):
            if has_value is None:
                self.stage = "not shown to be defined everywhere"
                has_value = self.prove(domain, number)
                if (
                    not has_value
                    and not number
                    and (found := self.at_a_point(Finding.UNDEFINED, 0, domain))
                ):
                    return found
                self.stage = "" if has_value else self.stage
            if has_value is not None and not exhausted:
                proof = self.prove(statement, number, has_value)
                if proof is not None:
                    proof = build.logic(claim.holds(claim.statement), has_value, proof)
                    return Evidence(Finding.PROVED, certificate(proof))
                exhausted = not self.search.cut_off and number > 1
            if (
                has_value
                and not number
                and (found := self.at_a_point(Finding.REFUTED, 0, statement))
            ):
                return found
            if effort and (found := self.counterexample(effort, has_value is None)):
                return found
        return self.contradiction(DEPTHS, 30_000) if not self.seems_consistent() else None

    def views(self, round_number: int, definedness: bool = False) -> list[View]:
        statement = self.statement
        used = operators(statement)
        late = [View.BOTH] * bool(self.help.earlier and round_number > 1)
        if is_plain(statement) and not self.help.uses:
            return [View.WORKED_OUT, *late]
        if not used & {"call", "in", "at", "expect", "growth", "kl"}:
            return [View.BOTH if self.help.earlier else View.WORKED_OUT]
        calculation = bool(used & NAMED_LAWS) if definedness else _is_equation(statement)
        first = (
            [View.WORKED_OUT, View.AS_WRITTEN]
            if calculation
            else [View.AS_WRITTEN, View.WORKED_OUT]
        )
        return [*first, *late]

    def prove(self, goal: Term, round_number: int, has_value: Node | None = None) -> Node | None:
        """Each view gets a share of work, which grows with the depth."""
        views = self.views(round_number, definedness=has_value is None)
        self.search.thorough = round_number > 1
        efforts = [(depth, float("inf")) for depth in ROUNDS[round_number][0]]
        if len(views) > 1:
            depth, shares = efforts[-1][0], (1, 4) if has_value else (4,)
            efforts = [(max(depth, 3), WORK_PER_DEPTH * depth**2 * share) for share in shares]
        for depth, work in efforts:
            cut_off = False
            for view in views:
                self.search.cut_off = True
                with suppress(Stuck), self.search.allowing(depth, work):
                    if proof := self.prove_in(view, goal, (depth,), has_value):
                        return proof
                cut_off |= self.search.cut_off
            self.search.cut_off = cut_off
            if not cut_off:
                break
        return None

    def prove_in(
        self, view: View, goal: Term, depths: tuple[int, ...], has_value: Node | None
    ) -> Node | None:
        claim, help, checker = self.claim, self.help, self.prover.checker
        with self.search.unlimited(2):
            hypotheses = claim.hypotheses if help.hypotheses is None else help.hypotheses
            ctx = self.context(hypotheses, self.search, view)
            if known := ctx.recall(goal):
                return known
            reuse.add_earlier(
                ctx,
                help.earlier,
                self.statement,
                checker,
                view is not View.WORKED_OUT,
            )
            ctx = reuse.with_domain(ctx, has_value) if has_value else ctx
        try:
            if has_value:
                ctx = reuse.with_uses(ctx, claim, help.uses, checker, depths)
                self.stage = ""
            return deepening(ctx, goal, depths)
        except reuse.Unmet as error:
            self.stage = f"a side condition of {error.name} was not shown"
            self.search.left_open, self.search.cut_off = error.condition, True
            return None
        finally:
            self.left_open = self.search.left_open or self.left_open

    def counterexample(self, effort: int, maybe_undefined: bool) -> Evidence | None:
        statement = self.statement
        if maybe_undefined and (
            found := self.at_a_point(Finding.UNDEFINED, effort, defined(statement))
        ):
            return found
        return self.at_a_point(Finding.REFUTED, effort, statement)

    def refute(self) -> Evidence | None:
        self.stage = "no counterexample was found"
        domain = defined(self.statement)
        has_value = None if self.help.point else self.prove(domain, 0)
        for effort in (0, 1, 2, 4):
            maybe_undefined = not has_value and (effort > 0 or not self.help.point)
            if found := self.counterexample(effort, maybe_undefined):
                return found
        return None

    def satisfy(self) -> Evidence | None:
        self.stage = "the hypotheses were neither satisfied nor contradicted"
        opaque = models.is_needed(*self.assumptions)
        for effort in (1,) if opaque else (0, 1, 2, 4):
            found = self.at_a_point(Finding.CONSISTENT, effort, FALSE)
            if not found and not self.seems_consistent():
                found = self.contradiction(DEPTHS[: 2 + 2 * effort], 1_000 * 4**effort)
            if found:
                return found
        return None

    def contradiction(self, depths: tuple[int, ...], work: int) -> Evidence | None:
        with suppress(Stuck), self.prover.search.allowing(0, work):
            proof = deepening(self.everything, FALSE, depths)
            return Evidence(Finding.VACUOUS, certificate(proof)) if proof else None
        return None

    def seems_consistent(self) -> bool:
        ctx = self.context(self.claim.hypotheses, self.prover.search, self.views(0)[0])
        if ctx.recall(FALSE) is not None:
            return False
        if self.help.consistent:
            return True
        clauses = [clause for clause in ctx.clauses if disjuncts(clause)]
        terms = [*[fact.polynomial for fact in ctx.facts.values() if not fact.implied], *clauses]
        points = samples(ctx, *terms)
        return any(truth is not False for truth in points.truths(conjunction(clauses)))

    def names(self, finding: Finding) -> list[str]:
        terms = [
            *self.claim.hypotheses,
            *[self.claim.statement] * (finding is not Finding.CONSISTENT),
        ]
        return sorted({name for term in terms for name in self.claim.meaning(term).free})

    def candidates(self, finding: Finding, effort: int, failing: Term) -> Iterator[Point]:
        names, given = self.names(finding), self.help.point
        if given and set(names) <= set(given):
            yield {name: given[name] for name in names}
        hypotheses = conjunction(self.assumptions)
        wanted = build.denial(failing) if failing is not FALSE else TRUE
        if finding is Finding.REFUTED:
            hypotheses = conjunction([hypotheses, defined(failing)])
        if not names:
            yield {}
        elif models.is_needed(hypotheses, wanted):
            fixed = {name: self.claim.meaning(value) for name, value in given.items()}
            if effort or given:
                yield from models.search(
                    self.search, conjunction([hypotheses, wanted]), fixed, effort
                )
        elif "forall" in operators(wanted) and not effort:
            return  # sampling cannot see into it, so each candidate costs a proof
        else:
            ctx = self.everything
            for name, value in given.items():
                ctx = ctx.assuming(eq(var(name), self.claim.meaning(value)))
            for found in points_where(ctx, names, hypotheses, wanted, effort):
                yield {x.value: value for x, value in found.items()}

    def at_a_point(self, finding: Finding, effort: int, failing: Term) -> Evidence | None:
        """Evidence that the hypotheses hold at a point where a formula fails."""
        if failing is TRUE or (finding, effort) in self.tried:
            return None
        with suppress(Stuck), self.prover.search.allowing(2):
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
                and defined(self.claim.meaning(term)) is not TRUE
            ):
                yield term

    def closed_proof(self, goal: Term, effort: int) -> Node | None:
        ctx = Context(self.prover.search)
        with suppress(Stuck), ctx.search.allowing(0, 600 * (1 + effort)):
            return evaluated(goal, (PRECISION, 1_000, 5_000)) or deepening(
                ctx, goal, DEPTHS[: 3 + effort]
            )
        return None
