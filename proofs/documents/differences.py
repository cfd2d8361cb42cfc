"""Where two lists differ."""

from collections.abc import Sequence
from difflib import SequenceMatcher


def differing(old: Sequence[object], new: Sequence[object]) -> list[tuple[int, int, int, int]]:
    """Ranges of both lists. The common ends are set aside first, so one edit costs linear time."""
    shortest, start, end = min(len(old), len(new)), 0, 0
    while start < shortest and old[start] == new[start]:
        start += 1
    while end < shortest - start and old[-1 - end] == new[-1 - end]:
        end += 1
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    return [
        (a + start, b + start, c + start, d + start)
        for tag, a, b, c, d in matcher.get_opcodes()
        if tag != "equal"
    ]


def exchanged(old: Sequence[object], new: Sequence[object]) -> list[int]:
    """Two places, if the lists differ only in that these have swapped what they hold."""
    if len(old) != len(new):
        return []
    places = [i for i, one in enumerate(old) if one != new[i]]
    swapped = len(places) == 2 and [old[i] for i in places] == [new[i] for i in places[::-1]]
    return places if swapped else []
