"""The same input gives the same report and the same logs."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import proofs

STEPS = """doc.assume(lambda: x > 0, lambda: y > 0)
doc.step("means", lambda: 4*x*y <= (x + y)**2 <= 2*x**2 + 2*y**2)
doc.step("tangent", lambda: log(x*y) <= x + y - 2)
doc.step("false", lambda: x**2 + y**2 >= x + y)
doc.step("undefined", lambda: log(x - y) <= x)
"""


def test_under_other_hash_seeds_and_jobs_and_the_load_of_each_other(odds, derivation, start):
    words = ["check", "odds.py", derivation(STEPS), "--format", "json", "--timeout", 60]
    runs = {
        seed: start(*words, "--jobs", jobs, "--log", seed, PYTHONHASHSEED=seed)
        for seed, jobs in (("0", 1), ("1", 2), ("12345", 1))
    }
    first, *others = [
        (run.communicate(), {path.name: path.read_bytes() for path in Path(seed).iterdir()})
        for seed, run in runs.items()
    ]
    assert others == [first, first]
    (report, errors), logs = first
    assert all(f'"{verdict}"' in report for verdict in ("proved", "refuted", "undefined"))
    assert not errors and len(logs) == 4


def test_the_log_does_not_depend_on_where_the_clock_stops_a_search(derivation, monkeypatch):
    file, log = derivation('doc.step("a", lambda: log(1 + x**2) <= x**2)'), Path("log/paper.json")
    reason, before = proofs.check(file, log="log", timeout=1e-9)["a"].reason, log.read_bytes()
    further = lambda self, reason, deadline: f"{reason}; numerically it looks true"  # noqa: E731
    monkeypatch.setattr("proofs.prover.driver._Attempt.diagnosed", further)
    assert proofs.check(file, log="log", timeout=1e-9)["a"].reason != reason
    assert log.read_bytes() == before and b"within 1e-09 s" in before


def test_a_false_citation_is_refuted_on_a_slow_machine_too(derivation, monkeypatch):
    ticks = itertools.count()
    slow = SimpleNamespace(monotonic=lambda: 2.0 * next(ticks))
    for module in ("driver", "core.search"):
        monkeypatch.setattr(f"proofs.prover.{module}.time", slow)
    file = derivation('doc.cite("c", lambda: x**2 >= x, source="nowhere")')
    assert proofs.check(file, log=None, timeout=10**6)["c"].verdict == "refuted"
