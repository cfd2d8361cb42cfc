"""Goes through a document sentence by sentence, and keeps what is in force at each formula."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ...documents.assertions import LASTING, chains_in, conditions_in
from ...documents.document import Document
from ...documents.english.words import STOP, Words, marker, tokens
from ...documents.mathematics import paper
from ...documents.mathematics.occurrences import Occurrence, links_of, occurrences
from ...kernel.errors import Rejected
from ...kernel.terms import BOUND, ZERO, Term, abstract, make, num, var
from ...notation.formulas import Notation
from ...notation.formulas.draft import ORDERS, STATISTICS
from ...notation.formulas.names import stem_of
from ...transforms import Visit, transform
from ..skips import Skip
from . import prose
from .hints import read_hints
from .in_force import Standing
from .letters import Letters, names
from .scopes import Scope, Scopes
from .statements import Fact, Role, Statement

_BASE = var("log_base")
_ANY_BASE = (make("e"), num(2), num(10))
_NATURALS = ("bb_N", "bb_N_0", "bb_Z_plus", "bb_N_plus")
_NAMING = ("write", "writing", "denote", "denoting", "defining", "letting", "putting")
_OPENING = ("for", "if", "when", "with", "given")
_FOR_ALL = re.compile(r"\bfor (?:any|all|every|each)(?: [a-z]+){1,2}$")  # for any sample size
_DEEPEST = 100  # leaves room to build on a term
_NEARBY = 25  # words


class Text(NamedTuple):
    statements: list[Statement]
    facts: list[Fact]
    letters: Letters
    words: Words
    document: Document
    of_sentence: dict[int, list[Fact]]
    arbitrary: dict[int, set[str]]  # in each sentence, the letters after "any", "all" or "real"


def statements(document: Document) -> Text:
    """Raises `InputError` on a hint that cannot be read."""
    reader = _Reader(document)
    found, of_sentence = list(reader.read()), dict[int, list[Fact]]()
    for fact in reader.facts:
        of_sentence.setdefault(fact.sentence, []).append(fact)
    return Text(
        found, reader.facts, reader.letters, reader.words, document, of_sentence, reader.arbitrary
    )


def _in_base(term: Term, base: Term) -> Term:
    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "logb" or part.args[1] is not _BASE:
            return None if _BASE.value in part.free else part
        x = walk(part.args[0], level)
        return make("log", x) if base.op == "e" else make("logb", x, base)

    return transform(term, visit)


def _named(term: Term) -> Term:
    """A word in a formula, such as SE, is a name like any letter."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        is_word = part.op == "call" and part.value == "text"
        return walk(part.args[0], level) if is_word else None

    return transform(term, visit) if "text" in term.free else term


def _hypotheses(term: Term) -> list[Term] | None:
    """A condition in arithmetic terms, or None if it has no such meaning."""
    if term.op in paper.SIDED or term.op == "integer":
        return [term]
    if term.op != "in":
        return None
    x, domain = term.args
    if domain.op in ("between", "from"):
        bounds = [make("le", domain.args[0], x), *(make("le", x, end) for end in domain.args[1:])]
        return [make("integer", x), *bounds]
    if domain.op == "set" and "dots" not in domain.free:
        return [make("or", *(make("eq", x, value) for value in domain.args))]
    if domain.op == "var" and domain.value in _NATURALS:
        return [make("integer", x), make("gt" if "plus" in domain.value else "ge", x, ZERO)]
    if domain.op == "var" and domain.value in ("bb_R", "bb_R_plus"):
        return [make("ge", x, ZERO)] if "plus" in domain.value else []
    return None


def _definition(term: Term) -> tuple[str, Term] | None:
    """The name and the value in `x = ...` or `f(x, y) = ...`."""
    if term.op != "eq":
        return None
    head, value = term.args
    if head.op not in ("var", "call") or head.value in value.free or head.value == "previous":
        return None
    if not (names(value, "call") | names(value, "holds")).isdisjoint(
        (*ORDERS, *(head.free - {head.value}))
    ):
        return None
    parameters = [arg.value for arg in head.args if arg.op == "var"]
    if len(set(parameters)) < len(head.args) or (parameters and value.free.isdisjoint(parameters)):
        return None
    if head.args and stem_of(head.value) in STATISTICS | ORDERS:
        return None
    for name in reversed(parameters):
        value = make("lambda", abstract(value, name), value=name)
    return head.value, value


def _differentiated(term: Term, standing: Standing) -> Term:
    """With `f'(x)` as a derivative, where the text has defined `f`."""

    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "call" or len(part.args) != 1 or not part.value.endswith("_prime"):
            return None
        name = part.value.removesuffix("_prime")
        inner = walk(make("call", BOUND, value=name), level + 1)
        if inner.op == "call" and not any(f.term.op == "lambda" for f in standing.about(name)):
            return None
        label = part.args[0].value if part.args[0].op == "var" else "t"
        return make("derivative", walk(part.args[0], level), inner, value=label)

    return transform(term, visit) if any(x.endswith("_prime") for x in term.free) else term


def _restricts(chain: tuple[Occurrence, ...], standing: Standing) -> bool:
    """Whether it bounds an undefined letter by numbers, which only the text can vouch for."""
    terms = [reading.term for found in chain for reading in found.readings]
    if not terms or any(term.op not in ("lt", "le", "gt", "ge", "in") for term in terms):
        return False
    for term in terms:
        lettered = [side for side in term.args[: 1 if term.op == "in" else 2] if side.free]
        if len(lettered) != 1 or lettered[0].op != "var" or lettered[0].value == "previous":
            return False
        if any(fact.symbol for fact in standing.about(lettered[0].value)):
            return False
    return True


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.words, self.scopes = document, Words(document), Scopes(document)
        self.hints = hints = read_hints(document)
        notation = Notation(hints.variables, hints.functions, log_base=_BASE)
        self.occurrences = occurrences(document, lambda _: notation)
        self.letters = Letters(set(hints.functions), declared=set(hints.variables))
        self.subjects: dict[int, list[Term]] = {}  # the letters that each formula introduces
        for found in self.occurrences:
            self.letters.learn(found)
        self.occurrences = list(self.with_products(self.occurrences))
        for found in self.occurrences:
            self.subjects.setdefault(found.number, []).extend(self.introduced(found))
        self.letters.variables.discard(_BASE.value)
        self.described = {
            number: prose.description(self.words, number, lambda n: bool(self.subjects.get(n)))
            for number, subjects in self.subjects.items()
            if subjects
        }
        for number, described in self.described.items():
            names = {subject.value for subject in self.subjects[number]}
            self.letters.functions |= names if described[-1:] == ["function"] else set()
            if not prose.NOT_SCALARS.isdisjoint(described):
                self.letters.mark(names, document.formulas[number].start)
        stated = set(prose.log_bases(self.words, lambda n: document.formulas[n].text))
        self.log_base = stated.pop() if len(stated) == 1 else None
        self.facts: list[Fact] = []
        self.standing: dict[Scope, Standing] = {}
        self.doubts: dict[Scope, str] = {}
        self.next_hint = 0
        self.arbitrary: dict[int, set[str]] = {}
        self.stops = [place for place, word in enumerate(self.words.words) if word == STOP]

    def with_products(self, found: list[Occurrence]) -> Iterator[Occurrence]:
        """A formula is read again if it seemed to call a letter that is only ever a variable."""
        for number, group in groupby(found, lambda occurrence: occurrence.number):
            links = list(group)
            terms = [reading.term for link in links for reading in link.readings[:1]]
            called = {name for term in terms for name in names(term, "call")}
            factors = sorted(filter(self.letters.is_factor, called))
            if factors and all(link.link and link.link.left for link in links):
                hints = self.hints
                notation = Notation([*hints.variables, *factors], hints.functions, log_base=_BASE)
                links = list(links_of(number, links[0].formula, notation))
            yield from links

    @staticmethod
    def introduced(found: Occurrence) -> list[Term]:
        """The letter that words such as "integer" may describe: `n`, `n >= 1` or `0 < n`."""
        if len(found.readings) != 1:
            return []
        term = found.readings[0].term
        if term.op == "eq" and term.args[1].free:
            return []
        sides = term.args[:2] if term.sort == "f" else (term,)
        lone = [side for side in sides if side.op == "var" and side.value != "dots"]
        return lone[:1] if len(lone) == 1 or term.op in ("in", "ge", "gt") else []

    def in_force(self, scope: Scope) -> Standing:
        if scope not in self.standing:
            self.standing[scope] = self.in_force(scope.outer).copy() if scope.outer else Standing()
            title = {word for word, _ in tokens(scope.title)}
            inherited = self.doubts[scope.outer] if scope.outer else ""
            self.doubts[scope] = inherited or (Skip.DENIED if title & prose.FALSE_TITLES else "")
        return self.standing[scope]

    def read(self) -> Iterator[Statement]:
        def place(found: Occurrence) -> tuple[range, Scope]:
            sentence = self.words.sentence(self.words.places[found.number])
            return sentence, self.scopes.at(found.formula.start)

        for (sentence, scope), members in groupby(self.occurrences, place):
            yield from self.sentence(list(members), sentence, scope)

    def terms(self, found: Occurrence, standing: Standing) -> tuple[Term, ...]:
        bases = [self.log_base] if self.log_base else _ANY_BASE
        terms = self.letters.fitting(_named(reading.term) for reading in found.readings)
        try:
            terms = [_differentiated(_in_base(t, base), standing) for base in bases for t in terms]
        except (Rejected, RecursionError):
            return ()
        return tuple(dict.fromkeys(terms)) if all(t.depth < _DEEPEST for t in terms) else ()

    def take_hints(self, last: int, scope: Scope, number: int) -> None:
        for formula in range(self.next_hint, last + 1):
            self.log_base = self.hints.log_bases.get(formula, self.log_base)
            if formula in self.hints.skipped_sections:
                self.doubts[scope] = Skip.HINTED
            for at, term in self.hints.assumed.get(formula, ()):
                term = _in_base(term, self.log_base or _ANY_BASE[0])
                symbol, value = _definition(term) or (None, term)
                role = Role.DEFINITION if symbol else Role.HYPOTHESIS
                fact = Fact(role, value, at, scope.path, number, symbol, cue="hint")
                self.facts.append(fact)
                self.standing[scope].add(fact)
        self.next_hint = last + 1

    def sentence(self, members: list[Occurrence], span: range, scope: Scope) -> Iterator[Statement]:
        standing, number = self.in_force(scope), bisect_left(self.stops, span.start)
        self.take_hints(members[-1].number, scope, number)
        said = frozenset(self.words.words[span.start : span.stop])
        chains = chains_in([m for m in members if m.link is None or m.link.relation])
        cues = self.conditions(chains)
        chain_of = {found: chain for chain in map(tuple, chains) for found in chain}
        terms: dict[Occurrence, tuple[Term, ...]] = {}
        defining = standing.copy()
        stated = self.scopes.in_statement(members[0].formula.start)
        template = Fact(Role.HYPOTHESIS, ZERO, None, scope.path, number)
        roles: dict[Occurrence, Role] = {}
        given: dict[Occurrence, list[Fact]] = {}
        unread = False
        for found in members:
            cue, chain = cues.get(found, ""), chain_of.get(found, (found,))
            terms[found] = self.terms(found, defining)
            position = self.words.places[found.number]
            before = self.words.words[position - 1]
            if not cue and before in _NAMING and found.link and found.link.relation == "eq":
                cue = cues[found] = "let" if terms[found] and _definition(terms[found][0]) else ""
            if not cue and _restricts(chain, defining):
                lead = " ".join(self.words.words[max(position - 5, span.start) : position])
                usual = "for" if _FOR_ALL.search(lead) else "since"
                cue = cues[found] = next(iter(sorted(said & LASTING)), usual)
            lasting = stated or cue in LASTING or not (cue or said & {"if", "when", "for"})
            own = replace(template, location=found.location, cue=cue, lasting=lasting)
            roles[found], given[found] = self.role(found, terms[found], chain, own)
            for fact in given[found]:
                defining.add(fact)
            described = self.described.get(found.number, [])
            for letter in self.introduced(found):
                if not prose.ARBITRARY.isdisjoint(described) and roles[found] is Role.EXPRESSION:
                    self.arbitrary.setdefault(number, set()).add(letter.value)
                in_words = replace(own, words=" ".join(described))
                given[found] += [replace(in_words, term=t) for t in prose.ranges(described, letter)]
            unread |= bool(cue) and roles[found] in (Role.OTHER, Role.UNREAD)
            after = self.words.words[position + 1 : position + 2]
            unread |= bool(cue or described) and not prose.NARROWING.isdisjoint(after)
            unread |= not prose.RESTRICTING.isdisjoint(described)
        local = standing.copy()
        # A condition holds throughout its sentence, unless a nearer one takes its place.
        for found in reversed(members):
            for fact in given[found]:
                if fact.cue or not fact.symbol:
                    local.add(fact)
        for found in members:
            role, facts = roles[found], given[found]
            gives = facts[0] if facts and facts[0].occurrence else None
            letters = {name for term in terms[found] for name in term.free}
            bearing = () if role is Role.EXPRESSION else local.bearing_on(letters, without=facts)
            yield Statement(
                found, terms[found], role, scope.path, bearing, gives, self.log_base,
                chain_of.get(found, (found,)), number, said, cues.get(found, ""),
                self.doubt(found, scope, span, said), unread, stated and found not in cues,
            )  # fmt: skip
            for fact in facts:
                self.facts.append(fact)
                local.add(fact)
                if fact.lasting:
                    standing.add(fact)

    def conditions(self, chains: list[list[Occurrence]]) -> dict[Occurrence, str]:
        """In "for $n > 0$, $x < n$", the list of conditions has ended before the last formula."""
        cues, words = conditions_in(chains, self.words), self.words
        for chain in chains[1:]:
            first, position = chain[0], words.places[chain[0].number]
            follows = words.words[position - 1] == marker(first.number - 1)
            is_last = chain is chains[-1] and all(other[0] in cues for other in chains)
            opens = words.words[words.sentence(position).start] in _OPENING
            is_whole = first.link is not None and not first.link.clause
            if follows and is_whole and (first.formula.display or (is_last and opens)):
                for found in chain:
                    cues.pop(found, None)
        return cues

    def role(
        self, found: Occurrence, terms: tuple[Term, ...], chain: tuple[Occurrence, ...], own: Fact
    ) -> tuple[Role, list[Fact]]:
        if not terms:
            return Role.UNREAD, []
        term, own = terms[0], replace(own, occurrence=found)
        if term.sort != "f":
            return Role.EXPRESSION, []
        if found.role in (paper.Role.EQUIVALENT, paper.Role.ALTERNATIVE):
            return Role.CONDITION, []
        definition = _definition(term) if found is chain[0] else None
        if definition and not (term.args[0].args and definition[0] in found.readings[0].opaque):
            role = Role.DEFINITION if definition[1].free or term.args[0].args else Role.VALUE
            lasting = own.lasting or (role is Role.DEFINITION and own.cue in ("where", "with"))
            own = replace(own, role=role, lasting=lasting, is_ambiguous=len(terms) > 1)
            return role, [replace(own, term=definition[1], symbol=definition[0])]
        if found.link and found.link.relation == "define":
            return Role.OTHER, []
        # In "where z = 3/2 = 1.5", only the first link is a condition.
        first = chain[0].readings[0].term if chain[0].readings else term
        calculates = found is not chain[0] and term.op in ("eq", "approx") and first.op == "eq"
        # And "where log y <= y was used" restricts no letter, nor does "at x + x = 2x".
        recalls = own.cue == "where" or (own.cue in ("at", "with", "given") and term.op == "eq")
        recalls = recalls and term.op in paper.SIDED and term.args[0].op != "var"
        recalls = recalls and term.args[0].free == term.args[1].free
        if own.cue and term.free and not calculates and not recalls:
            hypotheses = _hypotheses(term)
            if hypotheses is None:
                return Role.OTHER, []
            return Role.HYPOTHESIS, [replace(own, term=part) for part in hypotheses]
        is_claim = term.op in paper.SIDED or term.value == "approximately"
        return Role.CLAIM if is_claim else Role.OTHER, []

    def doubt(self, found: Occurrence, scope: Scope, span: range, said: frozenset[str]) -> str:
        lines, at = self.hints.skipped.get(found.number, ()), found.location
        if None in lines or at.line in lines or at.file in self.hints.skipped_files:
            return Skip.HINTED
        words, position = self.words, self.words.places[found.number]
        before, after = max(position - _NEARBY, 0), position + _NEARBY
        close = words.words[max(before, span.start) : min(after, span.stop)]
        lead = " ".join(words.words[max(before, span.start) : position])
        rest = " ".join(words.words[position + 1 : min(after, span.stop)])
        stop = words.offsets[span.stop] if span.stop < len(words.offsets) else 0
        is_denied = (
            not prose.DENYING.isdisjoint(close)
            or prose.NEGATED_BEFORE.search(lead)
            or prose.NEGATED_AFTER.match(rest)
            or not prose.CONTRADICTING.isdisjoint(said)
            or not prose.CONTRADICTING.isdisjoint(words.words[before:after])
            or self.document.text[stop : stop + 1] == "?"
        )
        return self.doubts[scope] or (Skip.DENIED if is_denied else "")
