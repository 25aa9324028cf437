// The second tap of a correction: the dialogs that add, undo and retime an action.

import { byId, clock, el, modal } from "./page.js";

const SHIFTS_S = [-60, -30, -10, -5, 5, 10, 30];
const AGO_S = [10, 30, 60];

const rounded = (seconds) => Math.round(Math.max(0, seconds) * 1000) / 1000;

export class Corrections {
  /** `now` returns the session's clock. */
  constructor(taps, now) {
    Object.assign(this, { taps, now });
    const picker = byId("picker");
    picker.addEventListener("click", ({ target }) => {
      if (!target.dataset.concept) return;
      picker.close();
      this.#send({ concept: target.dataset.concept, to_s: this.pickedAt });
    });
    byId("find").addEventListener("input", narrow);
    byId("find").addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !event.target.value.trim()) return;
      event.preventDefault();
      bestMatch()?.click();
    });
  }

  /** An action is timed from the first tap, and not from when its button was found. */
  pick() {
    this.pickedAt = rounded(this.now());
    byId("find").value = "";
    narrow();
    byId("picker").showModal();
    if (matchMedia("(pointer: fine)").matches) byId("find").focus(); // no keyboard over a tablet's list
  }

  add(concept, label) {
    const now = this.now();
    const at = (ago) => ({ concept, to_s: rounded(now - ago) });
    this.#ask(label, "It has not been heard. When was it done?", (button) => [
      button("Just now", at(0), "primary"),
      el("div", { class: "steps" }, AGO_S.filter((ago) => ago <= now).map((ago) => button(`${ago} s ago`, at(ago)))),
    ]);
  }

  change({ concept, label, time_s, status, evidence, remark }) {
    const now = this.now();
    const line = { concept, from_s: time_s };
    if (remark) {
      return this.#ask(`${remark}: ${label}`, evidence, (button) => [button("Undo: it was misheard", line, "bad")]);
    }
    const shifts = SHIFTS_S.filter((by) => time_s + by >= 0 && time_s + by <= now);
    const shift = (by) => [`${by < 0 ? "−" : "+"}${Math.abs(by)} s`, { ...line, to_s: rounded(time_s + by) }];
    this.#ask(`${label} at ${clock(time_s)}`, evidence, (button) =>
      status === "ordered"
        ? [button("It was just done", { concept, to_s: rounded(now) }, "primary"), button("Undo the order", line, "bad")]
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

const typed = () => byId("find").value.trim().toLowerCase();

/** "Shockable" must not become "Non-shockable rhythm", which is listed first. */
function bestMatch() {
  const found = [...byId("picker").querySelectorAll("[data-concept]:not([hidden])")];
  const names = (button) => [button.textContent.toLowerCase(), button.dataset.concept];
  const where = (fits) => found.find((button) => names(button).some(fits));
  return where((name) => name === typed()) ?? where((name) => name.startsWith(typed())) ?? found[0];
}

function narrow() {
  const wanted = typed();
  for (const group of byId("picker").querySelectorAll(".group")) {
    const buttons = [...group.querySelectorAll("button")];
    for (const button of buttons) {
      const names = `${button.textContent} ${button.dataset.concept}`.toLowerCase();
      button.hidden = wanted ? !names.includes(wanted) : "rare" in button.dataset;
    }
    group.hidden = buttons.every((button) => button.hidden);
  }
}
