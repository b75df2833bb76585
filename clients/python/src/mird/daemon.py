"""Starts a private daemon."""

from __future__ import annotations

import os
import secrets
import shutil
import subprocess
import weakref


class Daemon:
    """A `mird serve` on a free loopback port, with a token of its own. It ends with this process at the latest.

    The binary is the one that `MIRD` names, or `mird` on the path.
    """

    def __init__(self, *flags: str) -> None:
        binary = shutil.which(os.environ.get("MIRD", "mird"))
        if binary is None:
            raise FileNotFoundError("no mird binary: install it with cargo, or set MIRD to its path")
        self.token = secrets.token_urlsafe()
        self.process = subprocess.Popen(
            [binary, "serve", "--listen", "127.0.0.1:0", *flags],
            env={"MIRD_LOG": "warn", **os.environ, "MIRD_TOKEN": self.token},
            stdout=subprocess.PIPE,
            text=True,
            # Interrupting a notebook's cell signals its whole process group.
            start_new_session=True,
        )
        self.stop = weakref.finalize(self, _stop, self.process)
        assert self.process.stdout is not None
        with self.process.stdout as output:
            self.url = output.readline().removeprefix("listening on ").strip()
        if not self.url:
            raise RuntimeError(f"mird serve exited with status {self.process.wait()}")


def _stop(process: subprocess.Popen[str]) -> None:
    process.kill()
    process.wait()
