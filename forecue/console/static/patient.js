// What the room knows of the patient: their age and weight, their allergies and their risk.

import { fill, meter, say } from "./live.js";
import { byId, el } from "./page.js";

const form = byId("describe").querySelector("form");

export class Patient {
  constructor(taps, corrections) {
    this.corrections = corrections;
    for (const button of [byId("size"), byId("doubt").lastElementChild]) button.addEventListener("click", () => this.#ask());
    form.addEventListener("change", ({ target }) => {
      if (target.name === "group") form.elements.age.value = form.elements.weight.value = ""; // they were another group's
    });
    form.addEventListener("submit", ({ submitter }) => {
      if (submitter.value !== "set") return;
      const { group, age, per_year, weight } = form.elements;
      const number = (field, per = 1) => (field.value === "" ? null : field.valueAsNumber / per);
      taps.add({ type: "patient_described", patient: { group: group.value, age: number(age, per_year.value), weight: number(weight) } });
    });
  }

  show({ size, ...about }) {
    this.size = size;
    say(byId("size"), `Patient: ${size.text}`);
    byId("doubt").hidden = !size.doubted;
    say(byId("doubt").firstElementChild, `From what was said, the patient may be a ${size.group}. Advice has no doses until you settle it.`);
    byId("patient").hidden = !about.patient && !about.heard_allergies.length;
    fill(byId("patient"), byId("patient").hidden ? [] : [about], (each) => this.#card(each));
  }

  #ask() {
    const { group = "adult", years, kilograms } = this.size ?? {};
    const perYear = years && years < 2 ? 12 : 1;
    const shown = { group, age: years && Number((years * perYear).toFixed(2)), per_year: perYear, weight: kilograms };
    for (const [name, value] of Object.entries(shown)) form.elements[name].value = value ?? "";
    byId("describe").showModal();
  }

  #card({ patient, allergies, heard_allergies, risk, scoring }) {
    const misheard = ({ entry, line }) =>
      el("button", { class: "small", "aria-label": `Misheard: allergy to ${entry}`, onclick: () => this.corrections.change(line) }, "Misheard?");
    return el("div", { class: "stack" },
      el("div", { class: "row spread" }, el("h2", {}, "Patient"), el("span", { class: "muted small" }, patient)),
      allergies.map((each) => allergy("Allergy", each)),
      heard_allergies.map((each) => allergy("Allergy heard", each, misheard(each))),
      scoring && el("p", { class: "muted small" }, "Scoring the risk…"),
      risk?.synthetic && el("span", { class: "badge info" }, "Synthetic model: for demonstration only"),
      risk && el("div", {},
        el("p", {}, risk.text),
        risk.cannot_score && el("p", { class: "muted small" }, risk.cannot_score)),
      risk?.reasons.length > 0 && el("ul", { class: "list reasons", "aria-label": "What raised it" },
        risk.reasons.map(([name, share]) => el("li", {}, el("span", { class: "muted" }, name), meter(share)))));
  }
}

const allergy = (heading, { entry, rules_out }, button) =>
  el("div", { class: `notice small row spread ${rules_out.length ? "bad" : "warn"}` },
    el("p", { class: "grow" }, el("b", {}, `${heading}: ${entry}. `),
      rules_out.length ? `Rules out ${rules_out.join(", ")}.` : "Matches no drug that forecue knows."),
    button);
