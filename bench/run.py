#!/usr/bin/env python3
"""Times mird's features through each interface, beside llc 22, and at ten times the usual size.

It needs llc-22, Node, and `pip install ./clients/python websockets`. Times are medians in milliseconds.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import inputs
import mird
from inputs import EXAMPLES, TARGET, generated
from interfaces import MIRD, Call, Editor, over_http, over_python, over_websocket

SPAN = ["-start-before=detect-dead-lanes", "-stop-after=prologepilog"]
REPORTS = ["regalloc", "why", "pressure", "resources", "frame"]
Row = list[object]
serial = itertools.count()


def run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def llc(*flags: object) -> None:
    run("llc-22", *TARGET, *flags, "-o", "-")


def unseen(text: str) -> str:
    """The same module, with every function new to the cache."""
    return text.replace("\nbody:", f"\n# {next(serial)}\nbody:")


class Module:
    """One input in a session, and the calls on it."""

    def __init__(self, call: Call, path: Path) -> None:
        self.call, self.text = call, path.read_text()
        self.session = call("session.create")["session"]
        self.last_line = self.text[: self.text.rindex("S_ENDPGM")].count("\n") + 1
        self.subject: dict[str, str] = {}

    def open(self) -> None:
        self.call("module.open", session=self.session, name="m", text=unseen(self.text))

    def run(self, **params: object) -> None:
        answer = self.call("pipeline.run", session=self.session, module="m", **params)
        self.subject = {"session": self.session, "run": answer["run"], "function": answer["functions"][-1]["name"]}

    def open_and_run(self) -> None:
        self.open()
        self.run(include=[])

    def edit(self) -> None:
        place = {"line": self.last_line, "column": 1}
        edit = {"start": place, "end": place, "text": f"    S_NOP {next(serial)}\n"}
        self.call("module.edit", session=self.session, module="m", edits=[edit])

    def query(self, method: str, **params: object) -> Callable[[], object]:
        return lambda: self.call(method, **self.subject, **params)


class Bench:
    def __init__(self, repeats: int, growth: int) -> None:
        self.repeats, self.growth = repeats, growth
        self.daemon = mird.Daemon()
        self.sizes = {
            "small": EXAMPLES / "saxpy.mir",
            "typical": EXAMPLES / "attention.mir",
            "large": generated(inputs.straight, 400 * growth),
        }

    def time(self, work: Callable[[], object], before: Callable[[], object] = tuple, repeats: int = 1) -> float:
        def once() -> float:
            before()
            start = time.perf_counter()
            work()
            return 1000 * (time.perf_counter() - start)

        return statistics.median(once() for _ in range(repeats * self.repeats))

    def calls(self, call: Call, path: Path) -> dict[str, float]:
        m = Module(call, path)
        ready = m.open_and_run
        features: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
            "parse and verify": (m.open, tuple),
            "-O0 pipeline": (lambda: m.run(optLevel=0), m.open),
            "-O3 pipeline": (m.run, m.open),
            "-O3 with reports": (lambda: m.run(include=REPORTS), m.open),
            "the same run again": (lambda: m.run(include=[]), ready),
            "edit": (m.edit, m.open),
            "spills": (m.query("regalloc.query"), ready),
            "pressure": (m.query("pressure.query"), ready),
            "resources": (m.query("resources.query"), ready),
            "frame": (m.query("frame.layout"), ready),
            "timeline": (m.query("run.timeline"), ready),
            "diff": (m.query("run.diff", **{"pass": "greedy,2"}), ready),
            "page": (m.query("run.page"), ready),
            "sweep": (m.query("regalloc.sweep", waves=[4, 8]), ready),
        }
        return {name: self.time(work, before) for name, (work, before) in features.items()}

    def commands(self, path: Path) -> dict[str, float]:
        commands = {
            "parse and verify": ["llc", "-run-pass=none"],
            "-O0 pipeline": ["run", "-O0", "-o", "-"],
            "-O3 pipeline": ["llc", *SPAN],
            "-O3 with reports": ["explain"],
            "resources": ["gate"],
            "page": ["explain", "--html", os.devnull],
            "sweep": ["sweep", "--waves=4,8"],
        }
        return {name: self.time(partial(run, MIRD, *words, path)) for name, words in commands.items()}

    def editor(self, path: Path) -> dict[str, float]:
        with contextlib.closing(Editor(path.read_text())) as editor:
            screen = {
                "start": {"line": editor.last_line - 20, "character": 0},
                "end": {"line": editor.last_line, "character": 0},
            }
            return {
                "edit": self.time(editor.edit),
                "resources": self.time(lambda: editor.ask("textDocument/codeLens"), editor.edit),
                "spills": self.time(lambda: editor.ask("textDocument/inlayHint", range=screen), editor.edit),
            }

    def features(self) -> Iterator[Row]:
        """Each feature, cold, on a small / typical / large input"""
        transports = {"HTTP": over_http, "WebSocket": over_websocket, "Python": over_python}
        columns = {
            name: [self.calls(reach(self.daemon), path) for path in self.sizes.values()]
            for name, reach in transports.items()
        }
        columns |= {
            "CLI": list(map(self.commands, self.sizes.values())),
            "Editor": list(map(self.editor, self.sizes.values())),
        }
        yield ["Feature", *columns]
        for feature in columns["HTTP"][0]:
            cells = [[f"{times[feature]:.1f}" for times in column if feature in times] for column in columns.values()]
            yield [feature, *(" / ".join(cell) for cell in cells)]

    def service(self) -> Iterator[Row]:
        """The daemon over HTTP, beside llc processes that do the same job"""
        call, small, typical = over_http(self.daemon), self.sizes["small"], self.sizes["typical"]
        many = generated(inputs.functions, 200)
        kernel, module, text = Module(call, typical), Module(call, many), small.read_text()
        for ready in (kernel, module):
            ready.open_and_run()

        def edit_and_run() -> None:
            module.edit()
            module.run(include=[])

        yield ["Job", "llc", "mird", "Ratio"]
        jobs = {
            "A small function": (
                self.time(lambda: llc(*SPAN, small)),
                self.time(lambda: call("pipeline.run", text=unseen(text)), repeats=10),
            ),
            "A real kernel again, without its MIR": (
                self.time(lambda: llc(*SPAN, typical)),
                self.time(lambda: kernel.run(include=[]), repeats=10),
            ),
            "One function edited of 200": (
                self.time(lambda: llc(*SPAN, many)),
                self.time(edit_and_run, repeats=10),
            ),
            "A sweep of 8 budgets, beside 8 builds from IR": (
                8 * self.time(lambda: llc(EXAMPLES / "attention.ll")),
                self.time(kernel.query("regalloc.sweep"), kernel.open_and_run),
            ),
        }
        yield from ([job, theirs, ours, f"{theirs / ours:.0f}x"] for job, (theirs, ours) in jobs.items())

    def latency(self) -> Iterator[Row]:
        """Latencies"""
        yield ["What", "ms"]
        with contextlib.closing(Editor(generated(inputs.straight, 1000).read_text())) as editor:
            yield [
                "Diagnostics after an edit in a function of over 5,000 instructions",
                self.time(editor.edit, repeats=5),
            ]
        bare = over_http(self.daemon)
        session = bare("session.create")["session"]
        for name, call in (("bare HTTP", bare), ("the Python client", over_python(self.daemon))):
            yield [
                f"A small call by {name}",
                self.time(partial(call, "module.list", session=session), repeats=50),
            ]
        command = ["node", str(Path(__file__).with_name("client.js")), self.daemon.url, str(50 * self.repeats)]
        printed = subprocess.check_output(command, env={**os.environ, "MIRD_TOKEN": self.daemon.token})
        yield ["A small call by the JavaScript client", float(printed)]

        large = Module(over_python(self.daemon), self.sizes["large"])
        status = Path(f"/proc/{self.daemon.process.pid}/task")

        def until_idle() -> None:
            while any(" R " in (task / "stat").read_text() for task in status.iterdir()):
                time.sleep(0.001)

        def time_out() -> None:
            large.open()
            with contextlib.suppress(mird.MirdError):
                large.run(timeoutMs=10 + next(serial) * 37 % 100)

        yield ["From a deadline until the daemon is idle", self.time(until_idle, time_out, repeats=3)]

    def shapes(self) -> Iterator[Row]:
        """`mird llc` from detect-dead-lanes to prologepilog, at the usual size and a multiple"""
        yield ["Shape", "llc", "mird", "llc, larger", "mird, larger", "mird's growth"]
        for shape, size in inputs.SHAPES.items():
            paths = [generated(shape, size), generated(shape, size * self.growth)]
            tools = [["llc-22"], [MIRD, "llc"]]
            times = [
                self.time(partial(run, *tool, *TARGET, *SPAN, path, "-o", "-")) for path in paths for tool in tools
            ]
            yield [(shape.__doc__ or "").rstrip("."), *times, f"{times[3] / times[1]:.1f}x"]


def main() -> None:
    sections = ["features", "service", "latency", "shapes"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=sections, help=", ".join(sections))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--growth", type=int, default=10, help="how many times larger the large inputs are")
    options = parser.parse_args()
    bench = Bench(options.repeats, options.growth)
    for section in (getattr(bench, name) for name in options.sections):
        print(f"\n{section.__doc__}:\n")
        for index, row in enumerate(section()):
            print(
                "|",
                " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row),
                "|",
                flush=True,
            )
            if index == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
