import re
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

import proofs
from proofs.cli import main


class Drafted(NamedTuple):
    code: int
    out: str
    text: str
    document: Path
    file: Path

    def check(self):
        return proofs.check(self.file, log=None)

    def statements(self, verdict):
        return [result.statement for result in self.check() if result.verdict == verdict]

    def edit(self, old, new):
        text = self.document.read_text(encoding="utf-8")
        assert text.count(old) == 1
        self.document.write_text(text.replace(old, new), encoding="utf-8")

    def uncomment(self):
        """Each line that is a comment on code, as a user would."""
        code = r"^( *)# (?=doc\.|from |    |\))"
        self.file.write_text(re.sub(code, r"\1", self.text, flags=re.M), encoding="utf-8")

    @property
    def comments(self):
        return " ".join(re.findall(r"^ *# (.*)", self.text, re.M))


@pytest.fixture
def draft(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(text, name="paper.md"):
        document, file = Path(name), Path("draft.py")
        document.write_bytes(text if isinstance(text, bytes) else dedent(text).encode())
        file.unlink(missing_ok=True)
        code = main(["new", name, "--output", str(file)])
        return Drafted(code, capsys.readouterr().out, file.read_text("utf-8"), document, file)

    return run
