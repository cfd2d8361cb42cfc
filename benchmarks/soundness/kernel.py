"""Mutation testing: each change to a condition of the kernel must fail one of its tests.

A mutant lives only in the memory of a forked process, which runs the tests that reach its lines,
quickest first. Those that `equivalent.toml` explains are not run.
"""

import os
import resource
import signal
import sys
import time
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from random import Random
from types import FrameType
from typing import Any, NoReturn

import pytest

from .conditions import Mutant, mutants
from .tally import Tally

ROOT = Path(__file__).parents[2]
KERNEL, TESTS = ROOT / "proofs" / "kernel", ROOT / "tests" / "kernel"
OPTIONS = ["--assert=plain", "--tb=no", "-s", "-pno:cacheprovider", "-pno:faulthandler", "-qq"]
MAX_BYTES = 2**31
QUICK_SECONDS = 0.05


def equivalents() -> dict[str, str]:
    """The reason why each surviving mutant accepts nothing false."""
    text = Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8")
    groups = tomllib.loads(text)["equivalent"]
    return {name: group["because"] for group in groups for name in group["mutants"]}


def _forget_the_kernel() -> None:
    for name in [name for name in sys.modules if name.split(".")[0] in ("proofs", "kernel")]:
        del sys.modules[name]


def _pytest(plugin: object, *files: Path) -> int:
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    return pytest.main([*OPTIONS, f"--rootdir={ROOT}", *map(str, files)], [plugin])


class Reach:
    """A pytest plugin that records which tests run each line of the kernel, and their times."""

    def __init__(self, files: list[Path]) -> None:
        self.tests: dict[tuple[str, int], set[str]] = defaultdict(set)
        self.seconds: dict[str, float] = {}
        self.current = ""
        _forget_the_kernel()
        if _pytest(self, *files):
            raise SystemExit("the kernel's tests fail without any mutation")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Iterator[None]:
        for name, module in list(sys.modules.items()):
            for value in vars(module).values() if name.startswith("proofs.kernel.") else ():
                getattr(value, "cache_clear", list)()  # or only the first test would reach a line
        self.current, start = item.nodeid, time.process_time()
        sys.settrace(self.enter)
        try:
            yield
        finally:
            sys.settrace(None)
            self.seconds[item.nodeid] = time.process_time() - start

    def enter(self, frame: FrameType, *_: object) -> Any:
        return self.line if str(KERNEL) in frame.f_code.co_filename else None

    def line(self, frame: FrameType, *_: object) -> Any:
        self.tests[frame.f_code.co_filename, frame.f_lineno].add(self.current)
        return self.line

    def turns(self, mutant: Mutant) -> list[tuple[str, dict[str, float]]]:
        """Files, each with its tests and their times. The quick tests of all files come first."""
        reaching = set().union(*[self.tests[str(mutant.path), line] for line in mutant.lines])
        turns: dict[tuple[bool, str], dict[str, float]] = defaultdict(dict)
        for test in sorted(reaching or self.seconds, key=self.seconds.__getitem__):
            seconds = self.seconds[test]
            turns[seconds > QUICK_SECONDS, test.partition("::")[0]][test] = seconds
        ordered = sorted(turns, key=lambda turn: (turn[0], -len(turns[turn])))
        return [(turn[1], turns[turn]) for turn in ordered]


class Trial:
    """A pytest plugin that runs the given tests, and ends the process at the first failure."""

    def __init__(self, seconds: dict[str, float]) -> None:
        self.seconds = seconds

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        by_name = {item.nodeid: item for item in items}
        items[:] = [by_name[name] for name in self.seconds if name in by_name]

    def pytest_runtest_call(self, item: pytest.Item) -> None:
        # Without one of its limits the kernel may never end. The signal kills the process.
        signal.setitimer(signal.ITIMER_PROF, 2 + 3 * self.seconds[item.nodeid])

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            os._exit(1)


def _try(mutant: Mutant, reach: Reach) -> NoReturn:
    failed = True
    try:
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        resource.setrlimit(resource.RLIMIT_AS, (MAX_BYTES, MAX_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        signal.setitimer(signal.ITIMER_PROF, 5)
        spec = find_spec(f"proofs.kernel.{mutant.path.stem}")
        assert spec is not None
        module = sys.modules[spec.name] = module_from_spec(spec)
        exec(mutant.compiled(), vars(module))
        failed = any(_pytest(Trial(tests), ROOT / file) for file, tests in reach.turns(mutant))
    finally:
        os._exit(failed)


def survivors(chosen: list[Mutant], files: list[Path]) -> Iterator[Mutant]:
    reach = Reach(files)
    _forget_the_kernel()
    for mutant in chosen:
        sys.stdout.flush()
        if (child := os.fork()) == 0:
            _try(mutant, reach)
        if os.waitpid(child, 0)[1] == 0:
            yield mutant


def run(count: int, seed: int) -> Tally:
    tally, reasons = Tally(("mutants", "killed", "equivalent")), equivalents()
    everything = list(mutants(KERNEL))
    chosen = Random(seed).sample(everything, count) if count < len(everything) else everything
    # The axioms are text, and their tests drop each side condition themselves.
    files = sorted(set(TESTS.glob("test_*.py")) - {TESTS / "test_axioms.py"})
    alive = []
    for mutant in survivors([m for m in chosen if m.name not in reasons], files):
        alive.append(mutant)
        tally.fault(f"survives, at line {mutant.lines[0]}: {mutant.name}")
    for mutant in chosen:
        fate = "equivalent" if mutant.name in reasons else "alive" if mutant in alive else "killed"
        tally.count(mutant.path.name, "mutants", fate)
    for name in sorted(reasons.keys() - {mutant.name for mutant in everything}):
        tally.fault(f"recorded as equivalent, but no longer a mutant: {name}")
    return tally
