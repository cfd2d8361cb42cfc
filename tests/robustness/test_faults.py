"""A fault loses no log and no lock, and gives no pass."""

import os
import signal
import sys
from pathlib import Path

import pytest

import proofs
from proofs.logs.storage import write_atomically

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are made with Linux")
LOCK = Path("odds.md.lock")
# Root may write anywhere, unless it gives that right up.
WITHOUT_PRIVILEGE = """
import ctypes
ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)())
"""
KILLED = """
import os, pathlib, signal
replace = pathlib.Path.replace
def fatal(self, target):
    if target.name == os.environ["AT"]:
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(self, target)
pathlib.Path.replace = fatal
"""


def files(folder=Path()):
    found = [*folder.glob("*.lock"), *folder.glob("proof-logs/odds.*")]
    return {path.name: path.read_bytes() for path in found}


@pytest.fixture
def edited(odds):
    """The files before an edit, after which `accept` writes the lock and both logs anew."""
    assert proofs.accept("odds.py").ok
    for path, old, new in (("odds.md", r"\sqrt{n}", "n^2"), ("odds.py", "A Book", "Another")):
        text = Path(path).read_text(encoding="utf-8")
        Path(path).write_text(text.replace(old, new), encoding="utf-8")
    return files()


def test_at_every_moment_of_writing_each_file_is_the_old_or_the_new(edited):
    states = []

    def look(frame, event, _):
        while frame and frame.f_code is not write_atomically.__code__:
            frame = frame.f_back
        if frame and event == "c_return":
            states.append(files())  # what a kill at this moment would leave

    sys.setprofile(look)
    try:
        assert proofs.accept("odds.py").ok
    finally:
        sys.setprofile(None)
    after = files()
    assert all(after[name] != edited[name] for name in after) and len(after) == 3
    assert edited in states and after in states
    assert all(state[name] in (edited[name], after[name]) for state in states for name in after)


@pytest.mark.parametrize("name", ["odds.md.lock", "odds.json"])
def test_a_killed_run_is_mended_by_the_next(edited, command, name):
    assert command("accept", "odds.py", first=KILLED, AT=name)[0] == -signal.SIGKILL
    assert files()[name] == edited[name] and proofs.replay("proof-logs/odds.json").ok
    assert proofs.check("odds.py", log=None).ok is (name != LOCK.name)
    (partial,) = Path().rglob("*.tmp")
    os.utime(partial, (0, 0))
    assert proofs.accept("odds.py").ok and files()[name] != edited[name]
    assert not partial.exists()


@pytest.mark.parametrize(("room", "name"), [(100, "odds.md.lock"), (10_000, "odds.json")])
def test_a_full_disk(edited, command, room, name):
    full = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    code, said = command("accept", "odds.py", first=full, PYTHONDONTWRITEBYTECODE="1")
    assert code == 2 and "cannot be written: File too large" in said
    assert files()[name] == edited[name] and not list(Path().rglob("*.tmp"))
    assert proofs.replay("proof-logs/odds.json").ok


def test_a_report_that_cannot_be_written_is_no_pass(odds, command):
    with open("/dev/full", "w") as full:
        code, said = command("replay", odds, stdout=full)
    assert code == 2 and "No space left" in said


def test_a_read_only_folder(edited, command):
    for folder in ("proof-logs", "."):
        Path(folder).chmod(0o555)
    code, said = command("accept", "odds.py", first=WITHOUT_PRIVILEGE)
    assert code == 2 and "cannot be written: Permission denied" in said and files() == edited


def test_two_runs_at_once_write_what_one_would(edited, start):
    runs = [start("accept", "odds.py") for _ in range(2)]
    assert [run.communicate()[1] for run in runs] == ["", ""]
    assert [run.returncode for run in runs] == [0, 0]
    together = files()
    assert proofs.accept("odds.py").ok and files() == together != edited
    assert not list(Path().rglob("*.tmp"))


def test_a_writer_that_is_overtaken_leaves_one_whole_file(tmp_path, monkeypatch):
    def overtake(_):
        monkeypatch.undo()
        write_atomically(tmp_path / "log", "the second, and longer")

    monkeypatch.setattr(os, "fsync", overtake)
    write_atomically(tmp_path / "log", "the first")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the first"]


IN_A_WORKER = """doc.step("a", lambda: x*x >= 0)
import multiprocessing, os, time
from proofs.runner import Session
def gated(session):
    if multiprocessing.parent_process():
        {}
Session.gated = gated
"""


def test_a_readable_log_that_is_ahead_is_mended(odds, command):
    readable = odds.with_suffix(".md")
    assert command("check", "odds.py")[0] == 0
    text = readable.read_text(encoding="utf-8")
    readable.write_text(text + "from a run that was cut short", encoding="utf-8")
    os.utime(odds, ns=(0, 0))
    assert command("check", "odds.py")[0] == 0
    assert readable.read_text(encoding="utf-8") == text


def test_a_dying_worker(odds, derivation, command):
    before = odds.read_bytes()
    dying = derivation(IN_A_WORKER.format("os.kill(os.getpid(), 9)"))
    code, said = command("check", "odds.py", dying, "--jobs", "2")
    assert code == 2 and "a worker process died" in said and odds.read_bytes() == before


def test_workers_end_with_a_killed_run(odds, derivation, start):
    waiting = derivation(IN_A_WORKER.format("os.write(2, b'waiting\\n'); time.sleep(100)"))
    run = start("check", "odds.py", waiting, "--jobs", "2")
    assert run.stderr.readline() == "waiting\n"
    run.kill()
    assert run.communicate(timeout=60)[0] == ""  # the pipes close when the last worker has ended


def test_the_log_of_a_claim_never_replaces_another_file(odds):
    with pytest.raises(proofs.InputError, match="this is no log"):
        proofs.prove("1 > 0", log="odds.md")
    assert Path("odds.md").read_text(encoding="utf-8").startswith("# Odds")
    assert proofs.prove("1 > 0", log=odds).ok
