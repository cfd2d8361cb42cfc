"""This project's prover, through its public `proofs.prove`."""

from __future__ import annotations

import gc
import importlib
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import proofs
from proofs.kernel.axioms import AXIOMS
from proofs.library.theorems import FACTS
from proofs.prover.lemmas import theorem
from proofs.prover.symbolic.build import Stuck

from .base import Answer, Attempt, Peer


class Proofs(Peer):
    def __init__(self) -> None:
        """Imports and reading the axioms and lemmas are start-up, which no peer is charged for."""
        for module in ("highspy", "mpmath", "sympy"):
            importlib.import_module(module)
        proofs.prove("log(x) <= x", ["x > 0"])
        proofs.prove("exp(x) <= x")
        for name in (*AXIOMS, *FACTS):
            with suppress(Stuck):  # which costs the claims that need it
                theorem(name)
        gc.freeze()

    def attempts_at(self, row: Mapping[str, Any]) -> list[Attempt]:
        integers = [name for name, kind in row["vars"].items() if kind == "integer"]
        return [partial(_prove, row["claim"], row["given"], integers)]


def _prove(claim: str, given: list[str], integers: list[str], seconds: float) -> Answer:
    result = proofs.prove(claim, given, integers, timeout=seconds)
    return Answer(result.verdict.value, result.reason or "")
