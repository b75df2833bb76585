"""The benchmark's inputs: the examples, and generated kernels of awkward shapes."""

from __future__ import annotations

import subprocess
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "examples"
TARGET = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-O3"]
POINTER = "ptr addrspace(1)"


def kernel(name: str, body: list[str], result: str) -> str:
    start = "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n  %v0 = uitofp i32 %id to float"
    end = f"  store float {result}, {POINTER} %p\n  ret void"
    head = f'define amdgpu_kernel void @{name}({POINTER} %p, i32 %n) "target-cpu"="gfx942" {{\nentry:'
    return "\n".join([head, start, *body, end, "}\n"])


def load(name: str, index: int) -> str:
    address = f"  %a{name} = getelementptr [8 x float], {POINTER} %p, i32 {index}, i32 %id"
    return f"{address}\n  %{name} = load float, {POINTER} %a{name}"


def straight(size: int) -> str:
    """One block, whose values are each needed again 200 steps later."""
    body = [
        f"{load(f'x{n}', n)}\n  %s{n} = fmul float %x{n}, %x{max(n - 200, 0)}\n"
        f"  %v{n + 1} = fdiv afn float %s{n}, %v{n}"
        for n in range(size)
    ]
    return kernel("k", body, f"%v{size}")


def branches(size: int) -> str:
    """Divergent branches in a row."""
    body = ["  br label %b0\nb0:"] + [
        f"  %c{n} = fcmp ogt float %v{n}, {n}.0\n  br i1 %c{n}, label %t{n}, label %b{n + 1}\n"
        f"t{n}:\n{load(f'x{n}', n)}\n  store volatile float %v{n}, {POINTER} %ax{n}\n  br label %b{n + 1}\n"
        f"b{n + 1}:\n  %v{n + 1} = phi float [ %v{n}, %b{n} ], [ %x{n}, %t{n} ]"
        for n in range(size)
    ]
    return kernel("k", body, f"%v{size}")


def nest(size: int) -> str:
    """Loops inside one another."""
    heads = [
        f"  br label %h{n}\nh{n}:\n  %i{n} = phi i32 [ 0, %{f'h{n - 1}' if n else 'entry'} ], [ %j{n}, %l{n} ]\n"
        f"{load(f'x{n}', n)}"
        for n in range(size)
    ]
    latches = [
        f"l{n}:\n  store volatile float %x{n}, {POINTER} %p\n  %j{n} = add i32 %i{n}, 1\n"
        f"  %c{n} = icmp ult i32 %j{n}, %n\n  br i1 %c{n}, label %h{n}, label %{f'l{n - 1}' if n else 'done'}"
        for n in reversed(range(size))
    ]
    return kernel("k", [*heads, f"  br label %l{size - 1}", *latches, "done:"], "%v0")


def functions(size: int) -> str:
    """Many small kernels."""
    return "".join(kernel(f"k{n}", [load("x", n), "  %y = fadd float %x, %v0"], "%y") for n in range(size))


SHAPES: dict[Callable[[int], str], int] = {straight: 400, branches: 100, nest: 10, functions: 300}
"""Each shape with its usual size."""


def generated(shape: Callable[[int], str], size: int) -> Path:
    """The MIR of a shape, which llc makes once."""
    path = ROOT / "target" / "bench" / f"{shape.__name__}-{size}.mir"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        command = ["llc-22", *TARGET, "-stop-before=detect-dead-lanes", "-o", str(path)]
        subprocess.run(command, input=shape(size), text=True, check=True)
    return path
