"""Goes through a document sentence by sentence, and keeps what is in force at each formula."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from ...documents.assertions import LASTING, chains_in
from ...documents.clauses import of_other_clauses
from ...documents.deadline import READING_SECONDS, Deadline
from ...documents.document import Document
from ...documents.english.words import STOP
from ...documents.mathematics.occurrences import Occurrence
from ...documents.scopes import Scope, Scopes
from ...kernel.terms import ZERO, Term
from ..skips import Skip
from . import adjectives
from .cues import implied_cue, stated_cues
from .denials import is_denied, is_denying_title
from .in_force import InForce
from .logarithms import USUAL_BASES, in_base, stated_base
from .readings import terms_of
from .roles import definition_in, role_of
from .statements import Fact, Role, Statement, Text
from .survey import Survey, introduced


def read_statements(document: Document) -> Text:
    """Raises `InputError` on a hint that cannot be read, or if the reading takes too long."""
    deadline = Deadline(document.files[0], len(document.text), READING_SECONDS)
    return deadline.run(lambda: _Reader(Survey(document)).read())


class _Sentence(NamedTuple):
    number: int
    words: frozenset[str]
    scope: Scope
    in_theorem: bool  # before its proof


class _Part(NamedTuple):
    """One link of a sentence, before it is known which facts bear on it."""

    found: Occurrence
    chain: tuple[Occurrence, ...]
    terms: tuple[Term, ...]
    cue: str | None
    role: Role
    facts: list[Fact]  # that it states


class _Reader:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._words, self._hints = survey, survey.words, survey.hints
        self._scopes = Scopes(survey.document)
        self._text = Text(survey.document, survey.words, survey.letters)
        self._log_base = stated_base(survey.words, survey.document)
        self._in_force: dict[Scope, InForce] = {}
        self._doubts: dict[Scope, Skip | None] = {}
        self._next_hint = 0

    def read(self) -> Text:
        words, scopes = self._words, self._scopes
        stops = [position for position, word in enumerate(words.words) if word == STOP]

        def place(found: Occurrence) -> tuple[range, Scope]:
            return words.sentence(words.places[found.number]), scopes.at(found.formula.start)

        for (span, scope), group in groupby(self._survey.occurrences, place):
            members, said = list(group), frozenset(words.words[span.start : span.stop])
            in_theorem = scopes.in_statement(members[0].formula.start)
            sentence = _Sentence(bisect_left(stops, span.start), said, scope, in_theorem)
            self._enter(scope)
            self._take_hints(members[-1].number, sentence)
            self._add_statements(list(self._parts(members, sentence)), sentence)
        return self._text

    def _enter(self, scope: Scope) -> None:
        """A scope starts with the facts and the doubt of the one around it."""
        if scope in self._in_force:
            return
        if scope.outer:
            self._enter(scope.outer)
        self._in_force[scope] = InForce(scope.outer and self._in_force[scope.outer])
        own = Skip.DENIED if is_denying_title(scope.title) else None
        self._doubts[scope] = (scope.outer and self._doubts[scope.outer]) or own

    def _take_hints(self, last: int, sentence: _Sentence) -> None:
        """Up to the formula of this number."""
        hints, scope = self._hints, sentence.scope
        for formula in range(self._next_hint, last + 1):
            self._log_base = hints.log_bases.get(formula, self._log_base)
            if formula in hints.skipped_sections:
                self._doubts[scope] = Skip.HINTED
            for at, written in hints.assumed.get(formula, ()):
                term = in_base(written, self._log_base or USUAL_BASES[0])
                symbol, value = definition_in(term) or (None, term)
                role = Role.DEFINITION if symbol else Role.HYPOTHESIS
                fact = Fact(role, value, at, scope.path, sentence.number, symbol, cue="hint")
                self._text.add(fact)
                self._in_force[scope].add(fact)
        self._next_hint = last + 1

    def _parts(self, members: list[Occurrence], sentence: _Sentence) -> Iterator[_Part]:
        chains = chains_in([m for m in members if m.link is None or m.link.relation])
        cues = stated_cues(chains, self._words)
        chain_of = {found: chain for chain in map(tuple, chains) for found in chain}
        so_far = InForce(self._in_force[sentence.scope])
        for found in members:
            chain = chain_of.get(found, (found,))
            terms = terms_of(found, self._text.letters, self._log_base, so_far)
            cue = cues.get(found) or implied_cue(found, terms, chain, self._words, so_far)
            blank = self._blank_fact(found, cue or "", sentence)
            role, facts = role_of(found, terms, chain, blank)
            for fact in facts:
                so_far.add(fact)
            facts += self._in_words(found, role, bool(facts), blank)
            yield _Part(found, chain, terms, cue, role, facts)

    @staticmethod
    def _blank_fact(found: Occurrence, cue: str, sentence: _Sentence) -> Fact:
        is_passing = cue or sentence.words & {"if", "when", "for"}
        lasting = sentence.in_theorem or cue in LASTING or not is_passing
        place = found.location, sentence.scope.path, sentence.number
        return Fact(Role.HYPOTHESIS, ZERO, *place, cue=cue, lasting=lasting)

    def _in_words(self, found: Occurrence, role: Role, states: bool, blank: Fact) -> list[Fact]:
        """The ranges that words give to its letter. It also notes if they call it arbitrary."""
        described, facts = self._survey.described.get(found.number, []), list[Fact]()
        for letter in introduced(found):
            is_free = role is Role.EXPRESSION or (role is Role.HYPOTHESIS and not states)
            if is_free and not adjectives.ARBITRARY.isdisjoint(described):
                self._text.arbitrary.setdefault(blank.sentence, set()).add(letter.value)
            ranges = adjectives.ranges(described, letter)
            facts += [replace(blank, term=term, words=" ".join(described)) for term in ranges]
        return facts

    def _has_unread_condition(self, part: _Part) -> bool:
        described = self._survey.described.get(part.found.number, [])
        position = self._words.places[part.found.number]
        after = self._words.words[position + 1 : position + 2]
        return bool(
            (part.cue and part.role in (Role.OTHER, Role.UNREAD))
            or ((part.cue or described) and not adjectives.NARROWING.isdisjoint(after))
            or not adjectives.RESTRICTING.isdisjoint(described)
        )

    def _add_statements(self, parts: list[_Part], sentence: _Sentence) -> None:
        lasting = self._in_force[sentence.scope]
        local, unread = InForce(lasting), any(map(self._has_unread_condition, parts))
        # A condition holds throughout its sentence, unless a nearer one takes its place.
        for fact in (fact for part in reversed(parts) for fact in part.facts):
            if fact.cue or not fact.symbol:
                local.add(fact)
        chains = [
            list(chain) for chain in dict.fromkeys(part.chain for part in parts if part.terms)
        ]
        stated = {part.found: part.facts for part in parts if part.role is Role.HYPOTHESIS}
        replaced = of_other_clauses(chains, stated, self._words)
        for part in parts:
            apart = [fact for found in replaced.get(part.found, ()) for fact in stated[found]]
            self._text.statements.append(self._statement(part, sentence, local, unread, apart))
            for fact in part.facts:
                self._text.add(fact)
                local.add(fact)
                if fact.lasting:
                    lasting.add(fact)

    def _statement(
        self, part: _Part, sentence: _Sentence, in_force: InForce, unread: bool, apart: list[Fact]
    ) -> Statement:
        letters = {name for term in part.terms for name in term.free}
        is_relation = part.role is not Role.EXPRESSION
        return Statement(
            occurrence=part.found,
            terms=part.terms,
            role=part.role,
            scope=sentence.scope.path,
            facts=in_force.bearing_on(letters, [*part.facts, *apart]) if is_relation else (),
            gives=next((fact for fact in part.facts[:1] if fact.occurrence), None),
            log_base=self._log_base,
            chain=part.chain,
            sentence=sentence.number,
            words=sentence.words,
            cue=part.cue or "",
            doubt=self._doubt(part.found, sentence.scope),
            unread_condition=unread,
            is_to_prove=sentence.in_theorem and part.cue is None,
        )

    def _doubt(self, found: Occurrence, scope: Scope) -> Skip | None:
        if self._hints.skips(found):
            return Skip.HINTED
        if self._doubts[scope]:
            return self._doubts[scope]
        return Skip.DENIED if is_denied(found.number, self._words, self._text.document) else None
