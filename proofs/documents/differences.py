"""Where two lists differ."""

from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher

_LONGEST_ALIGNED = 1000  # aligning takes quadratic time
Ranges = tuple[int, int, int, int]  # the start and end in the old list, then in the new


def differing(old: Sequence[object], new: Sequence[object]) -> list[Ranges]:
    """The common ends are set aside first, so one edit costs linear time."""
    shortest, start, end = min(len(old), len(new)), 0, 0
    while start < shortest and old[start] == new[start]:
        start += 1
    while end < shortest - start and old[-1 - end] == new[-1 - end]:
        end += 1
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _LONGEST_ALIGNED and (anchor := _anchor(old, new)):
        i, j = anchor
        found = differing(old[:i], new[:j]) + _moved(differing(old[i:], new[j:]), i, j)
    else:
        opcodes = SequenceMatcher(None, old, new).get_opcodes()
        found = [(a, b, c, d) for tag, a, b, c, d in opcodes if tag != "equal"]
    return _moved(found, start, start)


def _moved(found: list[Ranges], old: int, new: int) -> list[Ranges]:
    return [(a + old, b + old, c + new, d + new) for a, b, c, d in found]


def _anchor(old: Sequence[object], new: Sequence[object]) -> tuple[int, int] | None:
    """The places of the middle one of the elements that each list has once."""
    in_old, in_new = Counter(old), Counter(new)
    single = [at for at, element in enumerate(old) if in_old[element] == in_new[element] == 1]
    if not single:
        return None
    middle = single[len(single) // 2]
    return middle, new.index(old[middle])


def exchanged(old: Sequence[object], new: Sequence[object]) -> list[int]:
    """Two places, if the lists differ only in that these have swapped what they hold."""
    if len(old) != len(new):
        return []
    places = [i for i, one in enumerate(old) if one != new[i]]
    swapped = len(places) == 2 and [old[i] for i in places] == [new[i] for i in places[::-1]]
    return places if swapped else []
