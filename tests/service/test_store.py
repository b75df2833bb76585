"""Stores that outlive a daemon, and replicas that share one."""

import itertools
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from conftest import ROOT, Endpoint, Refused, example, free_port, is_listening, tiny, wait_until


@pytest.mark.parametrize("kind", ["folder", "redis"])
def test_another_daemon_has_the_session_its_runs_and_their_results(serve, redis, tmp_path, kind):
    store = tmp_path if kind == "folder" else redis()[1]
    first = serve("--store", store, "--max-sessions=1")
    session = first.session_with(example("saxpy.mir"))
    run = first("pipeline.run", session=session, module="m")
    first.process.kill()

    second = serve("--store", store, "--max-sessions=1")
    assert second("resources.query", session=session, run=run["run"], function="saxpy")["occupancy"] == 8
    again = second("pipeline.run", session=session, module="m")
    assert (again["mir"], again["passes"], again["functions"][0]["cached"]) == (run["mir"], run["passes"], True)
    assert second.refusal("session.create").name == "--max-sessions"
    second("session.close", session=session)
    assert second.refusal("module.list", session=session).kind == "unknownSession"


def test_a_session_of_format_1_opens(serve, tmp_path):
    shutil.copytree(ROOT / "tests/service/format-1", tmp_path / "sessions", copy_function=shutil.copy)
    [session] = (folder.name for folder in (tmp_path / "sessions").iterdir())
    daemon = serve("--store", tmp_path)
    assert "S_ENDPGM 7" in daemon("pipeline.run", session=session, module="m")["mir"]
    stored = daemon("run.snapshot", session=session, run="d8c1ff2284a9c9cd36bbdc7cb319aebc", function="f7")
    assert stored["after"] == "machineverifier"


def test_a_damaged_record_is_never_served(serve, tmp_path):
    first = serve("--store", tmp_path)
    session = first.session_with(tiny(7))
    good = first("pipeline.run", session=session, module="m")["mir"]

    def damage(pattern):
        for record in tmp_path.glob(pattern):
            record.write_bytes(record.read_bytes().replace(b"S_ENDPGM 7", b"S_ENDPGM 8"))
        return serve("--store", tmp_path)

    again = damage("results/*")("pipeline.run", session=session, module="m")
    assert (again["mir"], again["functions"][0]["cached"]) == (good, False)
    assert damage("sessions/*/*").refusal("pipeline.run", session=session, module="m").kind == "store"


def test_while_the_store_is_down_work_is_recomputed_and_writes_fail(serve, redis):
    process, url = redis()
    daemon = serve("--store", url)
    session = daemon.session_with(tiny(1))
    process.kill()
    process.wait()
    assert "S_ENDPGM 2" in daemon("pipeline.run", text=tiny(2))["mir"]
    assert daemon.refusal("module.open", session=session, name="lost", text=tiny(3)).kind == "store"

    redis()
    wait_until(lambda: "mird_sessions 1" in daemon.http.get("/metrics").text)
    assert [module["module"] for module in daemon("module.list", session=session)["modules"]] == ["m"]


def test_replicas_lose_nothing_when_one_is_killed_under_load(serve, redis, spawn):
    url, port = redis()[1], free_port()
    replicas = [serve("--store", url) for _ in range(3)]
    names = ("MIRD_ONE", "MIRD_TWO", "MIRD_THREE")
    addresses = {name: replica.url.removeprefix("http://") for name, replica in zip(names, replicas, strict=True)}
    spawn("haproxy", "-q", "-db", "-f", ROOT / "deploy/haproxy.cfg", env=addresses | {"MIRD_BIND": f"127.0.0.1:{port}"})
    wait_until(lambda: is_listening(port))
    proxy = Endpoint(f"http://127.0.0.1:{port}")
    sessions = [proxy("session.create")["session"] for _ in range(2)]
    numbers, acknowledged, halfway = itertools.count(), [], threading.Event()

    def client(session):
        for number in itertools.islice(numbers, 40):
            try:
                proxy("module.open", session=session, name=str(number), text=tiny(number))
                acknowledged.append((session, number))
                assert f"S_ENDPGM {number}\n" in proxy("pipeline.run", session=session, module=str(number))["mir"]
            except (httpx.TransportError, ValueError):
                assert halfway.is_set(), "only a call on the killed replica may go unanswered"
            except Refused as refusal:
                raise AssertionError(refusal) from None

    with ThreadPoolExecutor(8) as pool:
        clients = [pool.submit(client, session) for session in sessions * 4]
        wait_until(lambda: len(acknowledged) > 100 or any(each.done() for each in clients))
        halfway.set()
        replicas[0].process.kill()
        for each in clients:
            each.result()
    assert len(acknowledged) > 290
    for session, number in acknowledged:
        assert f"S_ENDPGM {number}\n" in proxy("pipeline.run", session=session, module=str(number))["mir"]
