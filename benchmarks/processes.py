"""Times a whole Python process, for the benchmarks that compare one with `import sympy`."""

from __future__ import annotations

import os
import subprocess
import sys
import time
from statistics import median

ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
BYTES_PER_UNIT = 1 if sys.platform == "darwin" else 1024  # of ru_maxrss


def measure(*words: str) -> tuple[float, float]:
    """Seconds on the clock, and megabytes of the largest process."""
    start = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, *words], env=ENVIRONMENT, stdout=subprocess.DEVNULL
    ) as p:
        _, status, usage = os.wait4(p.pid, 0)
    if status:
        raise SystemExit(f"failed: python {' '.join(words)}")
    return time.perf_counter() - start, usage.ru_maxrss * BYTES_PER_UNIT / 1e6


def in_imports(words: tuple[str, ...], repeats: int) -> tuple[float, float]:
    """The median ratio to an `import sympy` run just before, and the most megabytes."""
    runs = [(measure("-c", "import sympy")[0], *measure(*words)) for _ in range(repeats)]
    return median(seconds / unit for unit, seconds, _ in runs), max(run[2] for run in runs)
