"""The llc bridge, with llc 22."""

import base64
import subprocess

from conftest import example


def functions(run):
    return run["mir"][run["mir"].index("\n---\nname:") :]


def test_ir_goes_through_llc_and_on_natively_to_the_same_result(serve):
    daemon, ir = serve("--llc", "llc-22"), example("saxpy.ll")
    mixed = daemon("pipeline.run", text=ir, include=["mir", "resources"])
    engines = [step["engine"] for step in mixed["passes"]]
    assert engines[0] == "llc" and set(engines[1:]) == {"native"}
    whole = daemon("pipeline.run", text=ir, engine="llc", include=["mir", "resources"])
    assert [step["engine"] for step in whole["passes"]] == ["llc"]
    assert functions(mixed) == functions(whole)
    assert mixed["functions"][0]["resources"] == whole["functions"][0]["resources"]
    assert daemon("pipeline.run", text=ir)["passes"] == mixed["passes"]

    bitcode = subprocess.run(["llvm-as-22"], input=ir.encode(), capture_output=True, check=True).stdout
    session = daemon("session.create")["session"]
    daemon("module.open", session=session, name="m", bitcode=base64.b64encode(bitcode).decode())
    assert functions(daemon("pipeline.run", session=session, module="m")) == functions(mixed)


def test_the_bridge_is_off_unless_turned_on(serve):
    daemon, ir = serve(), example("saxpy.ll")
    run = daemon("pipeline.run", text=ir)
    assert [step["name"] for step in run["passes"]] == ["irtranslator"]
    assert "-stop-before=detect-dead-lanes" in run["provenance"]["notes"][0]
    assert daemon.refusal("pipeline.run", text=ir, engine="llc").kind == "unsupported"


def test_only_known_flags_reach_llc_and_its_failure_is_an_error(serve):
    daemon, ir = serve("--llc", "llc-22"), example("saxpy.ll")
    assert daemon.refusal("pipeline.run", text=ir, options={"load": "plugin.so"}).kind == "unknownOption"
    assert daemon.refusal("pipeline.run", text=ir, stopAfter="greedy -o out").kind == "unknownPass"
    assert daemon.refusal("pipeline.run", text=ir, target={"cpu": "gfx942 -o out"}).kind == "unknownTarget"
    unselectable = (
        "define void @f(ptr %p) {\n %r = call i32 @llvm.r600.read.tgid.x()\n store i32 %r, ptr %p\n ret void\n}"
    )
    assert daemon.refusal("pipeline.run", text=unselectable, target={"cpu": "gfx942"}).kind == "bridge"
    assert serve("--llc", "llc-22", "--max-llc-bytes=16MiB").refusal("pipeline.run", text=ir).kind == "bridge"
    assert daemon("pipeline.run", text=ir)["functions"][0]["name"] == "saxpy"
