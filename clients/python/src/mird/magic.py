"""The `%%mir` cell magic."""

from __future__ import annotations

import argparse
import functools
import shlex
import sys
from typing import TYPE_CHECKING

from . import Run, Session, connect, local
from .errors import excerpt

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

PARSER = argparse.ArgumentParser(prog="%%mir", description="Runs passes on the MIR in this cell, and shows the result.")
PARSER.add_argument("name", nargs="?", help="also keep the run in this variable")
PARSER.add_argument("--server", help="the daemon's URL; by default a private one is started")
PARSER.add_argument("--triple")
PARSER.add_argument("--cpu")
PARSER.add_argument("--features")
PARSER.add_argument("-O", dest="opt_level", type=int)
PARSER.add_argument("--passes", type=lambda names: names.split(","))
PARSER.add_argument("--start-before")
PARSER.add_argument("--stop-after")


@functools.cache
def session_at(url: str | None) -> Session:
    return (connect(url) if url else local()).session()


def register(shell: InteractiveShell) -> None:
    def mir(line: str, cell: str) -> Run:
        """Runs passes on the MIR in this cell. `%%mir --help` lists the flags."""
        flags = vars(PARSER.parse_args(shlex.split(line)))
        name, session = flags.pop("name"), session_at(flags.pop("server"))
        target = {key: value for key in ("triple", "cpu", "features") if (value := flags.pop(key))}
        run = session.open(cell, name or "cell", **target).run(ipra=True, **flags)
        for found in run.data["diagnostics"]:
            print(f"{found['severity']}: line {found.get('line', '?')}: {found['message']}", file=sys.stderr)
            print(excerpt(found), file=sys.stderr)
        if name:
            shell.user_ns[name] = run
        return run

    shell.register_magic_function(mir, "cell")
