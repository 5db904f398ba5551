// Brings to life whichever parts the page has.
"use strict";

/** @param {string} id */
function elementOf(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {RunData} run */
function showRun(run) {
  const tracks = run.tracks.map((stored) => Track.unpack(stored, run.labels));
  const view = new View(run.duration);
  new Timeline(elementOf("tracks"), view, tracks, run.labels);
  const use = new Utilisation(/** @type {HTMLCanvasElement} */ (elementOf("use")), view);
  const events = tracks.reduce((sum, track) => sum + track.spans.length, 0).toLocaleString("en");
  view.painters.push(() => {
    const stretch = `${timeText(view.length)} of ${timeText(run.duration)}`;
    elementOf("stretch").textContent = `Showing ${stretch}; the run has ${events} events.`;
  });

  const chosen = /** @type {HTMLSelectElement} */ (elementOf("chosen-gpu"));
  const choose = () => {
    use.resources = resourcesOf(chosen.value, run.gpus[chosen.selectedIndex], tracks);
    view.paint();
  };
  chosen.addEventListener("change", choose);
  elementOf("zoom-in").addEventListener("click", () => view.zoom(2));
  elementOf("zoom-out").addEventListener("click", () => view.zoom(1 / 2));
  elementOf("zoom-all").addEventListener("click", () => view.zoom(0));
  window.addEventListener("resize", () => view.paint());
  choose();
}

document.querySelectorAll("th").forEach((heading) => {
  heading.addEventListener("click", () => sortBy(heading));
});
if (document.getElementById("run-data")) {
  showRun(JSON.parse(elementOf("run-data").textContent || ""));
}
