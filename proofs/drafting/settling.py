"""Decides each relation of a document under what its text assumes, and says what is missing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from flint import ctx as arithmetic

from ..kernel.errors import Rejected
from ..kernel.rules import Checker
from ..kernel.terms import TRUE, ZERO, Term, make, subterms
from ..kernel.verdicts import Claim, Evidence, Finding
from ..notation.printer import readable, show
from ..prover.numeric import PRECISION
from ..prover.task import Established, Help
from ..reports.wording import point_text
from ..scanning.context import Text
from ..scanning.findings import Step
from ..scanning.neighbours import Neighbours
from ..scanning.reasons import Skip
from ..scanning.rounding import with_tolerance
from ..scanning.scanner import Progress, is_step, scan_step
from ..scanning.statement import Fact, Role, Statement, context_of
from ..scanning.verdicts import LAST_STOP_SECONDS, PROOF_WORK, asked
from .entries import Cue, Link, State, is_proposal, key
from .premises import Facts, Premises, as_written, behind, ordered, uninterpreted

SECOND_WORK = 1_200  # for a step that seems true, with the steps before it
_MOST_READINGS = 3
_MOST_PROVED, _MOST_GRANTED = 12, 4  # earlier formulas that a step may rest on
_AT_A_POINT = (Finding.REFUTED, Finding.UNDEFINED)
_DEFINED = (Role.DEFINITION, Role.VALUE)


def _claim(term: Term, facts: Facts) -> Claim:
    return context_of(facts).claim(term)


def _bases(term: Term) -> set[Term]:
    return {part.args[1] for part in subterms(term) if part.op == "logb"}


def _listed(facts: Facts) -> str:
    return ", ".join(show(fact.term) for fact in facts)


def _lines(facts: Facts) -> str:
    lines = list(dict.fromkeys(str(fact.location.line) for fact in facts if fact.location))
    return f"line{'s' * (len(lines) > 1)} {', '.join(lines)}"


class Settler:
    def __init__(self, text: Text) -> None:
        self.text, self.premises = text, Premises(text)
        self._neighbours = Neighbours(text.statements)
        self._answers: dict[Claim, Evidence | None] = {}
        self._points: dict[Claim, bool] = {}
        self._proved: list[Established] = []
        self._unproved: list[Fact] = []

    def entries(self, progress: Progress) -> Iterator[Link | Fact]:
        """The steps, and the lasting facts that the text puts forward as such, in its order."""
        statements, told = self.text.statements, set[Fact]()
        for statement, following in zip(statements, [*statements[1:], None], strict=False):
            found = statement.occurrence
            progress(f"{found.location.file}:{found.location.line}")
            link = self._link(statement, following)
            for fact in self.text.of_sentence.get(statement.sentence, ()):
                is_due = fact.occurrence in (found, None) and fact not in told
                if is_due and not (link and fact.occurrence) and _is_put_forward(fact):
                    told.add(fact)
                    yield from filter(_is_plain, self.premises.usable(fact))
            if link:
                yield link

    def _link(self, statement: Statement, following: Statement | None) -> Link | None:
        if is_step(statement):
            return self._step(statement, statement.terms)
        if statement.doubt == Skip.HINTED:
            return None
        joint = following and following.occurrence.link
        if following and joint and joint.joint == "iff" and len(following.chain) == 1:
            sides = [*statement.terms[:1], *following.terms[:1]]
            is_pair = len(statement.chain) == 1 and [side.sort for side in sides] == ["f", "f"]
            if is_pair and statement.occurrence.number == following.occurrence.number:
                facts = tuple(dict.fromkeys([*statement.facts, *following.facts]))
                return self._step(replace(statement, facts=facts), (make("iff", *sides),))
        return self._restatement(statement) if statement.role in _DEFINED else None

    def _restatement(self, statement: Statement) -> Link | None:
        """`L = ...` is a step if it follows from the definition that `L` has."""
        fact = statement.gives
        earlier = [old for old in statement.facts if fact and old.symbol == fact.symbol]
        if not fact or not earlier or fact.cue or earlier[0].role is Role.VALUE:
            return None
        if earlier[0].term is fact.term:
            self.premises.restate(fact, self.premises.usable(earlier[0]))
            return None
        known = self.premises.in_force(statement, statement.terms[0])
        old = behind(earlier[0].term, known)
        valued = {name for other in known if other.role is Role.VALUE for name in other.letters}
        is_worked_out = old - {other.symbol for other in known} <= valued
        if not (is_worked_out if fact.role is Role.VALUE else old & behind(fact.term, known)):
            return None
        link = self._step(statement, statement.terms)
        if link.state is State.PROVED and fact.role is Role.DEFINITION:
            self.premises.restate(fact, tuple(f for f in link.facts if f.lasting or f.symbol))
        elif link.state is not State.PROVED:
            return replace(link, note=f"{link.note} From here on it defines {fact.symbol} anew.")
        return link

    # One step

    def _step(self, statement: Statement, terms: tuple[Term, ...]) -> Link:
        if not terms or statement.doubt == Skip.HINTED:
            return Link(statement, State.OPEN, note=f"is left out: {self._scan(statement).reason}.")
        # The gate takes a logarithm for natural, unless the text gives a base.
        readings = [
            _with_tolerance(as_written(term), statement)
            for term in terms
            if _bases(term) == _bases(terms[0])
        ]
        fit = [term for term in readings[:_MOST_READINGS] if not self._obstacle(term)]
        if not fit:
            note = f"is left out: {self._obstacle(readings[0])}."
            return self._explained(Link(statement, State.OPEN, note=note), None)
        for term in fit:
            if link := self._proof(statement, term):
                return link
        facts = self.premises.in_force(statement, fit[0])
        link = Link(statement, State.OPEN, fit[0], facts, facts)
        link = self._explained(link, self._decided(fit[0], facts))
        if link.state is not State.WRONG:
            bare = self.premises.without_definitions(statement, fit[0], facts)
            proposals = (
                self._proposal(link, fit[0], some) for some in dict.fromkeys([facts, bare])
            )
            link = next(filter(None, proposals), link)
        if link.state is State.OPEN and fit[0].free and not statement.doubt:
            self._unproved.append(self.premises.granted(statement, fit[0], Cue.EARLIER))
        return link

    def _obstacle(self, term: Term) -> str | None:
        if term.op == "holds":
            return "it does not say how close its sides are; give that as Approx(a, b, tolerance)"
        return self.premises.obstacle(term)

    def _choices(self, statement: Statement, term: Term, facts: Facts) -> Iterator[Facts]:
        """The most general first."""
        letters = behind(term, facts)
        direct = tuple(fact for fact in facts if fact.letters <= letters)
        yield tuple(fact for fact in direct if fact.role is not Role.VALUE)
        yield direct
        yield facts
        yield self.premises.without_definitions(statement, term, facts)
        yield ()
        carried = self.premises.carried(statement, letters, facts)
        yield ordered([*direct, *carried])
        yield ordered([*direct, *carried, *self.premises.reasons(statement, facts)])

    def _proof(self, statement: Statement, term: Term) -> Link | None:
        stated, refuted = self.premises.in_force(statement, term), list[set[Fact]]()
        for facts in dict.fromkeys(self._choices(statement, term, stated)):
            if any(other.issuperset(facts) for other in refuted):
                continue
            evidence = self._decided(term, facts)
            if evidence is None and len(refuted) < 2 and not uninterpreted(term, facts):
                evidence = self._decided_at_length(term, facts)
            if evidence and evidence.finding is Finding.REFUTED:
                refuted.append({*facts})
            if evidence and evidence.finding is Finding.PROVED and self.has_point(facts):
                self._proved.append(Established(_claim(term, facts), evidence.proof))
                reasons = tuple(fact for fact in facts if fact.cue == Cue.REASON)
                facts = self._fewest(term, facts, reasons) if reasons else facts
                carried = tuple(f for f in facts if f not in stated and f.cue != Cue.REASON)
                note = f"is taken to keep {_listed(carried)} from {_lines(carried)}." * bool(
                    carried
                )
                if statement.terms[0].value == "approximately":
                    note = "gives no tolerance; this one is what its printed digits allow."
                return Link(statement, State.PROVED, term, facts, stated, note)
        return None

    def _proposal(self, link: Link, term: Term, stated: Facts) -> Link | None:
        """With the fewest further hypotheses under which it is proved."""
        letters = behind(term, stated)
        direct = tuple(fact for fact in stated if fact.letters <= letters)
        known = {key(fact) for fact in stated} | {(None, term)}
        earlier = [
            fact
            for fact in self._unproved[-_MOST_GRANTED:]
            if fact.scope == link.scope and fact.letters & letters
        ]
        try:
            choices = list(self.premises.tacit(link.statement, term, stated))
        except Rejected:
            return None
        for tacit in choices if term.free else ():
            further = ordered(fact for fact in [*earlier, *tacit] if key(fact) not in known)
            facts = (*direct, *further)
            if not self.has_point(facts):
                continue
            if not further or not self._is_proved(term, facts):
                return None
            facts = self._fewest(term, facts, further)
            missing = tuple(fact for fact in facts if fact.cue == Cue.TACIT)
            granted = tuple(fact for fact in facts if fact.cue == Cue.EARLIER)
            parts = [f"from {_lines(granted)} (not proved)"] * bool(granted)
            parts += [f"given {_listed(missing)}, which the text does not say"] * bool(missing)
            if not any(map(is_proposal, facts)):
                return replace(link, state=State.PROVED, facts=facts, note="")
            note = f"follows {' and '.join(parts)}."
            if link.state is State.FALSE:
                return replace(link, facts=facts, note=f"{link.note} It {note}")
            return replace(link, state=State.PROPOSED, facts=facts, note=note)
        return None

    def _fewest(self, term: Term, facts: Facts, spare: Facts) -> Facts:
        evidence, claim = self._decided(term, facts), _claim(term, facts)
        used = Checker().check(evidence.proof) if evidence else frozenset()
        unused = [fact for fact in spare if claim.holds(fact.term) not in used]
        for left_out in [unused, *([fact] for fact in spare)]:
            fewer = tuple(fact for fact in facts if fact not in left_out)
            facts = fewer if self._is_proved(term, fewer) else facts
        return facts

    # What stands in the way

    def _scan(self, statement: Statement) -> Step:
        return scan_step(statement, self.text, self._neighbours)

    def _explained(self, link: Link, evidence: Evidence | None) -> Link:
        statement, term = link.statement, link.term
        scanned = self._scan(statement) if statement.role is Role.CLAIM else None
        if scanned and not scanned.ok:
            at = f" at {point_text(scanned.counterexample)}" if scanned.counterexample else ""
            note = f"is {scanned.verdict.upper()}{at}: {scanned.reason}."
            note += f" The right value is {scanned.right_value}." * bool(scanned.right_value)
            note += f" Perhaps {scanned.nearby} is meant." * bool(scanned.nearby)
            return replace(link, state=State.WRONG, note=note)
        if term is None:
            return link
        if names := uninterpreted(term, link.facts):
            note = f"needs facts about {', '.join(names)}: define, assume or cite them."
            return replace(link, note=note)
        if evidence is None:
            return replace(link, note="was neither proved nor refuted in a short search.")
        if evidence.finding not in _AT_A_POINT:
            note = f"has no point at which {_listed(link.facts)} are known to hold together."
            return replace(link, note=note)
        letters = behind(evidence.subterm or term, link.facts)
        point = {name: readable(x) for name, x in evidence.point.items() if name in letters}
        at = f" at {point_text(point)}" * bool(point)
        if evidence.finding is Finding.UNDEFINED:
            note = f"needs a range: {readable(evidence.subterm or term)} has no value{at}."
            return replace(link, note=note)
        excuse = scanned and scanned.skip and f" ({scanned.skip})"
        if scanned and not excuse and _bases(statement.terms[-1]) != _bases(term):
            excuse = " (give the base of logarithms, if it is not e)"
        return replace(link, state=State.FALSE, note=f"is refuted as it stands{at}{excuse or ''}.")

    # The kernel

    def _ask(self, claim: Claim, help_: Help | None, work: int) -> Evidence | None:
        try:
            return asked(lambda prover: prover.decide(claim, help_, LAST_STOP_SECONDS), work)
        except Rejected:
            return None

    def _decided(self, term: Term, facts: Facts) -> Evidence | None:
        claim = _claim(term, facts)
        if claim not in self._answers:
            self._answers[claim] = self._ask(claim, None, PROOF_WORK)
        return self._answers[claim]

    def _decided_at_length(self, term: Term, facts: Facts) -> Evidence | None:
        claim, help_ = _claim(term, facts), Help(tuple(self._proved[-_MOST_PROVED:]))
        self._answers[claim] = self._ask(claim, help_, SECOND_WORK)
        return self._answers[claim]

    def _is_proved(self, term: Term, facts: Facts) -> bool:
        evidence = self._decided(term, facts)
        return evidence is not None and evidence.finding is Finding.PROVED

    def has_point(self, facts: Facts) -> bool:
        """Whether the arithmetic ones hold together, as `check` will ask."""
        try:
            claim = context_of(facts).arithmetic().claim(TRUE)
            if claim.hypotheses and claim not in self._points:
                found = asked(lambda p: p.satisfy(claim, None, LAST_STOP_SECONDS), PROOF_WORK)
                self._points[claim] = found is not None and found.finding is Finding.CONSISTENT
        except Rejected:
            return False
        return self._points.get(claim, True)


def _is_plain(fact: Fact) -> bool:
    """Worth stating though no step needs it. The range of an index is not."""
    readings = fact.occurrence.readings if fact.occurrence else ()
    is_index = any(r.term.op == "in" and r.term.args[1].op == "between" for r in readings)
    return not is_index and (fact.term.op == "lambda" or not uninterpreted(fact.term, ()))


def _with_tolerance(term: Term, statement: Statement) -> Term:
    """Between two calculations, `≈` allows what their printed digits allow."""
    link = statement.occurrence.link
    if term.value != "approximately" or term.free or link is None:
        return term
    with suppress(Rejected), arithmetic.workprec(PRECISION):
        rounded = with_tolerance(make("approx", *term.args, ZERO), link.units)
        return term if rounded.args[2] is ZERO else rounded
    return term


def _is_put_forward(fact: Fact) -> bool:
    link = fact.occurrence and fact.occurrence.link
    is_deliberate = fact.cue or fact.words or (link and link.relation == "define")
    return fact.lasting and bool(is_deliberate or fact.term.op == "lambda")
