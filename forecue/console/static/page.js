// What every page's scripts share. Users' text only ever becomes a text node.

/** Make an element. An attribute named "onclick" or the like is a listener. */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child || child === 0));
  return node;
}

export const byId = (id) => document.getElementById(id);

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** The server answered, and said no. Any other error of `post` means that it was not reached. */
export class Refusal extends Error {}

async function ask(url, options = {}) {
  const headers = { "Content-Type": "application/json", Accept: "application/json" };
  const reply = await fetch(url, { ...options, headers });
  const answer = await reply.json();
  if (!reply.ok) throw Object.assign(new Refusal(answer.error), { status: reply.status });
  return answer;
}

/** Get, or post, JSON and return the JSON reply. */
export const get = (url) => ask(url);
export const post = (url, body = {}, signal = undefined) =>
  ask(url, { method: "POST", body: JSON.stringify(body), signal });

export const UNREACHED = "The console cannot be reached. Check that forecue is still running.";
export const explain = (error) => (error instanceof Refusal ? error.message : UNREACHED);
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

// Not randomUUID, which a page served over plain HTTP does not have.
export const newKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");

/** Open a dialog that removes itself when it closes. */
export function modal(heading, ...children) {
  const dialog = el("dialog", { "aria-label": heading, onclose: () => dialog.remove() },
    el("div", { class: "stack" }, el("h2", {}, heading), ...children));
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// <form data-confirm="Question?" data-detail="Consequence." data-verb="Erase"> asks before it posts.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.confirm) return;
  event.preventDefault();
  const { confirm, detail, verb } = form.dataset;
  async function agree({ target }) {
    target.disabled = true;
    await form.ready?.();
    if (dialog.open) form.submit();
  }
  const dialog = modal(confirm,
    el("p", { class: "muted" }, detail),
    el("div", { class: "row actions" },
      el("button", { onclick: () => dialog.close() }, "Cancel"),
      el("button", { class: "primary bad", onclick: agree }, verb)));
});
