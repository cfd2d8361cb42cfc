"""Random changes to terms, steps, certificates and logs. One that cannot be built is `Rejected`."""

import json
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from flint import fmpq

from proofs.kernel.rules import RULES, Proof
from proofs.kernel.signature import OPERATORS
from proofs.kernel.syntax import read
from proofs.kernel.terms import FALSE, ZERO, Term, make, not_, num, subterms, var
from proofs.kernel.verdicts import Claim, Evidence, Finding
from proofs.logs.storage import digest
from proofs.notation.printer import show
from proofs.transforms import transform

TINY = fmpq(1, 10**30)
JUNK: list[Any] = [
    None,
    True,
    -1,
    0,
    10**30,
    1.5,
    float("inf"),
    "",
    "$x",
    "-1",
    "1/0",
    "\ud800",
    [],
    [[]],
    {},
]
Change = Callable[[Term], Term]


def _slip(rng: Random, term: Term) -> Term:
    """The term with a change at its top."""
    args = list(term.args)
    if term.op == "num":
        value = term.value
        return num(
            rng.choice([value + TINY, value - TINY, value + 1, value - 1, -value, 2 * value])
        )
    if term.op == "bound":
        return rng.choice([ZERO, make("bound", value=term.value + 1)])
    shape = OPERATORS[term.op][1:]
    alike = [op for op, operator in OPERATORS.items() if operator[1:] == shape and op != term.op]
    kind = rng.randrange(5)
    if kind == 0 and args and alike:
        return make(rng.choice(alike), *args)
    if kind == 1 and len(args) > 1:
        return term.with_args(args[::-1])
    if kind == 2 and args:
        return rng.choice(args)
    if term.op in ("lt", "le", "eq") and kind == 3:
        return make(rng.choice(["lt", "le", "eq"]), *args)
    if term.sort == "f":
        return rng.choice([not_(term), FALSE])
    return rng.choice([ZERO, -term, term + num(TINY), var("x"), term / term * term])


def altered(rng: Random, term: Term) -> Term:
    """With a slip in one place."""
    if not term.args or rng.random() < 0.25:
        return _slip(rng, term)
    args, place = list(term.args), rng.randrange(len(term.args))
    args[place] = altered(rng, args[place])
    return term.with_args(args)


def _throughout(rng: Random, term: Term) -> Change:
    """One slip in a part of the term, to be made wherever that part occurs."""
    old = rng.choice([part for part in subterms(term) if not part.loose])
    new = _slip(rng, old)
    return lambda whole: transform(whole, lambda part, *_: new if part is old else None)


def _in_data(data: Any, change: Change) -> Any:
    if isinstance(data, tuple | list):
        return tuple([_in_data(part, change) for part in data])
    return change(data) if isinstance(data, Term) else data


def _altered_data(rng: Random, data: Any) -> Any:
    if isinstance(data, Term):
        return altered(rng, data)
    if isinstance(data, int):
        return data + rng.choice([-1, 1])
    if isinstance(data, str) or not data:
        return rng.choice(["x", "exp_log", 0, (0,)])
    parts, place = list(data), rng.randrange(len(data))
    parts[place : place + 1] = rng.choice(
        [[], [parts[place]] * 2, [_altered_data(rng, data[place])]]
    )
    return tuple(parts)


def steps(proof: Proof, seen: dict[Proof, None] | None = None) -> list[Proof]:
    """Premises first, and without those that were seen."""
    seen, found, stack = {} if seen is None else seen, [], [proof]
    while stack:
        if waiting := [premise for premise in stack[-1].premises if premise not in seen]:
            stack += waiting
        elif (step := stack.pop()) not in seen:
            seen[step] = None
            found.append(step)
    return found


def _rebuilt(proof: Proof, change: Callable[[Proof, Proof], Proof]) -> Proof:
    """`change` is given each step, and the same step with its premises changed."""
    done: dict[Proof, Proof] = {}
    for step in steps(proof):
        premises = tuple([done[premise] for premise in step.premises])
        same = step if premises == step.premises else replace(step, premises=premises)
        done[step] = change(step, same)
    return done[proof]


def _changed(step: Proof, change: Change) -> Proof:
    return replace(step, conclusion=change(step.conclusion), data=_in_data(step.data, change))


def forged_step(rng: Random, step: Proof) -> Proof:
    premises, kind = list(step.premises), rng.randrange(8)
    place = rng.randrange(len(premises) or 1)
    if kind == 0:
        return replace(step, rule=rng.choice(sorted(RULES.keys() - {"assume", "cite"})))
    if kind == 1 and step.data:
        return replace(step, data=_altered_data(rng, step.data))
    if kind == 2 and premises:
        return replace(step, premises=premises[:place] + premises[place + 1 :])
    if kind == 3 and premises:
        premises[place] = Proof("assume", altered(rng, premises[place].conclusion))
        return replace(step, premises=premises)
    if kind in (4, 5):
        change = _throughout(rng, step.conclusion)
        premises = [Proof("assume", change(premise.conclusion)) for premise in premises]
        return replace(_changed(step, change), premises=premises)
    return replace(step, conclusion=altered(rng, step.conclusion))


def forged_certificate(rng: Random, claim: Claim, evidence: Evidence) -> tuple[Claim, Evidence]:
    """Its last step is made to conclude what is asked, so that the rules must catch the change."""
    kind, proof, point = rng.randrange(8), evidence.proof, dict(evidence.point)
    formulas = [claim.meaning(formula) for formula in (claim.statement, *claim.hypotheses)]
    place = rng.randrange(len(formulas))
    if kind == 0:
        evidence = replace(evidence, finding=rng.choice(list(Finding)))
    elif kind == 1 and point:
        name = rng.choice(sorted(point))
        evidence = replace(evidence, point=point | {name: altered(rng, point[name])})
    elif kind == 2 and place:
        del formulas[place]
    elif kind == 3:
        formulas[place] = altered(rng, formulas[place])
    elif kind == 4:
        chosen = rng.choice(steps(proof))
        proof = _rebuilt(proof, lambda old, new: forged_step(rng, new) if old is chosen else new)
    else:
        change = _throughout(rng, formulas[place])
        formulas = list(map(change, formulas))
        proof = _rebuilt(proof, lambda _, new: _changed(new, change))
    claim = Claim(formulas[0], tuple(formulas[1:]))
    asked = claim.obligation(evidence.finding, evidence.point, evidence.subterm)
    return claim, replace(evidence, proof=replace(proof, conclusion=asked))


def _place(rng: Random, content: dict[str, Any]) -> tuple[Any, Any]:
    """A list or a dictionary of the log, and one of its keys."""
    holder: Any = content
    key: Any = rng.choice([*content, *["items", "terms", "nodes"] * 8])
    while isinstance(holder[key], list | dict) and holder[key] and rng.random() < 0.9:
        holder = holder[key]
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
    return holder, key


def forged_log(rng: Random, text: bytes) -> bytes:
    """Most get a new digest, as they would from a forger."""
    kind, content = rng.randrange(10), json.loads(text)
    if kind == 0:
        cut = rng.randrange(len(text))
        return text[:cut] + rng.choice([b"", rng.randbytes(1) + text[cut + 1 :]])
    holder, key = _place(rng, content)
    if kind <= 2:
        row = rng.choice(content["items"])
        row["statement"] = show(altered(rng, read(row["statement"], "?")))
    elif kind == 3:
        del holder[key]
    elif kind <= 5:
        holder[key] = rng.choice(JUNK)
    elif kind <= 7 and type(holder[key]) is int:
        holder[key] += rng.choice([-2, -1, 1])
    else:
        other, other_key = _place(rng, json.loads(text))
        holder[key] = other[other_key]
    return json.dumps(content | {"digest": digest(content)}).encode()
