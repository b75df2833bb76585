import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Client } from "../mird.js";
import { example, startDaemon } from "./daemon.js";

const token = "a token?>>";
const daemon = await startDaemon(token);
after(daemon.stop);

for (const scheme of ["http", "ws"]) {
  const connect = (t, given = token) => {
    const client = new Client(daemon.url.replace("http", scheme), { token: given });
    t.after(() => client.close());
    return client;
  };

  test(`${scheme}: a run reports progress and answers queries`, async (t) => {
    const client = connect(t);
    const { session } = await client.call("session.create", {});
    const module = await client.call("module.open", { session, name: "m", text: example("calls.mir") });
    const seen = [];
    const run = await client.run({ session, module: "m" }, { onProgress: (progress) => seen.push(progress.function) });
    assert.deepEqual(seen.sort(), module.functions.map(({ name }) => name).sort());
    const resources = await client.call("resources.query", { session, run: run.run, function: "markov" });
    assert.equal(resources.isEntry, true);
  });

  test(`${scheme}: errors are typed`, async (t) => {
    const run = connect(t).run({ text: example("saxpy.mir"), passes: ["gredy"] });
    await assert.rejects(run, { name: "MirdError", kind: "unknownPass", suggestion: "greedy" });
    await assert.rejects(connect(t, "wrong").call("server.info", {}), { name: "MirdError" });
  });

  test(`${scheme}: an aborted run rejects, and the client goes on`, async (t) => {
    const [client, controller] = [connect(t), new AbortController()];
    const run = client.run({ text: example("attention.mir") }, { signal: controller.signal });
    controller.abort();
    await assert.rejects(run, { name: "AbortError" });
    assert.ok((await client.call("server.info", {})).passes.includes("greedy"));
  });
}
