"""Fuzzes our parsers with atheris, guided by coverage.

    pip install -e '.[fuzz]'
    python benchmarks/fuzz.py [PARSER ...] [--seconds 900] [--keep DIR]

A finding is an exception other than the parser's own refusal, or an input that takes more than
`SLOW_SECONDS` of processor time. One input of each kind is saved, and the run goes on. `--keep`
holds the findings, and the corpus from which the next run starts.
"""

from __future__ import annotations

import argparse
import ast
import itertools
import json
import os
import random
import re
import shutil
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, NamedTuple
from zlib import crc32

ROOT = Path(__file__).resolve().parents[1]
FIXTURE = ROOT / "tests" / "robustness" / "format_1"
SLOW_SECONDS = 5
SUFFIXES = (".md", ".tex", ".rst", ".ipynb")
JUNK = (None, True, -1, 0, 3, 10**30, 1.5, "", "x", "$x", "-7", "1/2", "\ud800", [], [[]], {})
Run = Callable[[bytes], object]


class Target(NamedTuple):
    run: Run
    seeds: list[bytes]
    mutate: Callable[[bytes, int, int], bytes] | None = None
    words: tuple[str, ...] = ()  # for the fuzzer to insert, since it cannot see into a pattern


def _vocabulary(*modules: str) -> tuple[str, ...]:
    """The words and signs in these modules' string literals, bare and as LaTeX commands."""
    trees = [ast.parse((ROOT / "proofs" / f"{name}.py").read_bytes()) for name in modules]
    values = [getattr(node, "value", None) for tree in trees for node in ast.walk(tree)]
    texts = [value for value in values if isinstance(value, str) and not value.endswith(".")]
    words = set(re.findall(r"[A-Za-z]{2,20}|[^\x00-\x7f]", " ".join(texts)))
    commands = {f"\\{word} " for word in words if word.isascii()}
    return tuple(sorted(words | commands | {"{}", "{x}", "^2", "_n", "(x)", "$x$", "\n\n"}))


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def _rendered(report: Any, data: bytes) -> str:
    """In one of the formats, since all of them would take most of the time."""
    from proofs.reports import FORMATS, render

    return render(report, FORMATS[crc32(data) % len(FORMATS)], False, True)


def claims(folder: Path) -> Target:
    """Text in Python syntax, as the kernel reads it and as a derivation does."""
    from proofs import Derivation, InputError
    from proofs.kernel.errors import Rejected
    from proofs.kernel.signature import OPERATORS
    from proofs.kernel.syntax import read
    from proofs.notation.printer import readable, show

    def run(data: bytes) -> None:
        text = data.decode(errors="surrogateescape")  # as a command's argument is
        with suppress(Rejected):
            read(text, "?")
        with suppress(InputError):
            derivation = Derivation(integers=["n"], functions=["f"], random=["X"])
            derivation.define("L", "log(x + k)")
            derivation.step("claim", text, split=False)
            item = derivation.outline.items[-1]
            assert read(show(item.term)) is item.term, "a log would be read as something else"
            with suppress(Rejected):
                readable(derivation.outline.claim(item).holds(item.term))

    seeds = [row["claim"] for row in _rows(ROOT / "benchmarks/claims/practice.jsonl")]
    for op in OPERATORS.values():
        parts = ["X" if sort == "v" else "f(L) < X" for sort in op.arguments[op.outside :]]
        outer = ["n" if sort == "v" else "x > 0" for sort in op.arguments[: op.outside]]
        parts += [f"(k, {', '.join(outer)})"] if op.binds else outer
        seeds.append(f"{op.name}({', '.join(parts)})" + " <= {1}[2]" * (op.result == "v"))
    seeds += ["BigO(f(n), n, n, n > 1)", "Approx(L, 2440, digits=3)", "x ≈ 1.5 ≤ Expectation(X)"]
    return Target(run, [seed.encode() for seed in seeds])


def formulas(folder: Path) -> Target:
    """LaTeX and Unicode, link by link as in a document, and whole as `parse` takes them."""
    from proofs import InputError, parse
    from proofs.kernel.errors import TooLarge
    from proofs.notation.formulas import Notation, read_formula, spelling, to_latex
    from proofs.notation.printer import show

    notation = Notation(["n", "x", "eps"], ["f"])

    def run(data: bytes) -> None:
        text = data.decode(errors="ignore")
        with suppress(InputError, TooLarge):
            for link in read_formula(text, notation, plain="\\" not in text):
                for reading in link.readings[:2]:
                    show(reading.term), to_latex(reading.term)
            spelling(text)
        with suppress(InputError):
            parse(text)

    rows = _rows(ROOT / "tests/formulas/formulas.jsonl")
    words = _vocabulary("notation/formulas/lexing/tokens", "notation/formulas/lexing/spellings")
    return Target(run, [row["latex"].encode() for row in rows], words=words)


def documents(folder: Path) -> Target:
    """The readers, and what `scan` makes of the text. The first byte chooses the format."""
    from proofs import InputError
    from proofs.documents.readers import read_document
    from proofs.scanning.text.reader import read_statements

    def run(data: bytes) -> None:
        path = folder / f"paper{SUFFIXES[sum(data[:1]) % len(SUFFIXES)]}"
        path.write_bytes(data[1:])
        with suppress(InputError):
            document = read_document(path, root=folder)
            for formula in document.formulas:
                formula.locate(len(formula.text)), document.heading_at(formula.start)
            read_statements(document)

    text = (FIXTURE / "odds.md").read_text("utf-8")
    macros = r"\newcommand{\e}[2][1]{#1^{#2}}\def\b#1{(#1)}\let\c\b\DeclareMathOperator{\T}{T}"
    marked = f"---\na: b\n---\n{text}\n> ${macros}$\n```math\n\\e{{x}}\n```\n<!-- c -->\nΦ ≤ √2"
    tex = (
        rf"{macros}\begin{{document}}\section{{A}}\input{{part}} Let $x>0$. % c"
        "\n"
        r"\begin{align}\e{x}&\le\c{y}\label{a}\\&=2\end{align}\iffalse x\fi\verb|$|\[1<2\]"
    )
    rst = "Title\n=====\n\nLet :math:`x > 0`.\n\n.. math::\n   :label: a\n\n   x < 2x\n\n::\n\n  c"
    cells = [{"cell_type": kind, "source": [text[:200]]} for kind in ("markdown", "code")]
    (folder / "part.tex").write_text("$a < b$")
    seeds = [marked, tex, rst, json.dumps({"nbformat": 4, "cells": cells}, indent=1)]
    names = "delimiters", "latex", "macros", "restructured"
    readers = [f"documents/readers/{name}" for name in names]
    marked_seeds = [bytes([kind]) + seed.encode() for kind, seed in enumerate(seeds)]
    return Target(
        run,
        marked_seeds,
        words=_vocabulary(*readers, "scanning/text/denials", "scanning/text/cues"),
    )


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _mutated_json(data: bytes, most: int, seed: int) -> bytes:
    """Most changes to single bytes would stop at the JSON parser, which is not ours."""
    import atheris

    rng = random.Random(seed)
    try:
        content = json.loads(data)
        part = rng.choice([content, content["items"], content["nodes"]])
        places = list(_places(part))
        (container, key), (other, other_key) = rng.choice(places), rng.choice(places)
    except (ValueError, LookupError, TypeError, RecursionError):
        return atheris.Mutate(data, most)
    value, choice = container[key], rng.random()
    if choice < 0.05:
        return atheris.Mutate(data, most)
    if choice < 0.15:
        del container[key]
    elif choice < 0.3:
        container[key] = rng.choice(JUNK)
    elif choice < 0.6 or not isinstance(value, str | int):
        alike = [c[k] for c, k in places if k == key] if choice < 0.5 else [other[other_key]]
        container[key] = json.loads(json.dumps(rng.choice(alike)))
    elif isinstance(value, str):
        container[key] = atheris.Mutate(value.encode(errors="ignore"), 200).decode(errors="ignore")
    else:
        container[key] = rng.randrange(abs(value) + 2)
    return json.dumps(content, separators=(",", ":")).encode()[:most]


def log(folder: Path) -> Target:
    """Each input gets the right digest, and is used as a cache, replayed and reported."""
    from proofs import InputError, LogRejected, prove, replay
    from proofs.kernel.errors import Rejected
    from proofs.logs.storage import StoredLog, digest

    path = folder / "log.json"

    def run(data: bytes) -> None:
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            content = json.loads(data)
            data = json.dumps(content | {"digest": digest(content)}).encode()
        path.write_bytes(data)
        with suppress(InputError, Rejected):
            StoredLog(path).answers()
        with suppress(InputError, LogRejected):
            _rendered(replay(path, timeout=100), data)

    seeds = [(FIXTURE / "odds.json").read_bytes()]
    for claim in ("1/x > 0", "exp(x) < 2", "Derivative(x**2, x) == 2*x", "Sum(k, (k, 1, 3)) > x"):
        prove(claim, ["x >= 0", "x <= 1"], log=path)
        seeds.append(path.read_bytes())
    return Target(run, seeds, _mutated_json)


def lock(folder: Path) -> Target:
    """Each input is held against a document, and the outcome is reported."""
    from proofs import InputError, Report
    from proofs.loader import load
    from proofs.runner import Session
    from proofs.settings import Settings

    shutil.copytree(FIXTURE, folder, dirs_exist_ok=True)
    settings = Settings(log=folder, timeout=600)
    session = Session("odds", load(folder / "odds.py")["odds"], settings, logged=False)

    def run(data: bytes) -> None:
        (folder / "odds.md.lock").write_bytes(data)
        with suppress(InputError):
            _rendered(Report((session.gated(),)), data)

    locks = [FIXTURE / "odds.md.lock", *ROOT.glob("derivations/*.lock")]
    return Target(run, [path.read_bytes()[:1500] for path in locks])


TARGETS = {target.__name__: target for target in (claims, formulas, documents, log, lock)}


def _recording(run: Run, findings: Path, seconds: int) -> Run:
    """Ends the process after `seconds` of processor time, so that a busy machine fuzzes as much."""
    end, executions = time.process_time() + seconds, itertools.count()

    def recorded(data: bytes) -> None:
        start, done = time.process_time(), next(executions)
        if start > end:
            print(done, flush=True)
            os._exit(0)
        try:
            run(data)
            assert time.process_time() - start < SLOW_SECONDS, "slow"
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            kind = findings / f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
            if not kind.exists() or len(data) < kind.stat().st_size:
                kind.write_bytes(data)
                kind.with_suffix(".txt").write_text(traceback.format_exc(), errors="replace")

    return recorded


def fuzz(name: str, seconds: int, keep: Path, folder: Path) -> None:
    """Ends the process."""
    import atheris

    sys.path.insert(0, str(ROOT))
    with atheris.instrument_imports(include=["proofs"]):
        target = TARGETS[name](folder)
        for seed in target.seeds:  # so that what is imported on need is instrumented too
            with suppress(Exception):
                target.run(seed)
    for number, seed in enumerate(target.seeds):
        (keep / "corpus" / f"seed-{number}").write_bytes(seed)
    options = {
        "max_len": max(2_000, 2 * max(map(len, target.seeds))),
        "timeout": 120,
        "artifact_prefix": f"{keep / 'findings'}/",
        "report_slow_units": 120,
    }
    if target.words:
        escaped = ["".join(f"\\x{byte:02x}" for byte in word.encode()) for word in target.words]
        options["dict"] = folder / "words"
        (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    words = [name, str(keep / "corpus"), *[f"-{key}={value}" for key, value in options.items()]]
    mutator = {"custom_mutator": target.mutate} if target.mutate else {}
    atheris.Setup(words, _recording(target.run, keep / "findings", seconds), **mutator)
    atheris.Fuzz()


def is_clean(name: str, seconds: int, keep: Path) -> bool:
    shutil.rmtree(keep / "findings", ignore_errors=True)
    for part in ("corpus", "findings"):
        (keep / part).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        words = [name, "--seconds", str(seconds), "--keep", str(keep), "--inside", folder]
        done = subprocess.run([sys.executable, __file__, *words], capture_output=True, check=False)
    findings = [path for path in (keep / "findings").iterdir() if path.suffix != ".txt"]
    if done.returncode:
        print(f"{name} ended early:", done.stderr[-2000:].decode(errors="replace"), sep="\n")
    else:
        print(f"{name}: {int(done.stdout.split()[-1]):,} executions, {len(findings)} findings")
    print(*findings, sep="\n", end="\n" * bool(findings), flush=True)
    return not findings and not done.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=int, default=900, help="of processor time, for each")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="default: a new temporary folder")
    parser.add_argument("--inside", type=Path, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if unknown := set(args.parsers) - set(TARGETS):
        parser.error(f"there is no parser {min(unknown)}")
    if args.inside:
        fuzz(args.parsers[0], args.seconds, args.keep, args.inside)
    keep = args.keep or Path(mkdtemp(prefix="fuzz-"))
    clean = [is_clean(name, args.seconds, keep / name) for name in args.parsers or TARGETS]
    sys.exit(not all(clean))


if __name__ == "__main__":
    main()
