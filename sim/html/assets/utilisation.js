// How busy the host, one GPU's parts and its links were, over the stretch in view.
"use strict";

const USE_ROW_HEIGHT = 28;
const USE_COLUMN_WIDTH = 3;

/** @typedef {{name: string, colour: string, busyUntil: (time: number) => number}} Resource */

/**
 * A part is in use only while kernels run, so what it gained between two samples is spread over
 * the kernels between them.
 * @param {number[]} times
 * @param {number[]} totals
 * @param {Track} kernels
 * @returns {(time: number) => number}
 */
function betweenSamples(times, totals, kernels) {
  const clocks = times.map((time) => kernels.busyUntil(time));
  return (time) => {
    const clock = kernels.busyUntil(time);
    const next = firstAbove(clocks, clock);
    if (next === clocks.length) {
      return totals[next - 1];
    }
    const share = (clock - clocks[next - 1]) / (clocks[next] - clocks[next - 1]);
    return totals[next - 1] + share * (totals[next] - totals[next - 1]);
  };
}

/**
 * @param {string} gpu
 * @param {Samples} samples
 * @param {Track[]} tracks
 * @returns {Resource[]}
 */
function resourcesOf(gpu, samples, tracks) {
  const kernelSpans = tracks
    .filter((track) => track.group === gpu)
    .flatMap((track) => track.spans.filter((span) => span.label.kind === "kernel"));
  const kernels = new Track(gpu, "any kernel", kernelSpans.sort((a, b) => a.start - b.start));
  /** @type {(colour: string, chosen: Track[]) => Resource[]} */
  const rows = (colour, chosen) =>
    chosen.map((track) => ({
      name: track.group === "host" ? `host ${track.name}` : track.name,
      colour,
      busyUntil: (time) => track.busyUntil(time),
    }));
  const host = tracks.filter(({ group }) => group === "host");
  const engines = tracks.filter(({ group, name }) => group === gpu && name.startsWith("copy"));
  const links = tracks.filter(
    ({ group, name }) => group === "links" && name.split(" > ").includes(gpu)
  );
  return [
    ...rows(KIND_COLOURS.call, host),
    ...rows(KERNEL_COLOURS[0], [kernels]),
    ...Object.entries(samples.parts).map(([name, totals]) => ({
      name,
      colour: KERNEL_COLOURS[1],
      busyUntil: betweenSamples(samples.times, totals, kernels),
    })),
    ...rows(KIND_COLOURS.copy, engines),
    ...rows(KIND_COLOURS.link, links),
  ];
}

class Utilisation extends TimeCanvas {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  constructor(canvas, view) {
    super(canvas, view);
    /** @type {Resource[]} */
    this.resources = [];
    view.painters.push(() => this.paint());
  }

  paint() {
    this.clear(RULER_HEIGHT + USE_ROW_HEIGHT * this.resources.length);
    this.resources.forEach(({ name, colour, busyUntil }, row) => {
      /** @type {(from: number, to: number) => number} */
      const share = (from, to) => Math.min(1, (busyUntil(to) - busyUntil(from)) / (to - from));
      const full = USE_ROW_HEIGHT - 4;
      const base = RULER_HEIGHT + (row + 1) * USE_ROW_HEIGHT;
      const mean = Math.round(100 * share(this.view.start, this.view.end));
      this.text(INK, name, 0, base - full / 2, GUTTER - 42);
      this.text("#566", `${mean}%`, GUTTER - 38, base - full / 2, 36);
      this.box("#f3f5f7", GUTTER, base - full, this.width, full);
      for (let x = GUTTER; x < this.width; x += USE_COLUMN_WIDTH) {
        const height = full * share(this.timeAt(x), this.timeAt(x + USE_COLUMN_WIDTH));
        this.box(colour, x, base - height, USE_COLUMN_WIDTH, height);
      }
    });
    this.drawRuler();
  }
}
