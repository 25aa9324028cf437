import { fill, follow, say, tick } from "./live.js";
import { byId, clock, el } from "./page.js";

const NOTHING = { rhythm: null, timers: [], advice: [] };
const MOST_TIMERS = 2;
let now = 0;

/** A line must not break inside a range, or between a dose and its unit. */
const unbroken = (text) => text.replace(/(\d)-(?=\d)/g, "$1-\u2060").replace(/(\d) /g, "$1\u00a0");

function show({ rhythm, timers, advice }) {
  byId("screen").classList.toggle("bare", !rhythm);
  byId("rhythm").replaceChildren(...(rhythm ? [el("dt", {}, "Rhythm"), el("dd", {}, rhythm.name)] : []));
  fill(byId("timers"), timers.slice(0, MOST_TIMERS), ({ label, since_s }) =>
    el("div", {}, el("dt", {}, label), el("dd", { "data-since": since_s })));
  fill(byId("advice"), advice, ({ kind, text }) => el("li", { class: kind }, unbroken(text)));
  tick(now);
}

function blank(why) {
  show(NOTHING);
  say(byId("clock"), "");
  say(byId("state"), why);
}

const stayAwake = () => navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
stayAwake();

blank("Connecting");
follow(`${location.pathname}/events`, {
  display: show,
  lost: () => blank("No connection. Reconnecting."),
  beat(vitals) {
    if (!vitals) return blank("No session is running.");
    now = vitals.clock_s;
    say(byId("clock"), clock(now));
    say(byId("state"), vitals.current ? "" : "The room is not being heard.");
    tick(now);
  },
});
