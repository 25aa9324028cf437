// Hides a page whose login has ended, and asks for the password in place, so that no work is lost.

import { Refusal, UNREACHED, el, get, modal, sleep } from "./page.js";

const ASK_EVERY_MS = 2000;
const { user, role } = document.body.dataset;
const main = document.querySelector("main");
let dialog;

const field = (label, input) =>
  el("label", { class: "field" }, el("span", {}, label), el("input", { required: "", ...input }));

function askForPassword() {
  const fault = el("p", { class: "notice bad", role: "alert", hidden: "" });
  async function signIn(event) {
    event.preventDefault();
    const request = { method: "POST", body: new FormData(event.target), headers: { Accept: "application/json" } };
    const { error } = await fetch("/login", request).then((reply) => reply.json()).catch(() => ({ error: UNREACHED }));
    Object.assign(fault, { textContent: error, hidden: !error });
    if (!error) check();
  }
  const asking = modal("You are signed out",
    el("form", { class: "stack", onsubmit: signIn },
      el("p", { class: "muted" }, "Sign in to go on where you were."),
      fault,
      field("Your name", { name: "name", value: user, autocomplete: "username" }),
      field("Password", { name: "password", type: "password", autocomplete: "current-password", autofocus: "" }),
      el("button", { class: "primary" }, "Sign in")));
  asking.oncancel = (event) => event.preventDefault();
  return asking;
}

async function check() {
  try {
    const now = await get("/account/login");
    if (now.name !== user || now.role !== role) return location.reload();
    main.hidden = false;
    dialog?.close();
  } catch (error) {
    if (!(error instanceof Refusal && error.status === 401)) return;
    main.hidden = true;
    for (const player of document.querySelectorAll("audio, video")) player.pause();
    if (!dialog?.open) dialog = askForPassword();
  }
}

document.addEventListener("visibilitychange", check);
(async () => {
  for (;;) {
    await sleep(ASK_EVERY_MS);
    if (!document.hidden) await check();
  }
})();
