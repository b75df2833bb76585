"""The ways to reach mird, each reduced to one call."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
from collections.abc import Callable
from typing import Any

import mird
from websockets.sync.client import connect

MIRD = os.environ.setdefault("MIRD", "target/release/mird")
Call = Callable[..., Any]


def request(method: str, params: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})


def result(text: str | bytes) -> Any:
    answer = json.loads(text)
    assert "result" in answer, answer
    return answer["result"]


def over_http(daemon: mird.Daemon) -> Call:
    connection = http.client.HTTPConnection(daemon.url.removeprefix("http://"))
    headers = {"content-type": "application/json", "authorization": f"Bearer {daemon.token}"}

    def call(method: str, **params: object) -> Any:
        connection.request("POST", "/", request(method, params).encode(), headers)
        return result(connection.getresponse().read())

    return call


def over_websocket(daemon: mird.Daemon) -> Call:
    headers = {"authorization": f"Bearer {daemon.token}"}
    socket = connect(
        daemon.url.replace("http", "ws"), additional_headers=headers, max_size=None, proxy=None
    ).__enter__()

    def call(method: str, **params: object) -> Any:
        socket.send(request(method, params))
        return result(socket.recv())

    return call


def over_python(daemon: mird.Daemon) -> Call:
    return mird.connect(daemon.url, daemon.token).call


class Editor:
    """As much of an editor as it takes to time `mird lsp` on one document."""

    DOCUMENT = {"uri": "file:///input.mir"}

    def __init__(self, text: str) -> None:
        self.server = subprocess.Popen([MIRD, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.last_line = text[: text.rindex("S_ENDPGM")].count("\n")
        self.ask("initialize", capabilities={})
        self.send({"method": "initialized", "params": {}})
        item = {**self.DOCUMENT, "languageId": "mir", "version": 0, "text": text}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": item}})
        self.receive()

    def send(self, message: dict[str, object]) -> None:
        assert self.server.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self) -> bytes:
        assert self.server.stdout
        length = int(self.server.stdout.readline().split()[1])
        return self.server.stdout.read(2 + length)

    def ask(self, method: str, **params: object) -> Any:
        self.send({"id": 1, "method": method, "params": {"textDocument": self.DOCUMENT, **params}})
        return result(self.receive())

    def edit(self) -> None:
        """Adds an instruction to the last function, and waits for the diagnostics."""
        self.version += 1
        place = {"line": self.last_line, "character": 0}
        change = {"range": {"start": place, "end": place}, "text": "    S_NOP 0\n"}
        params = {"textDocument": {**self.DOCUMENT, "version": self.version}, "contentChanges": [change]}
        self.send({"method": "textDocument/didChange", "params": params})
        assert json.loads(self.receive())["params"]["diagnostics"] == []

    def close(self) -> None:
        self.server.kill()
        self.server.wait()
