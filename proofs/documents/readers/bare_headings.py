"""Finds the headings of a text that has no markup for them."""

import re

from .builder import FILLER, Builder, overwritten

_ENDS_SENTENCE = (".", "?", "!", ":", "$", "\\]", "\\)", FILLER)
_LONGEST = 80  # characters


def find_headings(builder: Builder) -> None:
    """Short lines that start a block and end without punctuation."""
    displays = [(f.start, f.end) for f in builder.formulas if f.display or not f.delimited]
    text = overwritten(builder.apply_hiding(), displays, FILLER)
    lines = list(re.finditer(r".+\n?|\n", text))
    at_boundary = True
    for place, match in enumerate(lines):
        line = match[0].strip()
        following = "".join(other[0] for other in lines[place + 1 : place + 3]).lstrip()
        is_heading = at_boundary and _could_be_a_heading(line, following)
        if is_heading:
            builder.add_heading(line, 0, match.start(), match.start() + len(match[0].rstrip()))
        at_boundary = is_heading or not line or line.endswith(_ENDS_SENTENCE)


def _could_be_a_heading(line: str, following: str) -> bool:
    if not (0 < len(line) <= _LONGEST and line[0].isalpha() and following):
        return False
    is_punctuated = line.endswith((".", ",", ":", ";")) or re.search(r"[.?!] ", line)
    runs_on = (following[0].islower() or line[0].islower()) and len(line.split()) > 3
    leads_to_a_formula = FILLER in line or following.startswith((FILLER, "$"))
    return not (is_punctuated or runs_on or leads_to_a_formula)
