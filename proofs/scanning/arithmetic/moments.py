"""E, Var and Cov as means over a law, of the letters that must be the random ones."""

from __future__ import annotations

from ...kernel.terms import Term, abstract, make, subterms, var
from ...notation.formulas.names import stem_of
from ...transforms import Visit, transform
from ..text.adjectives import word_set
from ..text.letters import names

LAW, OUTCOME = "outcomes", "outcome"  # no letter of a document has these names
MAX_RANDOM = 4
MOMENTS = {"E": 1, "E_": 1, "Var": 1, "Cov": 2}  # with their numbers of arguments
_CONSTANTS = word_set("a b c d k m n p t w mu alpha beta gamma theta lam sigma")


def is_moment(part: Term) -> bool:
    return part.op == "call" and MOMENTS.get(part.value) == len(part.args)


def _may_be_random(name: str) -> bool:
    return name.startswith(("hat_", "bar_")) or stem_of(name) not in _CONSTANTS


def random_letters(term: Term) -> set[str] | None:
    """Those that stand only inside moments, and name no constant. None if that is not clear."""
    moments = [names(part, "var") for part in subterms(term) if is_moment(part)]
    around = subterms(term, enter=lambda part: not is_moment(part))
    inside, outside = set[str]().union(*moments), {p.value for p in around if p.op == "var"}
    random = set(filter(_may_be_random, inside - outside))
    for letters in moments:
        random |= letters - outside if random.isdisjoint(letters) else set()
    is_doubtful = any(stem_of(name)[0].isupper() for name in inside & outside)
    return None if is_doubtful or len(random) > MAX_RANDOM else random


def over_a_law(term: Term, random: set[str]) -> Term:
    """Each random letter becomes a function of the outcome."""
    at_outcome = {name: make("call", var(OUTCOME), value=name) for name in random}

    def mean(x: Term) -> Term:
        return make("expect", var(LAW), abstract(x, OUTCOME), value=OUTCOME)

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if not is_moment(part):
            return at_outcome.get(part.value) if part.op == "var" else None
        x, y = (walk(part.args[i], level) for i in (0, -1))
        if part.value.startswith("E"):
            return mean(x)
        return make("sub", mean(x**2 if x is y else x * y), mean(x) * mean(y))

    return transform(term, visit)
