"""A client for mird, which runs and explains LLVM's AMDGPU register allocation."""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import types
from .aio import AsyncClient, AsyncModule, AsyncRun, AsyncSession
from .blocking import Client, Module, Run, Session
from .daemon import Daemon
from .errors import MirdError
from .report import Report

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__all__ = [
    "AsyncClient",
    "AsyncModule",
    "AsyncRun",
    "AsyncSession",
    "Client",
    "Daemon",
    "MirdError",
    "Module",
    "Report",
    "Run",
    "Session",
    "connect",
    "connect_async",
    "local",
    "local_async",
    "types",
]

DEFAULT_URL = "http://127.0.0.1:7411"


def connect(url: str = DEFAULT_URL, token: str | None = None) -> Client:
    """A client of the daemon at `url`. The token defaults to `MIRD_TOKEN`."""
    return Client(url, token)


def connect_async(url: str = DEFAULT_URL, token: str | None = None) -> AsyncClient:
    """As `connect`, for asyncio."""
    return AsyncClient(url, token)


def local(*flags: str) -> Client:
    """Starts a daemon with these flags of `mird serve`, and returns a client that stops it when closed."""
    daemon = Daemon(*flags)
    return Client(daemon.url, daemon.token, daemon)


def local_async(*flags: str) -> AsyncClient:
    """As `local`, for asyncio."""
    daemon = Daemon(*flags)
    return AsyncClient(daemon.url, daemon.token, daemon)


def load_ipython_extension(shell: InteractiveShell) -> None:
    """Adds the `%%mir` magic, on `%load_ext mird`."""
    from .magic import register

    register(shell)
