"""Decides one step. It is refuted only where no reading and no nearby fact could make it true."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from ..kernel.errors import Rejected
from ..kernel.meaning import core, defined
from ..kernel.terms import Term, make, not_, subterms, var
from ..kernel.verdicts import Claim, Evidence, Finding
from ..notation.printer import show, statement_of
from ..results import Verdict
from ..values import values_at
from . import excuses, proving, rounding, slips
from .context import Text
from .findings import Step
from .ingredients import are_related, same_letters, same_moments
from .interpretation import Meaning, Unfit, interpret, with_definitions
from .neighbours import Neighbours, stems
from .reasons import Skip
from .sampling import SMALL, Sample, customary
from .setting import Setting
from .statement import Fact, Role, Statement

MAX_READINGS = 12
MAX_PARTS = 600  # of a statement, with its definitions written out
MAX_ALTERNATIVES = 30
_PIECEWISE = frozenset("abs max min floor ceiling if indicator sqrt".split())  # noqa: SIM905
_LONGEST_CORRECTION = 200
_LONG = 10  # parts; a shorter equation may be near an identity by chance
DEBUG: dict = {}


def skipped(skip: Skip, reason: str | None = None) -> Step:
    return Step(Verdict.SKIPPED, skip=skip, reason=f"{skip}: {reason}" if reason else str(skip))


class Case:
    """One reading, with some definitions written out."""

    def __init__(self, written: Term, definitions: Iterable[Fact], judge: Judge) -> None:
        self.written, self.definitions = written, list(definitions)
        values: dict[str, Term] = {}
        for fact in self.definitions:
            values[str(fact.symbol)] = with_definitions(fact.term, values)
        self.term = with_definitions(written, values)
        self.given = [fact for fact in judge.statement.facts if not fact.symbol]
        hypotheses = [with_definitions(fact.term, values) for fact in self.given]
        self.meaning = interpret(self.term, hypotheses, judge.text.letters.not_scalars)
        if sum(1 for _ in subterms(self.meaning.term)) > MAX_PARTS:
            raise Unfit(Skip.TOO_LARGE)
        self.meaning = replace(self.meaning, hypotheses=_bearing(self.meaning))
        self.is_closed = not self.meaning.term.free

    @cached_property
    def sample(self) -> Sample:
        found = Sample(self.meaning)
        if not found.rows and self.meaning.term.op == "eq":  # an identity needs no hypothesis
            self.meaning = replace(self.meaning, hypotheses=())
            return Sample(self.meaning)
        return found

    @cached_property
    def simple(self) -> Sample:
        return Sample(self.meaning, simple=True)

    @cached_property
    def truths(self) -> list[bool | None]:
        term = self.meaning.term
        return self.sample.truths(term) + (self.simple.truths(term) if term.op != "eq" else [])

    @property
    def holds(self) -> bool:
        return True in self.truths and False not in self.truths

    @property
    def fails(self) -> bool:
        """Throughout, apart from the coincidences that small integers allow."""
        piecewise = any(part.op in _PIECEWISE for part in subterms(self.meaning.term))
        piecewise |= bool(self.sample.integers) and any(
            part.op == "pow" and part.args[0].op == "neg" for part in subterms(self.meaning.term)
        )
        chance = 0 if piecewise or self.meaning.term.op != "eq" else len(self.truths) // 4
        return self.truths.count(False) > chance >= self.truths.count(True)

    def described(self, step: Step, hypotheses: Iterable[Term]) -> Step:
        return replace(
            step,
            statement=show(self.written),
            hypotheses=tuple(map(show, hypotheses)),
            definitions=tuple(statement_of(fact.term, fact.symbol) for fact in self.definitions),
        )


def _bearing(meaning: Meaning) -> tuple[Term, ...]:
    """The hypotheses that share a letter with the statement, perhaps through others."""
    letters, kept = set(meaning.term.free), set[Term]()
    while more := [h for h in meaning.hypotheses if h not in kept and h.free & letters]:
        kept.update(more)
        letters = letters.union(*(hypothesis.free for hypothesis in more))
    return tuple(dict.fromkeys(h for h in meaning.hypotheses if h in kept))


def _needed(definitions: Iterable[Fact], term: Term) -> list[Fact]:
    letters, found = set(term.free), []
    for fact in reversed(list(definitions)):
        if fact.symbol in letters:
            found.append(fact)
            letters |= fact.term.free
    return found[::-1]


class Judge:
    def __init__(self, statement: Statement, text: Text, neighbours: Neighbours) -> None:
        self.statement, self.text, self.neighbours = statement, text, neighbours
        self.setting = Setting(statement, text)
        self.readings = excuses.readings(statement, text.letters)

    def case(self, written: Term, definitions: Iterable[Fact]) -> Case | None:
        try:
            return Case(written, definitions, self)
        except (Unfit, Rejected):
            return None

    def cases(self, written: Term) -> list[Case]:
        """As it stands, then with more and more of its definitions written out."""
        found = [Case(written, [], self)]
        stated = [fact for fact in self.statement.facts if fact.symbol]
        left, right = (side.free for side in written.args[:2])
        one_sided = [fact for fact in stated if fact.symbol in left ^ right]
        near = [fact for fact in stated if self.setting.is_near(fact)]
        functions = [fact for fact in stated if fact.term.op == "lambda"]
        for definitions in (functions, one_sided, near, stated):
            needed = _needed(definitions, written)
            if all(needed != case.definitions for case in found):
                found += filter(None, [self.case(written, needed)])
        if means := excuses.sample_means(found[0].meaning, stated):
            found += filter(None, [self.case(written, means)])
        return found

    def step(self) -> Step:
        if len(self.readings) > MAX_READINGS:
            return skipped(Skip.UNREAD, "it has too many readings")
        if self.readings[0].op == "holds":
            return skipped(Skip.ASYMPTOTIC)
        try:
            table = [self.cases(written) for written in self.readings]
        except Unfit as error:
            return skipped(error.reason)
        if all(any(case.is_closed for case in cases) for cases in table):
            found = self.calculation([next(c for c in cases if c.is_closed) for cases in table])
            if (
                table[0][0].is_closed
                or found.verdict is not Verdict.SKIPPED
                or found.skip is Skip.ROUNDED
            ):
                if table[0][0].is_closed or not found.ok or not self.symbolic_proof(table):
                    return found
        if self.readings[0].op == "approx":
            return skipped(Skip.CONTEXT)
        return self.symbolic_proof(table) or self.symbolic_fault(table)

    # Numbers

    def calculation(self, cases: list[Case]) -> Step:
        units = dict(self.statement.occurrence.link.units) if self.statement.occurrence.link else {}
        for fact in cases[0].definitions:
            link = fact.occurrence and fact.occurrence.link
            units = {**(link.units if link else {}), **units}
        claims = []
        for case in cases:
            term = case.meaning.term
            exact = excuses.truth(term)
            if exact is None and term.op == "ne":
                return skipped(Skip.UNDECIDED)
            if exact is not False and proving.is_proved(term, []):
                return case.described(Step(Verdict.PROVED), [])
            if exact is not False:
                return skipped(Skip.UNPROVED if exact else Skip.UNDECIDED)
            claims.append(rounding.with_tolerance(term, units))
        for case, claim in zip(cases, claims, strict=True):
            if excuses.truth(claim) is not False:
                return case.described(skipped(Skip.ROUNDED), [])
        first = cases[0]
        if excuses.may_call(first.written, self.setting):
            return skipped(Skip.NOTATION)
        if first.definitions and not self.setting.is_example(first.definitions, self.neighbours):
            return skipped(Skip.CONTEXT)
        if excuse := self.setting.excuse() or excuses.of_numbers(
            first.meaning.term, units, self.setting
        ):
            return skipped(excuse)
        step = self.refuted(
            [(case, Claim(claim), {}) for case, claim in zip(cases, claims, strict=True)]
        )
        left, right = first.meaning.term.args[:2]
        is_equation = first.meaning.term.op in ("eq", "approx") and not step.ok
        right_value = rounding.printed_as(left, right, units) or rounding.printed_as(
            right, left, units
        )
        return replace(step, right_value=right_value) if is_equation else step

    # Letters

    def symbolic_proof(self, table: list[list[Case]]) -> Step | None:
        """Or why a step that seems true is skipped. None if it does not seem true."""
        for case in (case for cases in table for case in cases):
            if case.is_closed or case.meaning.term.op == "approx" or not case.holds:
                continue
            meaning = case.meaning
            if meaning.of_matrices:
                return case.described(skipped(Skip.MATRICES), [])
            if any(self.text.letters.not_scalars.__contains__(x) for x in case.term.free):
                return skipped(Skip.NOTATION)
            domain = proving.where_defined(meaning.term)
            evidence = proving.decided(meaning.term, [*meaning.hypotheses, *domain])
            if evidence and evidence.finding is Finding.PROVED:
                step = Step(Verdict.PROVED, reason="wherever it is defined" if domain else None)
                return case.described(step, meaning.hypotheses)
            if evidence and evidence.finding is Finding.REFUTED:
                if meaning.term.op != "eq" and (step := self.range_fault(table)):
                    return step
                at = ", ".join(f"{x} = {show(v)}" for x, v in evidence.point.items())
                return case.described(skipped(Skip.CONDITIONAL, f"false at {at}"), [])
            return case.described(skipped(Skip.UNPROVED), meaning.hypotheses)
        return None

    def symbolic_fault(self, table: list[list[Case]]) -> Step:
        first = table[0][0]
        plain = Skip.NOTATION if first.meaning.atoms else Skip.CONTEXT
        if all(truth is None for truth in first.truths):
            return self.nowhere_defined(table) or skipped(Skip.UNDECIDED)
        if first.meaning.term.op != "eq":
            found = self.range_fault(table) or self.never_true(table)
            sometimes = True in first.truths and not first.meaning.atoms
            return found or skipped(Skip.CONDITIONAL if sometimes else plain)
        if not all(
            case.fails or case.is_closed or not any(case.truths) for c in table for case in c
        ):
            return skipped(Skip.CONDITIONAL)
        if self.setting.is_naming(first.written):
            return skipped(plain)
        for position, case in enumerate(table[0]):
            if (
                case.is_closed
                or not case.fails
                or not all(map(self.setting.is_near, case.definitions))
            ):
                continue
            verdict, slip = self.is_self_contained(case)
            if verdict is None:
                continue
            if excuse := verdict or self.setting.excuse() or self.explained(table[0], case):
                return skipped(excuse)
            chosen = [cases[min(position, len(cases) - 1)] for cases in table]
            step = self.refuted_at_samples(chosen)
            corrected = slip and show(slip.corrected)
            is_shown = corrected and not step.ok and len(corrected) <= _LONGEST_CORRECTION
            return replace(step, nearby=corrected) if is_shown else step
        return skipped(plain)

    def is_self_contained(self, case: Case) -> tuple[Skip | bool | None, slips.Slip | None]:
        """Whether only algebra could lead from one side to the other."""
        term, setting = case.meaning.term, self.setting
        left, right = term.args
        if not left.free & right.free and not excuses.is_worked_out(term):
            return None, None
        alike = same_letters(term, case.sample)
        smaller, larger = sorted((left.free, right.free), key=len)
        if not alike and not (smaller <= larger and len(larger - smaller) <= 2):
            return None, None
        if not same_moments(term) or excuses.may_call(case.term, setting):
            return None, None
        worked_out, related = excuses.is_worked_out(term), are_related(case.meaning)
        slip = None if excuses.is_costly(term) else slips.find_slip(term, case.sample)
        asserted = worked_out or setting.is_calculation or setting.is_universal(case.term)
        DEBUG.update(
            alike=alike,
            related=related,
            slip=slip,
            closed=worked_out,
            asserted=asserted,
            rewriting=setting.is_rewriting,
            asking=setting.is_asking,
            cites=setting.cites,
        )
        if slip and (alike or slip.of_sign):
            is_long = sum(1 for _ in subterms(term)) >= _LONG
            if asserted or ((is_long or setting.is_rewriting) and not setting.is_asking):
                return False, slip
            return Skip.ASKED, slip
        meaning = case.meaning
        is_plain = not (meaning.atoms or meaning.random or meaning.of_matrices or related)
        is_plain &= not any(part.op in _PIECEWISE - {"sqrt"} for part in subterms(term))
        if not (alike and is_plain and all(map(setting.is_deliberate, case.definitions))):
            return None, None
        if (
            worked_out
            and not case.definitions
            and not (setting.is_asking and not setting.is_chained)
        ):
            return False, None
        if asserted and not (setting.is_asking or setting.cites or setting.ends_in_number):
            return False, None
        return Skip.ASKED, None

    def explained(self, cases: list[Case], case: Case) -> Skip | None:
        """Whether something in the document, or a custom of notation, could make it true."""
        if excuse := excuses.of_letters(case.meaning, case.sample, self.setting):
            return excuse
        written = case.written
        letters = frozenset().union(*(other.term.free for other in cases))
        seen = {(fact.symbol, fact.term) for other in cases for fact in other.definitions}
        found = dict.fromkeys((x, v) for x, v, _ in self.neighbours.values(self.statement, letters))
        for name, value in [pair for pair in found if pair not in seen][:MAX_ALTERNATIVES]:
            fact = Fact(Role.DEFINITION, value, None, symbol=name)
            others = [other for other in case.definitions if other.symbol != name]
            for definitions in ([fact, *others], [fact]):
                other = self.case(written, definitions)
                if other and other.meaning.term.op != "approx" and other.holds:
                    return Skip.CONTEXT
        for fact in case.definitions:  # under a derivative, a defined letter may be held fixed
            other = self.case(written, [kept for kept in case.definitions if kept is not fact])
            if other and other.holds:
                return Skip.CONTEXT
        used = {fact.occurrence for other in cases for fact in other.definitions}
        for equation in self.neighbours.among(self.statement, stems(case.term) | stems(written)):
            if any(side.op == "var" and "_" not in side.value for side in equation.args):
                continue  # it was tried above
            if any(found and equation in [r.term for r in found.readings] for found in used):
                continue
            try:
                if not any(other.holds for other in self.cases(equation)):
                    DEBUG.update(tied=show(equation))
                    return Skip.CONTEXT
            except (Unfit, Rejected):
                continue
        return None

    def ordinary(self, meaning: Meaning) -> list[Term]:
        """The hypotheses, with the customs that they do not overrule."""
        sample, extra = Sample(meaning, simple=True), []
        for name in sample.letters:
            for custom in customary(name):
                if custom.op == "integer":
                    extra += [custom] * all(row[name].q == 1 for row in sample.rows)
                elif sample.holds(custom):
                    extra.append(custom)
        return list(dict.fromkeys([*meaning.hypotheses, *extra]))

    def may_bound(self, table: list[list[Case]]) -> list[Case] | None:
        """The readings of an inequality that the text asserts, and that is all about its letters."""
        cases = [row[-1] for row in table]
        first, setting = cases[0], self.setting
        if setting.is_asking or setting.excuse() or first.meaning.term.op == "ne":
            return None
        if any(case.holds or case.meaning.atoms for row in table for case in row):
            return None
        if not all(map(setting.is_near, first.definitions)) or first.is_closed:
            return None
        if excuses.may_call(first.term, setting):
            return None
        if first.meaning.of_matrices or setting.is_naming(first.written):
            return None
        return None if self.explained(table[0], first) else cases

    def range_fault(self, table: list[list[Case]]) -> Step | None:
        """An inequality that fails somewhere in the range that its own sentence gives."""
        first = table[0][-1]
        left, right = (side.free for side in first.meaning.term.args[:2])
        if not self.setting.quantifies(first.term) or (left != right and len(left | right) > 1):
            return None
        cases = self.may_bound(table)
        if cases is None:
            return None
        claims = []
        for case in cases:
            hypotheses = self.ordinary(case.meaning)
            for name in case.meaning.term.free & SMALL:  # "for ε > 0" may mean a small one
                if not any(
                    h.free == {name} and h.op in ("lt", "le") and h.args[0].free
                    for h in case.meaning.hypotheses
                ):
                    hypotheses.append(make("le", var(name), excuses.SMALL_VALUE))
            sample = Sample(replace(case.meaning, hypotheses=tuple(hypotheses)), simple=True)
            claims.append((case, Claim(case.meaning.term, tuple(hypotheses)), _witness(sample)))
        step = self.refuted(claims)
        return None if step.ok else step

    def never_true(self, table: list[list[Case]]) -> Step | None:
        """An inequality whose opposite is proved."""
        if any(True in row[-1].truths for row in table):
            return None
        left, right = (side.free for side in table[0][-1].meaning.term.args[:2])
        cases = self.may_bound(table) if left <= right or right <= left else None
        if cases is None:
            return None
        claims = []
        for case in cases:
            term, hypotheses = case.meaning.term, self.ordinary(case.meaning)
            if not proving.is_proved(not_(term), [*hypotheses, *proving.where_defined(term)], 600):
                return None
            claims.append((case, Claim(term, tuple(hypotheses)), _witness(case.simple)))
        step = self.refuted(claims)
        return None if step.ok else replace(step, reason="false wherever the hypotheses hold")

    def nowhere_defined(self, table: list[list[Case]]) -> Step | None:
        """A logarithm of what is never positive, beside a side that has a value."""
        cases, setting = [row[0] for row in table], self.setting
        if setting.excuse() or setting.mentions_complex or not setting.is_calculation:
            return None
        claims = []
        for case in cases:
            term, sample = case.meaning.term, case.simple
            logs = [
                part for part in subterms(term) if part.op in ("log", "logb") and not part.loose
            ]
            bad = [x for x in logs if x.free and sample.holds(make("le", x.args[0], excuses.ZERO))]
            has_side = any(v.is_finite() for side in term.args[:2] for v in sample.values(side))
            if not bad or not has_side or case.meaning.atoms:
                return None
            if not proving.is_proved(not_(defined(core(bad[0]))), case.meaning.hypotheses, 600):
                return None
            claims.append(
                (case, Claim(term, case.meaning.hypotheses), sample.point(sample.rows[0]))
            )
        step = self.refuted(claims, Finding.UNDEFINED)
        return None if step.ok else step

    def refuted_at_samples(self, cases: list[Case]) -> Step:
        claims = []
        for case in cases:
            point = _witness(Sample(case.meaning, simple=True, signed=False)) or _witness(
                case.sample
            )
            claims.append((case, Claim(case.meaning.term, case.meaning.hypotheses), point))
        return self.refuted(claims)

    def refuted(
        self, claims: list[tuple[Case, Claim, dict[str, Term]]], finding: Finding = Finding.REFUTED
    ) -> Step:
        """The kernel has the last word, on each reading."""
        found: list[Evidence] = []
        for case, claim, point in claims:
            if (
                found
                and excuses.is_costly(claim.statement)
                and excuses.has_integral(claim.statement)
            ):
                continue
            evidence = proving.refutation(claim, point)
            if evidence is None or evidence.finding is not finding:
                return skipped(
                    Skip.UNDECIDED, "it seems false, but the kernel did not confirm that"
                )
            found.append(evidence)
        (case, claim, _), evidence = claims[0], found[0]
        if finding is Finding.UNDEFINED:
            reason = f"{show(evidence.subterm or claim.statement)} has no value anywhere"
        elif claim.statement.op == "approx":
            reason = f"the sides differ by more than {show(claim.statement.args[2])}"
        else:
            reason = "false at a point where the hypotheses hold" if evidence.point else "false"
        reason += f", in each of {len(claims)} readings" * (len(claims) > 1)
        step = Step(
            Verdict(finding),
            reason=reason,
            counterexample={name: show(value) for name, value in evidence.point.items()} or None,
            values=values_at(Claim(case.meaning.term), evidence.point),
        )
        return case.described(step, claim.hypotheses)


def _witness(sample: Sample) -> dict[str, Term]:
    truths = sample.truths(sample.meaning.term)
    return sample.point(sample.rows[truths.index(False)]) if False in truths else {}
