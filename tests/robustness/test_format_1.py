"""Every release must open the log and the lock in `format_1/`. Never write them anew."""

from pathlib import Path

import proofs


def test_the_log_replays(odds):
    report = proofs.replay(odds)
    verdicts = {result.step: result.verdict for result in report if result.verdict != "given"}
    proved = dict.fromkeys(["tangent.1", "tangent.2", "sum", "total", "weaker", "value"], "proved")
    assert report.ok and verdicts == proved | {"slip": "erratum", "book": "cited"}


def test_the_log_spares_the_search(odds, monkeypatch):
    monkeypatch.delattr("proofs.search.Search.ask")
    assert proofs.check("odds.py", documents=False).ok


def test_the_lock_passes_its_document_and_no_other(odds):
    assert proofs.check("odds.py").ok
    text = Path("odds.md").read_text(encoding="utf-8")
    Path("odds.md").write_text(text.replace(r"\sqrt{n}", "n^2"), encoding="utf-8")
    assert not proofs.check("odds.py").ok
