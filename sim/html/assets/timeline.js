// The tracks of the host, queues, copy engines and links. Drawing one costs no more than its
// pixels, however many events it has, and only the tracks in view are drawn.
"use strict";

const TRACK_HEIGHT = 18;
const TALLEST_TIMELINE = 600;
const KIND_COLOURS = { copy: "#c97c00", call: "#6b7785", link: "#d55e00" };
const KERNEL_COLOURS = ["#0072b2", "#009e73", "#7a4fb5", "#b8508d", "#2f9bd6", "#5c7f1e"];

class Timeline extends TimeCanvas {
  /**
   * @param {HTMLElement} scroller It holds an element as tall as all tracks, with the canvas.
   * @param {View} view
   * @param {Track[]} tracks
   * @param {Label[]} labels
   */
  constructor(scroller, view, tracks, labels) {
    super(/** @type {HTMLCanvasElement} */ (scroller.querySelector("canvas")), view);
    this.scroller = scroller;
    this.tracks = tracks;
    this.kernels = new Map(
      labels.filter(({ kind }) => kind === "kernel").map((label, index) => [label, index])
    );
    const fullHeight = RULER_HEIGHT + TRACK_HEIGHT * tracks.length;
    this.height = Math.min(fullHeight, TALLEST_TIMELINE);
    scroller.style.height = `${this.height}px`;
    /** @type {HTMLElement} */ (scroller.firstElementChild).style.height = `${fullHeight}px`;
    this.tooltip = elementOf("tooltip");

    view.painters.push(() => this.paint());
    scroller.addEventListener("scroll", () => this.paint());
    this.canvas.addEventListener("pointermove", (event) => this.explain(event));
    this.canvas.addEventListener("pointerleave", () => (this.tooltip.hidden = true));
    this.canvas.addEventListener("dblclick", (event) => {
      const span = this.spanUnder(event);
      if (span) {
        const length = span.end - span.start;
        view.show(span.start - length / 4, 1.5 * length);
      }
    });
  }

  paint() {
    this.clear(this.height);
    const first = Math.floor(this.scroller.scrollTop / TRACK_HEIGHT);
    const shown = this.tracks.slice(first, first + this.height / TRACK_HEIGHT + 1);
    shown.forEach((track, row) => {
      const y = RULER_HEIGHT + (first + row) * TRACK_HEIGHT - this.scroller.scrollTop;
      if (row === 0 || track.group !== shown[row - 1].group) {
        this.box(FAINT, 0, y, this.width, 1);
        this.text(INK, track.group, 0, y + TRACK_HEIGHT / 2, 44);
      }
      this.text("#566", track.name, 46, y + TRACK_HEIGHT / 2, GUTTER - 50);
      this.paintSpans(track, y + 2, TRACK_HEIGHT - 3);
    });
    this.drawRuler();
  }

  /**
   * @param {Track} track
   * @param {number} y
   * @param {number} height
   */
  paintSpans(track, y, height) {
    let index = track.indexAt(this.view.start);
    let free = GUTTER; // Long spans leave the strokes of short ones in sight.
    while (index < track.spans.length && track.spans[index].start < this.view.end) {
      const span = track.spans[index];
      const left = Math.max(GUTTER, this.xOf(span.start));
      const width = Math.min(this.width, this.xOf(span.end)) - left;
      const colour = this.colourOf(span.label);
      if (width >= 1.5) {
        const start = Math.max(left, free);
        this.box(colour, start, y, left + width - 0.5 - start, height);
        if (width > 36) {
          this.text("white", span.label.name, left + 3, y + height / 2, width - 6);
        }
        index += 1;
        continue;
      }
      // All that ends within this pixel is one stroke, as strong as the pixel is full.
      const pixel = Math.floor(left);
      const [from, to] = [this.timeAt(pixel), this.timeAt(pixel + 1)];
      const fullness = (track.busyUntil(to) - track.busyUntil(from)) / (to - from);
      this.pen.globalAlpha = 0.35 + 0.65 * fullness;
      this.box(colour, pixel, y, 1, height);
      this.pen.globalAlpha = 1;
      free = pixel + 1;
      index = Math.max(index + 1, track.indexAt(to));
    }
  }

  /** @param {Label} label */
  colourOf(label) {
    return label.kind === "kernel"
      ? KERNEL_COLOURS[(this.kernels.get(label) || 0) % KERNEL_COLOURS.length]
      : KIND_COLOURS[label.kind];
  }

  /**
   * The span within a pixel of the pointer, if any.
   * @param {MouseEvent} event
   */
  spanUnder({ offsetX: x, offsetY: y }) {
    const row = Math.floor((y + this.scroller.scrollTop - RULER_HEIGHT) / TRACK_HEIGHT);
    if (x < GUTTER || y < RULER_HEIGHT || row >= this.tracks.length) {
      return undefined;
    }
    const track = this.tracks[row];
    const span = track.spans[track.indexAt(this.timeAt(x - 1))];
    return span && span.start <= this.timeAt(x + 1) ? span : undefined;
  }

  /** @param {MouseEvent} event */
  explain(event) {
    const span = this.spanUnder(event);
    this.tooltip.hidden = !span;
    if (!span) {
      return;
    }
    const lines = [
      span.label.name,
      `${timeText(span.end - span.start)}, from ${timeText(span.start, 6)}`,
    ];
    if (span.amount > 0) {
      const unit = span.label.kind === "kernel" ? "warp instructions" : "bytes";
      lines.push(`${span.amount.toLocaleString("en")} ${unit}`);
    }
    this.tooltip.textContent = lines.join("\n");
    const room = document.documentElement.clientWidth - this.tooltip.offsetWidth;
    this.tooltip.style.left = `${Math.min(event.clientX + 12, room)}px`;
    this.tooltip.style.top = `${event.clientY + 14}px`;
  }
}
