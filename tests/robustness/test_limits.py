"""Oversized input ends with a message. Without the limits, most of these would not end."""

import json
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

import proofs
from proofs import clock
from proofs.cli import main
from proofs.documents.readers import read_document
from proofs.kernel.errors import TooLarge
from proofs.kernel.field import Field, atoms_of
from proofs.kernel.meaning import core
from proofs.kernel.native import screened
from proofs.kernel.syntax import read
from proofs.logs.storage import MAX_BYTES, digest
from proofs.logs.tables import TableWriter

forking = pytest.mark.skipif(not hasattr(os, "fork"), reason="native calls are tried in a fork")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells the memory in use")
CAP = "import resource; resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))"
HUGE_QUOTIENT = "(x**600 - 1)*(y**600 - 1)*(z**600 - 1)/((x - 1)*(y - 1)*(z - 1))"


def spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("claim", "verdict", "words"),
    [
        ("9**9**9**9 < 0", "unknown", "too large"),
        ("factorial(10**12) < 0", "refuted", "false"),
        ("(a + b + c + d + f + g)**5000 < 0", "refuted", "false"),
        ("Sum(sin(k), (k, 1, 10**15)) > 10**14", "unknown", "too large"),
        ("binomial(10**12, 5*10**11) < 0", "refuted", "false"),
    ],
)
def test_a_huge_value_is_not_worked_out(claim, verdict, words):
    result = proofs.prove(claim, timeout=60)
    assert result.verdict == verdict and words in result.reason


def test_a_bound_beyond_floats_is_no_crash():
    assert not proofs.prove("x >= binomial(x, n)", ["x >= 10**400"], ["n"], timeout=0.5).ok


REFUSED = {
    "nested more than 200 deep": "(" * 20_000 + "x" + ")" * 20_000 + " < 0",
    "nested too deeply": "-" * 20_000 + "x < 0",
    "too many terms": "+".join("x" * 30_000) + " < 0",
    "at most 4,000 digits": "9" * 5_000 + " < 0",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_statement_past_a_limit_is_refused_as_text_and_as_a_lambda(derivation, cause):
    with pytest.raises(proofs.NotationError, match=cause):
        proofs.prove(REFUSED[cause])
    with pytest.raises(proofs.InputError, match=rf"paper\.py.*{cause}"):
        proofs.check(derivation(f"doc.step('a', lambda: {REFUSED[cause]})"))


def test_code_given_as_a_claim_is_never_run(tmp_path):
    with pytest.raises(proofs.NotationError):
        proofs.prove(f"__import__('os').mkdir({str(tmp_path / 'ran')!r}) == 0")
    assert not list(tmp_path.iterdir())


@forking
def test_the_time_limit_holds_in_native_code_off_the_main_thread():
    with ThreadPoolExecutor() as pool:
        result = pool.submit(proofs.prove, "x**1680 < y**1680", timeout=0.3).result()
    assert result.verdict == "unknown" and "within 0.3 s" in result.reason
    assert proofs.prove("x*x >= 0").ok


@linux
def test_a_quotient_that_would_fill_the_memory_is_given_up(command):
    words = ["w < 0", "--given", f"{HUGE_QUOTIENT} < 0", "--timeout", "1"]
    code, said = command("prove", *words, first=CAP, OPENBLAS_NUM_THREADS="1")
    assert code == 1 and "unknown" in said


@forking
def test_a_native_call_that_dies_or_overruns_is_refused(monkeypatch):
    monkeypatch.setattr(clock, "LONE_CALL_SECONDS", 0.05)
    with pytest.raises(TooLarge, match="takes more than"):
        screened(lambda: 9**9**9)
    with pytest.raises(clock.Overdue):
        clock.within(0.1, lambda: screened(lambda: 9**9**9))
    with pytest.raises(TooLarge, match="memory"):
        clock.within(60, lambda: screened(lambda: bytes(1 << 60)))
    assert clock.within(60, lambda: screened(lambda: 7)) == 7


@pytest.mark.parametrize(
    "text",
    [
        " + ".join(f"({' + '.join(f'x{i}_{j}' for i in range(50))})" for j in range(21)),
        "(x + y + z + 1)**60 + (1/3**9000)**30",
        "(x + 3**9000)**20*(y + 5**6000)**20",
    ],
    ids=["variables", "common denominator", "coefficients"],
)
def test_a_polynomial_is_sized_before_it_is_made(text):
    term = core(read(text, "v"))
    with pytest.raises(TooLarge):
        Field(atoms_of([term])).value(term)


def test_the_time_limit_holds_during_the_check_by_the_kernel(monkeypatch):
    monkeypatch.setattr("proofs.prover.driver.confirm", lambda *_: spin())
    result = proofs.prove("x*x >= 0", timeout=0.01)
    assert result.verdict == "unknown" and "within 0.01 s" in result.reason


def test_a_limit_strikes_only_its_own_thread_and_only_inside_it():
    with ThreadPoolExecutor() as pool:
        stopped = pool.submit(clock.within, 0.01, spin)
        assert isinstance(clock.within(60, stopped.exception), clock.Overdue)
    clock.within(0.01, lambda: None)
    time.sleep(3 * clock.POLL_SECONDS)


def test_a_limit_that_strikes_in_a_finalizer_is_silent_and_strikes_again(monkeypatch):
    lost = []
    monkeypatch.setattr(sys, "unraisablehook", lambda unraisable: lost.append(unraisable.exc_type))

    def task():
        type("Endless", (), {"__del__": lambda self: spin()})()
        type("Faulty", (), {"__del__": lambda self: 1 / 0})()
        spin()

    with pytest.raises(clock.Overdue):
        clock.within(0.01, task)
    assert lost == [ZeroDivisionError]


@pytest.mark.parametrize(
    ("processor_time", "generation", "collections", "outcome"),
    [(100, 0, 1, "done"), (100, 2, 0, "done"), (0, 0, 0, "done"), (100, 0, 0, "overdue")],
    ids=["after a collection", "in its finalizers", "suspended", "in native code"],
)
def test_only_the_tasks_own_delay_is_counted(
    monkeypatch, processor_time, generation, collections, outcome
):
    jumps = []
    monkeypatch.setattr(clock, "_collector", {"start": {"generation": 0}})
    monkeypatch.setattr(clock, "_watcher", clock._Watcher())
    clocks = SimpleNamespace(
        monotonic=lambda: 100 * len(jumps),
        process_time=lambda: processor_time * len(jumps),
        sleep=time.sleep,
    )
    monkeypatch.setattr(clock, "time", clocks)
    collector = SimpleNamespace(get_stats=lambda: [{"collections": collections * len(jumps)}])
    monkeypatch.setattr(clock, "gc", collector)

    def task():
        time.sleep(0.3)
        with clock._watcher.lock:
            clock._collector["start"] = {"generation": generation}
            jumps.append(1)
        for _ in range(10 if outcome == "done" else 1000):
            time.sleep(0.03)
        return "done"

    try:
        assert clock.within(10, task) == outcome
    except clock.Overdue:
        assert outcome == "overdue"


def test_a_pause_is_allowed_for_even_if_an_inner_limit_has_begun_since(monkeypatch):
    now = [0]
    monkeypatch.setattr(clock, "_watcher", clock._Watcher())
    clocks = SimpleNamespace(monotonic=lambda: now[0], process_time=lambda: 0, sleep=time.sleep)
    monkeypatch.setattr(clock, "time", clocks)

    def task():
        time.sleep(0.3)
        now[0] = 100
        clock.within(10, lambda: time.sleep(0.3))
        time.sleep(0.3)
        return "done"

    assert clock.within(10, task) == "done"


def test_the_watcher_reads_the_clock_while_no_limit_can_begin(monkeypatch):
    watcher, locked = clock._Watcher(), {}

    def pause_since(reading, last):
        locked[threading.get_ident()] = watcher.lock.locked()
        return 0

    monkeypatch.setattr(clock._Reading, "pause_since", pause_since)
    watcher.watch()
    assert locked[threading.get_ident()]


def test_an_enclosing_limit_stands_still():
    def outer():
        before = clock.remaining()
        clock.within(60, lambda: time.sleep(0.2))
        return before - clock.remaining()

    assert min(clock.within(60, outer) for _ in range(2)) < 0.2


@linux
def test_growth_of_memory_is_stopped(monkeypatch):
    monkeypatch.setattr(clock, "MAX_GROWTH", 5_000_000)

    def hoard():
        kept = []
        for _ in range(300):
            kept.append(b"x" * 1_000_000)
            time.sleep(0.005)

    with pytest.raises(clock.Overgrown):
        clock.within(60, hoard)


def test_definitions_that_double_at_each_step_are_stopped(derivation, monkeypatch):
    monkeypatch.setattr("proofs.allowance.SPARE_SECONDS", 0.2)
    monkeypatch.setattr("proofs.allowance.SECONDS_PER_ITEM", 0)
    body = """doc = Derivation(functions=[f"h{i}" for i in range(41)])
doc.define("h0", "Lambda(x, x)")
for i in range(40):
    doc.define(f"h{i + 1}", f"Lambda(x, h{i}(x + 1) + h{i}(2*x))")
doc.step("a", "h40(x) < 0")"""
    with pytest.raises(proofs.InputError, match=r"paper\.py:9: too large: a takes more than"):
        proofs.check(derivation(body), timeout=0.1)


def test_a_sympy_object_with_an_endless_text_is_refused(derivation, monkeypatch):
    monkeypatch.setattr("proofs.notation.statements.READING_SECONDS", 0.2)
    body = "for _ in range(60): x = Add(x, x, evaluate=False)\ndoc.step('a', lambda: x < 0)"
    with pytest.raises(proofs.NotationError, match=r"paper\.py:6: .* too large to read"):
        proofs.check(derivation(body))


def test_a_document_of_too_many_lines_is_refused(odds):
    Path("odds.md").write_text("\n" * 1_000_001)
    with pytest.raises(proofs.InputError, match="at most 1,000,000 lines"):
        proofs.check("odds.py")


def test_unclosed_backticks_of_many_lengths_hide_nothing(tmp_path):
    path = tmp_path / "paper.md"
    path.write_text("a " + " ".join("`" * length for length in range(3, 1_000)) + " ``$a$`` $b$")
    assert [formula.text for formula in read_document(path).formulas] == ["b"]


def rest_on(log, extra):
    """Makes a step's certificate rest on more nodes too, which `extra` gives for a writer."""
    content, writer = json.loads(log.read_bytes()), TableWriter()
    writer.terms, nodes = content["terms"], content["nodes"]
    answer = next(row for row in content["items"] if row["name"] == "total")["certificate"]
    first, root = len(nodes), answer["proof"]
    nodes += extra(writer)
    nodes.append(["logic", nodes[root][1], [root, *range(first, len(nodes))]])
    answer["proof"] = len(nodes) - 1
    log.write_text(json.dumps(content | {"digest": digest(content)}))


def slow(writer):
    formula = writer.term(core(read("Sum(1/k**2, (k, 1, 15000)) < 2")))
    return [["evaluate", formula, [], "64"]] * 5_000


def test_a_slow_certificate_is_stopped_in_replay_and_in_the_cache(odds, monkeypatch):
    monkeypatch.setattr("proofs.allowance.SPARE_SECONDS", 0)
    rest_on(odds, slow)
    with pytest.raises(proofs.LogRejected, match=r"more than 0\.3 s"):
        proofs.replay(odds, timeout=0.3)
    with pytest.raises(proofs.InputError, match=r"takes more than .* --fresh"):
        proofs.check("odds.py", timeout=0.1)


def test_the_report_of_a_replay_is_stopped_too(odds, monkeypatch, capsys):
    report = proofs.replay(odds)
    monkeypatch.setattr("proofs.api.replay", lambda *logs, timeout: report)
    monkeypatch.setattr("proofs.cli.render", lambda *_: spin())
    assert main(["replay", str(odds), "--timeout", "0.05"]) == 1
    assert "more than 0.05 s" in capsys.readouterr().err


def test_a_log_cannot_assume_what_is_too_long_to_print(odds):
    def endless(writer):
        term = read("7" * 4_000, "v")
        for _ in range(12):
            term += term
        return [["cite", writer.term(read("0 < 1").with_args([term, term])), []]]

    rest_on(odds, endless)
    with pytest.raises(proofs.LogRejected, match="parts"):
        proofs.replay(odds)


def test_an_oversized_log_is_refused(odds):
    content = json.loads(odds.read_bytes())
    content["terms"].append(["num", "7" * 1_000_001])
    odds.write_text(json.dumps(content | {"digest": digest(content)}))
    with pytest.raises(proofs.InputError, match="at most 1,000,000 digits"):
        proofs.replay(odds)
    os.truncate(odds, MAX_BYTES + 1)
    with pytest.raises(proofs.InputError, match="at most 30,000,000 bytes"):
        proofs.replay(odds)


def test_the_time_limit_holds_while_a_best_constant_is_guessed(monkeypatch):
    monkeypatch.setattr("proofs.explore.constants._FIRST_TRY", 0)
    monkeypatch.setattr("proofs.explore.constants.estimate", lambda failures: spin())
    found = proofs.best_constant("x <= c", "c", ["x <= 1"], timeout=0.05)
    assert found.lower is found.upper is None and "within 0.05 s" in found.reason
