"""What is cached, and that a cached answer is the cold one."""

import random
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import example, tiny

EVERYTHING = ["mir", "resources", "frame", "regalloc", "why"]
EDITS = [
    # In machine functions: a constant, and more registers for a callee to clobber.
    (r"(?<=S_MOV_B32 )\d+$", lambda _, rng: str(rng.randrange(64))),
    (r"^(?=    SI_RETURN)", lambda _, rng: f"    $sgpr{rng.randrange(16, 30)} = S_MOV_B32 0\n"),
    (r"^(?=    SI_RETURN)", lambda _, rng: f"    $vgpr{rng.randrange(33, 40)} = V_MOV_B32_e32 0, implicit $exec\n"),
    # In the IR: whether a callee saves registers, and the budget.
    (r"(?<== )(tail )?call(?= [^@\n]*@_Z)", lambda old, _: "call" if old.startswith("tail") else "tail call"),
    (r"(?<=attributes #\d = \{) ", lambda _, rng: f' "amdgpu-num-vgpr"="{rng.choice([48, 64, 96])}" '),
    # Lines that move every later function, and a function that stops parsing.
    (r"^(?=name:)", lambda *_: "# moved\n"),
    (r"(?<=    )SI_RETURN\b", lambda *_: "SI_RETRUN"),
]


def without_times(run):
    functions = [{k: v for k, v in function.items() if k not in ("cached", "micros")} for function in run["functions"]]
    return run["mir"], run["diagnostics"], functions


def position(text, offset):
    return {"line": text.count("\n", 0, offset) + 1, "column": offset - text.rfind("\n", 0, offset)}


@pytest.mark.parametrize("seed", range(3))
def test_cached_and_cold_answers_never_differ(serve, seed):
    warm, rng, text = serve(), random.Random(seed), example("calls.mir")
    session, reused = warm.session_with(text), 0
    for _ in range(14):
        pattern, replacement = rng.choice([edit for edit in EDITS if re.search(edit[0], text, re.M)])
        match = rng.choice(list(re.finditer(pattern, text, re.M)))
        new = replacement(match[0], rng)
        edit = {"start": position(text, match.start()), "end": position(text, match.end()), "text": new}
        warm("module.edit", session=session, module="m", edits=[edit])
        text = text[: match.start()] + new + text[match.end() :]
        settings = {"ipra": rng.random() < 0.7, "options": rng.choice([{}, {}, {"amdgpuSpillVgprToAgpr": False}])}
        run = warm("pipeline.run", session=session, module="m", include=EVERYTHING, **settings)
        cold = serve()
        assert without_times(run) == without_times(cold("pipeline.run", text=text, include=EVERYTHING, **settings))
        cold.process.kill()
        reused += sum(function["cached"] for function in run["functions"])
    assert reused > 14


def test_an_edit_costs_only_the_function_that_it_touches(serve):
    daemon = serve()
    session = daemon.session_with("".join(map(tiny, range(3))))
    first = daemon("pipeline.run", session=session, module="m")
    edit = {"start": {"line": 11, "column": 14}, "end": {"line": 11, "column": 15}, "text": "7"}
    edited = daemon("module.edit", session=session, module="m", edits=[edit])
    second = daemon("pipeline.run", session=session, module="m")
    for answer in (edited, second):
        assert [function["cached"] for function in answer["functions"]] == [True, False, True]
    assert second["mir"] == first["mir"].replace("S_ENDPGM 1", "S_ENDPGM 7")
    earlier = daemon("run.snapshot", session=session, run=first["run"], function="f1")
    assert earlier["lines"][1]["text"] == "  S_ENDPGM 1"
    assert daemon.refusal("module.edit", session=session, module="m", edits=[edit], version="0").kind == "conflict"

    daemon("module.close", session=session, module="m")
    assert daemon("module.list", session=session) == {"modules": []}
    assert daemon.refusal("frame.layout", session=session, run=first["run"], function="f1").kind == "runExpired"


def test_identical_calls_share_one_computation(serve):
    daemon, text = serve(), example("attention.mir")
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda _: daemon("pipeline.run", text=text, include=[]), range(6)))
    assert sorted(run["functions"][0]["cached"] for run in runs) == [False] + [True] * 5
    assert all(run["passes"] == runs[0]["passes"] for run in runs)
