import "./jobs.js";
import { loudness, meter } from "./live.js";
import { byId, el, explain, get, post } from "./page.js";

const REMEMBERED = ["scenario", "guideline", "mode", "room", "source", "microphone"]; // never consent, nor the patient
const CHECK_MS = 4000;
const [SILENT_DB, QUIET_DB, LOUD_DB] = [-90, -45, -6];

const form = byId("setup");
const fields = form.elements;
const last = JSON.parse(localStorage.setup ?? "{}");

function verdict(text, tone) {
  Object.assign(byId("verdict"), { textContent: text, className: `grow notice small ${tone}` });
}

function showSource() {
  for (const part of form.querySelectorAll("[data-for]")) {
    part.hidden = part.disabled = !part.dataset.for.includes(fields.source.value);
  }
  const uploads = fields.source.value === "upload";
  form.setAttribute("action", uploads ? "/uploads/recording" : "/start");
  form.dataset.job = uploads ? "Making the debrief" : "Starting the session";
  form.querySelector(".primary").textContent = uploads ? "Upload and debrief" : "Start the session";
}

/** Offer the chosen pack's own guidelines. Another pack's does not stay chosen. */
function showVariants() {
  const wanted = fields.guideline.value;
  for (const part of form.querySelectorAll("[data-variant-of]")) {
    part.hidden = part.disabled = part.dataset.variantOf !== fields.scenario.value;
  }
  const offered = [...form.querySelectorAll("[name=guideline]:enabled")];
  (offered.find(({ value }) => value === wanted) ?? offered[0]).checked = true;
}

async function listMicrophones() {
  const chosen = fields.microphone.value || last.microphone;
  const names = await get("/start/microphones");
  fields.microphone.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

async function checkLevel() {
  await listMicrophones();
  byId("meter").hidden = false;
  verdict("Speak as the team will.", "accent");
  let loudest = -Infinity;
  for (const until = Date.now() + CHECK_MS; Date.now() < until; ) {
    const level = await post("/start/level", { microphone: fields.microphone.value });
    meter(loudness(level), byId("meter"));
    loudest = Math.max(loudest, level);
  }
  meter(loudness(loudest), byId("meter"));
  if (loudest < SILENT_DB) verdict("Nothing came. Check that it is not muted, and that forecue may use it.", "bad");
  else if (loudest < QUIET_DB) verdict("It is very quiet. Move it nearer, or turn it up.", "warn");
  else if (loudest > LOUD_DB) verdict("It is too loud, and speech will distort. Turn it down.", "warn");
  else verdict("The level is good.", "good");
}

async function suggestPatients() {
  const found = await get(`/start/patients?${new URLSearchParams({ prefix: fields.patient.value })}`);
  const demo = el("option", { value: "demo" }, "A synthetic patient");
  byId("patients").replaceChildren(demo, ...found.map(([value, about]) => el("option", { value }, about)));
}

const refused = (error) => verdict(explain(error), "bad");

for (const name of REMEMBERED) if (last[name]) fields[name].value = last[name];
fields.microphone.required = true;
form.addEventListener("change", showSource);
form.addEventListener("change", showVariants);
form.addEventListener("submit", () => {
  localStorage.setup = JSON.stringify(Object.fromEntries(REMEMBERED.map((name) => [name, fields[name].value])));
});
byId("check").addEventListener("click", () => checkLevel().catch(refused));
for (const name of ["focus", "input"]) fields.patient.addEventListener(name, () => suggestPatients().catch(() => {}));
showSource();
showVariants();
listMicrophones().catch(refused);
