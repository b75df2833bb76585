"""The Python client against a real daemon."""

import asyncio
import os
import subprocess
from pathlib import Path

import mird
import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
TINY = "name: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n"
ONE_FOR_ZERO = {"start": {"line": 4, "column": 14}, "end": {"line": 4, "column": 15}, "text": "1"}


@pytest.fixture(scope="module")
def client():
    with mird.local() as client:
        yield client


def test_a_kernel_is_explained_in_tables_and_pictures(client):
    with client.session() as session:
        run = session.open(EXAMPLES / "attention.mir").run(ipra=True)
        spills = run.regalloc().to_pandas()
        assert set(spills["source.file"].dropna()) == {"attention.hip"}
        assert "spills to scratch" in run.why(spills["vreg"][0])["summary"]
        assert run.pressure().to_pandas()["vgprs"].max() > run.resources()["budget"]["vgprs"]
        assert run.frame().to_pandas()["size"].sum() == run.resources()["scratchBytes"]
        assert run.sweep(waves=[2, 4])["smallestWithoutSpills"] == 0
        assert "greedy" in list(run.passes().to_pandas()["name"])
        for shown in (run, run.frame(), run.pressure(), run.regalloc()):
            assert shown._repr_html_().startswith("<iframe sandbox=")
        closed = session.id
    with pytest.raises(mird.MirdError, match="unknown or expired session"):
        client.call("module.list", session=closed)


def test_errors_carry_their_kind_and_diagnostics(client):
    with pytest.raises(mird.MirdError) as caught:
        client.run(TINY, passes=["gredy"])
    assert (caught.value.kind, caught.value.suggestion) == ("unknownPass", "greedy")
    with client.session() as session, pytest.raises(mird.MirdError, match=r"S_ENDPMG 0\n    \^") as caught:
        session.open(TINY.replace("PGM", "PMG")).run().frame()
    assert caught.value.diagnostics[0]["line"] == 4
    with mird.connect(client.url, "wrong") as stranger, pytest.raises(mird.MirdError, match="HTTP 401"):
        stranger.call("server.info")


def test_the_async_client_shares_one_session_between_tasks():
    async def main():
        async with mird.local_async() as client, client.session() as session:
            modules = await asyncio.gather(*(session.open(EXAMPLES / name) for name in ("saxpy.mir", "calls.mir")))
            runs = await asyncio.gather(*(module.run() for module in modules))
            return (await runs[0].resources())["occupancy"], len((await session.call("module.list"))["modules"])

    assert asyncio.run(main()) == (8, 2)


def test_modules_edits_and_runs_come_back_after_a_restart():
    def serve(address):
        command = [os.environ.get("MIRD", "mird"), "serve", "--listen", address, "--log", "off"]
        daemon = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        return daemon, daemon.stdout.readline().split()[-1]

    daemon, url = serve("127.0.0.1:0")
    try:
        with mird.connect(url) as client, client.session() as session:
            module = session.open(TINY)
            module.edit(ONE_FOR_ZERO)
            run, before = module.run(), session.id
            daemon.kill()
            daemon.wait()
            daemon, _ = serve(url.removeprefix("http://"))
            assert run.query("run.snapshot")["lines"][1]["text"].strip() == "S_ENDPGM 1"
            assert session.id != before
    finally:
        daemon.kill()
        daemon.wait()
