// Brings to life whichever parts the page has.
"use strict";

/** @param {RunData} run */
function showRun(run) {
  const tracks = run.tracks.map((stored) => Track.unpack(stored, run.labels));
  const view = new View(run.duration);
  const palette = new Palette(run.labels);
  elementOf("legend").append(...palette.legend());
  const cursor = new Cursor(new Timeline(elementOf("tracks"), view, tracks, palette));
  const use = new Utilisation(/** @type {HTMLCanvasElement} */ (elementOf("use")), view);
  const events = tracks.reduce((sum, track) => sum + track.spans.length, 0).toLocaleString("en");
  view.painters.push(() => {
    const stretch = `${timeText(view.length)} of ${timeText(run.duration)}`;
    const from = view.start > 0 ? `, from ${timeText(view.start, 6)}` : "";
    elementOf("stretch").textContent = `Showing ${stretch}${from}; the run has ${events} events.`;
  });

  const chosen = /** @type {HTMLSelectElement} */ (elementOf("chosen-gpu"));
  const choose = () => {
    use.resources = resourcesOf(chosen.value, run.gpus[chosen.selectedIndex], tracks);
    use.canvas.setAttribute("aria-label", `Utilisation of ${chosen.value}`);
    view.paint();
  };
  chosen.addEventListener("change", choose);
  window.addEventListener("pageshow", choose); // After Back, which may have set the selector.
  elementOf("zoom-in").addEventListener("click", () => view.zoom(2));
  elementOf("zoom-out").addEventListener("click", () => view.zoom(1 / 2));
  elementOf("zoom-all").addEventListener("click", () => view.zoom(0));
  elementOf("previous-event").addEventListener("click", () => cursor.step(-1));
  elementOf("next-event").addEventListener("click", () => cursor.step(1));
  window.addEventListener("resize", () => view.paint());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => view.paint());
  choose();
}

document.querySelectorAll("th").forEach((heading) => {
  heading.addEventListener("click", () => sortBy(heading));
});
document.querySelectorAll("figure").forEach((figure) => new Figure(figure));
document.querySelectorAll("[data-tip]").forEach((element) => {
  tooltip.watch(element, () => element.getAttribute("data-tip") || undefined, true);
});
if (document.getElementById("run-data")) {
  showRun(JSON.parse(elementOf("run-data").textContent || ""));
}
