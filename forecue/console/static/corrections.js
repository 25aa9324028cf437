// The second tap of a correction: the dialogs that add, undo and retime an action.

import { clock, el, modal } from "./page.js";
import { pick } from "./picker.js";

const SHIFTS_S = [-60, -30, -10, -5, 5, 10, 30];
const AGO_S = [10, 30, 60];

const rounded = (seconds) => Math.round(Math.max(0, seconds) * 1000) / 1000;

export class Corrections {
  /** `now` returns the session's clock. */
  constructor(taps, now) {
    Object.assign(this, { taps, now });
  }

  /** An action is timed from the first tap, and not from when its button was found. */
  pick() {
    const to_s = rounded(this.now());
    pick((concept) => this.#send({ concept, to_s }));
  }

  /** `item` is its place in the checklist. Ticked twice, it counts once. */
  tick(item, concept, label) {
    const now = this.now();
    const at = (ago) => ({ concept, item, to_s: rounded(now - ago) });
    this.#ask(label, "It has not been heard. When was it done?", (button) => [
      button("Just now", at(0), "primary"),
      el("div", { class: "steps" }, AGO_S.filter((ago) => ago <= now).map((ago) => button(`${ago} s ago`, at(ago)))),
    ]);
  }

  change({ concept, label, time_s, status, evidence, remark, line: id }) {
    const now = this.now();
    const line = { concept, from_s: time_s, line: id };
    const confirmed = (to_s) => ({ ...line, to_s, intent: "confirm" });
    if (remark === "Unsure") {
      return this.#ask(`${label} at ${clock(time_s)}?`, evidence, (button) =>
        [button("Yes, it happened", confirmed(time_s), "primary"), button("No, it did not", line, "bad")]);
    }
    if (remark) {
      return this.#ask(`${remark}: ${label}`, evidence, (button) => [button("Undo: it was misheard", line, "bad")]);
    }
    const shifts = SHIFTS_S.filter((by) => time_s + by >= 0 && time_s + by <= now);
    const shift = (by) => [`${by < 0 ? "−" : "+"}${Math.abs(by)} s`, { ...line, to_s: rounded(time_s + by) }];
    this.#ask(`${label} at ${clock(time_s)}`, evidence, (button) =>
      status === "ordered"
        ? [button("It was just done", confirmed(rounded(now)), "primary"), button("Undo the order", line, "bad")]
        : [
            el("div", { class: "steps", role: "group", "aria-label": "Move it" },
              shifts.map((by) => button(...shift(by))), button("Now", { ...line, to_s: rounded(now) })),
            button("Undo: it did not happen", line, "bad"),
          ]);
  }

  #ask(heading, note, choices) {
    const button = (text, correction, kind) =>
      el("button", { class: kind, onclick: () => { dialog.close(); this.#send(correction); } }, text);
    const dialog = modal(heading, el("p", { class: "muted" }, note), choices(button),
      el("button", { class: "quiet", onclick: () => dialog.close() }, "Cancel"));
  }

  #send(correction) {
    this.taps.add({ type: "action_corrected", ...correction });
  }
}
