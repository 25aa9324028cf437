import { TONES, fill, follow, meter, say } from "./live.js";
import { UNREACHED, byId, clock, el } from "./page.js";

function card({ path, scenario, room, learners, mode, rhythm, ticked, items, advice, interrupted, alarms }) {
  return el("a", { class: "card stack", href: path },
    el("div", { class: "row spread" },
      el("h2", {}, room ?? scenario),
      el("span", { class: `badge ${interrupted ? "warn" : "good"}` }, interrupted ? "Interrupted" : `Live · ${mode}`)),
    el("div", { class: "small" }, room && el("p", {}, scenario), el("p", { class: "muted" }, learners.join(", "))),
    el("div", { class: "row spread" },
      el("span", { class: "num" }),
      el("span", { class: `badge word ${rhythm.in_arrest ? "bad" : ""}` }, rhythm.phase)),
    el("div", { class: "row muted small" }, meter(ticked / items), `${ticked} of ${items} ticked`),
    alarms.map((alarm) => el("p", { class: "notice bad small" }, alarm)),
    interrupted && el("p", { class: "notice small" }, "Open it to resume or end it."),
    advice.map(({ kind, text }) => el("p", { class: `notice small ${TONES[kind]}` }, text)));
}

follow("/rooms/events", {
  beat({ rooms, total }) {
    const cards = rooms.map(({ status, advice, ...room }) => ({
      ...room,
      advice: status.current ? advice : [],
      interrupted: status.status === "interrupted",
      alarms: status.alarms,
    }));
    fill(byId("rooms"), cards, card);
    byId("rooms").querySelectorAll(".num").forEach((node, at) => say(node, clock(rooms[at].status.clock_s)));
    byId("none").hidden = total > 0;
    byId("more").hidden = total <= rooms.length;
    byId("lost").hidden = true;
  },
  lost(trouble) {
    byId("rooms").replaceChildren();
    Object.assign(byId("lost"), { hidden: false, textContent: trouble ?? UNREACHED });
  },
});
