"""What a log holds. None of it is believed until the kernel has confirmed it."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from ..kernel.terms import Term
from ..kernel.verdicts import Evidence
from ..outline import Item, Outline

_OUT_OF_TIME = re.compile(r"\bwithin [\d.e+-]+ s\b")


class Question(StrEnum):
    """What can be asked at an item."""

    STATEMENT = "certificate"
    WRITTEN = "written_certificate"  # an erratum's mistaken form
    CONSISTENCY = "consistency"  # of all that is assumed, at a section's last hypothesis


@dataclass(frozen=True, eq=False)
class Answer:
    evidence: Evidence | None
    reason: str = ""
    left_open: str | None = None
    # For the cache: the meaning of what was asked, and all that a step with `using=` could use.
    key: Term | None = None
    allowed: tuple[Term, ...] | None = None

    @property
    def time_limit(self) -> str | None:
        """`within 10 s`, if it was the clock that ended the search."""
        found = None if self.evidence else _OUT_OF_TIME.search(self.reason)
        return found[0] if found else None


@dataclass
class Log:
    """`name` is None for a single claim, whose hypotheses need not be shown consistent."""

    name: str | None
    document: str | None
    outline: Outline
    answers: dict[tuple[Item, Question], Answer] = field(default_factory=dict)
    spare: list[Answer] = field(default_factory=list)  # of earlier runs, kept while a step fails
