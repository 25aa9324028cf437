// The dialog that finds one of a scenario's actions or findings, by any of its names.

import { byId } from "./page.js";

let chosen;

/** Open it. `then` is given the concept and its label, unless it is closed. */
export function pick(then) {
  chosen = then;
  byId("find").value = "";
  narrow();
  byId("picker").showModal();
  if (matchMedia("(pointer: fine)").matches) byId("find").focus(); // no keyboard over a tablet's list
}

const plain = (text) => text.toLowerCase().replace(/[\s-]+/g, " ").trim();

/** Lower is better: its label, another of its names, their beginnings, then any word of them. */
function rank(button, wanted) {
  const names = plain(button.dataset.names).split("|");
  const words = (name) => wanted.split(" ").every((word) => ` ${name}`.includes(` ${word}`));
  const place = [
    names[0] === wanted,
    names.includes(wanted),
    names[0].startsWith(wanted),
    words(names[0]),
    names.some((name) => name.startsWith(wanted)),
    names.some(words),
  ].indexOf(true);
  return place < 0 ? Infinity : place;
}

function narrow() {
  const wanted = plain(byId("find").value);
  const buttons = [...byId("picker").querySelectorAll("[data-concept]")];
  const ranks = buttons.map((button) => (wanted ? rank(button, wanted) : "rare" in button.dataset ? Infinity : 0));
  const best = Math.min(...ranks);
  buttons.forEach((button, at) => {
    button.hidden = ranks[at] === Infinity;
    button.classList.toggle("primary", Boolean(wanted) && !button.hidden && at === ranks.indexOf(best));
  });
  for (const group of byId("picker").querySelectorAll(".group")) group.hidden = !group.querySelector("button:not([hidden])");
  byId("unfound").hidden = best < Infinity;
}

byId("picker").addEventListener("click", ({ target }) => {
  if (!target.dataset.concept) return;
  byId("picker").close();
  chosen(target.dataset.concept, target.textContent);
});
byId("find").addEventListener("input", narrow);
byId("find").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  byId("picker").querySelector(".primary")?.click();
});
