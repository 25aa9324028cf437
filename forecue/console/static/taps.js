// The instructor's taps. Each is kept, across reloads too, and sent until the server has it.
// Its id makes it count once, however often it arrives.

import { Refusal, newKey, post, sleep } from "./page.js";

const RETRY_MS = 500;
const PATIENCE_MS = 10_000;

export class Taps {
  #sending = null;

  /** `now` returns the session's clock. `report(waiting, refusal)` is told how many taps are held up, and why one was refused. */
  constructor(url, now, report) {
    Object.assign(this, { url, now, report, waiting: JSON.parse(sessionStorage[url] ?? "[]") });
    this.sent();
  }

  add(instruction) {
    this.waiting.push({ id: newKey(), instruction: { time_s: Math.round(this.now() * 1000) / 1000, ...instruction } });
    this.#keep();
    this.sent();
  }

  /** Resolves once none is waiting. */
  sent() {
    return (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
  }

  #keep() {
    sessionStorage[this.url] = JSON.stringify(this.waiting);
  }

  async #send() {
    while (this.waiting.length) {
      let refusal;
      try {
        await post(this.url, this.waiting[0], AbortSignal.timeout(PATIENCE_MS));
      } catch (error) {
        if (!(error instanceof Refusal) || error.status === 401 || error.status >= 500) {
          this.report(this.waiting.length);
          await sleep(RETRY_MS);
          continue;
        }
        refusal = error.message;
      }
      this.waiting.shift();
      this.#keep();
      this.report(0, refusal);
    }
  }
}
