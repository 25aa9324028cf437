// The try-a-phrase box. Beside the editor, it tries the unsaved text.
import { Refusal, byId, clock, el, post } from "./page.js";

const TONES = { hears: "info", ticks: "good", advises: "warn", withholds: "bad" };
const form = byId("trial");

const turn = ({ time_s, text, lines }) =>
  el("div", { class: "turn" },
    el("time", { class: "muted small" }, clock(time_s)),
    el("strong", {}, text),
    lines.flatMap(([verb, what]) => [el("span", { class: `badge ${TONES[verb]}` }, verb), el("span", {}, what)]));

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const trial = { ...Object.fromEntries(new FormData(form)), text: byId("text")?.value };
  try {
    byId("turns").replaceChildren(...(await post(`${form.dataset.pack}/try`, trial)).map(turn));
  } catch (error) {
    const cause = error instanceof Refusal ? error.message : "forecue did not answer. Try again.";
    byId("turns").replaceChildren(el("p", { class: "notice bad" }, cause));
  }
});
