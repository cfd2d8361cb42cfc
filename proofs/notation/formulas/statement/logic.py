"""The connectives of a statement, and how far each reaches."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from itertools import groupby, pairwise
from typing import NoReturn

from ....kernel.terms import Term, make
from ..errors import FormulaError
from ..grammar import chains
from ..grammar.parser import Parser
from ..lexing.brackets import Span, cut, outermost
from .clauses import all_of, letters, require_no_aside
from .qualifiers import QUANTIFIERS, Qualifier, bound_by, qualified, require_plain_reach

_PAUSES = (",", ";", ".", "gap", "row")
_QUALIFYING = (*QUANTIFIERS, "for", "if", "where", "such_that")
_ARROWS = ("implies", "iff", "implied_by")
_WORDS = {"for": "for", "whenever": "for", "where": "where", "with": "where", "as": "as", "": ""}
_REMEDY = r"write `\implies`, `\land` or `\text{if}`, or state it as a hypothesis"


class Logic:
    """Builds a draft. `link` reads one relation, under the letters that are bound there."""

    def __init__(
        self,
        parser: Parser,
        link: Callable[[chains.Piece, list[str]], Term],
        in_use: Container[str],
    ) -> None:
        self.parser, self.tokens, self.link, self.in_use = parser, parser.tokens, link, in_use
        self.bound: list[str] = []

    def refuse(self, reason: str, at: int) -> NoReturn:
        raise FormulaError(reason, self.tokens[min(at, len(self.tokens) - 1)].start)

    def typed(self, at: int) -> str:
        """The words of a connective, or nothing if it is a sign."""
        text = self.parser.text[self.tokens[at].start : self.tokens[at].end]
        return " ".join(re.findall(r"[a-z]+", re.sub(r"\\[A-Za-z]+", " ", text).lower()))

    def word(self, at: int) -> str:
        """The connective that stands here. Documents need not tell the kinds of "if" apart."""
        token = self.tokens[at]
        if token.kind != "connective":
            return ""
        if token.text != "if":
            return token.text
        return _WORDS.get(self.typed(at), "if") or "implied_by"

    def trimmed(self, span: Span) -> Span:
        start, end = span
        while start < end and self.tokens[start].kind in _PAUSES and self.tokens[start].kind != ".":
            start += 1
        while start < end and self.tokens[end - 1].kind in _PAUSES:
            end -= 1
        if start == end:
            self.refuse("the parts of this formula do not make one statement: one is empty", start)
        return start, end

    def encloses(self, at: int) -> bool:
        """Whether a bracket that holds a statement opens here."""
        token = self.tokens[at]
        if token.kind not in ("(", "["):
            return False
        inside = list(outermost(self.tokens, (at + 1, token.partner)))
        kinds = {self.tokens[place].kind for place in inside}
        is_doubled = len(inside) == 1 and token.kind == "(" and self.encloses(at + 1)
        return is_doubled or bool(kinds & {"relation", "connective"})

    def is_bracketed(self, span: Span) -> bool:
        is_whole = span[0] < span[1] - 1 and self.tokens[span[0]].partner == span[1] - 1
        return is_whole and self.encloses(span[0])

    def formula(self, span: Span) -> Term:
        term = self.statement(span)
        if term.sort != "f":
            self.refuse("the parts of this formula do not make one statement: no relation", span[0])
        return term

    def statement(self, span: Span) -> Term:
        start, end = span = self.trimmed(span)
        if self.is_bracketed(span):
            return self.statement((start + 1, end - 1))
        if breaks := self.sentence_breaks(span):
            return self.sentences(cut(span, breaks))
        if self.word(start) in _QUALIFYING:
            return self.led(span)
        top = self.own_level(span)
        if places := [at for at in top if self.word(at) in _QUALIFYING]:
            return self.followed(span, places)
        is_apart = len(top) > 2 and self.tokens[top[-2]].kind == "gap" and not self.word(top[-3])
        if is_apart and self.encloses(top[-1]):
            return self.with_aside((start, top[-2]), (top[-1] + 1, end - 1))
        for words, join in ((_ARROWS, self.arrows), (("or",), self.either), (("and",), self.both)):
            if places := [at for at in top if self.word(at) in words]:
                return join(span, places)
        for at in filter(self.word, top):
            self.unread(at)
        if self.tokens[start].kind == "negation" and self.is_bracketed((start + 1, end)):
            return make("not", self.formula((start + 1, end)))
        return self.listed(span)

    def unread(self, at: int) -> NoReturn:
        words = self.typed(at) or self.tokens[at].text
        self.refuse(f"`{words}` does not make one statement of these parts; {_REMEDY}", at)

    def own_level(self, span: Span) -> list[int]:
        """The places outside brackets, up to a quantifier that leads the rest."""
        top: list[int] = []
        last = ""
        for at in outermost(self.tokens, span):
            if self.word(at) in QUANTIFIERS and last in (*_ARROWS, "and", "or"):
                break
            last = last if self.tokens[at].kind in _PAUSES else self.word(at)
            top.append(at)
        return top

    def sentence_breaks(self, span: Span) -> list[int]:
        if not self.parser.places(span, "connective"):
            return []
        return [
            at
            for at in self.parser.places(span, "row", ";")
            if self.tokens[at - 1].kind not in ("connective", ":", "row", ";")
            and self.tokens[self.trimmed((at, span[1]))[0]].kind not in ("connective", "relation")
        ]

    def sentences(self, spans: list[Span]) -> Term:
        parts = [self.formula(span) for span in spans]
        ranged, plain = set[str](), set[str]()
        for span, part in zip(spans, parts, strict=True):
            if not any(self.word(at) in _QUALIFYING for at in outermost(self.tokens, span)):
                plain |= letters(part)
            else:
                ranged |= {part.value} if part.op in QUANTIFIERS else letters(part.args[0])
        for name in sorted(ranged & plain):
            reason = (
                f"the range of {name} may cover one part or all; put what it covers in brackets"
            )
            self.refuse(reason, spans[0][1])
        return all_of(parts)

    # Arrows, "or" and "and"

    def is_list(self, span: Span, *words: str) -> bool:
        """Whether several statements stand in it, with only a pause or such a word between."""
        span = self.trimmed(span)
        top = self.own_level(span)
        if self.word(span[0]):
            return False
        places = [at for at in top if self.tokens[at].kind in _PAUSES or self.word(at) in words]
        parts = cut((span[0], top[-1] + 1), places)
        related = [p for p in parts if chains.has_relation(self.tokens, p) or self.is_bracketed(p)]
        return len(related) > 1

    def arrows(self, span: Span, places: list[int]) -> Term:
        """A row of arrows is a chain, like a row of inequalities."""
        spans = cut(span, places)
        for inner in spans[1:-1]:
            if self.is_list(inner, "and", "or"):
                self.refuse("this may be one chain of arrows or two; add brackets", inner[0])
        links = []
        for at, (left, right) in zip(places, pairwise(map(self.formula, spans)), strict=True):
            word = self.word(at)
            is_reversed = word == "implied_by"
            links.append(make("implies", right, left) if is_reversed else make(word, left, right))
        return all_of(links)

    def either(self, span: Span, places: list[int]) -> Term:
        spans = cut(span, places)
        for part in spans:
            has_word = any(self.word(at) == "and" and self.typed(at) for at in self.own_level(part))
            if has_word or self.is_list(part):
                self.refuse('"or" beside "and" or a comma has two readings; add brackets', part[0])
        return make("or", *map(self.formula, spans))

    def both(self, span: Span, places: list[int]) -> Term:
        return all_of([self.formula(part) for part in cut(span, places)])

    def clauses(self, span: Span) -> list[Term]:
        """One term for each chain in a span that has no connective."""
        span = self.trimmed(span)
        parts = [p for p in cut(span, self.parser.places(span, *_PAUSES)) if p[0] < p[1]]
        if any(map(self.is_bracketed, parts)):
            return list(map(self.formula, parts))
        found = []
        for _, group in groupby(chains.pieces(self.tokens, span), lambda piece: piece.clause):
            links = [self.link(piece, self.bound) for piece in group]
            found += [all_of(links)] if all(link.sort == "f" for link in links) else links
        return found

    def listed(self, span: Span) -> Term:
        clauses = self.clauses(span)
        if len(clauses) == 1:
            return clauses[0]
        if not clauses or any(clause.sort == "v" for clause in clauses):
            self.refuse("the parts of this formula do not make one statement", span[0])
        if self.parser.places(span, ",", ";", "gap"):
            require_no_aside(clauses, self.tokens[span[0]].start)
        return all_of(clauses)

    # Quantifiers and conditions

    def qualifier(self, word: str, span: Span) -> Qualifier:
        span = self.trimmed(span)
        top = list(outermost(self.tokens, span))
        connectives = list(filter(self.word, top))
        if self.parser.places(span, ":"):
            self.refuse(r"a statement may start here; put `\land` or `\implies` before", span[0])
        if all(self.word(at) == "and" and self.typed(at) for at in connectives):
            clauses = [term for part in cut(span, connectives) for term in self.clauses(part)]
        elif any(self.word(at) in _ARROWS for at in connectives):
            self.refuse("the condition may end before the arrow or after; add brackets", span[0])
        else:
            clauses = [self.formula(span)]
        return Qualifier(word, clauses, self.tokens[span[0]].start)

    def qualifiers(self, span: Span, places: list[int]) -> list[Qualifier]:
        """Those that start at the places. "Where" and "such that" only narrow a quantifier."""
        found: list[Qualifier] = []
        for at, part in zip(places, cut(span, places)[1:], strict=True):
            word = self.word(at)
            if word in ("where", "such_that"):
                if not found or found[-1].word not in QUANTIFIERS:
                    self.unread(at)
                word = "if"
            elif word in ("if", "for") and found and found[0].word == "exists":
                self.unread(at)
            if at != places[-1] and self.is_list(part, "and", "or"):
                reason = "the parts of this formula do not make one statement"
                self.refuse(f"{reason}; put each with its condition in brackets", at)
            found.append(self.qualifier(word, part))
        return found

    def under(self, qualifiers: list[Qualifier], body: Span, leads: bool) -> Term:
        outer, body = self.bound, self.trimmed(body)
        self.bound = outer + [name for q in qualifiers if q.word != "if" for name in q.names]
        claim = self.formula(body)
        declared, self.bound = self.parser.variables | set(self.bound), outer
        names = [name for q in qualifiers for name in bound_by(q, claim, declared, self.in_use)]
        if any(self.word(at) in _ARROWS for at in self.own_level(body)):
            for qualifier in qualifiers:
                require_plain_reach(qualifier, claim, leads)
        return qualified(claim, qualifiers, list(dict.fromkeys(names)))

    def followed(self, span: Span, places: list[int]) -> Term:
        return self.under(self.qualifiers(span, places), (span[0], places[0]), leads=False)

    def with_aside(self, body: Span, aside: Span) -> Term:
        r"""`\quad (x > 0)` is short for "for x > 0"."""
        places = [at for at in outermost(self.tokens, aside) if self.word(at) in _QUALIFYING]
        if places[:1] == [aside[0]]:
            return self.under(self.qualifiers(aside, places), body, leads=False)
        return self.under([self.qualifier("for", aside)], body, leads=False)

    def led(self, span: Span) -> Term:
        end, start = self.end_of_lead(span)
        head = span[0], end
        places = [at for at in outermost(self.tokens, head) if self.word(at) in _QUALIFYING]
        body = self.trimmed((start, span[1]))
        if self.word(body[0]) == "so":
            body = body[0] + 1, body[1]
        qualifiers = self.qualifiers(head, places)
        # "For all x, ... for some y" may want one y for each x, or one for all.
        others = {"exists": ("forall", "for"), "forall": ("exists",)}.get(qualifiers[0].word, ())
        for at in [] if self.word(body[0]) else self.own_level(body):
            if self.word(at) in others:
                self.refuse("the order of these quantifiers cannot be told; put both first", at)
        return self.under(qualifiers, body, leads=True)

    def end_of_lead(self, span: Span) -> Span:
        """Where a leading quantifier or condition ends, and where its claim starts."""
        top = list(outermost(self.tokens, span))[1:]
        closers = ("so", "such_that") if self.word(span[0]) == "exists" else ("so",)
        for at in top:
            if self.tokens[at].kind == ":" or self.word(at) in closers:
                return at, at + 1
            if self.word(at) in QUANTIFIERS:
                pauses = self.pauses((span[0] + 1, at))
                return (pauses[0], pauses[0] + 1) if pauses else (at, at)
        pauses = self.pauses((span[0] + 1, span[1]))
        if len(pauses) == 1:
            return pauses[0], pauses[0] + 1
        if top and not pauses and self.encloses(top[-1]):
            return top[-1], top[-1]
        self.refuse("where this range ends cannot be told; put a colon after it", span[0])

    def pauses(self, span: Span) -> list[int]:
        """The pauses in a span, but for the commas in a list of letters that starts it."""
        span = self.trimmed(span)
        places = [
            at
            for at in self.parser.places(span, ",", "gap")
            if self.tokens[at - 1].kind not in _PAUSES
        ]
        start = span[0]
        while len(places) > 1 and places[0] == start + 1:
            start = places.pop(0) + 1
        return places
