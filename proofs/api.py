"""`prove`, `check`, `accept` and `replay`, for Python and for the commands alike."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from .clock import Overdue, Overgrown, within
from .collector import collecting_seldom
from .errors import InputError
from .judge import judge
from .kernel.errors import Rejected
from .kernel.rules import Checker
from .logs.storage import StoredLog, require_replaceable
from .notation.printer import show
from .results import Report, Result, Run
from .settings import DEFAULT_TIMEOUT, Settings, read_settings

if TYPE_CHECKING:
    from .derivation import Derivation, Statement, Symbols
    from .runner import Session
    from .search import Progress

Place = str | os.PathLike[str]
T = TypeVar("T")


class LogRejected(Exception):
    """A log that was altered, holds a term which the kernel refuses, or takes too long."""


def seconds(timeout: float) -> float:
    if not isinstance(timeout, int | float) or not 0 < timeout < math.inf:
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout!r}")
    return timeout


def prove(
    claim: Statement,
    given: Iterable[Statement] = (),
    integers: Symbols = (),
    timeout: float = DEFAULT_TIMEOUT,
    *,
    functions: Symbols = (),
    random: Symbols = (),
    log: Place | None = None,
) -> Result:
    """Decides one claim under its hypotheses. `log` is a file to write its certificate to."""
    return prove_report(claim, given, integers, timeout, functions, random, log)["claim"]


def prove_report(
    claim: Statement,
    given: Iterable[Statement],
    integers: Symbols,
    timeout: float,
    functions: Symbols,
    random: Symbols,
    log: Place | None,
) -> Report:
    from .allowance import timed_session
    from .derivation import Derivation, listed

    derivation = Derivation(integers=integers, random=random, functions=functions)
    for hypothesis in listed(given):
        derivation.assume(hypothesis)
    derivation.step("claim", claim, split=False)
    path = None if log is None else Path(log)
    if path:
        require_replaceable(path)
    settings = Settings(timeout=seconds(timeout))
    session = timed_session(None, derivation, settings, logged=False, path=path, fresh=True)
    return Report((session.steps(),))


@collecting_seldom()
def check(
    *targets: Place | Derivation,
    documents: Place | bool = True,
    log: Place | bool | None = True,
    fresh: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress = lambda item: None,
) -> Report:
    """Checks derivations, given by name, file or object; with none, all of the project's.

    `documents` is a folder to take the documents from; with False, only the steps are checked.
    `log` is the folder of the logs; with None, none is read or written. `timeout` is a step's.
    What is left out comes from `[tool.proofs]`.
    """
    found = sessions(targets, configured(documents, log, timeout, jobs), bool(log), fresh, progress)
    return Report(tuple(session.gated() if documents else session.steps() for session in found))


@collecting_seldom()
def accept(
    *targets: Place | Derivation,
    documents: Place | bool = True,
    log: Place | bool | None = True,
    timeout: float | None = None,
    jobs: int | None = None,
    progress: Progress = lambda item: None,
) -> Report:
    """Checks, and writes the lock of each document in which nothing is stale or refuted."""
    found = sessions(targets, configured(documents, log, timeout, jobs), bool(log), False, progress)
    report = Report(tuple(session.gated(accept=True) for session in found))
    if not any(run.coverage for run in report.runs):
        raise InputError("nothing to accept: no derivation names a document")
    return report


def configured(
    documents: Place | bool, log: Place | bool | None, timeout: float | None, jobs: int | None
) -> Settings:
    """The project's settings, under those that are given."""
    settings = read_settings()
    jobs = settings.jobs if jobs is None else jobs
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"the number of jobs must be a positive whole number, not {jobs!r}")
    if not isinstance(documents, bool) and not os.path.isdir(documents):
        raise InputError("there is no such folder of documents", os.fspath(documents))
    return settings._replace(
        documents=settings.documents if isinstance(documents, bool) else Path(documents),
        log=settings.log if log is None or isinstance(log, bool) else Path(log),
        timeout=seconds(settings.timeout if timeout is None else timeout),
        jobs=jobs,
    )


def sessions(
    targets: tuple[Place | Derivation, ...],
    settings: Settings,
    logged: bool,
    fresh: bool,
    progress: Progress,
) -> Iterator[Session]:
    from .allowance import timed_session

    derivations, files = _derivations(targets, settings)

    def session(name: str, fresh: bool) -> Session:
        derivation = derivations[name]
        return timed_session(name, derivation, settings, progress, logged=logged, fresh=fresh)

    replayed = {}
    if logged and min(settings.jobs or 1, len(files)) > 1:
        from .jobs import search_in_parallel

        searched = search_in_parallel(derivations, files, settings, fresh)
        replayed = {name: session(name, False) for name in searched}
    for name in derivations:
        yield replayed.get(name) or session(name, fresh)


def _derivations(
    targets: tuple[Place | Derivation, ...], settings: Settings
) -> tuple[dict[str, Derivation], dict[str, str]]:
    """By name, and the files of those that were loaded from one."""
    from .derivation import Derivation
    from .loader import find, load

    places = [target for target in targets if not isinstance(target, Derivation)]
    found: list[tuple[str, Derivation, str | None]] = [
        (Path(target.document or "derivation").stem, target, None)
        for target in targets
        if isinstance(target, Derivation)
    ]
    for path in find(places, settings) if places or not targets else ():
        found += [(name, derivation, str(path)) for name, derivation in load(path).items()]
    derivations: dict[str, Derivation] = {}
    for name, derivation, file in found:
        if all(item.given for item in derivation.outline.items):
            raise InputError(f"nothing to check: {name} has no step", file)
        if derivations.setdefault(name, derivation) is not derivation:
            raise InputError(f"two derivations are named {name}, and would share one log", file)
    return derivations, {name: file for name, _, file in found if file}


@collecting_seldom()
def replay(*logs: Place, timeout: float | None = None) -> Report:
    """Checks logs with the kernel alone: no search, and none of the author's code.

    `timeout` is a whole log's. Without it, the limit grows with the size of the log.
    """
    if not logs:
        raise InputError("nothing to replay: name a log")
    return Report(tuple(_replayed(Path(log), timeout) for log in logs))


def _replayed(path: Path, timeout: float | None) -> Run:
    def run() -> Run:
        log = StoredLog(path).log()
        if all(item.given for item in log.outline.items):
            raise InputError("nothing to replay: the log has no step", str(path))
        judged = judge(log, Checker())
        for citation in judged.citations:
            show(citation.schema)  # refuses what is too long for a report to print
        return judged

    return in_replay_time([path], timeout, run)


def in_replay_time(logs: Sequence[Place], timeout: float | None, task: Callable[[], T]) -> T:
    """The result of work on logs, or `LogRejected`."""
    megabytes = sum(os.path.getsize(log) for log in logs if os.path.isfile(log)) // 10**6
    default = DEFAULT_TIMEOUT * (len(logs) + megabytes)
    limit = default if timeout is None else seconds(timeout) * len(logs)
    try:
        return within(limit, task)
    except Rejected as error:
        reason = str(error)
    except Overgrown:
        reason = "it needs too much memory"
    except Overdue:
        reason = f"it takes more than {limit:g} s to check; raise --timeout"
    raise LogRejected(f"{', '.join(map(str, logs))}: the log is rejected: {reason}")
