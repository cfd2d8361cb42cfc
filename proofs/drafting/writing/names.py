"""Names for steps, hypotheses and sections, from what they say."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...kernel.terms import Term, make, subterms
from ...notation.printer import show
from ...scanning.text.statements import Fact
from ..entries import Cue, Section
from .chains import MIRRORED, chains_of
from .quoting import plain

_RELATIONS = {"lt": "below", "le": "at-most", "gt": "above", "ge": "at-least", "ne": "not"}
_SIGNS = {"gt": "positive", "ge": "nonnegative", "lt": "negative", "ne": "nonzero"}
_TOPICS = {
    **{op: op for op in ("derivative", "integral", "limit", "sum", "product", "log", "exp")},
    **{op: op for op in ("binomial", "factorial", "sin", "cos", "tan", "min", "max", "floor")},
    "logb": "log", "sqrt": "root", "abs": "modulus", "integral_from": "integral",
    "integral_all": "integral", "sup": "supremum", "inf": "infimum", "expect": "mean",
}  # fmt: skip
_STATISTICS = {"P": "probability", "E": "mean", "E_": "mean", "Var": "variance", "H": "entropy"}
_LONGEST = 32
_LONGEST_TITLE = 200
LONGEST_CONDITION = 44
_MARKUP = re.compile(r"[*${}]|\\(?:[()]|text[a-z]*|math[a-z]+|emph)")


def _slug(text: str) -> str:
    """Without a dot, which would read as the number of a link."""
    return "-".join(re.findall(r"[A-Za-z0-9]+(?:_[0-9]+)?", text))[:_LONGEST].strip("-")


def _subject(side: Term) -> str:
    parts = list(subterms(side))
    for part in parts:
        if part.op == "call" or part.op in _TOPICS:
            topic = _TOPICS.get(part.op) or _STATISTICS.get(part.value, part.value)
            of = [x for arg in part.args[-1:] for x in subterms(arg) if x.op in ("var", "call")]
            is_named = of and part.op in _TOPICS and len({x.value for x in of}) == 1
            return f"{topic}-{of[0].value}" if is_named else str(topic)
    return "-".join([part.value for part in parts if part.op == "var"][:3])


def _atom(side: Term) -> str | None:
    is_whole = side.op == "num" and side.value.q == 1 and 0 <= side.value < 10**9
    return show(side) if side.op == "var" or is_whole else None


def _describe(links: list[Term]) -> str:
    first, last = links[0], links[-1]
    if first.op == "iff":
        return f"solved-for-{_subject(last.args[1].args[0])}"
    if len(first.args) < 2 or first.op == "in":
        return f"{_subject(first)}-{first.op}"
    left, right = first.args[0], last.args[1]
    op = next((link.op for link in links if link.op in _RELATIONS), last.op)
    if not left.free and right.free:
        left, right, op = right, left, MIRRORED.get(op, op)
    subject, other = _subject(left), _atom(right)
    if op not in _RELATIONS and right.op == "num" and len(show(right)) < _LONGEST // 2:
        return f"{subject or 'value'}-is-{show(right).replace('.', '_')}"
    if op not in _RELATIONS:
        return f"{subject or 'numeric'}-{'identity' if right.free else 'value'}"
    if other == "0" and op in _SIGNS:
        return f"{subject or 'value'}-{_SIGNS[op]}"
    if other:
        return f"{subject or 'value'}-{_RELATIONS[op]}-{other}"
    return f"{subject or 'numeric'}-{'upper' if op in ('lt', 'le') else 'lower'}-bound"


def title_of(section: Section) -> str:
    facts = [element for element in section.body if isinstance(element, Fact)]
    if title := plain(_MARKUP.sub("", section.title), _LONGEST_TITLE):
        return title
    if not facts:
        return "Untitled"
    if any(fact.cue == Cue.REASON for fact in facts):
        return "Given its reasons"
    chains = chains_of([fact for fact in facts if not fact.symbol])
    said = ", ".join(show(make("and", *chain) if chain[1:] else chain[0]) for chain in chains)
    if said and len(said) <= LONGEST_CONDITION:
        return f"For {said.replace('==', '=')}"
    letters = [fact.symbol for fact in facts if fact.symbol] or sorted(facts[0].letters)
    return f"With {plain(', '.join(letters), LONGEST_CONDITION)} as given here"


class Names:
    """Each name is given once."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def unused(self, name: str) -> str:
        candidate, count = name, 1
        while candidate in self._taken:
            count += 1
            candidate = f"{name}-{count}"
        self._taken.add(candidate)
        return candidate

    def of(self, links: Iterable[Term], label: str | None = None) -> str:
        """The author's label of a formula comes first, without a prefix such as `eq:`."""
        labelled = _slug(re.sub(r"^(?:eqn?|ineq|equation)[:_.-]", "", label or ""))
        is_telling = labelled and not labelled[0].isdigit()
        described = _slug(_describe(list(links)).replace("epsilon", "eps"))
        return self.unused(labelled if is_telling else described)
