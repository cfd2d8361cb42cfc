"""Customs of notation that a reader knows without being told."""

from __future__ import annotations

import re
from dataclasses import replace

from ...kernel.terms import (
    BOUND,
    ONE,
    Term,
    abstract,
    eq,
    make,
    num,
    substitute,
    subterms,
    var,
)
from ...prover.symbolic import algebra
from ...transforms import Visit, transform
from ..arithmetic.dots import filled
from ..arithmetic.interpretation import Meaning
from ..text.letters import Letters
from ..text.neighbours import stems
from ..text.statements import Fact, Role, Statement
from .framing import NEAR, Framing

_MAX_DATA = 60


def _transposed(term: Term, letters: Letters) -> list[Term]:
    """A `T` that stands only as an exponent may be a transposition."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op == "pow" and part.args[1] is var("T"):
            return make("call", walk(part.args[0], level), value="transpose")
        return None

    other = transform(term, visit) if "T" in term.free else term
    if "T" in other.free or other is term:
        return [term]
    bases = [p.args[0] for p in subterms(term) if p.op == "pow" and p.args[1] is var("T")]
    names = {name for base in bases for name in base.free}
    is_certain = "T" not in letters.variables or any(
        name in letters.not_scalars or name.startswith("bf_") or name.isupper() for name in names
    )
    return [other] if is_certain else [term, other]


def _evaluated(term: Term, statement: Statement) -> Term:
    """`[F(x)]_a^b` is a difference, if its chain integrates over `x`."""
    others = [reading.term for found in statement.chain for reading in found.readings[:1]]
    variables = {p.value for p in subterms(*others) if p.op.startswith("integral")}

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        inner = part.args[0] if part.op == "pow" else part
        if inner is part or inner.op != "call" or inner.value != "indexed" or inner.args[2:]:
            return None
        (body, low), high = inner.args, part.args[1]
        names = variables & body.free
        if len(names) != 1 or part.loose or "infinity" in low.free | high.free:
            return None
        (name,) = names
        return make("sub", *(substitute(body, {name: end}) for end in (high, low)))

    return transform(term, visit)


def readings(statement: Statement, letters: Letters) -> list[Term]:
    """With `e` and `pi` also as letters, where the document uses them so."""
    found = [_evaluated(t, statement) if "indexed" in t.free else t for t in statement.terms]
    found = [each for term in found for each in _transposed(filled(term), letters)]
    for name in sorted({"e", "pi"} & letters.variables):
        found += [algebra.replace(term, {make(name): var(f"{name}_")}) for term in found]
    return list(dict.fromkeys(found))


def sample_means(meaning: Meaning, framing: Framing) -> list[Fact]:
    """A barred letter is the mean of the data of its name, unless the text says otherwise."""
    settled = {fact.symbol for fact in framing.statement.facts} | framing.arbitrary
    barred = {name for name in meaning.term.free - settled if name.startswith("bar_")}
    found = {}
    for part in subterms(meaning.term) if barred else ():
        if part.op != "sum" or part.loose or part.args[0].args[0] is not ONE:
            continue
        data = {p.value for p in subterms(part.args[1]) if p.op == "call" and len(p.args) == 1}
        for name in barred:
            if (letter := re.sub(r"^bar_|_[nNm]$", "", name)) in data:
                total = make("sum", part.args[0], make("at", var(letter), BOUND), value="i")
                found[name] = total / part.args[0].args[-1]
    return [Fact(Role.DEFINITION, found[name], None, symbol=name) for name in sorted(found)]


def listed_data(written: Term, framing: Framing) -> list[Fact]:
    """`x_1 = 2, x_2 = 5` gives the data `x`, and so does `x_i = i^2`."""
    heads = {p.args[0].value for p in subterms(written) if p.op == "at" and p.loose}
    now = framing.statement.sentence
    sentences = range(now - NEAR, now + 1) if heads else ()
    found: dict[str, Fact] = {}
    for fact in (f for n in sentences for f in framing.text.of_sentence.get(n, ()) if f.symbol):
        head, _, index = str(fact.symbol).rpartition("_")
        if head not in heads or fact.term.op == "lambda" or head in stems(fact.term):
            continue
        if index.isdigit() and len(index) < 3:
            rest = found[head].term.args[0] if head in found else make("undefined")
            value = make("if", eq(BOUND, num(int(index))), fact.term, rest)
        elif len(index) == 1:
            ending = [name for name in fact.term.free if name.endswith(f"_{index}")]
            data = {name: make("at", var(name[:-2]), var(index)) for name in ending}
            value = abstract(substitute(fact.term, data), index)
        else:
            continue
        if value.depth < _MAX_DATA:
            found[head] = replace(fact, symbol=head, term=make("lambda", value, value="i"))
    return list(found.values())
