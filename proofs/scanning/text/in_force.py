"""The facts in force at one place, kept by letter so that a long document costs no more a step."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .statements import Fact

MAX_FACTS = 100  # that bear on one statement
_INTRODUCING = ("let", "fix", "take", "choose")


class InForce:
    """What is added to it leaves the `outer` one alone."""

    def __init__(self, outer: InForce | None = None) -> None:
        self._outer = outer
        self._by_letter: dict[str, tuple[Fact, ...]] = {}

    def about(self, letter: str) -> tuple[Fact, ...]:
        """Its definition, or else the hypotheses that mention it."""
        if letter in self._by_letter or self._outer is None:
            return self._by_letter.get(letter, ())
        return self._outer.about(letter)

    def add(self, fact: Fact) -> None:
        """A fact hides what an earlier sentence said of the same letters."""
        if fact.symbol:
            self._forget(other for other in self.about(fact.symbol) if not other.symbol)
            self._by_letter[fact.symbol] = (fact,)
            return
        if fact in self.about(min(fact.letters, default="")):
            return
        for letter in fact.letters:
            self._forget(other for other in self.about(letter) if _hides(fact, other))
            self._by_letter[letter] = (*self.about(letter)[-MAX_FACTS:], fact)

    def _forget(self, facts: Iterable[Fact]) -> None:
        for fact in list(facts):
            for letter in [fact.symbol] if fact.symbol else fact.letters:
                self._by_letter[letter] = tuple(f for f in self.about(letter) if f is not fact)

    def bearing_on(self, letters: Iterable[str], without: Collection[Fact]) -> tuple[Fact, ...]:
        """Each definition comes after those that it uses, and none closes a circle."""
        found: dict[Fact, None] = {}
        open_, seen = set[str](), set[str]()
        hypotheses: list[Fact] = []

        def visit(letter: str) -> None:
            if letter in seen or len(seen) > 2 * MAX_FACTS:
                return
            seen.add(letter)
            open_.add(letter)
            for fact in self.about(letter):
                if not fact.symbol:
                    hypotheses.append(fact)
                elif fact not in without and open_.isdisjoint(fact.term.free):
                    for used in sorted(fact.term.free):
                        visit(used)
                    if fact.term.free <= seen:
                        found[fact] = None
            open_.remove(letter)

        for letter in sorted(letters):
            visit(letter)
        for fact in hypotheses:  # which grows on the way
            sides = fact.term.args[:2]
            bounded = [side.value for side in sides if side.op == "var"] or fact.letters
            if fact not in without and len(found) < MAX_FACTS and not seen.isdisjoint(bounded):
                found[fact] = None
                for letter in sorted(fact.letters):
                    visit(letter)
        return tuple(found)


def _hides(new: Fact, old: Fact) -> bool:
    if old.sentence == new.sentence or old.cue == "hint":
        return False
    if old.symbol:
        return len(new.letters) == 1 and (not old.term.free or new.cue in _INTRODUCING)
    if new.cue in _INTRODUCING and len(new.letters) == 1:
        return True
    return old.letters == new.letters and (old.term.op == "integer") == (new.term.op == "integer")
