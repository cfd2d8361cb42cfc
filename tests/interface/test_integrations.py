"""The gate where people run it: CI formats, pytest, pre-commit, settings, jobs and watch."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from junitparser import JUnitXml

ROOT = Path(__file__).parents[2]
BAD, HARMLESS = (r"\frac{8}{3}", r"\frac{7}{3}"), (r"\frac{8}{3}\epsilon", r"8\epsilon/3")
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}


def test_github_annotates_the_line(paper, cli, monkeypatch):
    monkeypatch.delenv("GITHUB_WORKSPACE", raising=False)
    paper.edit("20%", "30%")
    paper.edit(*BAD)
    paper.edit('"odds", l', '"a,b: 5%\\n::stop", l', paper.code)
    ran = cli("check", "--format", "github")
    first, second, *rest = ran.out.splitlines()
    assert ran.code == 1 and all(line.startswith("proofs: ") for line in rest)
    assert first.startswith("::error file=derivations/odds.md,line=7,title=a%2Cb%3A 5%25\\n%3A%3A")
    assert second.startswith("::error file=derivations/odds.md,line=13,") and "%0A" in second


def test_junit_is_read_back(paper, cli):
    paper.edit(*BAD)
    (suite,) = JUnitXml.fromstring(cli("check", "--format", "junit").out.encode())
    assert (suite.name, suite.tests, suite.failures) == ("odds", 4, 1)
    (failed,) = (case for case in suite if not case.is_passed)
    assert failed.name == "odds.2" and "odds.md:7" in failed.result[0].message


@pytest.mark.parametrize("format", ["text", "json", "markdown", "html", "github", "junit"])
def test_every_format_shows_each_kind_of_finding(paper, cli, format):
    cli("accept")
    paper.edit(r"\epsilon \le 1/2", r"\epsilon \le 1")
    paper.edit(r"\sqrt{n}", "n^3")
    paper.append("So $1 + 1 = 3$.")
    ran = cli("check", "--format", format)
    assert ran.code == 1
    assert all(words in ran.out for words in ("no longer has", "changed its meaning", "refuted"))


@pytest.mark.parametrize("workers", [[], ["-p", "xdist.plugin", "-n", "2"]])
def test_pytest_stops_a_bad_edit_and_passes_a_harmless_one(paper, python, workers):
    def run():
        words = "-m", "pytest", "-q", "-p", "proofs.pytest_plugin", *workers
        return python(*words, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")

    paper.edit(*HARMLESS)
    ran = run()
    assert ran.code == 0 and "5 passed" in ran.out, ran
    paper.edit(r"8\epsilon/3", r"7\epsilon/3")
    paper.edit("independent", "arbitrary")
    ran = run()
    assert ran.code == 1 and "2 failed, 3 passed" in ran.out
    assert "odds.py::odds.2" in ran.out and "odds.md:7" in ran.out and "(document)" in ran.out


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_pre_commit_stops_a_bad_edit_and_passes_a_harmless_one(paper, tmp_path):
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    # The published hook, run from this environment so that nothing need be installed.
    hook |= {"language": "system", "entry": f"'{sys.executable}' -m {hook['entry']}"}
    config = {"repos": [{"repo": "local", "hooks": [hook]}]}
    Path(".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    environment = {k: v for k, v in ENVIRONMENT.items() if not k.startswith("GIT_")}
    environment["PRE_COMMIT_HOME"] = str(tmp_path / ".cache")

    def run(*words):
        return subprocess.run(words, env=environment, capture_output=True, text=True)

    run("git", "init")
    for edit, code in ((BAD, 1), (BAD[::-1], 0), (HARMLESS, 0)):
        paper.edit(*edit)
        run("git", "add", ".pre-commit-config.yaml", str(paper.file), str(paper.code))
        done = run(sys.executable, "-m", "pre_commit", "run")
        assert done.returncode == code and ("Failed" if code else "Passed") in done.stdout


def test_settings_come_from_pyproject(paper, cli):
    paper.edit(r"\frac{8}{3}", r"\slope")
    Path("derivations").rename("checks")
    Path("text").mkdir()
    Path("checks/odds.md").rename("text/odds.md")
    folders = 'derivations = "checks"\ndocuments = "text"\nlog = "out"\n'
    Path("pyproject.toml").write_text(f"[tool.proofs]\n{folders}macros = {{slope = '(8/3)'}}")
    assert cli("check").code == 0 and Path("out/odds.json").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("timout = 3", "timeout"),
        ("jobs = 'two'", "whole number"),
        ("jobs = 0", "jobs"),
        ("[", "TOML"),
    ],
)
def test_a_bad_setting_exits_2(paper, cli, text, words):
    Path("pyproject.toml").write_text(f"[tool.proofs]\n{text}")
    ran = cli("check")
    assert ran.code == 2 and words in ran.err


def test_jobs_change_nothing_but_the_time(paper, project, python):
    project('doc.step("false", lambda: x**2 >= x)')
    alone = python("-m", "proofs", "check", "--log", "one")
    together = python("-m", "proofs", "check", "--log", "two", "--jobs", "2", "--fresh")
    assert alone == together and alone.code == 1
    assert Path("one/odds.json").read_bytes() == Path("two/odds.json").read_bytes()


def test_watch_answers_each_change(paper):
    words = sys.executable, "-m", "proofs", "check", "--watch"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    # A shell's background job would pass on that it ignores interrupts.
    pipes["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(words, env=ENVIRONMENT, encoding="utf-8", **pipes) as process:

        def answer():
            lines = []
            for line in process.stdout:
                if line.startswith("watching"):
                    break
                lines.append(line)
            return "".join(lines)

        def save(file, old, new):
            Path("draft").write_text(file.read_text("utf-8").replace(old, new), encoding="utf-8")
            Path("draft").replace(file)

        try:
            assert "odds: ok" in answer()
            save(paper.file, *BAD)
            assert "odds.md:7" in answer()
            save(paper.code, "8 * eps / 3", "8 * eps /")
            assert "SyntaxError" in answer()
            save(paper.code, "8 * eps /", "7 * eps / 3")
            assert "odds.2: refuted" in answer()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
