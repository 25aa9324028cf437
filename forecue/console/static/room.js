// The instructor's live page. The server sends the whole board whenever it changes.

import "./jobs.js";
import { Corrections } from "./corrections.js";
import { TONES, fill, follow, loudness, meter, say, tick } from "./live.js";
import { byId, clock, el, explain, get, post } from "./page.js";
import { Patient } from "./patient.js";
import { Taps } from "./taps.js";

const REFUSAL_MS = 10_000;
const DOUBLE_TAP_MS = 700;
const SOURCES = { here: "No microphone", elsewhere: "Heard elsewhere", interrupted: "Stopped", ended: "Ended" };

const path = byId("room").dataset.path;
const troubles = {};
let vitals = { status: "interrupted", clock_s: 0, alarms: [] };
let beatAt = performance.now();
let advice = [];

// While the connection is down the clock runs on here, so that a tap still has its right time.
const now = () => vitals.clock_s + (performance.now() - beatAt) / 1000;

const taps = new Taps(`${path}/taps`, now, (waiting, refusal) => {
  warn({ waiting: waiting ? `Your last ${waiting > 1 ? `${waiting} taps are` : "tap is"} kept, and will be sent.` : "" });
  if (refusal) refuse(refusal);
});
const corrections = new Corrections(taps, now);
const patient = new Patient(taps, corrections);

function warn(changes) {
  Object.assign(troubles, changes);
  const alarms = [...Object.values(troubles).filter(Boolean), ...vitals.alarms];
  fill(byId("alarms"), alarms, (text) => el("p", { class: "notice bad" }, text));
}

function refuse(refusal) {
  warn({ refusal });
  setTimeout(() => warn({ refusal: "" }), REFUSAL_MS);
}

let settling;
/** The next advisory slides under the finger that dismissed one, so for a moment none takes a tap. */
function holdAdvice() {
  byId("advice").ariaDisabled = "true";
  clearTimeout(settling);
  settling = setTimeout(() => (byId("advice").ariaDisabled = null), DOUBLE_TAP_MS);
}

function answerAdvice(concept, kind, answer) {
  if (byId("advice").ariaDisabled) return;
  holdAdvice();
  taps.add({ type: "advisory_answered", concept, kind, answer });
}

function advisory({ concept, kind, text, why, source, answer }) {
  const button = (label, given, style) => el("button", {
    class: `small ${style}`,
    "aria-label": `${label}: ${text}`,
    onclick: () => answerAdvice(concept, kind, given),
  }, label);
  return el("li", { class: TONES[kind] },
    el("strong", {}, text),
    el("div", { class: "row" },
      el("p", { class: "grow small" }, el("b", {}, source === "model" ? "Model: " : "Guideline: "), why),
      answer === "accepted" ? el("span", { class: "badge good" }, "Accepted") : button("Accept", "accepted", ""),
      button("Dismiss", "dismissed", "quiet")));
}

function showAdvice() {
  const current = vitals.current && !troubles.lost;
  byId("advice").dataset.empty = current ? "Nothing to prepare." : "No advice while the room is not heard.";
  fill(byId("advice"), current ? advice : [], advisory);
}

const line = (attributes, ...children) => el("li", {}, el("button", attributes, ...children));

const action = (done) =>
  line({ class: "line", onclick: () => corrections.change(done) },
    el("time", {}, clock(done.time_s)),
    el("span", { class: "what" }, done.label, " ", el("span", { class: "muted" }, done.amount)),
    done.status === "ordered" && el("span", { class: "badge info" }, "Ordered, not confirmed"),
    done.remark && el("span", { class: "badge warn" }, done.remark),
    done.corrected && el("span", { class: "badge" }, "By hand"));

function item({ concept, text, time_s, evidence, line: id, place }) {
  const done = time_s !== null;
  const onclick = () => (done ? corrections.change({ concept, label: text, time_s, evidence, line: id }) : corrections.tick(place, concept, text));
  return line({ class: done ? "line done" : "line", onclick },
    el("span", { class: "box" }),
    el("span", { class: "what" }, text),
    done ? el("time", {}, clock(time_s)) : el("span", { class: "unseen" }, "not heard"));
}

function showBoard({ rhythm, timers, timeline, checklist, transcript, advice: standing, ...about }) {
  advice = standing;
  showAdvice();
  say(byId("rhythm"), rhythm.name);
  say(byId("phase"), rhythm.phase);
  byId("rhythm").classList.toggle("bad", rhythm.in_arrest);
  fill(byId("timers"), timers, ({ label, note, since_s }) =>
    el("div", {}, el("dt", {}, label), el("dd", { "data-since": since_s }), el("dd", {}, note)));
  tick(vitals.clock_s);
  fill(byId("timeline"), timeline.reverse(), action);
  fill(byId("checklist"), checklist.map((tick, place) => ({ ...tick, place })), item);
  say(byId("ticked"), `${checklist.filter(({ time_s }) => time_s !== null).length} of ${checklist.length}`);
  fill(byId("transcript"), transcript.reverse(), ({ time_s, speaker, text }) =>
    el("li", {}, el("time", {}, clock(time_s)), el("p", {}, speaker && el("b", {}, `${speaker} `), text)));
  patient.show(about);
}

async function offerMicrophones() {
  const select = byId("resume").elements.microphone;
  const names = await get("/start/microphones").catch(() => []);
  select.replaceChildren(new Option("None", ""), ...names.map((name) => new Option(name)));
  if (names.includes(vitals.last_microphone)) select.value = vitals.last_microphone;
}

let leaving = false;
async function leave() {
  if (leaving) return;
  leaving = true;
  await taps.sent();
  location.reload(); // which leads to the debrief
}

function showVitals(latest) {
  [vitals, beatAt] = [latest, performance.now()];
  if (vitals.status === "ended" && !document.querySelector("dialog[open] :disabled")) leave();
  const interrupted = vitals.status === "interrupted";
  if (interrupted && byId("resume").hidden) offerMicrophones();
  byId("resume").hidden = !interrupted;
  say(byId("clock"), clock(vitals.clock_s));
  tick(vitals.clock_s);
  const hears = vitals.level !== null;
  byId("meter").hidden = byId("pause").hidden = !hears;
  if (hears) meter(loudness(vitals.level), byId("meter"));
  say(byId("source"), hears ? "" : vitals.scripted ? "Playing a script" : SOURCES[vitals.status]);
  say(byId("pause"), vitals.paused ? "Listen again" : "Pause");
  warn({ lost: "" });
  showAdvice();
}

follow(`${path}/events`, {
  board: showBoard,
  beat: showVitals,
  gone: leave,
  lost(trouble) {
    warn({ lost: trouble ?? "The connection is lost. Your taps are kept. If this lasts, check that forecue is running, and reload." });
    showAdvice();
  },
});

byId("add").addEventListener("click", () => corrections.pick());
byId("pause").addEventListener("click", () =>
  post(`${path}/pause`, { paused: !vitals.paused }).catch((error) => refuse(explain(error))));
document.querySelector("#room form").ready = () => taps.sent();
