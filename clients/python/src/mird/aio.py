"""The asyncio client. protocol/generate.py derives the blocking one from it."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any, Self, Unpack

import httpx

from . import types, wire
from .daemon import Daemon
from .errors import MirdError
from .report import Report, framed

CONNECT_RETRIES = 5
"""With the pauses between them, these outlast a restart of several seconds."""


class AsyncClient:
    """A connection to one daemon, or to replicas behind one URL."""

    def __init__(self, url: str, token: str | None = None, daemon: Daemon | None = None) -> None:
        token = token or os.environ.get("MIRD_TOKEN")
        self.url = url
        self._daemon = daemon
        self._headers = {"authorization": f"Bearer {token}"} if token else {}
        transport = httpx.AsyncHTTPTransport(retries=CONNECT_RETRIES)
        self._http = httpx.AsyncClient(
            headers=self._headers, transport=transport, timeout=httpx.Timeout(None, connect=10)
        )

    async def call(self, method: str, /, **params: object) -> Any:
        """Calls any method. Parameter names may be in snake_case."""
        message = wire.request(method, params)
        try:
            response = await self._http.post(self.url, json=message)
        except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
            # The daemon went away under a kept connection. Calls can be repeated: an edit names its version.
            response = await self._http.post(self.url, json=message)
        return wire.result(response)

    async def run(
        self, text: str, target: types.Target | None = None, **options: Unpack[types.RunOptions]
    ) -> types.Run:
        """Runs passes outside any session. Ask for reports with `include`."""
        answer: types.Run = await self.call("pipeline.run", text=text, target=target, **options)
        return answer

    def session(self) -> AsyncSession:
        """A session, which the daemon learns of on first use."""
        return AsyncSession(self)

    def _page(self, **params: object) -> str:
        """A notebook asks for a display without awaiting it, so this always blocks."""
        message = wire.request("run.page", params)
        with httpx.Client(headers=self._headers, transport=httpx.HTTPTransport(), timeout=None) as http:
            return str(wire.result(http.post(self.url, json=message))["html"])

    async def close(self) -> None:
        await self._http.aclose()
        if self._daemon:
            self._daemon.stop()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncSession:
    """Named modules and their runs. If the daemon forgets the session, its modules are opened again."""

    def __init__(self, client: AsyncClient) -> None:
        self.client = client
        self.id: str | None = None
        self._histories: dict[str, list[tuple[str, dict[str, object]]]] = {}
        """The calls that made each module what it is."""

    async def call(self, method: str, /, **params: object) -> Any:
        """Calls any method that takes a session."""
        if self.id is not None:
            try:
                return await self.client.call(method, session=self.id, **params)
            except MirdError as error:
                if error.kind != "unknownSession":
                    raise
        await self._restore()
        return await self.client.call(method, session=self.id, **params)

    async def _restore(self) -> None:
        lost = self.id
        session = (await self.client.call("session.create"))["session"]
        for method, params in [call for history in self._histories.values() for call in history]:
            await self.client.call(method, session=session, **params)
        if self.id == lost:
            self.id = session
        else:
            # Another task got there first, and may have used its session already.
            await self.client.call("session.close", session=session)

    async def open(self, source: str | Path, name: str | None = None, **target: Unpack[types.Target]) -> AsyncModule:
        """Opens MIR or LLVM IR, from a string or a `Path`. The same name again replaces the module."""
        name = name or (str(source) if isinstance(source, Path) else "module")
        text = source.read_text(encoding="utf-8") if isinstance(source, Path) else source
        params: dict[str, object] = {"name": name, "text": text, "target": target}
        module = AsyncModule(self, await self.call("module.open", **params))
        self._histories[name] = [("module.open", params)]
        return module

    async def close(self) -> None:
        session, self.id = self.id, None
        self._histories.clear()
        if session is not None:
            # A session that cannot be closed is gone already, or will expire.
            with contextlib.suppress(MirdError, httpx.TransportError):
                await self.client.call("session.close", session=session)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class AsyncModule:
    """An open module. `data` has its functions and diagnostics."""

    def __init__(self, session: AsyncSession, data: types.Module) -> None:
        self.session = session
        self.data = data
        self.name = data["module"]

    async def edit(self, *edits: types.TextEdit) -> None:
        """Replaces ranges of the text. Only the functions that they touch are compiled again."""
        params: dict[str, object] = {"module": self.name, "edits": edits, "version": self.data["version"]}
        self.data = await self.session.call("module.edit", **params)
        self.session._histories[self.name].append(("module.edit", params))

    async def run(self, **options: Unpack[types.RunOptions]) -> AsyncRun:
        """Runs passes. With none named, the start is chosen from the input."""
        return AsyncRun(self, options, await self.session.call("pipeline.run", module=self.name, **options))

    async def close(self) -> None:
        await self.session.call("module.close", module=self.name)
        del self.session._histories[self.name]


class AsyncRun:
    """The result of a run, and the questions that it answers. `function` may be left out if there is only one."""

    def __init__(self, module: AsyncModule, options: types.RunOptions, data: types.Run) -> None:
        self.module = module
        self.data = data
        self.id = data["run"]
        self.mir = data.get("mir")
        self._options = options

    async def _call(self, method: str, runs: list[AsyncRun], **params: object) -> Any:
        """Calls a method, and makes the runs that it is about again if they have expired."""
        session = self.module.session
        try:
            return await session.call(method, **params)
        except MirdError as error:
            if error.kind != "runExpired":
                raise
        for run in runs:
            await session.call("pipeline.run", **{**run._options, "module": run.module.name, "include": []})
        return await session.call(method, **params)

    def _function(self, given: str | None) -> str:
        names = [function["name"] for function in self.data["functions"]]
        if given is None and len(names) != 1:
            raise ValueError(f"say which function: {', '.join(names)}")
        return given or names[0]

    async def query(self, method: str, function: str | None = None, /, **params: object) -> Any:
        """Calls any method that is about one function of this run."""
        return await self._call(method, [self], run=self.id, function=self._function(function), **params)

    def _page(self, function: str | None, views: list[str] | None, **params: object) -> str:
        session = self.module.session
        return session.client._page(session=session.id, run=self.id, function=function, views=views, **params)

    def _report(
        self, data: Any, table: str | list[str], function: str | None, view: str, **params: object
    ) -> Report[Any]:
        return Report(data, table, lambda: self._page(self._function(function), [view], **params))

    async def regalloc(self, function: str | None = None) -> Report[types.AllocationAnswer]:
        """Which values spill and at what cost, and where every value is."""
        return self._report(await self.query("regalloc.query", function), "spills", function, "spills")

    async def pressure(self, function: str | None = None, after: str | None = None) -> Report[types.PressureAnswer]:
        """Register pressure, before allocation or `after` a pass."""
        data = await self.query("pressure.query", function, after=after)
        return self._report(data, ["sgprs", "vgprs", "agprs"], function, "pressure", after=after)

    async def frame(self, function: str | None = None) -> Report[types.FrameLayoutAnswer]:
        """Every byte of the frame."""
        return self._report(await self.query("frame.layout", function), "objects", function, "frame")

    async def timeline(self, function: str | None = None) -> Report[types.TimelineAnswer]:
        """The function's size, pressure and spill code after each pass."""
        return self._report(await self.query("run.timeline", function), "stages", function, "passes")

    async def sweep(
        self,
        function: str | None = None,
        *,
        waves: list[int] | None = None,
        vgprs: list[int] | None = None,
        strategies: list[str] | None = None,
    ) -> Report[types.SweepAnswer]:
        """The function under a range of register budgets."""
        settings = {"waves": waves, "vgprs": vgprs, "strategies": strategies}
        data = await self.query("regalloc.sweep", function, **settings)
        return self._report(data, "points", function, "sweep", **settings)

    async def resources(self, function: str | None = None) -> types.ResourcesAnswer:
        """Registers, scratch, LDS and occupancy, with callees counted."""
        answer: types.ResourcesAnswer = await self.query("resources.query", function)
        return answer

    async def why(self, value: str, function: str | None = None) -> types.HistoryAnswer:
        """What the allocator did with one value, such as `%12`."""
        answer: types.HistoryAnswer = await self.query("regalloc.explain", function, value=value)
        return answer

    async def compare(self, other: AsyncRun) -> types.Comparison:
        """What changed from this run to another of the same session."""
        answer: types.Comparison = await self._call("run.compare", [self, other], before=self.id, after=other.id)
        return answer

    def passes(self) -> Report[types.Run]:
        """Each pass's time."""
        return Report(self.data, "passes", lambda: self._page(None, ["passes"]))

    def _repr_html_(self) -> str:
        return framed(self._page(None, None))
