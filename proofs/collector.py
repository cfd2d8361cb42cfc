"""Checking makes many objects but few cycles, so the garbage collector need seldom look."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 200_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Only the outermost use puts the caller's thresholds back, so threads may overlap."""
    thresholds = gc.get_threshold()
    is_frequent = 0 < thresholds[0] < _ALLOCATIONS
    try:
        if is_frequent:
            gc.set_threshold(_ALLOCATIONS, 50, 50)
        yield
    finally:
        if is_frequent:
            gc.set_threshold(*thresholds)
