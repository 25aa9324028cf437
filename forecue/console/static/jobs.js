// <form data-job="Title"> starts slow work on the server. A dialog follows it, even after a reload.
// If the work fails, the form is still there to put right.

import { Refusal, UNREACHED, el, explain, get, modal, newKey, sleep } from "./page.js";

const STORED = `job ${location.pathname}`;

function send(form, key, report) {
  const fields = [...new FormData(form)].filter(([, value]) => value !== "" && value.name !== ""); // nor a file not chosen
  const bytes = fields.reduce((sum, [, value]) => sum + (value.size ?? 0), 0);
  if (bytes > form.dataset.limit) {
    throw new Refusal(`That is more than the limit of ${form.dataset.limit / 2 ** 30} GB.`);
  }
  const body = new FormData();
  for (const [name, value] of fields) body.append(name, value);
  // fetch cannot tell how much of an upload has gone.
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json", onerror: reject });
    if (bytes) request.upload.onprogress = ({ loaded, total }) => report("Uploading", loaded / total);
    request.onload = () =>
      request.status === 200 ? resolve() : reject(new Refusal(request.response?.error ?? UNREACHED));
    request.open("POST", `${form.getAttribute("action")}?key=${key}`);
    request.setRequestHeader("Accept", "application/json");
    request.send(body);
  });
}

async function finished(key, report) {
  for (;;) {
    try {
      const job = await get(`/jobs/${key}`);
      if (job.error) throw new Refusal(job.error);
      if (job.over) return;
      report(job.stage, job.share);
    } catch (error) {
      if (error instanceof Refusal) throw error;
      report("Reconnecting", null);
      await sleep(1000);
    }
  }
}

async function watch(title, key, form) {
  const stage = el("p", { class: "muted", role: "status" }, "Getting ready");
  const bar = el("progress", { "aria-label": title });
  const dialog = modal(title, stage, bar);
  dialog.oncancel = (event) => event.preventDefault();
  function report(text, share) {
    if (stage.textContent !== text) stage.textContent = text;
    if (share === null) bar.removeAttribute("value");
    else bar.value = share;
  }
  try {
    if (form) await send(form, key, report);
    sessionStorage[STORED] = JSON.stringify([title, key]);
    await finished(key, report);
    location.assign(`/jobs/${key}`);
  } catch (error) {
    const failed = modal("That did not work",
      el("p", { class: "notice bad", role: "alert" }, explain(error)),
      el("div", { class: "row actions" }, el("button", { onclick: () => failed.close() }, "Close")));
    dialog.close();
  }
  sessionStorage.removeItem(STORED);
}

document.addEventListener("submit", (event) => {
  if (!event.target.dataset.job) return;
  event.preventDefault();
  watch(event.target.dataset.job, newKey(), event.target);
});

if (sessionStorage[STORED]) watch(...JSON.parse(sessionStorage[STORED]));
