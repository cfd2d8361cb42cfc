"""Puts steps and facts into sections, so that no step stands under a fact that the text has ended.

A section of the text is a section of the file. A fact that holds for only some of its steps gets
a small section of its own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from ...kernel.terms import Term
from ...scanning.deciding.proving import is_proved
from ...scanning.text.statements import Fact, Role, behind
from ..entries import Cue, Facts, Key, Link, Section, State, is_proposal, key, ordered
from .chains import continues

MAX_DEPTH = 9  # Python allows 20 nested blocks
InForce = dict[Key, Fact]


class _Unit(NamedTuple):
    """A step, a fact that no step needs, or all that stands under an inner title."""

    entries: list[Link | Fact]
    title: str | None = None

    @property
    def links(self) -> list[Link]:
        return [entry for entry in self.entries if isinstance(entry, Link)]


def _subjects(fact: Fact, before: InForce) -> frozenset[str]:
    """The letters that it restricts. To bound a defined letter is to bound those behind it."""
    if fact.symbol:
        return frozenset([fact.symbol])
    definitions = tuple(other for other in before.values() if other.symbol)
    lone = {side.value for side in fact.term.args[:2] if side.op == "var"}
    is_own = lone - {other.symbol for other in definitions}
    return frozenset(lone) if is_own else behind(fact.term, definitions)


def _suits(fact: Fact, link: Link, before: InForce) -> bool:
    """Whether the step may stand under the fact."""
    later = [f.symbol for f in link.needs if f.symbol and key(f) not in before]
    if not fact.term.free.isdisjoint(later):
        return False
    if key(fact) in map(key, link.facts):
        return True
    if not fact.lasting:
        return link.state is not State.PROVED and fact.sentence == link.statement.sentence
    if _subjects(fact, before).isdisjoint(link.letters):
        return True
    if fact.symbol:
        return False
    if fact.cue in (Cue.LIMIT, Cue.TACIT, Cue.EARLIER) or key(fact) in map(key, link.in_force):
        return True
    values: list[Term] = [f.term for f in link.in_force if f.role is Role.VALUE]
    is_valued = fact.letters <= frozenset().union(*(value.free for value in values))
    return is_valued and is_proved(fact.term, values)


def _may_follow(fact: Fact, in_force: InForce) -> bool:
    """A letter is defined before anything mentions it."""
    return not fact.symbol or all(fact.symbol not in other.letters for other in in_force.values())


class Layout:
    """`alone` tells the links that may not be part of a chain."""

    def __init__(self, has_point: Callable[[Facts], bool], alone: Callable[[Link], bool]) -> None:
        self._has_point, self._alone = has_point, alone

    def root(self, entries: Iterable[Link | Fact]) -> Section:
        root = Section("")
        self._fill(root, self._units(list(entries), 0), {}, 0)
        while len(root.body) == 1 and isinstance(only := root.body[0], Section) and only.title:
            root.body = only.body
        return root

    @staticmethod
    def _units(entries: list[Link | Fact], level: int) -> list[_Unit]:
        units = []
        for titles, group in groupby(entries, lambda entry: entry.scope[level : level + 1]):
            members = list(group)
            units += [_Unit(members, *titles)] if titles else [_Unit([m]) for m in members]
        return units

    def _fill(self, section: Section, units: list[_Unit], in_force: InForce, depth: int) -> None:
        in_force, at = dict(in_force), 0
        while at < len(units):
            missing = self._missing(units[at], section, in_force)
            if not missing:
                self._add(section, units, at, in_force, depth)
                at += 1
                continue
            undefined = {fact.symbol for fact in missing}
            ready = [fact for fact in missing if undefined.isdisjoint(fact.term.free)] or missing
            ends = {fact: self._end(fact, units, at, in_force) for fact in ready}
            fact = max(ready, key=lambda fact: (ends[fact], -fact.sentence))
            is_new = not section.title and all(isinstance(x, Fact) for x in section.body)
            is_own = fact.lasting or (depth and is_new)
            if ends[fact] == len(units) and is_own:
                section.body.append(fact)
                in_force[key(fact)] = fact
                continue
            run = units[at : ends[fact] if depth < MAX_DEPTH else at + 1]
            while run[1:] and not any(key(fact) in map(key, x.needs) for x in run[-1].links):
                run.pop()
            inner = Section("", [fact], section.scope)
            self._fill(inner, run, in_force | {key(fact): fact}, depth + 1)
            section.body.append(inner)
            at += len(run)

    def _missing(self, unit: _Unit, section: Section, in_force: InForce) -> list[Fact]:
        """What an inner title's steps need is stated here if the text states it here."""
        needs = ordered(fact for link in unit.links for fact in link.needs)
        missing = [fact for fact in needs if key(fact) not in in_force]
        if unit.title is None:
            return missing
        before, found = dict(in_force), []
        for fact in missing:
            is_outer = fact.scope == section.scope[: len(fact.scope)] and _may_follow(
                fact, in_force
            )
            if is_outer and all(_suits(fact, link, before) for link in unit.links):
                found.append(fact)
                before[key(fact)] = fact
        return found

    @staticmethod
    def _end(fact: Fact, units: list[_Unit], start: int, in_force: InForce) -> int:
        """Of the run of units that may stand under the fact."""
        for at in range(start + 1, len(units)):
            if not all(_suits(fact, link, in_force) for link in units[at].links):
                return at
        return len(units)

    def _add(
        self, section: Section, units: list[_Unit], at: int, in_force: InForce, depth: int
    ) -> None:
        (entries, title), body = units[at], section.body
        if title is not None:
            inner = Section(title, [], (*section.scope, title))
            self._fill(inner, self._units(entries, len(inner.scope)), in_force, depth + 1)
            body += [inner] * bool(units[at].links)
        elif isinstance(fact := entries[0], Fact):
            stated = [other for other in in_force.values() if not is_proposal(other)]
            if (
                key(fact) not in in_force
                and (section.title or not depth)
                and _may_follow(fact, in_force)
                and self._end(fact, units, at, in_force) == len(units)
                and (fact.symbol or self._has_point(ordered([*stated, fact])))
            ):
                body.append(fact)
                in_force[key(fact)] = fact
        elif body and isinstance(body[-1], list) and self._joins(body[-1][-1], units[at].links[0]):
            body[-1] += units[at].links
        else:
            body.append(units[at].links)

    def _joins(self, last: Link, link: Link) -> bool:
        if not (last.term and link.term) or self._alone(last) or self._alone(link):
            return False
        is_alike = last.state is link.state and last.note == link.note
        is_next = link.statement.occurrence in last.statement.chain
        return is_alike and is_next and continues(last.term, link.term)
