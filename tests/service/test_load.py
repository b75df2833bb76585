"""Many clients at once, and mutated input through every pipeline."""

import os
import random
import re
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from conftest import ROOT, Endpoint, Refused, example, tiny

SECONDS = int(os.environ.get("LOAD_SECONDS", 60))
MUTATIONS = int(os.environ.get("MUTATIONS", 10_000))
MIB = 1 << 20


def test_64_clients_get_no_wrong_answer_in_bounded_memory(serve):
    daemon = serve("--max-cache-bytes=32MiB", "--max-held-bytes=64MiB", "--max-request-bytes=2MiB")
    texts = [example(name) for name in ("saxpy.mir", "calls.mir", "attention.mir")]
    expected = [serve()("pipeline.run", text=text)["mir"] for text in texts]
    deadline = time.monotonic() + SECONDS

    def client(seed):
        call, rng, seen = Endpoint(daemon.url), random.Random(seed), Counter()
        while time.monotonic() < deadline:
            kind = rng.choice(["valid", "valid", "session", "malformed", "oversized", "cancelled"])
            choice = rng.choices(range(3), weights=[20, 2, 1])[0]
            # A comment makes the first function new, so the cache keeps turning over.
            text = texts[choice].replace("\nbody:", f"\n# {rng.random()}\nbody:", 1)
            if kind == "valid":
                assert call("pipeline.run", text=text)["mir"] == expected[choice]
            elif kind == "session":
                session = call.session_with(text)
                assert call("pipeline.run", session=session, module="m")["mir"] == expected[choice]
                call("session.close", session=session)
            elif kind == "malformed":
                broken = call.http.post("/", content=text[:999], headers={"content-type": "application/json"})
                assert broken.json()["error"]["code"] == -32700
                assert call("pipeline.run", text=tiny(1).replace("END", "FIN"))["diagnostics"][0]["line"] == 5
            elif kind == "oversized":
                assert call.refusal("pipeline.run", text="#" * 3 * MIB).name == "--max-request-bytes"
            else:
                try:
                    assert call("pipeline.run", text=text, timeoutMs=1)["mir"] == expected[choice]
                except Refused as refusal:
                    assert refusal.kind == "timeout"
            seen[kind] += 1
        return seen

    with ThreadPoolExecutor(64) as pool:
        seen = sum(pool.map(client, range(64)), Counter())
    peak = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) * 1024
    print(f"{dict(seen)}, peak {peak // MIB} MiB")
    assert len(seen) == 5
    assert daemon.gauge("cache_bytes") <= 32 * MIB
    # The cache, the sessions, the requests being read, and the functions being compiled.
    assert peak < (32 + 64 + 64 + 16 * 4 * os.cpu_count()) * MIB


def mutate(text, rng):
    """Changes a line or a word, mostly in a body and mostly so that it still parses."""
    lines = text.split("\n")
    body = [index for index, line in enumerate(lines) if re.match(r" {2,}[^ -].*[%$]", line)] or range(len(lines))
    for _ in range(rng.choice([1, 1, 2, 3])):
        at, other = rng.choice(body if rng.random() < 0.85 else range(len(lines))), lines[rng.choice(body)]
        pattern = rng.choice([r"%\d+", r"%\d+", r"\$\w+", r"(?<= )-?\d+", r"%bb\.\d+", r"\b[A-Z]\w+", r"\w+"])
        words, donors = list(re.finditer(pattern, lines[at])), re.findall(pattern, text)
        if words and rng.random() < 0.7:
            word = rng.choice(words)
            new = rng.choice(donors) if rng.random() < 0.9 else rng.choice(["-1", "0", "4294967296", "", "é"])
            lines[at] = lines[at][: word.start()] + new + lines[at][word.end() :]
        else:
            lines[at] = rng.choice(["", other, f"{lines[at]}\n{other}", lines[at][: rng.randrange(len(lines[at]) + 1)]])
    return "\n".join(lines)


def test_mutated_input_never_panics_or_hangs(serve):
    daemon = serve("--max-run-seconds=60", "--max-cache-bytes=128MiB")
    files = [
        *sorted((ROOT / "clients/cli/tests/mir").glob("*/*.[ml][il]*")),
        *sorted((ROOT / "examples").glob("saxpy*.[ml][il]*")),
    ]
    texts = [file.read_text() for file in files]

    def attempt(seed):
        rng = random.Random(seed)
        choice = rng.randrange(len(texts))
        flags = dict(re.findall(r"-+([\w-]+)=(\S+)", texts[choice].partition("\n")[0]))
        target = {"triple": flags.get("mtriple"), "cpu": flags.get("mcpu"), "features": flags.get("mattr")}
        own = {"passes": flags["run-pass"].split(",")} if "run-pass" in flags else {}
        passes = rng.choice([own, own, {}, {}, {"optLevel": 0}])
        try:
            run = daemon(
                "pipeline.run", text=mutate(texts[choice], rng), target=target, include=["mir", "regalloc"], **passes
            )
        except Refused as refusal:
            return "refused" if refusal.kind == "badInput" else f"{refusal} (seed {seed}, {files[choice].name})"
        bugs = [f["error"] for f in run["functions"] if f.get("isInternalError")]
        if bugs:
            return f"{bugs[0]} (seed {seed}, {files[choice].name})"
        return "refused" if any("error" in function for function in run["functions"]) else "compiled"

    with ThreadPoolExecutor(4) as pool:
        outcomes = Counter(pool.map(attempt, range(MUTATIONS)))
    compiled, refused = outcomes.pop("compiled"), outcomes.pop("refused")
    print(f"{compiled} compiled, {refused} refused", *outcomes, sep="\n")
    assert not outcomes and compiled > MUTATIONS // 10
