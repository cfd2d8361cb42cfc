import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEADER = """\
from sympy import Add, log, symbols
from proofs import Derivation
x, y = symbols("x y")
doc = Derivation()
"""


@pytest.fixture
def odds(tmp_path, monkeypatch):
    """The working folder holds a derivation with its document, lock and log, all of format 1."""
    shutil.copytree(Path(__file__).parent / "format_1", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    Path("proof-logs").mkdir()
    return Path("odds.json").rename("proof-logs/odds.json")


@pytest.fixture
def derivation(tmp_path, monkeypatch):
    """Writes a derivation whose body starts on line 5."""
    monkeypatch.chdir(tmp_path)

    def write(body, name="paper"):
        Path(f"{name}.py").write_text(HEADER + body, encoding="utf-8")
        return f"{name}.py"

    return write


@pytest.fixture
def start():
    """Starts the command in a process of its own, after the Python code `first`."""
    started = []

    def begin(*words, first="", stdout=subprocess.PIPE, **environment):
        code = f"{first}\nfrom proofs.cli import script\nscript()"
        started.append(
            subprocess.Popen(
                [sys.executable, "-c", code, *map(str, words)],
                env={**os.environ, "PYTHONPATH": str(ROOT), **environment},
                stdout=stdout,
                stderr=subprocess.PIPE,
                encoding="utf-8",
            )
        )
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def command(start):
    """Runs the command to its end. No fault may show a traceback."""

    def run(*words, **options):
        process = start(*words, **options)
        out, err = process.communicate(timeout=120)
        assert "Traceback" not in err
        return process.returncode, f"{out}{err}"

    return run
