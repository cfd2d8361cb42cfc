"""What a draft says of a step. Each note goes on from "Line 12"."""

from __future__ import annotations

from ...kernel.terms import Term
from ...kernel.verdicts import Evidence, Finding
from ...notation.printer import readable, show
from ...reports.summaries import point_text
from ...scanning.findings import Step
from ...scanning.text.statements import behind
from ..entries import Cue, Facts, State
from .forms import uninterpreted

NO_TOLERANCE = "it does not say how close its sides are; give that as Approx(a, b, tolerance)"
OWN_TOLERANCE = "gives no tolerance; this one is what its printed digits allow."
OWN_LIMITS = "leaves out the limits of a sum; these are the usual ones."
HELD = "is refuted as it stands under the hypotheses of its section in the file."
OTHER_READING = "has several readings; this is the one that holds."


def _listed(facts: Facts) -> str:
    return ", ".join(fact.symbol or show(fact.term) for fact in facts)


def _lines(facts: Facts) -> str:
    lines = list(dict.fromkeys(str(fact.location.line) for fact in facts if fact.location))
    return f"line{'s' * (len(lines) > 1)} {', '.join(lines)}"


def joined(*notes: str) -> str:
    return " It ".join(filter(None, notes))


def left_out(reason: str | None) -> str:
    return f"is left out: {reason}."


def carried(used: Facts, in_force: Facts) -> str:
    facts = tuple(fact for fact in used if fact not in in_force and fact.cue not in list(Cue))
    return f"is taken to keep {_listed(facts)} from {_lines(facts)}." if facts else ""


def proposed(facts: Facts) -> str:
    granted = tuple(fact for fact in facts if fact.cue == Cue.EARLIER)
    missing = tuple(fact for fact in facts if fact.cue == Cue.TACIT)
    parts = [f"from {_lines(granted)} (not proved)"] * bool(granted)
    parts += [f"given {_listed(missing)}, which the text does not say here"] * bool(missing)
    return f"follows {', '.join(parts)}."


def wrong(scanned: Step) -> str:
    at = f" at {point_text(scanned.counterexample)}" if scanned.counterexample else ""
    note = f"is {scanned.verdict.upper()}{at}: {scanned.reason}."
    note += f" The right value is {scanned.right_value}." * bool(scanned.right_value)
    return note + f" Perhaps {scanned.nearby} is meant." * bool(scanned.nearby)


def unproved(term: Term, facts: Facts, evidence: Evidence | None, excuse: str) -> tuple[State, str]:
    """`excuse` is why a scan does not call it wrong."""
    if names := uninterpreted(term, facts):
        return State.OPEN, f"needs facts about {', '.join(names)}: define, assume or cite them."
    if evidence is None:
        return State.OPEN, "was neither proved nor refuted in a short search."
    if evidence.finding not in (Finding.REFUTED, Finding.UNDEFINED):
        given = _listed(tuple(fact for fact in facts if not fact.symbol))
        return State.OPEN, f"stands under {given}, which may contradict each other."
    letters = behind(evidence.subterm or term, facts)
    point = {name: readable(x) for name, x in evidence.point.items() if name in letters}
    at = f" at {point_text(point)}" * bool(point)
    if evidence.finding is Finding.UNDEFINED:
        return State.OPEN, f"needs a range: {readable(evidence.subterm or term)} has no value{at}."
    return State.FALSE, f"is refuted as it stands{at}{f' ({excuse})' * bool(excuse)}."
