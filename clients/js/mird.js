// A client for mird, over HTTP or WebSocket, for Node and browsers.

/** @import { Diagnostic, ErrorData, Methods, Progress, Run } from "./protocol.js" */

/**
 * @typedef {object} CallOptions
 * @property {AbortSignal} [signal] Stops waiting. The daemon stops too, over HTTP or for `run`.
 */

/**
 * @typedef {object} Message
 * @property {number | null} [id]
 * @property {unknown} [result]
 * @property {{ code?: number, message: string, data?: ErrorData }} [error]
 * @property {{ subscription: number, result: Progress }} [params]
 */

/** A call that the daemon refused. */
export class MirdError extends Error {
  /** @param {NonNullable<Message["error"]>} error */
  constructor({ code, message, data }) {
    super(message);
    this.name = "MirdError";
    /** The JSON-RPC code, or the HTTP status. */
    this.code = code;
    this.kind = data?.kind;
    this.suggestion = data?.suggestion;
    /** @type {Diagnostic[]} */
    this.diagnostics = data?.diagnostics ?? [];
  }
}

/**
 * @param {Message} message
 * @returns {unknown}
 */
function resultOf({ result, error }) {
  if (error) throw new MirdError(error);
  return result;
}

/** One WebSocket, with the answers and notifications that are awaited on it. */
class Socket {
  /** @type {Map<string, (message: Message) => void>} */
  #listeners = new Map();
  #nextId = 1;
  #socket;
  #opened;
  isClosed = false;

  /**
   * @param {string} url
   * @param {string | undefined} token
   */
  constructor(url, token) {
    const bytes = String.fromCharCode(...new TextEncoder().encode(token));
    const encoded = btoa(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    this.#socket = new WebSocket(url, token ? [`mird.bearer.${encoded}`] : []);
    this.#opened = new Promise((resolve) => this.#socket.addEventListener("open", resolve));
    this.#socket.addEventListener("message", ({ data }) => {
      /** @type {Message} */
      const message = JSON.parse(data);
      // An error with no id, as for an oversized request, cannot be matched to one call.
      if (message.id === null) this.#fail(message);
      else this.#listeners.get(message.params ? `run ${message.params.subscription}` : `call ${message.id}`)?.(message);
    });
    for (const event of ["close", "error"]) {
      this.#socket.addEventListener(event, () => this.#fail({ error: { message: `no connection to ${url}` } }));
    }
  }

  /** @param {Message} message */
  #fail(message) {
    if (this.isClosed) return;
    this.isClosed = true;
    for (const listener of [...this.#listeners.values()]) listener(message);
    this.#socket.close();
  }

  /**
   * Sends a request. `answered` runs before any later message is looked at.
   * @param {string} method
   * @param {unknown} params
   * @param {(message: Message) => void} answered
   */
  send(method, params, answered) {
    const id = this.#nextId++;
    this.#listeners.set(`call ${id}`, (message) => {
      this.#listeners.delete(`call ${id}`);
      answered(message);
    });
    void this.#opened.then(
      () => this.isClosed || this.#socket.send(JSON.stringify({ jsonrpc: "2.0", id, method, params })),
    );
  }

  /**
   * @param {unknown} params
   * @param {(message: Message) => void} finished
   * @param {CallOptions & { onProgress?: (progress: Progress) => void }} options
   */
  subscribe(params, finished, { signal, onProgress }) {
    this.send("pipeline.subscribe", params, (accepted) => {
      if (accepted.error) return finished(accepted);
      const key = `run ${accepted.result}`;
      const stop = () => this.#listeners.delete(key) && this.send("pipeline.unsubscribe", [accepted.result], () => {});
      this.#listeners.set(key, (message) => {
        const progress = message.params?.result;
        if (progress && !progress.result && !progress.error) return onProgress?.(progress);
        this.#listeners.delete(key);
        signal?.removeEventListener("abort", stop);
        finished(progress ?? message);
      });
      if (signal?.aborted) stop();
      else signal?.addEventListener("abort", stop);
    });
  }

  close() {
    this.#fail({ error: { message: "the client was closed" } });
  }
}

/**
 * @param {AbortSignal | undefined} signal
 * @param {(settle: (message: Message) => void) => void} start
 * @returns {Promise<Message>}
 */
function abortable(signal, start) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    start((message) => {
      signal?.removeEventListener("abort", abort);
      resolve(message);
    });
  });
}

/** A connection to one daemon. A `ws:` or `wss:` URL uses a WebSocket, and any other HTTP. */
export class Client {
  /** @type {Socket | undefined} */
  #socket;
  #url;
  #token;

  /**
   * @param {string} [url]
   * @param {{ token?: string }} [options]
   */
  constructor(url = "http://127.0.0.1:7411", { token } = {}) {
    this.#url = url;
    this.#token = token;
  }

  /** @returns {Socket} */
  #connected() {
    if (!this.#socket || this.#socket.isClosed)
      this.#socket = new Socket(this.#url.replace(/^http/, "ws"), this.#token);
    return this.#socket;
  }

  /**
   * @param {string} method
   * @param {unknown} params
   * @param {AbortSignal | undefined} signal
   * @returns {Promise<Message>}
   */
  async #post(method, params, signal) {
    const headers = {
      "content-type": "application/json",
      ...(this.#token && { authorization: `Bearer ${this.#token}` }),
    };
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const response = await fetch(this.#url, { method: "POST", headers, body, signal });
    if (response.headers.get("content-type")?.includes("json")) return response.json();
    return { error: { code: response.status, message: (await response.text()).trim() } };
  }

  /**
   * Calls any method.
   * @template {keyof Methods} M
   * @param {M} method
   * @param {Methods[M]["params"]} params
   * @param {CallOptions} [options]
   * @returns {Promise<Methods[M]["result"]>}
   */
  async call(method, params, { signal } = {}) {
    const answer = this.#url.startsWith("ws")
      ? abortable(signal, (settle) => this.#connected().send(method, params, settle))
      : this.#post(method, params, signal);
    return /** @type {Methods[M]["result"]} */ (resultOf(await answer));
  }

  /**
   * `pipeline.run`. With `onProgress`, it goes over a WebSocket whatever the URL, and reports each function.
   * @param {Methods["pipeline.run"]["params"]} params
   * @param {CallOptions & { onProgress?: (progress: Progress) => void }} [options]
   * @returns {Promise<Run>}
   */
  async run(params, options = {}) {
    if (!options.onProgress && !this.#url.startsWith("ws")) return this.call("pipeline.run", params, options);
    const answer = await abortable(options.signal, (settle) => this.#connected().subscribe(params, settle, options));
    return /** @type {Run} */ (resultOf(answer));
  }

  /** Closes the WebSocket, if one is open. A later call opens another. */
  close() {
    this.#socket?.close();
  }
}
