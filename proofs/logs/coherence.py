"""Refuses a log that no derivation writes, and whose report would read as something else."""

from collections.abc import Iterable
from functools import cache

from ..kernel.errors import require
from ..kernel.signature import BINDERS
from ..kernel.terms import Term, subterms
from ..outline import Context, Kind
from .content import Log


def _mentioned(context: Context) -> dict[str, frozenset[str]]:
    """The letters on which each definition depends."""
    found: dict[str, frozenset[str]] = {}
    for item in context.definitions:
        found[str(item.symbol)] = item.term.free.union(*[found.get(n, ()) for n in item.term.free])
    return found


def _seems_to_vary(term: Term, mentioned: dict[str, frozenset[str]]) -> bool:
    """On paper a defined letter varies with a bound one that it mentions, but not in the kernel."""
    return any(
        binder.value in mentioned.get(name, ())
        for binder in subterms(term)
        if binder.op in BINDERS
        for body in binder.args[BINDERS[binder.op] :]
        for name in body.free
    )


def _are_contiguous(sections: Iterable[tuple[str, ...]]) -> bool:
    seen, current = set[tuple[str, ...]](), set[tuple[str, ...]]()
    for section in sections:
        enclosing = {section[: depth + 1] for depth in range(len(section))}
        if (enclosing - current) & seen:
            return False
        seen |= enclosing
        current = enclosing
    return True


def require_plain_reading(log: Log) -> None:
    items = log.outline.items
    require(_are_contiguous(item.section for item in items), "a section is entered twice")
    if log.name is None:
        plain = all(i.kind in (Kind.HYPOTHESIS, Kind.STEP) and not i.section for i in items)
        require(plain, "the log of a single claim holds more than that")
    mentioned = cache(_mentioned)
    for item, context in log.outline.contexts.items():
        for term in filter(None, (item.term, item.written)) if context.definitions else ():
            reason = f"in {item.name} a defined letter seems to vary with a bound one"
            require(not _seems_to_vary(term, mentioned(context)), reason)
