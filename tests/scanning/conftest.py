from pathlib import Path

import pytest

import proofs
from proofs.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty project to work in."""
    project = tmp_path / "project"
    (project / ".git").mkdir(parents=True)
    monkeypatch.chdir(project)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return project


@pytest.fixture
def write():
    def written(text, name="notes.md"):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return written


@pytest.fixture
def steps(write):
    return lambda text, name="notes.md": list(proofs.scan(write(text, name)))


@pytest.fixture
def scan(capsys):
    """The command's exit code, output and errors."""
    return lambda *words: (main(["scan", *words]), *capsys.readouterr())
