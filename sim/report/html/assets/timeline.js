// The tracks of the host, queues, copy engines and links. Drawing one costs no more than its
// pixels, however many events it has, and only the tracks in view are drawn.
"use strict";

const TRACK_HEIGHT = matchMedia("(pointer: coarse)").matches ? 26 : 18;
const TALLEST_TIMELINE = 600;
/** The room for a group's name, left of its tracks' names. */
const GROUP_WIDTH = 42;
const LONGEST_TOLD_NAME = 300;

/** @typedef {{row: number, index: number}} Place An event, by its track and its number there. */

class Timeline extends TimeCanvas {
  /**
   * @param {HTMLElement} scroller It holds an element as tall as all tracks, with the canvas.
   * @param {View} view
   * @param {Track[]} tracks
   * @param {Palette} palette
   */
  constructor(scroller, view, tracks, palette) {
    super(/** @type {HTMLCanvasElement} */ (scroller.querySelector("canvas")), view);
    this.scroller = scroller;
    this.tracks = tracks;
    this.palette = palette;
    /** @type {Place | undefined} The event that a click, a tap or keys chose. */
    this.chosen = undefined;
    const fullHeight = RULER_HEIGHT + TRACK_HEIGHT * tracks.length;
    this.height = Math.min(fullHeight, TALLEST_TIMELINE);
    scroller.style.height = `${this.height}px`;
    /** @type {HTMLElement} */ (scroller.firstElementChild).style.height = `${fullHeight}px`;

    view.painters.push(() => this.paint());
    scroller.addEventListener("scroll", () => this.paint());
    tooltip.watch(this.canvas, (point) => {
      const place = this.placeNear(point, 2);
      return place && this.describe(place);
    });
  }

  paint() {
    this.clear(this.height);
    const first = Math.floor(this.scroller.scrollTop / TRACK_HEIGHT);
    const shown = this.tracks.slice(first, first + this.height / TRACK_HEIGHT + 1);
    shown.forEach((track, row) => {
      const y = this.yOf(first + row);
      this.paintNames(track, y, row === 0 || track.group !== shown[row - 1].group);
      this.paintSpans(track, y + 2, TRACK_HEIGHT - 3);
    });
    const box = this.chosen && this.boxOf(this.chosen);
    if (box) {
      this.pen.strokeStyle = this.theme.ink;
      this.pen.lineWidth = 2;
      this.pen.strokeRect(box.x - 1, box.y + 1, box.width + 2, box.height - 1);
    }
    this.drawRuler();
  }

  /**
   * @param {Track} track
   * @param {number} y
   * @param {boolean} startsGroup
   */
  paintNames(track, y, startsGroup) {
    const { ink, quiet, faint } = this.theme;
    const { kind } = track.spans[0].label;
    const middle = y + TRACK_HEIGHT / 2;
    if (startsGroup) {
      this.box(faint, 0, y, this.width, 1);
    }
    if (kind === "path") {
      this.text(ink, track.group, 0, middle, this.gutter - 3);
    } else if (kind === "link" && this.isNarrow) {
      this.text(quiet, track.name, 0, middle, this.gutter - 3);
    } else {
      this.text(ink, startsGroup ? track.group : "", 0, middle, GROUP_WIDTH - 2);
      this.text(quiet, track.name, GROUP_WIDTH, middle, this.gutter - GROUP_WIDTH - 3);
    }
  }

  /**
   * @param {Track} track
   * @param {number} y
   * @param {number} height
   */
  paintSpans(track, y, height) {
    let index = track.indexAt(this.view.start);
    let free = this.gutter; // Long spans leave the strokes of short ones in sight.
    while (index < track.spans.length && track.spans[index].start < this.view.end) {
      const span = track.spans[index];
      const left = Math.max(this.gutter, this.xOf(span.start));
      const width = Math.min(this.width, this.xOf(span.end)) - left;
      const colour = this.palette.colourOf(span.label);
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

  /** @param {number} row */
  yOf(row) {
    return RULER_HEIGHT + row * TRACK_HEIGHT - this.scroller.scrollTop;
  }

  /** @param {Place} place */
  spanAt({ row, index }) {
    return this.tracks[row].spans[index];
  }

  /**
   * The part of the canvas that shows the event, if any does.
   * @param {Place} place
   */
  boxOf(place) {
    const { start, end } = this.spanAt(place);
    const x = Math.max(this.gutter, this.xOf(start));
    const width = Math.min(this.width, this.xOf(end)) - x;
    const y = this.yOf(place.row);
    const isShown = width >= 0 && y + TRACK_HEIGHT > RULER_HEIGHT && y < this.height;
    return isShown ? new DOMRect(x, y, width, TRACK_HEIGHT) : undefined;
  }

  /**
   * The event within so many pixels of the point, if any.
   * @param {Point} point
   * @param {number} pixels
   * @returns {Place | undefined}
   */
  placeNear(point, pixels) {
    const { x, y } = this.within(point);
    const row = Math.floor((y + this.scroller.scrollTop - RULER_HEIGHT) / TRACK_HEIGHT);
    if (x < this.gutter || y < RULER_HEIGHT || row >= this.tracks.length) {
      return undefined;
    }
    const place = { row, index: this.tracks[row].indexNear(this.timeAt(x)) };
    const box = this.boxOf(place);
    return box && box.left - pixels <= x && x <= box.right + pixels ? place : undefined;
  }

  /** @param {Place} place */
  describe(place) {
    const { label, start, end, amount } = this.spanAt(place);
    const { group, name, spans } = this.tracks[place.row];
    const lines = [
      shortened(label.name, LONGEST_TOLD_NAME),
      `${timeText(end - start)}, from ${timeText(start, 6)}`,
    ];
    if (amount > 0) {
      const unit = label.kind === "kernel" ? "warp instructions" : "bytes";
      lines.push(`${amount.toLocaleString("en")} ${unit}`);
    }
    const track = label.kind === "path" ? group : `${group}, ${name}`;
    const [number, count] = [place.index + 1, spans.length].map((n) => n.toLocaleString("en"));
    return [...lines, `${track}: ${number} of ${count}`].join("\n");
  }
}
