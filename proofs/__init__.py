"""Checks each step of a mathematical derivation, with a proof log that a small kernel replays.

Names are imported on first use, so that importing the kernel imports nothing else.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .api import LogRejected as LogRejected
    from .api import accept as accept
    from .api import check as check
    from .api import prove as prove
    from .api import replay as replay
    from .derivation import Derivation as Derivation
    from .errors import InputError as InputError
    from .errors import NotationError as NotationError
    from .explore.constants import best_constant as best_constant
    from .notation.latex_statements import parse as parse
    from .notation.vocabulary import *  # noqa: F403
    from .results import Report as Report
    from .results import Result as Result
    from .results import Verdict as Verdict
    from .scanning.run import scan as scan
else:
    _MODULES = {
        **dict.fromkeys(("accept", "check", "prove", "replay", "LogRejected"), ".api"),
        **dict.fromkeys(("InputError", "NotationError"), ".errors"),
        **dict.fromkeys(("Report", "Result", "Verdict"), ".results"),
        "Derivation": ".derivation",
        "best_constant": ".explore.constants",
        "scan": ".scanning.run",
        "parse": ".notation.latex_statements",
    }

    def __dir__() -> list[str]:
        return [*_MODULES, *import_module(".notation.vocabulary", __name__).WORDS]

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name in _MODULES:
            return getattr(import_module(_MODULES[name], __name__), name)
        words = import_module(".notation.vocabulary", __name__).WORDS
        if name not in words:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return words[name]
