"""The nearest names to a misspelt one."""

from collections.abc import Iterable

_NEAR = 0.65  # of difflib's ratio; its own 0.6 offers Growth for root
_TIE = 0.1  # of that ratio, within which a name is as near as the nearest


def nearest(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """A clause to end a message with: `; did you mean ...?`, or the other text if none is near."""
    from difflib import SequenceMatcher, get_close_matches

    spellings = {candidate.lower(): candidate for candidate in sorted(known)}
    close = get_close_matches(name.lower(), spellings, cutoff=_NEAR)
    scores = [SequenceMatcher(None, match, name.lower()).ratio() for match in close]
    matches = [spellings[m] for m, s in zip(close, scores, strict=True) if s >= scores[0] - _TIE]
    return f"; did you mean {' or '.join(matches)}?" if matches else otherwise
