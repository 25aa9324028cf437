// Counts what is left to grade, and keeps a half-filled sheet from being left by accident.

import { byId } from "./page.js";

const sheet = byId("sheet");
const scales = [...sheet.querySelectorAll(".scale")];
const blanks = () => scales.filter((scale) => !scale.querySelector(":checked"));
let unsaved = false;

function count() {
  const left = blanks().length;
  byId("progress").textContent = left ? `${left} of ${scales.length} still to grade` : "Ready to sign";
}

sheet.addEventListener("change", () => {
  unsaved = true;
  count();
});
sheet.addEventListener("submit", () => (unsaved = false));
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
byId("fill")?.addEventListener("click", () => {
  for (const scale of blanks()) scale.querySelector("[data-proposed]")?.click();
});
count();
