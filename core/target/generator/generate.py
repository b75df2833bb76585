#!/usr/bin/env python3
"""Regenerates src/generated/ and tests/subtargets.tsv from the installed LLVM.

Needs clang++, lld, llvm-config and LLVM's static libraries (Debian: clang-22, lld-22, llvm-22-dev).
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import instructions
import intrinsics
import registers
import subtargets
from output import Facts, Output

HERE = Path(__file__).resolve().parent


def dump(version: str) -> Facts:
    """Builds and runs dump.cpp."""

    def config(*flags: str) -> list[str]:
        return subprocess.check_output([f"llvm-config-{version}", *flags], text=True).split()

    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "dump")
        # NDEBUG changes a struct's layout, and only the static libraries export the AMDGPU helpers.
        flags = ["-O1", "-DNDEBUG", *config("--cxxflags"), "-fuse-ld=lld", "-Wl,--gc-sections"]
        libraries = [*config("--link-static", "--ldflags", "--libs", "amdgpucodegen"), "-lz", "-l:libzstd.so.1"]
        subprocess.check_call([f"clang++-{version}", *flags, HERE / "dump.cpp", "-o", program, *libraries])
        return json.loads(subprocess.check_output([program]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llvm", default="22", help="the version suffix of LLVM's tools")
    parser.add_argument("--facts", type=Path, help="use this saved output of dump.cpp")
    args = parser.parse_args()
    facts = json.loads(args.facts.read_bytes()) if args.facts else dump(args.llvm)
    out = Output(HERE.parent / "src/generated")
    for part in (instructions, registers, subtargets, intrinsics):
        part.emit(facts, out)
    out.finish()
    (HERE.parent / "tests/subtargets.tsv").write_text(subtargets.samples(facts))


if __name__ == "__main__":
    main()
