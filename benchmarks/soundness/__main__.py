"""Runs the parts that are named, or all. The exit status is 1 if any of them finds a fault."""

import argparse
import os
from importlib import import_module

# How many to try by default. The kernel has fewer mutants than this, so all are tried.
PARTS = {"claims": 100_000, "statements": 5_000, "certificates": 100_000, "kernel": 100_000}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soundness", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS)
    parser.add_argument("--count", type=int, help="of claims or mutants, in each part")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    faults = 0
    for part in options.part or PARTS:
        start = sum(os.times()[:4])
        run = import_module(f".{part}", __package__).run
        tally = run(options.count or PARTS[part], options.seed)
        minutes = (sum(os.times()[:4]) - start) / 60
        print(f"{tally.table()}\n\n{part}: {len(tally.faults)} faults, {minutes:.1f} CPU minutes\n")
        faults += len(tally.faults)
    return int(faults > 0)


if __name__ == "__main__":
    raise SystemExit(main())
