// The workbench: runs what is in the editor whenever it or a setting changes, and shows one function's report.

import { checksView } from "./checks.js";
import { h } from "./dom.js";
import { goTo, part, scrollTo, showProblems, text } from "./editor.js";
import { diffView } from "./listing.js";
import { Client, MirdError } from "./mird.js";
import { report } from "./report.js";
import { sweepView } from "./sweep.js";

/** @import { FunctionRun, Include } from "./protocol.js" */

const TYPING_PAUSE_MS = 200;
/** @type {Include[]} */
const REPORTS = ["regalloc", "why", "pressure", "resources", "frame", "timeline"];

/** @type {(name: string) => HTMLInputElement} */
const input = (name) => part(`input[name=${name}]`, HTMLInputElement);
/** @type {(name: string) => HTMLSelectElement} */
const select = (name) => part(`select[name=${name}]`, HTMLSelectElement);
const [output, status] = [part("main", HTMLElement), part("#status", HTMLElement)];

const client = () => new Client(new URL(".", location.href).href, { token: input("token").value });
/** @type {string | undefined} */
let session;
/** @type {{ session: string, run: string, function: string } | undefined} The function whose report is shown. */
let subject;
let latest = new AbortController();

/**
 * Shows what goes wrong with `work`, unless something newer has taken its place.
 * @param {(signal: AbortSignal) => Promise<void>} work
 */
async function attempt(work) {
  const { signal } = latest;
  status.textContent = "Working…";
  try {
    await work(signal);
    status.textContent = "";
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof MirdError && error.kind === "unknownSession") {
      session = undefined;
      return refresh();
    }
    const placed = error instanceof MirdError ? error.diagnostics : [];
    showProblems(
      placed.length ? placed : [{ severity: "error", message: error instanceof Error ? error.message : `${error}` }],
    );
    status.textContent = "Failed";
  }
}

/**
 * Every line of a paged answer.
 * @template T
 * @param {(page: { offset: number, limit: number }) => Promise<{ total: number, lines: T[] }>} fetchPage
 * @returns {Promise<T[]>}
 */
async function allLines(fetchPage) {
  /** @type {T[]} */
  let lines = [];
  for (let total = 1; lines.length < total;) {
    const page = await fetchPage({ offset: lines.length, limit: 20000 });
    [lines, total] = [lines.concat(page.lines), page.total];
  }
  return lines;
}

/**
 * Adds a view to the report, in place of an earlier one of its kind.
 * @param {HTMLElement} view
 */
function append(view) {
  output.querySelector(`.${view.classList[1]}`)?.remove();
  output.querySelector("footer")?.before(view);
  view.scrollIntoView({ block: "nearest" });
}

/** @param {string} pass */
function showDiff(pass) {
  const about = subject;
  if (!about) return;
  void attempt(async (signal) => {
    append(
      diffView(pass, await allLines((page) => client().call("run.diff", { ...about, pass, ...page }, { signal }))),
    );
  });
}

/**
 * Offers the functions, and keeps the one that was chosen or else takes the one that spills most.
 * @param {FunctionRun[]} functions
 * @returns {string | undefined}
 */
function chooseFunction(functions) {
  const chooser = select("function");
  const [worst] = functions.toSorted((a, b) => (b.resources?.vgprSpills ?? 0) - (a.resources?.vgprSpills ?? 0));
  const name = (functions.find((each) => each.name === chooser.value) ?? worst)?.name;
  chooser.replaceChildren(
    ...functions.map((each) => h("option", { value: each.name, selected: each.name === name }, each.name)),
  );
  return name;
}

/** @param {AbortSignal} signal */
async function compile(signal) {
  const daemon = client();
  if (!session) {
    const { cpus } = await daemon.call("server.info", {});
    part("#cpus", HTMLElement).replaceChildren(...cpus.map((value) => h("option", { value })));
    session ??= (await daemon.call("session.create", {})).session;
  }
  const target = { cpu: input("cpu").value.trim() || undefined };
  const module = await daemon.call("module.open", { session, name: "input", text: text.value, target }, { signal });
  const passes = input("passes").value.match(/[^\s,]+/g) ?? undefined;
  const recipe = { session, module: "input", passes, optLevel: Number(select("level").value), ipra: true };
  const overview = await daemon.run({ ...recipe, include: ["resources"] }, { signal });
  showProblems(overview.diagnostics);
  const [shownBefore, name] = [select("function").value, chooseFunction(overview.functions)];
  if (name === undefined) return output.replaceChildren();
  const run = await daemon.run({ ...recipe, functions: [name], include: REPORTS }, { signal });
  const about = { session, run: run.run ?? "", function: name };
  const [result] = run.functions;
  const listing = result.error
    ? null
    : await allLines((page) => daemon.call("run.snapshot", { ...about, ...page }, { signal }));
  if (name !== shownBefore && document.activeElement !== text) {
    const firstInstruction = listing?.find(({ inputLine }) => inputLine)?.inputLine;
    scrollTo(firstInstruction ?? module.functions.find((each) => each.name === name)?.line ?? 1);
  }
  subject = about;
  const { scrollTop } = output;
  output.replaceChildren(
    report(
      { function: result, passes: run.passes, provenance: run.provenance, listing },
      { showDiff, showInput: goTo },
    ),
  );
  output.scrollTop = scrollTop;
  output.classList.remove("stale");
}

/** @param {number} [pause] Milliseconds to wait for a newer change. */
function refresh(pause = 0) {
  latest.abort();
  const { signal } = (latest = new AbortController());
  output.classList.add("stale");
  setTimeout(() => signal.aborted || attempt(compile), pause);
}

/**
 * @param {Promise<string>} content
 * @param {string} [example]
 */
async function load(content, example = "") {
  text.value = await content;
  select("example").value = example;
  refresh();
}

function loadExample() {
  const name = select("example").value;
  void load(name ? fetch(name).then((response) => response.text()) : Promise.resolve(""), name);
}

text.oninput = () => refresh(TYPING_PAUSE_MS);
for (const control of [input("cpu"), input("passes"), input("token"), select("level"), select("function")]) {
  control.onchange = () => refresh();
}
select("example").onchange = loadExample;
select("theme").onchange = () => void (document.documentElement.style.colorScheme = select("theme").value);
part("form", HTMLFormElement).onsubmit = (event) => event.preventDefault();
part("[name=open]", HTMLButtonElement).onclick = () => input("file").click();
input("file").onchange = () => [...(input("file").files ?? [])].forEach((file) => load(file.text()));
part("[name=sweep]", HTMLButtonElement).onclick = () => {
  const about = subject;
  if (about)
    void attempt(async (signal) => append(sweepView(await client().call("regalloc.sweep", about, { signal }))));
};
part("[name=check]", HTMLButtonElement).onclick = () => {
  const about = subject;
  if (!about) return;
  void attempt(async (signal) =>
    append(checksView((await client().call("run.check", about, { signal })).functions[0])),
  );
};
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  void load(file.text());
};
window.onpagehide = () => {
  if (session)
    client()
      .call("session.close", { session })
      .catch(() => {});
};
loadExample();
