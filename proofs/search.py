"""Answers each question of an outline: from the last log if it can, else by the prover.

The prover is imported only when the cache fails.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import inf
from typing import TYPE_CHECKING, Any

from .citations import AT_A_POINT, Citation, Citations, cited
from .judge import VERDICTS, shown_consistent
from .kernel.errors import Rejected
from .kernel.rules import Checker, Proof
from .kernel.syntax import read
from .kernel.terms import TRUE, Term, conjunction
from .kernel.verdicts import Claim, Evidence, Finding
from .logs.content import Answer, Log, Question
from .notation.printer import readable, show
from .outline import Context, Item, Kind

if TYPE_CHECKING:
    from .prover.driver import Prover

MAX_EARLIER = 60  # older steps serve only where the author names them
QUICK_WORK = 1_500  # about a second, for searches that need not succeed
ASIDE_SECONDS = 3.0  # for a formula that only the document has
Progress = Callable[[Item], None]
_NO_POINT = "no point was found at which they hold; give one with assume(..., point={...})"


class Search:
    def __init__(
        self, log: Log, checker: Checker, cached: Iterable[Answer], timeout: float
    ) -> None:
        self.log, self.outline, self.checker, self.timeout = log, log.outline, checker, timeout
        self.cache: dict[Term | None, list[Answer]] = defaultdict(list)
        for answer in cached:
            self.cache[answer.key].append(answer)
        self.citations = Citations(self.outline)
        self.proofs: dict[Item, Proof] = {}  # of the items that later steps may use
        self.contradictions: list[Answer] = []
        self.satisfied: set[tuple[Term, ...]] = set()  # hypotheses with a known point
        self._established: dict[Item, Any] = {}

    def run(self, progress: Progress) -> None:
        outline = self.outline
        sections = set() if self.log.name is None else set(outline.last_hypotheses())
        questions = []
        for item in outline.items:
            questions += [(item, Question.CONSISTENCY)] * (item in sections)
            questions += [] if item.given else [(item, Question.STATEMENT)]
            questions += [(item, Question.WRITTEN)] if item.written else []
        for item, question in questions:
            progress(item)
            try:
                answer = self.answer(item, question)
            except Rejected as error:  # as when it is too large, with its definitions written out
                answer = Answer(None, str(error))
            self.log.answers[item, question] = answer
            if answer.evidence and answer.evidence.finding is Finding.PROVED:
                self.proofs[item] = answer.evidence.proof

    def answer(self, item: Item, question: Question) -> Answer:
        context = self.outline.contexts[item]
        if question is Question.CONSISTENCY:
            return self.consistency(context)
        if question is Question.WRITTEN and item.written:
            return self.mistake(item, context.claim(item.written))
        decide = self.citation if item.kind is Kind.CITATION else self.step
        return decide(item, context.claim(item.term))

    def unused(self) -> list[Answer]:
        """The cached certificates that answered nothing today."""
        taken = {a.evidence.proof for a in self.log.answers.values() if a.evidence}
        found = {a.evidence.proof: a for row in self.cache.values() for a in row if a.evidence}
        return [answer for proof, answer in found.items() if proof not in taken]

    # The questions

    def step(self, item: Item, claim: Claim) -> Answer:
        named = [
            *(item.using or ()),
            *[h.theorem for h in item.hints if isinstance(h.theorem, Item)],
        ]
        steps = [reason for reason in dict.fromkeys(named) if not reason.given]
        if failed := [step.name for step in steps if step not in self.proofs]:
            return Answer(None, f"it rests on {', '.join(failed)}, which did not hold")
        key, hypotheses, allowed = claim.holds(claim.statement), None, None
        if item.using is not None:
            in_force = self.outline.contexts[item].hypotheses
            hypotheses = tuple(h.term for h in in_force if h in item.using or len(h.term.free) <= 1)
            allowed = (*map(claim.holds, hypotheses), *[self.proofs[s].conclusion for s in steps])
        candidates = [*self.contradictions, *self.cache[key]]
        if answer := self.recall(claim, candidates, VERDICTS, allowed):
            return answer
        earlier = self.latest() if item.using is None else steps
        point = {} if item.written else item.point  # an erratum's is against its written form
        answer = self.ask("decide", claim, self.timeout, point, earlier, item, hypotheses)
        if answer.evidence is None and item.using is not None:
            reasons = ", ".join(dict.fromkeys(reason.group for reason in item.using)) or "no reason"
            return replace(answer, reason=f"not shown to follow from {reasons}: {answer.reason}")
        return replace(answer, key=key, allowed=allowed)

    def aside(self, claim: Claim) -> Answer:
        """A formula of the document that is no item. Its certificate is kept for the next run."""
        try:
            key = claim.holds(claim.statement)
            answer = self.recall(claim, self.cache[key], VERDICTS)
            if answer is None:
                limit = min(self.timeout, ASIDE_SECONDS)
                answer = replace(self.ask("decide", claim, limit, {}, self.latest()), key=key)
                self.cache[key] += [answer] * (answer.evidence is not None)
        except Rejected as error:
            return Answer(None, str(error))
        return answer

    def mistake(self, item: Item, claim: Claim) -> Answer:
        key = claim.holds(claim.statement)
        return self.recall(claim, self.cache[key], AT_A_POINT) or replace(
            self.ask("refute", claim, self.timeout, item.point, self.latest()), key=key
        )

    def citation(self, item: Item, claim: Claim) -> Answer:
        """A citation without function symbols is tried for a counterexample, once to the end."""
        evidence, schema = cited(claim)
        key = evidence.proof.conclusion
        if refutation := self.recall(claim, self.cache[key], AT_A_POINT):
            return refutation
        answer = Answer(None)
        if not self.cache[schema] and not schema.free and _may_have_a_point(schema):
            answer = self.ask("refute", claim, self.timeout, {}, work=QUICK_WORK)
            if answer.evidence:
                return replace(answer, key=key)
        self.citations.add(Citation(item.name, item.note, schema))
        cached = self.recall(claim, self.cache.pop(schema), [Finding.PROVED])
        return cached or Answer(evidence, key=None if answer.time_limit else schema)

    def consistency(self, context: Context) -> Answer:
        claim = self.citations.at_points(context.claim())
        key = conjunction(claim.assumptions())
        answer = self.recall_point(context, key) or self.recall(
            claim, self.cache[key], [Finding.VACUOUS]
        )
        answer = answer or self.satisfy(context, key)
        if answer.evidence and answer.evidence.finding is Finding.VACUOUS:
            self.contradictions.append(answer)
        elif answer.evidence:
            self.satisfied.add(context.claim().hypotheses)
        return answer

    def satisfy(self, context: Context, key: Term | None) -> Answer:
        """A point for the arithmetic alone is not cached, if the clock left the others untried."""
        point = {name: value for item in context.hypotheses for name, value in item.point.items()}
        arithmetic = context.arithmetic()
        if arithmetic != context:
            work = inf if point else QUICK_WORK
            claim = self.citations.at_points(context.claim())
            answer = self.ask("satisfy", claim, self.timeout, point, work=work)
            if answer.evidence:
                return replace(answer, key=key)
            key = None if answer.time_limit else key
        if not arithmetic.hypotheses:
            return Answer(Evidence(Finding.CONSISTENT, Proof("logic", TRUE)), key=key)
        answer = self.ask("satisfy", arithmetic.claim(), self.timeout, point)
        return replace(answer, key=key) if answer.evidence else Answer(None, _NO_POINT)

    # The cache

    def recall(
        self,
        claim: Claim,
        candidates: Iterable[Answer],
        findings: Collection[Finding],
        allowed: tuple[Term, ...] | None = None,
    ) -> Answer | None:
        """A certificate that checks, and rests on nothing that is not on offer today."""
        for answer in candidates:
            if answer.evidence is None or answer.evidence.finding not in findings:
                continue
            restricted = allowed is not None and answer.evidence.finding is Finding.PROVED
            if restricted and (
                answer.allowed is None or not {*answer.allowed} <= {*(allowed or ())}
            ):
                continue
            try:
                schemas = self.citations.confirm(claim, answer.evidence, self.checker)
            except Rejected:
                continue
            if all(map(self.citations.find, schemas)):
                return answer
        return None

    def recall_point(self, context: Context, key: Term) -> Answer | None:
        for answer in self.cache[key]:
            if answer.evidence and answer.evidence.finding is Finding.CONSISTENT:
                try:
                    shown_consistent(context, answer.evidence, self.citations, self.checker)
                except Rejected:
                    continue
                return answer
        return None

    # The prover

    def latest(self) -> list[Item]:
        return list(islice(reversed(self.proofs), MAX_EARLIER))[::-1]

    @cached_property
    def prover(self) -> Prover:
        from .prover.driver import Prover

        return Prover(self.checker)

    def established(self, item: Item) -> Any:
        from .prover.task import Established

        if item not in self._established:
            self._established[item] = Established(self.outline.claim(item), self.proofs[item])
        return self._established[item]

    def ask(
        self,
        method: str,
        claim: Claim,
        timeout: float,
        point: Mapping[str, Term],
        earlier: Iterable[Item] = (),
        hinted: Item | None = None,
        hypotheses: tuple[Term, ...] | None = None,
        work: float = inf,
    ) -> Answer:
        from .prover.task import Help, Use

        uses = [
            Use(h.theorem if isinstance(h.theorem, str) else self.established(h.theorem), h.values)
            for h in (hinted.hints if hinted else ())
        ]
        steps = tuple(map(self.established, earlier))
        consistent = claim.hypotheses in self.satisfied
        at_points = None if method == "satisfy" else self.citations.at_points(claim)
        help_ = Help(steps, tuple(uses), point, hypotheses, consistent, at_points, work)
        for _ in range(2):
            outcome = getattr(self.prover, method)(claim, help_, timeout)
            if outcome.evidence is None:
                return Answer(
                    None, outcome.reason, outcome.left_open and readable(outcome.left_open)
                )
            for printer in (readable, show):
                try:
                    evidence = _reread(outcome.evidence, printer)
                    help_ = replace(help_, point=evidence.point)
                    self.citations.confirm(claim, evidence, self.checker)
                except Rejected:
                    continue
                return Answer(evidence, outcome.reason)
        return Answer(None, "a point was found that cannot be written down in a log")


def _may_have_a_point(formula: Term) -> bool:
    from .prover.refuting.models import may_exist

    return may_exist(formula)


def _reread(evidence: Evidence, printer: Callable[[Term], str]) -> Evidence:
    """With its point as a log's text gives it back. The kernel may then want another proof."""
    point = {name: read(printer(evidence.point[name]), "?") for name in sorted(evidence.point)}
    subterm = evidence.subterm and read(show(evidence.subterm), "?")
    return replace(evidence, point=point, subterm=subterm)
