// Starts a real daemon for a test file.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

export const MIRD = process.env.MIRD ?? "mird";

export const example = (name) => readFileSync(new URL(`../../../examples/${name}`, import.meta.url), "utf8");

export async function startDaemon(token) {
  const env = { ...process.env, MIRD_TOKEN: token, MIRD_LOG: "off" };
  const child = spawn(MIRD, ["serve", "--listen", "127.0.0.1:0"], { env, stdio: ["ignore", "pipe", "inherit"] });
  const [line] = await once(createInterface(child.stdout), "line");
  return { url: line.replace("listening on ", ""), stop: () => child.kill("SIGKILL") };
}
