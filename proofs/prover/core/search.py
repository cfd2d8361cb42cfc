"""The state that a whole search shares: its depth, its counted work, and what it has proved."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ...kernel.terms import Term
from ..symbolic.build import Node, Stuck

if TYPE_CHECKING:
    from .context import Context

T = TypeVar("T")
Simplified = tuple[Term, Node | None]  # a normal form, and the proof that it equals the term


class OutOfTime(Exception):
    """The clock, which is the last stop."""


class OutOfWork(Exception):
    """The counted work allowed to one attempt is used up."""


class Asking(IntEnum):
    """Whether the goal at hand is a side question."""

    NO = 0
    NEEDED = 1  # a condition that is expected to hold
    GUESSED = 2  # most of these fail, and must fail fast
    GLANCED = 3  # only what the facts at hand say outright


class Engine(NamedTuple):
    """The parts of the prover, which call each other through a context."""

    show: Callable[[Context, Term], Node]
    learn: Callable[[Context, Node, bool], None]
    simplify: Callable[[Context, Term], Simplified]
    theorem: Callable[[str], tuple[Term, int, Node | None]]


@dataclass
class Search:
    engine: Engine
    plain: bool = False  # no function is rewritten: for the lemmas on which rewriting rests
    thorough: bool = False  # no side question is skipped
    deadline: float = float("inf")
    work: int = 0
    work_limit: float = float("inf")
    depth: int = 0
    least_depth: int = 0  # down to which failures at one goal lower the depth for the next try
    free_steps: int = 0  # on the way to the goal at hand, which have cost no depth
    asking: Asking = Asking.NO
    sharing: bool = False  # whether an enclosing goal has shared out the work among its methods
    cut_off: bool = False  # whether more depth could have helped
    doubts: int = 0  # side questions that got no answer
    lasting_doubts: int = 0  # those for which a binder is worth simplifying again
    proved: dict[Term, list[Node]] = field(default_factory=dict)
    memo: dict[Any, Any] = field(default_factory=dict)  # of what no context changes
    failed_guesses: set[object] = field(default_factory=set)
    instantiating: list[Term] = field(default_factory=list)
    left_open: Term | None = None
    witnesses: dict[Term, Term] = field(default_factory=dict)

    def tick(self, amount: int = 1) -> None:
        self.work += amount
        if self.work > self.work_limit:
            raise OutOfWork
        if time.monotonic() > self.deadline:
            raise OutOfTime

    def some_of(self, options: Sequence[T]) -> Sequence[T]:
        """The first few: the search widens as it deepens."""
        count = 2 + self.depth // 2
        self.cut_off |= len(options) > count
        return options[:count]

    @contextmanager
    def unlimited(self, depth: int) -> Iterator[None]:
        """For setting up a context, which must not be left half done. The work is not counted."""
        outer = self.work, self.work_limit
        self.work_limit = float("inf")
        try:
            with self.allowing(depth):
                yield
        finally:
            self.work, self.work_limit = outer

    @contextmanager
    def in_earnest(self) -> Iterator[None]:
        """A goal that numbers have vouched for gets every method, in a side question too."""
        outer, self.asking = self.asking, Asking.NO
        try:
            yield
        finally:
            self.asking = outer

    @contextmanager
    def allowing(self, depth: int, work: float = float("inf")) -> Iterator[None]:
        """Running out of this work is being stuck; running out of an outer allowance is not."""
        outer = self.depth, self.work_limit, self.least_depth
        self.depth, self.work_limit = depth, min(self.work_limit, self.work + work)
        self.least_depth = (depth + 1) // 2
        try:
            yield
        except OutOfWork:
            if self.work > outer[1]:
                raise
            self.cut_off = True
            raise Stuck from None
        finally:
            self.depth, self.work_limit, self.least_depth = outer
