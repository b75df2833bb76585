#!/usr/bin/env python3
"""Checks mird's reports against llc 22, on the kernels of the conformance corpus.

usage: reports.py CONFORMANCE_DIR [--every N] [CHECK...]
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

MIRD = os.environ.get("MIRD", "target/release/mird")
REMARKS = {
    "TotalSGPRs": "sgprs",
    "VGPRs": "vgprs",
    "AGPRs": "agprs",
    "ScratchSize [bytes/lane]": "scratchBytes",
    "Occupancy [waves/SIMD]": "occupancy",
    "SGPRs Spill": "sgprSpills",
    "VGPRs Spill": "vgprSpills",
    "LDS Size [bytes/block]": "ldsBytes",
}
SPILL_CODE = re.compile(r"SI_SPILL_S32_TO_VGPR|SI_RESTORE_S32_FROM_VGPR|(?:into|from) (%stack\.\d+)[ ,)]")

Resources = dict[str, int]
Finding = tuple[str, object, object]
"""What was compared, llc's answer and mird's."""


@dataclass(frozen=True)
class Kernel:
    """One source for one CPU: its IR, and its MIR from before the allocator and from before the scheduler."""

    name: str
    cpu: str
    ir: Path
    mir: Path
    ssa: Path


def run(*command: object, stdin: str | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run([str(word) for word in command], input=stdin, capture_output=True, text=True)


def mird(command: str, file: Path, *flags: str) -> dict:
    ran = run(MIRD, command, "--json", file, *flags)
    if not ran.stdout:
        raise SystemExit(f"mird {command} {file}: {ran.stderr}")
    return json.loads(ran.stdout)


def llc_resources(kernel: Kernel, file: Path, *flags: str) -> dict[str, Resources]:
    """The resource remarks of a build to assembly. The assembler works out those that are symbols."""
    target = ["-mtriple=amdgcn-amd-amdhsa", f"-mcpu={kernel.cpu}"]
    built = run("llc-22", *target, "-O3", "-pass-remarks-analysis=kernel-resource-usage", *flags, file, "-o", "-")
    wanted: list[tuple[str, str, str]] = []
    function = ""
    for label, value in re.findall(r"remark: \S+ +([^:]+): (.*)", built.stderr):
        if label == "Function Name":
            function = value
        elif label in REMARKS:
            wanted.append((function, REMARKS[label], value))
    for function, body in re.findall(
        r"^\t\.size\t(\S+), \.Lfunc_end\d+.*?; \w+ info:(.*?)MemoryBound", built.stdout, re.M | re.S
    ):
        fields = {"TotalNumSgprs": "sgprs", "NumVgprs": "vgprs", "NumAgprs": "agprs", "ScratchSize": "scratchBytes"}
        if not any(name == function for name, _, _ in wanted):
            wanted += [(function, fields[k], v) for k, v in re.findall(r"; (\w+): (.*)", body) if k in fields]
    symbols = [line for line in built.stdout.splitlines() if line.startswith("\t.set ")]
    probes = [f".set probe{index}, {value}" for index, (_, _, value) in enumerate(wanted)]
    with tempfile.NamedTemporaryFile() as obj:
        assembler = ["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", f"-mcpu={kernel.cpu}", "-filetype=obj"]
        run(*assembler, "-o", obj.name, stdin="\n".join(symbols + probes) + "\n")
        values = {int(i): int(v, 16) for v, i in re.findall(r"(\w+) a probe(\d+)", run("llvm-nm-22", obj.name).stdout)}
    found: dict[str, Resources] = {}
    for index, (function, field, _) in enumerate(wanted):
        found.setdefault(function, {})[field] = values.get(index, -1)
    return found


def compare_resources(expected: dict[str, Resources], answer: dict, only: set[str] | None = None) -> Iterator[Finding]:
    for function in answer["functions"]:
        wanted = {k: v for k, v in expected.get(function["name"], {"missing": 0}).items() if not only or k in only}
        yield function["name"], wanted, {field: function.get("resources", {}).get(field) for field in wanted}


def resumed(kernel: Kernel) -> Iterator[Finding]:
    """With ipra off, kernels have the resources of llc's assembly from the same MIR."""
    expected = llc_resources(kernel, kernel.mir, "-start-before=greedy")
    answer = mird("run", kernel.mir)
    answer["functions"] = [f for f in answer["functions"] if "occupancy" in expected.get(f["name"], {"occupancy": 0})]
    yield from compare_resources(expected, answer)


def full_build(kernel: Kernel) -> Iterator[Finding]:
    """`mird explain` gives the registers, scratch and occupancy of a build from the IR to assembly."""
    fields = {"sgprs", "vgprs", "agprs", "scratchBytes", "occupancy"}
    yield from compare_resources(llc_resources(kernel, kernel.ir), mird("explain", kernel.ssa), fields)


def pressure(kernel: Kernel) -> Iterator[Finding]:
    """The pressure at each instruction is that of amdgpu-print-rp."""
    printed = run("llc-22", f"-mcpu={kernel.cpu}", "-run-pass=amdgpu-print-rp", kernel.mir, "-o", os.devnull).stderr
    bodies = dict(re.findall(r"^name: (\S+)\n(.*?)^\.\.\.", printed, re.M | re.S))
    for function in mird("explain", kernel.mir)["functions"]:
        rows = re.findall(r"^ +(\d+) +(\d+) +(?!DBG_)\S", bodies[function["name"]], re.M)
        ours = function["pressure"]
        # llc prints one vector column: the fuller of the two files.
        vector = map(max, ours["vgprs"], ours["agprs"])
        yield (
            function["name"],
            [(int(s), int(v)) for s, v in rows],
            list(zip(ours["sgprs"], vector, strict=True)),
        )


def frame_and_spills(kernel: Kernel) -> Iterator[Finding]:
    """The frame's objects are those of the printed MIR, and each spill access there is in one entry of the report."""
    answer = mird("run", kernel.mir, "-o", "-")
    texts = dict(re.findall(r"^name: +(\S+)\n(.*?)^\.\.\.$", answer["mir"], re.M | re.S))
    for function in answer["functions"]:
        head, _, body = texts[function["name"]].partition("\nbody:")
        fixed, _, stack = head.partition("\nfixedStack:")[2].partition("\nstack:")
        entry = r"\{ id: (\d+),[^}]*?type: ([\w-]+),\s+offset: (-?\d+),\s+(?:size: (\d+))?"
        kinds = [("%fixed-stack.", fixed), ("%stack.", stack)]
        objects = [(prefix + id, *rest) for prefix, text in kinds for id, *rest in re.findall(entry, text)]
        printed = {(id, int(offset), int(size or 0)) for id, _, offset, size in objects}
        reported = {(o["id"], o["offset"], o["size"]) for o in function["frame"]["objects"]}
        yield f"{function['name']} frame", printed, reported

        slots = {id for id, kind, _, _ in objects if kind == "spill-slot"}
        lines = re.findall(r"^    (?!successors:|liveins:|DBG_|[ }])(.+)", body, re.M)
        matches = [(position, SPILL_CODE.search(line)) for position, line in enumerate(lines)]
        in_output = [position for position, match in matches if match and (not match[1] or match[1] in slots)]
        report = function["regalloc"]
        accesses = [a for spill in report["spills"] for a in spill["stores"] + spill["reloads"]]
        accesses += [a for save in report["calleeSaves"] for a in save["accesses"]]
        in_memory_or_lanes = sorted(a["outputPosition"] for a in accesses if a["target"] in ("scratch", "lane"))
        yield f"{function['name']} spill code", in_output, in_memory_or_lanes


def sweep(kernel: Kernel) -> Iterator[Finding]:
    """With ipra off, a point of a sweep is llc resumed from the same MIR with that attribute set."""
    text = kernel.ssa.read_text()
    entries = [f for f in mird("run", kernel.ssa)["functions"] if f["resources"]["isEntry"]]
    name = max(entries, key=lambda function: function["resources"]["vgprs"])["name"]
    for point in mird("sweep", kernel.ssa, "--ipra=false", "-f", name, "--waves=2,5,8")["points"]:
        define = rf"(define .*@{re.escape(name)}\(.*) #(\d+)"
        group = re.search(rf"attributes #{re.findall(define, text)[0][1]} = \{{(.*)\}}", text)
        attributes = re.sub(r'"amdgpu-waves-per-eu"="[^"]*"', "", group[1] if group else "") + point["attributes"]
        with tempfile.NamedTemporaryFile("w", suffix=".mir") as changed:
            changed.write(re.sub(define, lambda match, new=attributes: f"{match[1]} {new}", text))
            changed.flush()
            expected = llc_resources(kernel, Path(changed.name), "-start-before=detect-dead-lanes").get(name, {})
        ours = point.get("resources", {})
        yield f"{name} {point['attributes']}", expected, {field: ours.get(field) for field in expected or ours}


def known_answers(kernels: list[Kernel]) -> Iterator[Finding]:
    """Two kernels whose story is known: one gains its waves from ipra, and one spills `q` and `o`."""
    by_name = {kernel.name: kernel for kernel in kernels}
    [chemistry] = mird("explain", by_name["uniform.gfx942"].mir, "-f", "chemistry")["functions"]
    yield "waves of chemistry", 7, chemistry["resources"]["occupancy"]
    [attention] = mird("explain", by_name["attention-g.gfx942"].mir, "-f", "attn_d64")["functions"]
    lines = {spill.get("source", {}).get("line") for spill in attention["regalloc"]["spills"]}
    yield "lines that compute q and o", (True, True), (9 in lines, bool(lines & {26, 30}))


CHECKS: dict[str, tuple[Callable[[Kernel], Iterator[Finding]], float]] = {
    "resumed": (resumed, 99),
    "full-build": (full_build, 95),
    "pressure": (pressure, 100),
    "frame-and-spills": (frame_and_spills, 100),
    "sweep": (sweep, 95),
}


def load_kernels(conformance: Path) -> list[Kernel]:
    sys.path.insert(0, str(conformance))
    sys.dont_write_bytecode = True
    import oracle

    sources = oracle.default_sources()
    cases = {(case.suite, case.source): case for case in oracle.read_cases(conformance / "cases.tsv")}

    def kernel(source: str) -> Kernel:
        name = Path(source).stem
        mir, ssa = (oracle.answer(cases[suite, source], sources).input for suite in ("kernels-O3", "kernels-pipeline"))
        return Kernel(name, name.rsplit(".", 1)[1], sources / source, mir, ssa)

    both = [source for suite, source in cases if suite == "kernels-O3" and ("kernels-pipeline", source) in cases]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(kernel, both))


def judge(name: str, findings: list[Finding], least: float) -> bool:
    wrong = [finding for finding in findings if finding[1] != finding[2]]
    for what, expected, actual in wrong[:8]:
        print(f"  {what}\n    llc:  {expected!s:.200}\n    mird: {actual!s:.200}")
    share = 100 * (1 - len(wrong) / len(findings))
    print(f"{name}: {share:.2f}% of {len(findings)} agree (needs {least}%)", flush=True)
    return share >= least


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conformance", type=Path)
    parser.add_argument("checks", nargs="*", default=[*CHECKS, "known"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only one kernel in N")
    options = parser.parse_intermixed_args()
    kernels = load_kernels(options.conformance.resolve())
    passed = "known" not in options.checks or judge("known", list(known_answers(kernels)), 100)
    for name in filter(CHECKS.__contains__, options.checks):
        check, least = CHECKS[name]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            labelled = pool.map(
                lambda kernel, check=check: [(f"{kernel.name} {what}", *sides) for what, *sides in check(kernel)],
                kernels[:: options.every],
            )
            passed &= judge(name, [finding for findings in labelled for finding in findings], least)
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
