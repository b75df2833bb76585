"""Limits, stopping work, shutting down, and what is logged."""

import json
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import example, request, slow, tiny, wait_until
from websockets.sync.client import connect


def test_each_limit_is_named(serve):
    daemon = serve(
        *("--max-request-bytes=64KiB", "--max-module-bytes=4KiB", "--max-held-bytes=6KiB", "--max-batch=2"),
        *("--max-nesting=4", "--max-sessions=1", "--max-modules=3", "--max-runs=1"),
    )
    session = daemon.session_with(tiny(0) + "#" * 3500)

    def opening(name, padding):
        return daemon.refusal("module.open", session=session, name=name, text=tiny(1) + "#" * padding).name

    assert daemon.refusal("session.create").name == "--max-sessions"
    assert opening("large", 5000) == "--max-module-bytes"
    assert opening("large", 70_000) == "--max-request-bytes"
    assert opening("second", 3500) == "--max-held-bytes"
    for name in "ab":
        daemon("module.open", session=session, name=name, text=tiny(1))
    assert opening("fourth", 0) == "--max-modules"
    for depth in (5, 200):
        assert daemon.refusal("pipeline.run", options=json.loads("[" * depth + "]" * depth)).name == "--max-nesting"
    assert "batch" in daemon.http.post("/", json=[request("server.info")] * 3).json()["error"]["message"]

    old, _ = (daemon("pipeline.run", session=session, module=name)["run"] for name in "ma")
    assert daemon.refusal("frame.layout", session=session, run=old, function="f0").kind == "runExpired"
    assert [module["module"] for module in daemon("module.list", session=session)["modules"]] == ["a", "b", "m"]


def test_an_idle_session_expires(serve):
    daemon = serve("--max-idle-seconds=1")
    session = daemon("session.create")["session"]
    time.sleep(1.2)
    assert daemon.refusal("module.list", session=session).kind == "unknownSession"


@pytest.fixture
def long_run(serve):
    """A daemon that takes one call at a time, and the parameters of a run that takes long."""
    daemon = serve("--max-queue=1")
    return daemon, {"session": daemon.session_with(slow()), "module": "m", "include": []}


def assert_stopped_early(daemon, params):
    wait_until(lambda: daemon.gauge("queued_calls") == daemon.gauge("busy_threads") == 0)
    last = daemon("pipeline.run", **params, functions=["f399"])
    assert not last["functions"][0]["cached"] and "error" not in last["functions"][0]


def test_a_deadline_stops_the_work(long_run):
    daemon, params = long_run
    assert daemon.refusal("pipeline.run", **params, timeoutMs=30).kind == "timeout"
    assert_stopped_early(daemon, params)


def test_a_job_is_cancelled_by_name_through_a_full_queue(long_run):
    daemon, params = long_run
    with ThreadPoolExecutor() as pool:
        running = pool.submit(daemon.refusal, "pipeline.run", **params, job="long")
        wait_until(lambda: daemon.gauge("busy_threads"))
        assert daemon.refusal("session.create").name == "--max-queue"
        assert daemon("pipeline.cancel", job="long") == {"cancelled": False}
        assert daemon("pipeline.cancel", session=params["session"], job="long") == {"cancelled": True}
        assert running.result().kind == "cancelled"
    assert_stopped_early(daemon, params)


def test_a_closed_connection_stops_the_work(long_run):
    daemon, params = long_run
    body = json.dumps(request("pipeline.run", **params))
    with socket.create_connection(("127.0.0.1", daemon.http.base_url.port)) as plain:
        head = f"POST / HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\ncontent-length: {len(body)}"
        plain.sendall(f"{head}\r\n\r\n{body}".encode())
        wait_until(lambda: daemon.gauge("busy_threads"))
    wait_until(lambda: daemon.gauge("queued_calls") == 0)
    for method in ("pipeline.run", "pipeline.subscribe"):
        with connect(daemon.url.replace("http", "ws"), proxy=None) as websocket:
            websocket.send(json.dumps(request(method, **params)))
            wait_until(lambda: daemon.gauge("queued_calls"))
        wait_until(lambda: daemon.gauge("queued_calls") == 0)
    assert_stopped_early(daemon, params)


def test_short_calls_overtake_a_long_one_which_outlives_sigterm(serve):
    daemon = serve()
    session = daemon.session_with(slow(200))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(daemon, "pipeline.run", session=session, module="m", include=[])
        wait_until(lambda: daemon.gauge("busy_threads"))
        assert "S_ENDPGM 5" in daemon("pipeline.run", text=tiny(5))["mir"]
        assert daemon.http.get("/healthz").status_code == 200
        assert not running.done()
        daemon.process.send_signal(signal.SIGTERM)
        assert len(running.result()["functions"]) == 200
    assert daemon.process.wait(60) == 0


def test_answers_are_compressed_on_request(serve):
    daemon, call = serve(), request("pipeline.run", text=example("saxpy.mir"))
    for encoding, expected in (("gzip", "gzip"), ("identity", None)):
        response = daemon.http.post("/", json=call, headers={"accept-encoding": encoding})
        assert response.headers.get("content-encoding") == expected and "saxpy" in response.json()["result"]["mir"]


def test_logs_have_calls_and_passes_but_no_secrets(serve):
    daemon = serve("--log=trace", "--log-json", env={"MIRD_TOKEN": "hidden-token"}, stderr=subprocess.PIPE)
    daemon.http.headers["authorization"] = "Bearer hidden-token"
    session = daemon.session_with(example("saxpy.mir"))
    daemon("pipeline.run", session=session, module="m")
    daemon.refusal("pipeline.run", text="define saxpy")
    daemon.process.terminate()
    log = daemon.process.stderr.read().decode()
    spans = [json.loads(line).get("span", {}) for line in log.splitlines()]
    assert {"method": "pipeline.run", "name": "request"} in spans and {"pass": "greedy", "name": "pass"} in spans
    assert not any(secret in log for secret in ("hidden-token", "saxpy", session))
