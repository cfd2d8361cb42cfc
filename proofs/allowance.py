"""A time limit for the work on a step outside the prover: expanding its definitions, checking
its cached certificate, and working out the values at a counterexample."""

from typing import Any

from .clock import Overdue, Overgrown, renew, within
from .derivation import Derivation
from .errors import InputError
from .outline import Item
from .runner import Session
from .search import Progress
from .settings import Settings

SPARE_SECONDS = 3.0
SECONDS_PER_ITEM = 0.02  # for the work that all share: reading the last log, and judging


def timed_session(
    name: str | None,
    derivation: Derivation,
    settings: Settings,
    progress: Progress = lambda item: None,
    **options: Any,
) -> Session:
    """A `Session`, or an `InputError` at the step that passed the limit."""
    seconds = settings.timeout + SPARE_SECONDS + SECONDS_PER_ITEM * len(derivation.outline.items)
    begun: list[Item] = []

    def begin(item: Item) -> None:
        begun.append(item)
        renew(seconds)
        progress(item)

    try:
        return within(
            seconds, lambda: Session(name, derivation, settings, progress=begin, **options)
        )
    except Overdue as error:
        reason = f"takes more than {seconds:.3g} s to check; raise --timeout"
        reason += ", or ignore the last log with --fresh" if name else ""
        reason = "needs too much memory" if isinstance(error, Overgrown) else reason
        if not begun:
            raise InputError(f"the last log of {name} {reason}", derivation.file) from None
        item = begun[-1]
        raise InputError(f"too large: {item.name} {reason}", item.file, item.line) from None
