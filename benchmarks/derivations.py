"""Times whole checks beside `import sympy`, with their memory: python benchmarks/derivations.py"""

from __future__ import annotations

import os
from tempfile import TemporaryDirectory

from processes import in_imports, measure

from proofs.loader import shipped

REPEATS = 5
CHECK = "-m", "proofs", "check"
RUNS = {
    "vc_sample_size, fresh": (*CHECK, "vc_sample_size", "--fresh"),
    "vc_sample_size, from its log": (*CHECK, "vc_sample_size"),
    "all five, fresh": (*CHECK, *shipped(), "--fresh"),
    "all five, fresh, on one core": (*CHECK, *shipped(), "--fresh", "--jobs", "1"),
    "all five, from their logs": (*CHECK, *shipped()),
}


def main() -> None:
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        measure(*RUNS["vc_sample_size, fresh"])  # compiles the modules
        for label, words in RUNS.items():
            ratio, megabytes = in_imports(words, REPEATS)
            print(f"{label}: {ratio:.1f} times `import sympy`, {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
