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
  /** @type {(colour: string, chosen: Track[]) => Resource[]} */
  const rows = (colour, chosen) =>
    chosen.map((track) => ({ name: track.name, colour, busyUntil: track.busyUntil.bind(track) }));
  /** @type {(group: string, name: string, kind: Kind) => Track} */
  const gathered = (group, name, kind) => {
    const spans = tracks
      .filter((track) => track.group === group)
      .flatMap((track) => track.spans.filter((span) => span.label.kind === kind));
    return new Track(group, name, spans.sort((a, b) => a.start - b.start));
  };
  const kernels = gathered(gpu, "any kernel", "kernel");
  const work = gathered("host", "host work", "work");
  const engines = tracks.filter(({ group, name }) => group === gpu && name.startsWith("copy"));
  const links = tracks.filter(
    ({ group, name }) => group === "links" && name.split(" > ").includes(gpu)
  );
  return [
    ...rows(KINDS.call.colour, [gathered("host", "host API calls", "call")]),
    ...rows(KINDS.work.colour, work.spans.length > 0 ? [work] : []),
    ...rows(KERNEL_COLOURS[0], [kernels]),
    ...Object.entries(samples.parts).map(([name, totals]) => ({
      name,
      colour: KERNEL_COLOURS[1],
      busyUntil: betweenSamples(samples.times, totals, kernels),
    })),
    ...rows(KINDS.copy.colour, engines),
    ...rows(KINDS.link.colour, links),
  ];
}

/**
 * @param {Resource} resource
 * @param {number} from
 * @param {number} to
 */
function shareOf({ busyUntil }, from, to) {
  return Math.max(0, Math.min(1, (busyUntil(to) - busyUntil(from)) / (to - from)));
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
    tooltip.watch(canvas, (point) => this.tipAt(point), true);
  }

  paint() {
    this.clear(RULER_HEIGHT + USE_ROW_HEIGHT * this.resources.length);
    const spoken = this.resources.map((resource, row) => {
      const full = USE_ROW_HEIGHT - 4;
      const base = RULER_HEIGHT + (row + 1) * USE_ROW_HEIGHT;
      const mean = percentText(shareOf(resource, this.view.start, this.view.end));
      const meanAt = this.gutter - 5 - this.pen.measureText(mean).width;
      this.text(this.theme.ink, resource.name, 0, base - full / 2, meanAt - 4);
      this.text(this.theme.quiet, mean, meanAt, base - full / 2, this.gutter);
      this.box(this.theme.shade, this.gutter, base - full, this.width, full);
      for (let x = this.gutter; x < this.width; x += USE_COLUMN_WIDTH) {
        const height = full * shareOf(resource, this.timeAt(x), this.timeAt(x + USE_COLUMN_WIDTH));
        this.box(resource.colour, x, base - height, USE_COLUMN_WIDTH, height);
      }
      return newElement("p", `${resource.name}: ${mean}`);
    });
    // What a canvas holds is for screen readers.
    this.canvas.replaceChildren(...spoken);
    this.drawRuler();
  }

  /**
   * @param {Point} point
   * @returns {string | undefined}
   */
  tipAt(point) {
    const { x, y } = this.within(point);
    const resource = this.resources[Math.floor((y - RULER_HEIGHT) / USE_ROW_HEIGHT)];
    if (!resource) {
      return undefined;
    }
    const mean = percentText(shareOf(resource, this.view.start, this.view.end));
    const lines = [resource.name, `${mean} over the stretch in view`];
    if (x >= this.gutter) {
      const left = x - ((x - this.gutter) % USE_COLUMN_WIDTH);
      const [from, to] = [this.timeAt(left), this.timeAt(left + USE_COLUMN_WIDTH)];
      lines.push(`${percentText(shareOf(resource, from, to))} at ${timeText(from, 6)}`);
    }
    return lines.join("\n");
  }
}
