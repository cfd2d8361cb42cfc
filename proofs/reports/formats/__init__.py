"""Each module here is the format of its name, so adding one takes no other change. It has

render(report, options)      for `check`, `prove`, `accept` and `replay`
render_scan(scan, options)   for `scan`
"""

from typing import NamedTuple


class Options(NamedTuple):
    """A format may ignore these. `full` adds the formula of all that a report assumes, or the
    proved and skipped steps of a scan."""

    colour: bool = False
    full: bool = False


PLAIN = Options()
