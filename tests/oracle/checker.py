#!/usr/bin/env python3
"""Runs mird's checker on llc 22's own output for the allocation suites of the conformance corpus.

It fails if too few of the functions are proved in either form. With --benchmark, it times the checker against
llc's allocation instead.
"""

from __future__ import annotations

import argparse
import importlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from reports import MIRD, run

SUITES = ["alloc-O0", "alloc-O3", "alloc-tight", "kernels-O0", "kernels-O3"]
NOT_ALLOCATION = re.compile(r"Total|MIR Printing|Verifier|Free MachineFunction")
RUNS = 3


@dataclass(frozen=True)
class Sample:
    """One case of a suite: llc's flags, its input, and its output after prologepilog."""

    suite: str
    source: str
    flags: str
    before: Path
    finished: Path

    def target(self) -> list[str]:
        """The triple, processor and features, each empty if llc was given none."""
        given = dict(flag.split("=", 1) for flag in self.flags.split() if "=" in flag)
        return [given.get(flag, "") for flag in ("-mtriple", "-mcpu", "-mattr")]

    def allocate(self, output: str, *flags: str) -> str:
        """Has llc stop after the last round of allocation, and returns what it says meanwhile."""
        last = "regallocfast,2" if "-O0" in self.flags.split() else "virtregrewriter,2"
        ran = run("llc-22", *self.flags.replace("prologepilog", last).split(), *flags, self.before, "-o", output)
        ran.check_returncode()
        return ran.stderr


def load(conformance: Path, every: int) -> Iterator[Sample]:
    sys.path.insert(0, str(conformance))
    oracle = importlib.import_module("oracle")
    cases, sources = oracle.read_cases(conformance / "cases.tsv"), oracle.default_sources()
    for suite in SUITES:
        for case in oracle.sample([case for case in cases if case.suite == suite], every):
            answer = oracle.answer(case, sources)
            yield Sample(suite, case.source, case.args, answer.input, answer.expected)


def verdicts(sample: Sample) -> list[tuple[str, str]]:
    """The form and verdict of each check. Those that are no proof are printed."""
    target = [
        f"--{flag}={value}" for flag, value in zip(("triple", "cpu", "features"), sample.target(), strict=True) if value
    ]
    with tempfile.NamedTemporaryFile(suffix=".mir") as after:
        sample.allocate(after.name)
        forms = {"allocation": [sample.before, after.name], "frame": [sample.finished]}
        answers = {form: run(MIRD, "check", "--json", *target, *files) for form, files in forms.items()}
    found = []
    for form, answer in answers.items():
        if not answer.stdout:
            raise SystemExit(f"{sample.source} {sample.flags}: {answer.stderr}")
        for function in json.loads(answer.stdout)["functions"]:
            found.append((form, function["verdict"]))
            if function["verdict"] != "proved":
                reason = function.get("error") or function["checks"][0]["reason"]
                print(f"{function['verdict']}: {sample.suite} {sample.source} {function['name']}: {reason}")
    return found


def seconds(sample: Sample, timer: str) -> tuple[float, float]:
    """The best times of the checker and of llc's passes, neither with reading or printing."""

    def llc(output: str) -> float:
        report = sample.allocate(output, "-time-passes").partition("Pass execution timing report")[2]
        rows = re.findall(r"([\d.]+) \( *[\d.]+%\) +([A-Za-z].*)", report.partition("Total\n")[0])
        return sum(float(wall) for wall, name in rows if not NOT_ALLOCATION.search(name))

    def checker(output: str) -> float:
        lines = run(timer, stdin="\t".join([*sample.target(), str(sample.before), output])).stdout.splitlines()
        return sum(int(line.split("\t")[3]) for line in lines) / 1e9

    with tempfile.NamedTemporaryFile(suffix=".mir") as after:
        theirs = min(llc(after.name) for _ in range(RUNS))
        return min(checker(after.name) for _ in range(RUNS)), theirs


def benchmark(samples: list[Sample]) -> bool:
    timer = os.environ.get("VERDICTS")
    if not timer:
        subprocess.run(["cargo", "build", "-q", "--release", "-p", "mird-check", "--example", "verdicts"], check=True)
    passed = True
    for suite in SUITES:
        times = [seconds(it, timer or "target/release/examples/verdicts") for it in samples if it.suite == suite]
        ours, theirs = (sum(column) for column in zip(*times, strict=True))
        faster = sum(check < llc for check, llc in times)
        print(f"{suite:12} checker {ours:7.3f} s, llc {theirs:7.3f} s; less on {faster} of {len(times)} files")
        passed &= ours < theirs
    return passed


def measure(samples: list[Sample], least: float) -> bool:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        counts = Counter(verdict for found in pool.map(verdicts, samples) for verdict in found)
    passed = True
    for form in ("allocation", "frame"):
        proved, faulty, undecided = (counts[form, verdict] for verdict in ("proved", "faulty", "undecided"))
        share = proved / (proved + faulty + undecided)
        print(f"{form:12} {proved} proved ({share:.2%}), {faulty} faulty, {undecided} undecided")
        passed &= 100 * share >= least
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conformance", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only one case in N")
    parser.add_argument("--least", type=float, default=97, metavar="PERCENT", help="the share to prove")
    parser.add_argument("--benchmark", action="store_true", help="compare the checker's time with llc's")
    options = parser.parse_args()
    samples = list(load(options.conformance.resolve(), options.every))
    return int(not (benchmark(samples) if options.benchmark else measure(samples, options.least)))


if __name__ == "__main__":
    sys.exit(main())
