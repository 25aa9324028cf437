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

/** Post JSON and return the JSON reply. */
export async function post(url, body = {}) {
  const reply = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json", Accept: "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await reply.json();
  if (!reply.ok) throw new Refusal(answer.error);
  return answer;
}

// <form data-confirm="Question?" data-detail="Consequence." data-verb="Erase"> asks before it posts.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.dataset.confirm) return;
  event.preventDefault();
  const { confirm, detail, verb } = form.dataset;
  const dialog = el("dialog", { "aria-label": confirm, onclose: () => dialog.remove() },
    el("div", { class: "stack" },
      el("h2", {}, confirm),
      el("p", { class: "muted" }, detail),
      el("div", { class: "row actions" },
        el("button", { onclick: () => dialog.close() }, "Cancel"),
        el("button", { class: "primary bad", onclick: () => form.submit() }, verb))));
  document.body.append(dialog);
  dialog.showModal();
});
