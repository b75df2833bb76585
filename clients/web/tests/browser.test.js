// The workbench and the self-contained page, in headless Chromium.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { Client } from "../../js/mird.js";
import { example, startDaemon } from "../../js/tests/daemon.js";

const TAG = "</script><img src=x onerror=document.title='run'>";
const HOSTILE = example("saxpy.mir")
  .replace("@saxpy", `@"${TAG}"`)
  .replace(/^name: +saxpy/m, `name: "${TAG}"`);

const daemon = await startDaemon("secret");
const executablePath = process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
after(async () => {
  daemon.stop();
  await browser.close();
});

/** A page that fails the test if a script throws or anything is fetched from elsewhere. */
async function newPage(t) {
  const page = await browser.newPage({ viewport: { width: 1500, height: 900 } });
  const faults = [];
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on(
    "request",
    (request) =>
      request.url().startsWith(daemon.url) || request.url().startsWith("data:") || faults.push(request.url()),
  );
  t.after(() => assert.deepEqual(faults, []));
  return page;
}

async function workbench(t) {
  const page = await newPage(t);
  await page.goto(daemon.url);
  await page.getByText("needs a bearer token").waitFor();
  await page.getByLabel("Token").fill("secret");
  await page.keyboard.press("Tab");
  await page.getByRole("heading", { name: "attn_d64" }).waitFor();
  return page;
}

test("the views are linked, and work from the keyboard", async (t) => {
  const page = await workbench(t);
  const spill = page.locator(".spills tbody tr").nth(2);
  const value = await spill.locator("td").first().textContent();
  await spill.press("Enter");
  assert.match(await page.locator(".spills .account").textContent(), new RegExp(`^${value} .*spills to scratch`));
  await page.locator(".listing .current a.chosen", { hasText: value }).first().waitFor();
  assert.ok(await page.locator(".frame .chosen").count());

  const before = await page.locator(".listing .current").textContent();
  await page.locator(".pressure canvas").press("ArrowRight");
  assert.notEqual(await page.locator(".listing .current").textContent(), before);

  await page.locator(".passes tr", { hasText: "prologepilog" }).press("Enter");
  await page.locator(".diff .added").first().waitFor();
  await page.getByRole("button", { name: "Sweep budgets" }).click();
  await page.locator(".sweep .current").waitFor();
  await page.getByRole("button", { name: "Check" }).click();
  await page.getByText("The allocation is proved").waitFor();
});

test("an edit is run again, an error is shown at its line, and names stay text", async (t) => {
  const page = await workbench(t);
  await page.locator("textarea").fill(HOSTILE);
  await page.getByRole("heading", { name: TAG }).waitFor();
  assert.equal(await page.locator("img").count(), 0);

  await page.locator("textarea").fill("name: f\nbody: |\n  bb.0:\n    S_ENDPMG 0\n");
  await page.locator("#problems button", { hasText: "4:5 error" }).click();
  assert.equal(await page.locator("#marks i").evaluate(({ style }) => style.top), "54px");
  assert.ok(await page.locator("textarea").evaluate((text) => text.value.startsWith("S_ENDPMG", text.selectionStart)));
});

test("a page needs nothing but itself", async (t) => {
  const client = new Client(daemon.url, { token: "secret" });
  const { session } = await client.call("session.create", {});
  await client.call("module.open", { session, name: "m", text: HOSTILE });
  const { run } = await client.run({ session, module: "m", include: [] });
  const page = await newPage(t);
  await page.setContent((await client.call("run.page", { session, run })).html);
  await page.getByRole("heading", { name: TAG }).waitFor();
  assert.equal(await page.title(), `${TAG} · mird`);
  assert.equal(await page.locator("canvas").count(), 2);
});
