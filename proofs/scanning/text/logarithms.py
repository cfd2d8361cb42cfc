"""The base of a logarithm that is written without one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from ...documents.document import Document
from ...documents.english.words import Words
from ...kernel.terms import TWO, Term, make, num, var
from ...transforms import Visit, transform

UNSTATED_BASE = var("log_base")
USUAL_BASES = (make("e"), TWO, num(10))
_LOG_BASE = re.compile(
    r" (?:all |every )?(?:logarithms?|logs?|#\d+) (?:\w+ ){0,6}?(?:are|is|denotes?|means?|be) "
    r"(?:\w+ ){0,4}?(?:(?P<natural>natural)|(?P<binary>binary)|base (?P<base>\S+)) "
    r"| (?:use|uses|using|take) (?:the )?(?:(?P<natural_>natural)|base (?P<base_>\S+)) log"
)
_BASES = {"e": make("e"), "2": TWO, "two": TWO, "10": num(10), "ten": num(10)}


def _log_bases(words: Words, text_of: Callable[[int], str]) -> Iterator[Term]:
    """Each base that the words give to logarithms in general."""
    for match in _LOG_BASE.finditer(words.text):
        subject = match[0].split()[0]
        if subject[0] == "#" and not re.fullmatch(r"\\log\W*\w?\W*", text_of(int(subject[1:]))):
            continue
        base = match["base"] or match["base_"] or ("2" if match["binary"] else "e")
        if found := _BASES.get(text_of(int(base[1:])).strip() if base[0] == "#" else base):
            yield found


def stated_base(words: Words, document: Document) -> Term | None:
    """None unless the whole document gives exactly one."""
    stated = set(_log_bases(words, lambda number: document.formulas[number].text))
    return stated.pop() if len(stated) == 1 else None


def in_base(term: Term, base: Term) -> Term:
    def visit(part: Term, level: int, walk: Visit) -> Term | None:
        if part.op != "logb" or part.args[1] is not UNSTATED_BASE:
            return None if UNSTATED_BASE.value in part.free else part
        x = walk(part.args[0], level)
        return make("log", x) if base.op == "e" else make("logb", x, base)

    return transform(term, visit)
