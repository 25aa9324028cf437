// Checks a pack as it is typed, marks each fault at its line, and saves it.
// The tab keeps an unsaved draft, across a reload or a sign-out.
import { Refusal, byId, el, post } from "./page.js";

const PAUSE_MS = 400;
const text = byId("text");
const numbers = byId("numbers");
const saved = { text: text.value, version: text.dataset.version };
const DRAFT = `draft ${text.dataset.pack}`;
let faults = [];
let pause;

const counted = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

function say(message, tone = "") {
  byId("saved").replaceChildren(el("span", { class: tone && `badge ${tone}` }, message));
}

function number() {
  const tones = new Map(faults.map(({ line, tone }) => [line, tone]));
  const lines = document.createDocumentFragment();
  text.value.split("\n").forEach((_, i) => lines.append(el("div", { class: tones.get(i + 1) }, i + 1)));
  numbers.replaceChildren(lines);
  numbers.scrollTop = text.scrollTop;
}

function goTo(line) {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((length, each) => length + each.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  text.scrollTop = (line - 1) * numbers.firstChild.offsetHeight - text.clientHeight / 3;
}

function show({ errors, warnings }) {
  const [listed, tone, noun] = errors.length ? [errors, "bad", "error"] : [warnings, "warn", "warning"];
  faults = listed.map((fault) => ({ ...fault, tone }));
  byId("verdict").className = `badge ${faults.length ? tone : "good"}`;
  byId("verdict").textContent = faults.length ? counted(faults.length, noun) : "No faults";
  byId("faults").replaceChildren(...faults.map(({ line, cause }) =>
    el("li", {}, el("button", { class: tone, onclick: () => goTo(line ?? 1) },
      line && el("strong", {}, `Line ${line}: `), cause))));
  number();
}

async function send(verb) {
  const sent = text.value;
  try {
    const reply = await post(`${text.dataset.pack}/${verb}`, { text: sent, version: saved.version });
    if (sent === text.value) show(reply);
    return { ...reply, text: sent };
  } catch (error) {
    say(error instanceof Refusal ? error.message : "forecue did not answer. Your text is still here.", "bad");
    return null;
  }
}

function keepDraft() {
  byId("discard").hidden = text.value === saved.text;
  if (text.value === saved.text) sessionStorage.removeItem(DRAFT);
  else sessionStorage[DRAFT] = JSON.stringify({ text: text.value, version: saved.version });
}

function edited(message = "Not saved yet.") {
  number();
  say(message);
  keepDraft();
  clearTimeout(pause);
  pause = setTimeout(() => send("check"), PAUSE_MS);
}

async function save() {
  if (byId("save").disabled) return;
  byId("save").disabled = true;
  const reply = await send("save");
  byId("save").disabled = false;
  if (!reply) return;
  Object.assign(saved, { text: reply.text, version: reply.version });
  keepDraft();
  if (saved.text !== text.value) say("Not saved yet.");
  else if (reply.errors.length) say("Saved. It cannot be run until its errors are mended.", "warn");
  else say("Saved. It is on the Start page.", "good");
}

text.addEventListener("input", () => edited());
byId("discard").addEventListener("click", () => {
  text.value = saved.text;
  edited("Your changes are discarded.");
});
text.addEventListener("scroll", () => (numbers.scrollTop = text.scrollTop));
byId("save").addEventListener("click", save);
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  save();
});
addEventListener("beforeunload", (event) => {
  if (text.value !== saved.text) event.preventDefault();
});

const draft = JSON.parse(sessionStorage[DRAFT] ?? "null");
if (draft?.version === saved.version) {
  text.value = draft.text;
  edited("Your draft is back. It is not saved yet.");
} else {
  number();
  send("check");
}
