// The debrief's two dialogs: the export, and a correction of the timeline.

import { byId, clock } from "./page.js";

const correction = byId("correction");
const { concept, at, from_s: from } = correction.querySelector("form").elements;

// An order is confirmed by adding its action; anything else on the timeline is moved.
function correct({ correct: name, from: fromS, status, label }) {
  const listed = fromS !== undefined;
  const moves = listed && status !== "ordered";
  const known = [...concept.options].some((option) => option.value === name);
  if (!known) concept.add(new Option(label, name)); // an action log may name what the pack does not
  concept.value = name;
  concept.closest("label").hidden = listed;
  from.disabled = !listed;
  from.value = fromS ?? "";
  const playedS = document.querySelector("audio")?.currentTime;
  // A confirmation must not come before its order, so that time is rounded up.
  const timeS = listed ? (moves ? Number(fromS) : Math.ceil(fromS)) : playedS;
  at.value = listed || timeS ? clock(timeS) : "";
  byId("correction-title").textContent = listed ? label : "Add an action";
  byId("apply").value = moves ? "move" : "add";
  byId("apply").textContent = moves ? "Move" : listed ? "It was done" : "Add";
  byId("remove").hidden = !listed;
  correction.showModal();
  if (name) at.focus();
}

document.addEventListener("click", ({ target }) => {
  const { dataset } = target.closest("[data-opens], [data-correct]") ?? {};
  if (dataset?.opens) byId(dataset.opens).showModal();
  else if (dataset) correct(dataset);
});
