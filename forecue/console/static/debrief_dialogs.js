// The debrief's dialogs: the export, the scenario's bounds, and a correction of the timeline.

import { byId, clock } from "./page.js";
import { pick } from "./picker.js";

const form = byId("correction").querySelector("form");

/** `from` is the time of a line that is on the timeline. An order is confirmed, and the rest moved. */
function correct({ correct: concept, label, from, line, item, status, dose }) {
  const listed = from !== undefined;
  const action = !listed ? "add" : status === "ordered" ? "confirm" : "move";
  const playedS = document.querySelector("audio")?.currentTime;
  const at = listed ? clock(from) : playedS ? clock(playedS) : "";
  const { amount, unit, route } = JSON.parse(dose ?? "null") ?? {};
  for (const [name, value] of Object.entries({ concept, from_s: from, line, item, at, amount, unit, route })) {
    form.querySelector(`[name=${name}]`).value = value ?? "";
  }
  const dosed = Boolean(amount || route || document.querySelector(`[data-concept="${CSS.escape(concept)}"][data-dosed]`));
  byId("dose").hidden = byId("dose").disabled = !dosed || (listed && !["done", "ordered"].includes(status));
  byId("correction-title").textContent = label;
  byId("apply").value = action;
  byId("apply").textContent = { add: "Add", confirm: "It was done", move: "Save" }[action];
  byId("remove").hidden = !listed;
  byId("correction").showModal();
  form.elements.at.focus();
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("[data-opens], [data-correct]") ?? {};
  if (dataset?.opens) byId(dataset.opens).showModal();
  else if (dataset?.correct) correct(dataset);
  else if (dataset) pick((concept, label) => correct({ correct: concept, label }));
});
