"""Turns a log into results. Every verdict of `check`, `prove` and `replay` is given here, and
only for evidence that the kernel confirms."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .citations import AT_A_POINT, Citation, Citations, cited
from .kernel.errors import Rejected, require
from .kernel.rules import Checker
from .kernel.terms import Term, conjunction
from .kernel.verdicts import Claim, Evidence, Finding, confirm
from .logs.content import Answer, Log, Question
from .notation.printer import show, statement_of
from .outline import Context, Item, Kind
from .results import Consistency, Result, Run, Verdict
from .values import values_at

VERDICTS = (Finding.PROVED, Finding.VACUOUS, *AT_A_POINT)
_MISSING = Answer(None, "the log holds no certificate")


def shown_consistent(
    context: Context, evidence: Evidence, citations: Citations, checker: Checker
) -> Context:
    """The hypotheses that the evidence speaks of: all, or else the arithmetic ones."""
    try:
        confirm(citations.at_points(context.claim()), evidence, checker)
    except Rejected:
        context = context.arithmetic()
        confirm(context.claim(), evidence, checker)
    return context


def _point(evidence: Evidence) -> dict[str, str]:
    return {name: show(value) for name, value in evidence.point.items()}


def _statement(item: Item) -> str:
    return statement_of(item.term, item.symbol if item.kind is Kind.DEFINITION else None)


class _Judge:
    def __init__(self, log: Log, checker: Checker) -> None:
        self.log, self.checker, self.citations = log, checker, Citations(log.outline)

    def result(self, item: Item) -> Result:
        context = self.log.outline.contexts[item]
        fields = {"verdict": Verdict.GIVEN} if item.given else self.claimed(item, context)
        return Result(
            self.log.name, item.name, _statement(item), item=item, context=context, **fields
        )

    def claimed(self, item: Item, context: Context) -> dict[str, Any]:
        claim = context.claim(item.term)
        if item.kind is Kind.CITATION:
            with suppress(Rejected):  # then no certificate can confirm it
                self.citations.add(Citation(item.name, item.note, cited(claim)[1]))
        fields = self.confirmed(item, Question.STATEMENT, claim, VERDICTS)
        if fields["verdict"] is not Verdict.PROVED:
            if item.kind is Kind.ERRATUM:
                reason = "; ".join(filter(None, ["the correction does not hold", fields["reason"]]))
                return fields | {"reason": reason}
        elif item.kind is Kind.CITATION:
            return fields | {"verdict": Verdict.CITED}
        elif item.written:
            mistake = self.confirmed(
                item, Question.WRITTEN, context.claim(item.written), AT_A_POINT
            )
            if mistake["verdict"] is Verdict.UNKNOWN:
                reason = f"the written form was not refuted: {mistake['reason']}"
                return mistake | {"reason": reason}
            reason = f"the written form is {mistake['verdict']}, and the correction is proved"
            reason += f"; {fields['reason']}" if fields["reason"] else ""
            return mistake | fields | {"verdict": Verdict.ERRATUM, "reason": reason}
        return fields

    def confirmed(
        self, item: Item, question: Question, claim: Claim, expected: Collection[Finding]
    ) -> dict[str, Any]:
        answer = self.log.answers.get((item, question), _MISSING)
        evidence = answer.evidence
        if evidence is None:
            reason = answer.reason or "no certificate was found"
            return {"verdict": Verdict.UNKNOWN, "reason": reason, "left_open": answer.left_open}
        try:
            require(evidence.finding in expected, "it answers another question")
            schemas = self.citations.confirm(claim, evidence, self.checker)
        except Rejected as error:
            return {"verdict": Verdict.UNKNOWN, "reason": f"the certificate is rejected: {error}"}
        fields: dict[str, Any] = {
            "verdict": Verdict(evidence.finding),
            "reason": answer.reason or _default_reason(evidence),
            "citations": tuple(self.citations.named(schemas)),
        }
        if evidence.finding in AT_A_POINT:
            fields["counterexample"] = _point(evidence)
            fields["values"] = values_at(claim, evidence.point)
            fields["subterm"] = evidence.subterm and show(evidence.subterm)
        return fields

    def consistency(self, last: Item) -> Consistency | Result:
        """A point for the hypotheses in force at a section's last one, or a failing result."""
        context = self.log.outline.contexts[last]
        answer = self.log.answers.get((last, Question.CONSISTENCY), _MISSING)
        if answer.evidence and answer.evidence.finding is Finding.CONSISTENT:
            try:
                shown = shown_consistent(
                    context, answer.evidence, self.citations, self.checker
                ).hypotheses
            except Rejected:
                pass  # reported below, like any certificate that does not check
            else:
                others = tuple(item for item in context.hypotheses if item not in shown)
                return Consistency(last.section, _point(answer.evidence), others)
        expected = (Finding.VACUOUS, Finding.CONSISTENT)
        claim = context.claim()
        with suppress(Rejected):  # then no certificate can confirm it
            claim = self.citations.at_points(claim)
        fields = self.confirmed(last, Question.CONSISTENCY, claim, expected)
        term: Term = conjunction(item.term for item in context.hypotheses)
        name = f"hypotheses of {last.section[-1]}" if last.section else "hypotheses"
        item = Item(Kind.STEP, name, name, term, last.section, last.file, last.line)
        statement = "the hypotheses can hold together"
        return Result(self.log.name, name, statement, item=item, context=context, **fields)


def _default_reason(evidence: Evidence) -> str | None:
    if evidence.finding is Finding.UNDEFINED:
        what = show(evidence.subterm) if evidence.subterm else "the statement"
        counted = evidence.subterm and evidence.subterm.op in ("between", "from")
        hint = "; the ends of a range must be integers, so declare them" if counted else ""
        return f"{what} has no value at a point where the hypotheses hold{hint}"
    reasons = {
        Finding.REFUTED: "false at a point where the hypotheses hold",
        Finding.VACUOUS: "the hypotheses contradict each other",
    }
    return reasons.get(evidence.finding)


def judge_aside(log: Log, checker: Checker, term: Term, context: Context, answer: Answer) -> Result:
    """The result for a formula that is no item of the log."""
    item = Item(Kind.STEP, "formula", "formula", term)
    decider = _Judge(replace(log, answers={(item, Question.STATEMENT): answer}), checker)
    fields = decider.confirmed(item, Question.STATEMENT, context.claim(term), VERDICTS)
    return Result(log.name, item.name, _statement(item), item=item, context=context, **fields)


def judge(log: Log, checker: Checker) -> Run:
    """A section whose hypotheses have no point adds a failing result after its last one."""
    decider, results, points = _Judge(log, checker), [], []
    sections = set() if log.name is None else set(log.outline.last_hypotheses())
    for item in log.outline.items:
        results.append(decider.result(item))
        found = decider.consistency(item) if item in sections else None
        if isinstance(found, Result):
            results.append(found)
        elif found:
            points.append(found)
    return Run(log, checker, tuple(results), tuple(points))
