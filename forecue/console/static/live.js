// What the live pages share: the connection, and drawing only what has changed.

import { clock, el } from "./page.js";

const LOST_MS = 2500;
const QUIETEST_DB = -60;

export const TONES = { due: "bad", prepare: "warn" };

/** Follow the server's events. `lost` is called once the beat stops, however the link failed. */
export function follow(url, { lost, ...handlers }) {
  let source, watchdog, trouble;

  function watch() {
    clearTimeout(watchdog);
    watchdog = setTimeout(() => {
      lost(trouble);
      connect();
    }, LOST_MS);
  }

  function connect() {
    source?.close();
    clearTimeout(watchdog);
    // A browser opens six connections to a server at most, so a hidden tab gives its own up.
    if (document.hidden) return lost(trouble);
    source = new EventSource(url);
    source.addEventListener("trouble", ({ data }) => (trouble = JSON.parse(data)));
    source.addEventListener("beat", () => {
      trouble = undefined;
      watch();
    });
    for (const [name, handle] of Object.entries(handlers)) {
      source.addEventListener(name, ({ data }) => handle(JSON.parse(data)));
    }
    watch();
  }

  document.addEventListener("visibilitychange", connect);
  connect();
}

/** Make a list show `items`. An unchanged item keeps its element, and so its focus and its tap. */
export function fill(list, items, draw) {
  const focused = [...list.children].findIndex((node) => node.contains(document.activeElement));
  const old = new Map([...list.children].map((node) => [node.drawnFrom, node]));
  const nodes = items.map((item) => {
    const drawnFrom = JSON.stringify(item);
    const node = old.get(drawnFrom) ?? Object.assign(draw(item), { drawnFrom });
    old.delete(drawnFrom);
    return node;
  });
  const kept = new Set(nodes);
  for (const node of [...list.children]) if (!kept.has(node)) node.remove();
  nodes.forEach((node, at) => list.children[at] === node || list.insertBefore(node, list.children[at] ?? null));
  if (focused >= 0 && !list.contains(document.activeElement)) {
    (nodes[focused] ?? nodes.at(-1))?.querySelector("button")?.focus();
  }
}

export function say(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Move on every element that counts the time since its `data-since`. */
export function tick(now) {
  for (const node of document.querySelectorAll("[data-since]")) say(node, clock(now - node.dataset.since));
}

export function meter(share, node = el("span", { class: "meter", "aria-hidden": "true" }, el("span"))) {
  node.style.setProperty("--level", Math.min(1, Math.max(0, share)));
  return node;
}

export const loudness = (decibels) => 1 - decibels / QUIETEST_DB;
