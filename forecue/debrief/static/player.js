// Plays the session's sound from whatever carries data-at, and shows the place on the chart.

const RUN_UP_S = 2; // so that the first word is not clipped
const audio = document.querySelector("audio");
const axis = document.querySelector(".axis");

document.addEventListener("click", (event) => {
  const moment = event.target.closest("[data-at]");
  if (!moment) return;
  event.preventDefault(); // a mark would jump to its line of the list
  audio.currentTime = Math.max(0, Number(moment.dataset.at) - RUN_UP_S);
  audio.play().catch(() => {}); // the next click interrupts it, which is no fault
});

audio.addEventListener("timeupdate", () => {
  const playhead = axis?.querySelector(".playhead");
  if (!playhead) return;
  const place = `${Math.min(100, (100 * audio.currentTime) / axis.dataset.length)}%`;
  playhead.setAttribute("x1", place);
  playhead.setAttribute("x2", place);
  playhead.removeAttribute("visibility");
});
