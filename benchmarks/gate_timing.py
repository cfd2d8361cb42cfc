"""Times the gate, as ratios within one run: python benchmarks/gate_timing.py"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from proofs.loader import shipped

NAME, REPEATS = "vc_sample_size", 7
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
CHECK = sys.executable, "-m", "proofs", "check", NAME, "--documents", "."
# Times the gate alone, in a new process so that no formula has been read before.
GATE_ALONE = f"""
import time
from pathlib import Path
import markdown_it, proofs.documents.gating.gate, proofs.documents.readers
from proofs.loader import load, shipped
from proofs.runner import Session
from proofs.settings import Settings
session = Session("{NAME}", load(shipped()["{NAME}"])["{NAME}"], Settings(documents=Path()))
start = time.perf_counter()
assert session.gated(accept=True).ok
print(time.perf_counter() - start)
"""


def _run(*words: str) -> str:
    return subprocess.run(words, env=ENVIRONMENT, check=True, capture_output=True, text=True).stdout


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _save(document: Path, text: str) -> None:
    Path("draft").write_text(text, encoding="utf-8")
    Path("draft").replace(document)


def _commands(document: Path, text: str) -> float:
    """Prints the command's ratio to the import that ran just before it, and returns that time."""

    def after_an_edit() -> None:
        _save(document, text + "\n" * (document.stat().st_size == len(text.encode())))
        _run(*CHECK)

    _run(*CHECK)
    imports, ratios = [], []
    for _ in range(REPEATS):
        imports.append(_seconds(lambda: _run(sys.executable, "-c", "import sympy")))
        ratios.append(_seconds(after_an_edit) / imports[-1])
    print(f"check, after an edit to the document: {median(ratios):.2f} times `import sympy`")
    return median(imports)


def _watch(document: Path, text: str, unit: float) -> None:
    pipes = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(
        [*CHECK, "--watch"], env=ENVIRONMENT, stdout=pipes[0], stderr=pipes[1], text=True
    ) as process:

        def answer(edited: str | None) -> None:
            if edited:
                _save(document, edited)
            next(line for line in process.stdout or () if line.startswith("watching"))

        answer(None)
        for label, new in (("harmless", "4(dL + q) + 0 \\cdot {}"), ("breaking", "4dL + {}q")):
            times = []
            for number in range(5, 5 + REPEATS):
                time.sleep(0.5)
                edited = text.replace("4dL + 4q", new.format(number))
                times.append(_seconds(lambda edited=edited: answer(edited)))  # type: ignore[misc]
            print(f"--watch, a {label} edit: {median(times) / unit:.2f} times `import sympy`")
        process.terminate()


def _growth(document: Path, text: str) -> None:
    """Each added paragraph has formulas of its own, so that none is read from a cache."""
    paragraph = (
        "\nPut $u_{{{0}}} = \\frac{{{0} d \\log(n/{0})}}{{\\varepsilon^2 + {0}}}$ for now.\n"
    )
    times = []
    for count in (300, 3000):
        _save(document, text + "".join(paragraph.format(i + 2) for i in range(count)))
        Path(f"{document}.lock").unlink(missing_ok=True)
        times.append((document.stat().st_size, float(_run(sys.executable, "-c", GATE_ALONE))))
    size, seconds = (long / short for short, long in zip(*times, strict=True))
    print(f"a document {size:.1f} times as long: {seconds:.1f} times the gate's time")


def main() -> None:
    source = shipped()[NAME].with_suffix(".md")
    text, document = source.read_text(encoding="utf-8"), Path(source.name)
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        for file in (source, f"{source}.lock"):
            shutil.copy(file, folder)
        unit = _commands(document, text)
        print(f"`import sympy`: {unit:.2f} s")
        _watch(document, text, unit)
        _growth(document, text)


if __name__ == "__main__":
    main()
