// Keeps a worker running the newest launch. A launch cannot be interrupted, but its worker can be replaced.

/** @import { Reply } from "./types.js" */

/** A launch that has run this long is worth a new worker to be rid of. */
const PATIENCE_MS = 150;

export class Runner {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ link: string, since: number } | undefined} */
  #running;
  /** @type {string | undefined} */
  #wanted;
  #timer = 0;

  /**
   * @param {WebAssembly.Module} module
   * @param {string} script the worker's
   * @param {(reply: Reply) => void} onReply hears only of the launch that is still wanted
   */
  constructor(module, script, onReply) {
    this.module = module;
    this.url = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.onReply = onReply;
  }

  /** With no link, it only gives up the launch before. @param {string} [link] */
  want(link) {
    this.#wanted = link;
    clearTimeout(this.#timer);
    if (!this.#running) return this.#send();
    if (this.#running.link === link) return;
    this.#timer = setTimeout(() => this.#replace(), this.#running.since + PATIENCE_MS - performance.now());
  }

  #send() {
    const link = this.#wanted;
    this.#running = link === undefined ? undefined : { link, since: performance.now() };
    if (link !== undefined) (this.#worker ??= this.#hire()).postMessage(link);
  }

  #replace() {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#send();
  }

  #hire() {
    const worker = new Worker(this.url);
    const hear = (/** @type {Reply | { crash: string }} */ reply) => worker === this.#worker && this.#finish(reply);
    worker.onmessage = ({ data }) => hear(data);
    worker.onerror = ({ message }) => hear({ crash: message ?? "the browser would not start a worker" });
    worker.postMessage(this.module);
    return worker;
  }

  /** @param {Reply | { crash: string }} reply */
  #finish(reply) {
    clearTimeout(this.#timer);
    const isWanted = this.#running?.link === this.#wanted;
    if (isWanted) this.#wanted = undefined;
    if ("crash" in reply) this.#replace();
    else this.#send();
    if (!isWanted) return;
    const advice = "It may have run out of memory, so try a smaller size";
    this.onReply("crash" in reply ? { refusal: `the simulator stopped (${reply.crash}). ${advice}` } : reply);
  }
}
