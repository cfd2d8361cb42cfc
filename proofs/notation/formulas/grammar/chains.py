"""Splits a statement into clauses and their links, before any member is parsed."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

from ....kernel.terms import Term, make
from .. import draft
from ..lexing.brackets import Span, cut, outermost
from ..lexing.tokens import Token

_SEPARATORS = (",", ";", "gap", "row", "connective")
_LEADING = ("row", "implies", "iff", "so")  # joints before a row's own formula
_SENTENCES = ("row", ";", "so")
_CONJUNCTIVE = ("", ",", ";", "gap", "row", "and", "so", "such_that")


class Piece(NamedTuple):
    """A link between two spans of tokens. A bare expression has only `right`."""

    clause: int
    joint: str  # what joins its clause to the one before
    relation: str
    left: Span | None
    right: Span
    perhaps: Piece | None = None  # `0 < a, b < 1` may bound each letter on both sides


class _Clause(NamedTuple):
    joint: str
    members: list[Span]
    relations: list[str]


def has_relation(tokens: list[Token], span: Span) -> bool:
    return any(tokens[at].kind == "relation" for at in outermost(tokens, span))


def pieces(tokens: list[Token], span: Span) -> list[Piece]:
    clauses = _with_lists(tokens, _clauses(tokens, span))
    found: list[Piece] = []
    subjects: list[Span] = []
    row_end: Span | None = None
    number, joint = -1, ""
    for place, (own_joint, members, relations) in enumerate(clauses):
        if not subjects:
            number, joint = number + 1, own_joint
        following = clauses[place + 1] if place + 1 < len(clauses) else None
        if not relations and following and following.joint == ",":
            subjects.append(members[0])
            continue
        if not relations:
            found += [Piece(number, joint, "", None, span) for span in (*subjects, members[0])]
        else:
            lefts: list[Span | None] = list(members[:-1])
            if members[0][0] == members[0][1]:
                lefts[0] = row_end
            found += [Piece(number, joint, relations[0], span, members[1]) for span in subjects]
            for link in zip(relations, lefts, members[1:], strict=True):
                found.append(Piece(number, joint, *link))
        subjects = []
        if row_end is None or joint in _LEADING or members[0][0] == members[0][1]:
            row_end = members[-1]
    return _with_shared_bounds(tokens, found)


def _clauses(tokens: list[Token], span: Span) -> list[_Clause]:
    places = _separators(tokens, span)
    clauses: list[_Clause] = []
    joint = ""
    for start, end in cut(span, places):
        if start > span[0]:
            joint = _stronger(joint, tokens[start - 1])
        if start == end:
            continue
        inner = _bracketed_clauses(tokens, (start, end))
        if inner and (len(inner) == 1 or not places or joint == "gap"):
            clauses += [inner[0]._replace(joint=inner[0].joint or joint), *inner[1:]]
        else:
            _append(clauses, _clause(tokens, joint, (start, end)))
        joint = ""
    return clauses


def _separators(tokens: list[Token], span: Span) -> list[int]:
    top = list(outermost(tokens, span))
    quantified = any(tokens[at].text in ("forall", "exists") for at in top)
    return [
        at
        for at in top
        if tokens[at].kind in _SEPARATORS
        or (quantified and tokens[at].kind == ":")
        or (tokens[at].kind == "." and not _is_point(tokens, at))
    ]


def _bracketed_clauses(tokens: list[Token], span: Span) -> list[_Clause]:
    """Those of a statement that stands in round brackets."""
    inside = span[0] + 1, span[1] - 1
    is_bracketed = tokens[span[0]].kind == "(" and tokens[span[0]].partner == inside[1]
    return _clauses(tokens, inside) if is_bracketed and has_relation(tokens, inside) else []


def _append(clauses: list[_Clause], clause: _Clause) -> None:
    """As a clause of its own, unless it goes on from the last one."""
    last, (start, end) = clauses[-1] if clauses else None, clause.members[0]
    starts_with_its_relation = clause.joint == "row" and start == end
    if last and starts_with_its_relation and (not last.relations or _leads(clauses)):
        last.members.extend(clause.members[1:])
        last.relations.extend(clause.relations)
    elif last and clause.joint in ("gap", "row") and not (clause.relations and last.relations):
        # Perhaps one member runs on, so neither part may be read alone.
        last.members[-1:] = [(last.members[-1][0], end), *clause.members[1:]]
        last.relations.extend(clause.relations)
    else:
        clauses.append(clause)


def _leads(clauses: list[_Clause]) -> bool:
    """Whether the last clause is its row's formula, rather than a condition beside it."""
    return len(clauses) == 1 or clauses[-1].joint in _LEADING


def _is_point(tokens: list[Token], at: int) -> bool:
    """TeX ignores the space in `0. 5`."""
    follows_digit = at > 0 and tokens[at - 1].kind == "digit"
    following = [token for token in tokens[at + 1 : at + 2] if token.kind == "digit"]
    return any(follows_digit or token.start == tokens[at].end for token in following)


def _stronger(joint: str, separator: Token) -> str:
    if separator.kind == "connective":
        return joint if separator.text == "and" and joint == "if" else separator.text
    order = ["", ",", ";", "gap", "row"]
    kind = {":": "such_that", ".": ";"}.get(separator.kind, separator.kind)
    if joint not in order:
        return joint
    return kind if kind not in order else max(joint, kind, key=order.index)


def _clause(tokens: list[Token], joint: str, span: Span) -> _Clause:
    top = list(outermost(tokens, span))
    is_map = any(tokens[at].text in ("tends_to", "maps_to") for at in top)
    places = [
        at for at in top if tokens[at].kind == "relation" or (is_map and tokens[at].kind == ":")
    ]
    relations = [tokens[at].text.replace(":", "has_type") for at in places]
    members = cut(span, places)
    for index, at in enumerate(places):
        before = tokens[at - 1]
        touches = at - 1 > span[0] and before.kind == "!" and before.end == tokens[at].start
        if touches and relations[index] == "eq" and tokens[at - 2].end < before.start:
            relations[index], members[index] = "ne", (members[index][0], at - 1)
    return _Clause(joint, members, relations)


def _with_lists(tokens: list[Token], clauses: list[_Clause]) -> list[_Clause]:
    """Join `k = 1`, `...` and `M` into one clause, whose last member is a list."""
    names_next = [False] * (len(clauses) + 1)
    for place in reversed(range(len(clauses))):
        clause = clauses[place]
        kind = tokens[clause.members[0][0]].kind
        leads_on = kind in ("letter", "accent", "dots") and names_next[place + 1]
        names_next[place] = clause.joint == "," and (bool(clause.relations) or leads_on)
    joined: list[_Clause] = []
    for place, clause in enumerate(clauses):
        last = joined[-1] if joined else None
        if last and last.relations and clause.joint == "," and not clause.relations:
            start, end = last.members[-1]
            dotted = "dots" in (tokens[end - 1].kind, tokens[clause.members[0][0]].kind)
            if dotted or not names_next[place]:
                last.members[-1] = (start, clause.members[0][1])
                continue
        joined.append(clause)
    return joined


def _with_shared_bounds(tokens: list[Token], found: list[Piece]) -> list[Piece]:
    def is_name(span: Span | None) -> bool:
        kinds = [token.kind for token in tokens[slice(*span)]] if span else []
        return kinds[:1] == ["letter"] and kinds[1:2] in ([], ["_"])

    for place in range(1, len(found)):
        first, second = found[place - 1], found[place]
        if (
            second.joint == ","
            and first.clause != second.clause
            and {first.relation, second.relation} <= {"lt", "le"}
            and is_name(first.right)
            and is_name(second.left)
            and first.left
            and second.left
            and not is_name(first.left)
        ):
            found[place - 1] = first._replace(perhaps=second._replace(left=first.right))
            found[place] = second._replace(perhaps=first._replace(right=second.left))
    return found


def join(links: list[tuple[int, str, Term]]) -> Term:
    """One term for links given with their clause and joint."""
    if all(term.sort == "v" and joint in ("", ",") for _, joint, term in links):
        return links[0][2] if len(links) == 1 else draft.opaque("list", *(x[2] for x in links))
    clauses: dict[int, tuple[str, list[Term]]] = {}
    for clause, joint, term in links:
        clauses.setdefault(clause, (joint, []))[1].append(term)
    return _connect([(joint, _all(terms)) for joint, terms in clauses.values()])


def _all(terms: list[Term]) -> Term:
    stated = [term if term.sort == "f" else draft.relation("mentions", term) for term in terms]
    flat = [part for term in stated for part in (term.args if term.op == "and" else [term])]
    return flat[0] if len(flat) == 1 else make("and", *flat)


def _connect(clauses: list[tuple[str, Term]]) -> Term:
    (lead, first), rest = clauses[0], clauses[1:]
    if lead in ("forall", "if", "exists"):
        if lead == "exists" or not rest:
            body = _connect([("", first), *rest])
            return draft.relation("for_some", draft.value(body)) if lead == "exists" else body
        return _given(first, _connect(rest))
    for joints in (_SENTENCES, ("if", "forall", "exists"), ("iff", "implies"), ("or",)):
        places = [place for place, (joint, _) in enumerate(clauses) if place and joint in joints]
        if not places:
            continue
        joint = clauses[places[0]][0]
        bounds = zip([0, *places], [*places, len(clauses)], strict=True)
        parts = [_connect([("", clauses[a][1]), *clauses[a + 1 : b]]) for a, b in bounds]
        if joint in _SENTENCES:
            return _all(parts)
        if joint == "or":
            return make("or", *parts)
        if joint in ("iff", "implies"):
            return _all([make(clauses[at][0], *parts[i : i + 2]) for i, at in enumerate(places)])
        if any(clauses[place][0] == "exists" for place in places):
            return draft.relation("for_some", *map(draft.value, parts))
        if len(parts) > 2 and any(b - a > 1 for a, b in pairwise(places)):
            return draft.relation("each_if", *map(draft.value, parts))  # whose condition is whose?
        return _given(_all(parts[1:]), parts[0])
    return _all([_under(joint, term) for joint, term in clauses])


def _under(joint: str, term: Term) -> Term:
    """Words that are not understood leave their clause uninterpreted."""
    return term if joint in _CONJUNCTIVE else draft.relation(joint, draft.value(term))


def _given(condition: Term, claim: Term) -> Term:
    """Variables are universal already, so a quantifier that only names one adds nothing."""
    return claim if condition.value == "?mentions" else make("implies", condition, claim)
