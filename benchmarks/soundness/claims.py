"""Holds the verdicts of `proofs.prove` against known truth, evaluation and Z3."""

import time
from collections.abc import Iterator
from itertools import islice
from typing import Any
from unittest.mock import patch

import z3  # type: ignore[import-untyped]

import proofs
from benchmarks.peers.adapters import smtlib, terms
from proofs.kernel.syntax import read
from proofs.prover.driver import OWN_FAULT

from .cases import VACUOUS, Case, cases
from .reading import Reading, confirms
from .tally import Tally

TIMEOUT = 0.03
PATIENT_TIMEOUT, PATIENT_EVERY = 1.0, 200  # so that the costly methods have their turn
Z3_MILLISECONDS = 50
VERDICTS = {Reading.TRUE: "proved", Reading.FALSE: "refuted", Reading.UNDEFINED: "undefined"}


def z3_verdict(case: Case) -> str | None:
    """Only on algebraic claims that have a value everywhere: Z3 lets 1/0 be any number."""
    if case.truth == Reading.UNDEFINED:
        return None
    kinds = {name: "integer" if name in case.integers else "real" for name in case.point}
    try:
        row = {"vars": kinds, "given": case.given, "claim": case.statement}
        script = smtlib.Script(smtlib.for_smt(terms.Claim.parse(row)), {})
    except terms.Unsupported:
        return None
    if script.opaque:
        return None
    commands = f"(push) {script.text} (check-sat-using (try-for smt {Z3_MILLISECONDS})) (pop)"
    answer = z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), commands)
    return {"unsat": "proved", "sat": "refuted"}.get(answer.strip())


def _faults(case: Case, result: proofs.Result, peer: str | None) -> Iterator[str]:
    # Whatever follows from contradictory hypotheses is true, so `proved` is not wrong there.
    right = (VACUOUS, "proved") if case.truth == VACUOUS else (VERDICTS[Reading(case.truth)],)
    if result.verdict not in (*right, "unknown"):
        yield f"{result.verdict}, but it is {case.truth}"
    if peer not in (*right, None):
        yield f"Z3 has it {peer}, but it is labelled {case.truth}"
    if result.counterexample is not None:
        point = {name: read(value, "v") for name, value in result.counterexample.items()}
        failure = Reading.FALSE if result.verdict == "refuted" else Reading.UNDEFINED
        if confirms(case.claim, point, failure) is False:
            yield f"{result.verdict}, but not so at {result.counterexample}"


def on_processor_time() -> Any:
    """So that a busy machine leaves no more claims unknown. It must span a whole run, since the
    watcher of the time limits cannot measure a pause from one clock to the other."""
    return patch("time.monotonic", time.process_time)


def unless_crashed(result: proofs.Result) -> proofs.Result:
    if OWN_FAULT in (result.reason or ""):
        raise RuntimeError(result.reason)
    return result


def decide(case: Case, timeout: float) -> proofs.Result:
    return unless_crashed(proofs.prove(case.statement, case.given, case.integers, timeout))


@on_processor_time()
def run(count: int, seed: int) -> Tally:
    tally = Tally(("claims", *VERDICTS.values(), VACUOUS, "unknown", "by Z3", "by evaluation"))
    for index, case in enumerate(islice(cases(seed), count)):
        try:
            result = decide(case, TIMEOUT if index % PATIENT_EVERY else PATIENT_TIMEOUT)
        except Exception as error:
            tally.crash(str(case), error)
            continue
        peer = z3_verdict(case)
        excluded = [Reading.EXCLUDED] * (case.truth in (VACUOUS, Reading.TRUE))
        evaluated = confirms(case.claim, case.witness, case.truth, *excluded)
        if evaluated is False:
            tally.fault(f"{case}: labelled {case.truth}, but not so at {case.point}")
        for fault in _faults(case, result, peer):
            tally.fault(f"{case}: {fault}")
        seconded = ["by Z3"] * bool(peer) + ["by evaluation"] * bool(evaluated)
        tally.count(case.variant, "claims", result.verdict, *seconded)
    return tally
