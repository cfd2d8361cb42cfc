"""`proofs scan`: files, folders, reports, bad input, and the manual's examples."""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

import proofs
from proofs.reports import FORMATS

ROOT = Path(__file__).parents[2]
TEXT = "So $2 + 3 = 5$.\n\nThen $3 \\times 4 = 13$.\n\nAlso $E[X] = np$, and $(a + b = c$.\n"


def test_exit_codes(write, scan):
    assert scan(write("So $2 + 3 = 5$."))[0] == 0
    assert scan(write(TEXT))[0] == 1
    code, out, _ = scan(write("Only words."))
    assert code == 0 and "nothing decided" in out
    assert scan("missing.md")[0] == 2
    assert scan(write("x", "code/a.py"))[0] == scan("code")[0] == 2
    assert scan("notes.md", "--jobs", "0")[0] == 2


def test_json_has_every_step_with_the_fixed_fields(write, scan):
    report = json.loads(scan(write(TEXT), "--format", "json")[1])
    found = [(r["verdict"], r["line"], r["right_value"]) for r in report["results"]]
    assert found[:3] == [("proved", 1, None), ("refuted", 3, "12"), ("skipped", 5, None)]
    fixed = {"derivation", "step", "statement", "reason", "counterexample", "rests_on", "file"}
    assert not report["ok"] and fixed <= report["results"][0].keys()
    assert [note["line"] for note in report["notes"]] == [5]


@pytest.mark.parametrize("format", FORMATS)
def test_each_format_names_the_place_and_keeps_text_as_text(format, write, scan):
    name = write(TEXT.replace("13$", "13 \\label{<script>\x1b[2J}$"), "a<b>.md")
    code, out, _ = scan(name, "--format", format)
    assert code == 1 and re.search(r'md(:3|,line=3|",\s+"line": 3)', out) and "\x1b" not in out
    assert format in ("text", "json", "github") or "<b>" not in out.replace("<b>verdict", "")


def test_junit_counts(write, scan):
    (suite,) = JUnitXml.fromstring(scan(write(TEXT), "--format", "junit")[1].encode())
    assert (suite.tests, suite.failures, suite.skipped) == (4, 1, 2)


def test_unbalanced_brackets_are_only_a_note(write, scan):
    code, out, _ = scan(write("So $(a + b = c$."))
    assert code == 0 and "notes.md:1: note: unbalanced brackets" in out
    assert "note" not in scan(write("So $P($heads$) = 1/2$.", "a.md"))[1]


def test_a_folder_is_searched_and_a_chapter_is_scanned_once_with_its_macros(write):
    write(r"\newcommand{\two}{2}\begin{document}\input{parts/one}\end{document}", "book/main.tex")
    chapter = write(r"So $\two + \two = 5$.", "book/parts/one.tex")
    for name in (".hidden/a.md", "node_modules/a.md", "a.md"):
        write("So $1 + 2 = 4$.", f"book/{name}")
    files = [Path(step.place.file).name for step in proofs.scan("book").failures]
    assert files == ["a.md", "one.tex"]
    assert len(proofs.scan(chapter).failures) == 1


def test_macros_come_from_the_settings(write):
    name = write(r"So $\half + \half = 3$.")
    assert proofs.scan(name).ok
    write("[tool.proofs]\nmacros = { half = '\\frac{1}{2}' }", "pyproject.toml")
    assert not proofs.scan(name).ok


def test_a_notebooks_step_has_its_cell(write):
    cells = [{"cell_type": kind, "source": ["$1 + 2 = 4$"]} for kind in ("code", "markdown")]
    (step,) = proofs.scan(write(json.dumps({"cells": cells}), "a.ipynb"))
    assert step.place.cell == 2 and not step.ok


def test_jobs_change_nothing(write, scan):
    names = [write(TEXT), write(TEXT * 2, "b.md")]
    for paths in (names[:1], names):
        assert scan(*paths, "--all", "--jobs", "2") == scan(*paths, "--all")


def test_line_ends_and_a_byte_order_mark_change_nothing(write, scan):
    plain = scan(write(TEXT), "--all")
    assert scan(write("\ufeff" + TEXT.replace("\n", "\r\n")), "--all") == plain


def test_progress_shows_on_a_terminal_only(write, scan, monkeypatch):
    assert scan(write(TEXT))[2] == ""
    terminal = type("Terminal", (io.StringIO,), {"isatty": lambda self: True})()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    scan("notes.md")
    assert "checking notes.md:3" in terminal.getvalue()


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tex", r"\def\a{\a\a} $\a$", "expands without end"),
        ("a.md", r"$\newcommand{\a}{x\a}$ $\a$", "expands without end"),
        ("a.tex", r"\input{a}", "includes itself"),
        ("a.tex", r"\input{../outside}", "outside the project"),
        ("a.tex", r"\input{link}", "outside the project"),
        ("a.md", b"\x00\x01\x02", "binary"),
        ("a.md", b"\xff\xd8\xff", "not UTF-8"),
        ("a.ipynb", "[" * 100_000, "notebook"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_document_is_named_and_spares_the_others(name, text, cause, write, scan):
    write("So $7 + 7 = 15$.", "../outside.tex")
    Path("link.tex").symlink_to("../outside.tex")
    code, out, error = scan(write(text, name), write(TEXT))
    assert code == 2 and name in error and cause in error
    assert "notes.md:3: refuted" in out and "7 + 7" not in out


@pytest.mark.parametrize(
    "formula",
    [
        "(" * 5_000 + "x" + ")" * 5_000 + " = x",
        r"\frac{1}{" * 500 + "x" + "}" * 500 + " = x",
        "9^{9^{9^{9^{9}}}} = 1 + 1",
        "(10^{9})! = 2 + 2",
        r"\sum_{i=1}^{10^{12}} \sin(i^2) = 2 + 2",
        "(a + b + c + d)^{1000} = a^{1000} + b + c + d",
        "__import__('os').mkdir('ran') = 1",
    ],
    ids=lambda formula: formula[:20],
)
def test_a_huge_or_hostile_formula_is_never_proved_or_run(formula, steps):
    assert all(step.verdict != "proved" for step in steps(f"So ${formula}$."))
    assert not Path("ran").exists()


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_the_hook_scans_the_staged_documents(write, tmp_path):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    (hook,) = (hook for hook in hooks if hook["id"] == "proofs-scan")
    hook |= {"language": "system", "entry": f"'{sys.executable}' -m {hook['entry']}"}
    write(yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]}), "hooks.yaml")
    environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
    environment |= {"PRE_COMMIT_HOME": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}
    write(TEXT)
    for words in (["git", "init"], ["git", "add", "."]):
        subprocess.run(words, env=environment, capture_output=True, check=True)
    command = [sys.executable, "-m", "pre_commit", "run", "--config", "hooks.yaml"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 1 and "notes.md:3: refuted" in done.stdout


def test_the_manual_shows_real_output(write, scan):
    page = (ROOT / "docs/scanning.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, flags=re.M | re.S)
    assert {"markdown", "latex", "console", "python"} <= {language for language, _ in blocks}
    for language, text in blocks:
        if language in ("markdown", "latex"):
            write(text, "notes.md" if language == "markdown" else "hints.tex")
        elif language == "console":
            command, _, output = text.partition("\n")
            assert scan(*shlex.split(command)[3:])[1] == output
        elif language == "python":
            exec(text, {})


def test_a_report_format_is_one_file(write, tmp_path):
    site = tmp_path / "site"
    ignored = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(proofs.__file__).parent, site / "proofs", ignore=ignored)
    (site / "proofs/reports/formats/tally.py").write_text(
        "def render_scan(scan, options):\n    return f'{len(scan.failures)} wrong'\n"
    )
    words = [sys.executable, "-m", "proofs", "scan", "--format=tally", write("So $2 + 2 = 5$.")]
    done = subprocess.run(words, env=os.environ | {"PYTHONPATH": str(site)}, capture_output=True)
    assert (done.returncode, done.stdout.strip()) == (1, b"1 wrong")
