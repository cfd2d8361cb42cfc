"""One input for each kind of finding of `benchmarks/fuzz.py`."""

import json

import pytest

import proofs
from benchmarks import fuzz
from proofs.kernel.syntax import Unreadable, read
from proofs.logs.storage import digest
from proofs.reports import FORMATS, render


def test_a_lone_surrogate_in_a_statement():
    with pytest.raises(Unreadable):
        read("x\udc80 > 0")


def test_a_log_with_a_false_certificate_on_a_hypothesis(odds):
    content = json.loads(odds.read_bytes())
    content["nodes"].append(["no such rule", 0, []])
    content["items"][0]["certificate"] = {"finding": "proved", "proof": len(content["nodes"]) - 1}
    odds.write_text(json.dumps(content | {"digest": digest(content)}))
    report = proofs.replay(odds)
    assert all("tangent" in render(report, name, False) for name in set(FORMATS) - {"github"})


@pytest.mark.parametrize("name", fuzz.TARGETS)
def test_each_fuzzing_target_takes_its_seeds(name, tmp_path):
    target = fuzz.TARGETS[name](tmp_path)
    assert target.seeds
    for seed in target.seeds[:4]:
        target.run(seed)
