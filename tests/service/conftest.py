"""Real daemons, stores and proxies on loopback, each ended by the test that started it."""

import os
import socket
import subprocess
import time
from pathlib import Path

import httpx
import pytest

ROOT = Path(__file__).resolve().parents[2]
MIRD = os.environ.get("MIRD", "mird")
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MIRD_")}


class Refused(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        data = error.get("data")
        self.kind, self.name = (data["kind"], data.get("name")) if isinstance(data, dict) else (error["code"], None)


class Endpoint:
    def __init__(self, url, process=None):
        self.url, self.process = url, process
        self.http = httpx.Client(base_url=url, transport=httpx.HTTPTransport(), timeout=120)

    def __call__(self, method, **params):
        answer = self.http.post("/", json=request(method, **params)).json()
        if "error" in answer:
            raise Refused(answer["error"])
        return answer["result"]

    def refusal(self, method, **params):
        with pytest.raises(Refused) as caught:
            self(method, **params)
        return caught.value

    def session_with(self, text):
        session = self("session.create")["session"]
        self("module.open", session=session, name="m", text=text)
        return session

    def gauge(self, name):
        lines = self.http.get("/metrics").text.splitlines()
        return next(int(line.split()[1]) for line in lines if line.startswith(f"mird_{name} "))


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def example(name):
    return (ROOT / "examples" / name).read_text()


def tiny(number):
    return f"---\nname: f{number}\nbody: |\n  bb.0:\n    S_ENDPGM {number}\n...\n"


def slow(functions=400):
    """A module that keeps every core busy for seconds: many functions, each of which spills all its values."""
    loads = "".join(
        f"    %{n}:vreg_128 = GLOBAL_LOAD_DWORDX4 undef $vgpr0_vgpr1, 0, 0, implicit $exec\n" for n in range(600)
    )
    uses = "".join(f"    S_NOP 0, implicit %{n}\n" for n in range(600)) * 2
    head = "tracksRegLiveness: true\nisSSA: false\nmachineFunctionInfo:\n  stackPtrOffsetReg: '$sgpr32'\n"
    body = f"{head}  scratchRSrcReg: '$sgpr0_sgpr1_sgpr2_sgpr3'\nbody: |\n  bb.0:\n{loads}{uses}    S_ENDPGM 0\n...\n"
    ir = "".join(f"  define void @f{n}() #0 {{ ret void }}\n" for n in range(functions))
    module = f'--- |\n{ir}  attributes #0 = {{ "target-cpu"="gfx900" }}\n...\n'
    return module + "".join(f"---\nname: f{n}\n{body}" for n in range(functions))


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.01)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def spawn():
    started = []

    def spawn(*command, env=(), **options):
        started.append(subprocess.Popen([str(word) for word in command], env=ENVIRONMENT | dict(env), **options))
        return started[-1]

    yield spawn
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def serve(spawn):
    def serve(*flags, env=(("MIRD_LOG", "off"),), **options):
        process = spawn(MIRD, "serve", "--listen", "127.0.0.1:0", *flags, env=env, stdout=subprocess.PIPE, **options)
        return Endpoint(process.stdout.readline().split()[-1].decode(), process)

    return serve


@pytest.fixture
def redis(spawn, tmp_path):
    """Starts the test's Redis, again if need be, and gives its process and URL."""
    port = free_port()

    def start():
        flags = [
            "--bind",
            "127.0.0.1",
            "--port",
            port,
            "--dir",
            tmp_path,
            "--appendonly",
            "yes",
            "--appendfsync",
            "always",
        ]
        process = spawn("redis-server", *flags, stdout=subprocess.DEVNULL)
        wait_until(
            lambda: b"PONG" in subprocess.run(["redis-cli", "-p", str(port), "ping"], capture_output=True).stdout
        )
        return process, f"redis://127.0.0.1:{port}"

    return start
