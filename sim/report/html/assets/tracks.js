// The run's data, as sim/report/html/timeline_part.cpp writes them. All times are picoseconds.
"use strict";

/**
 * @typedef {"path" | "call" | "work" | "kernel" | "copy" | "memset" | "link" | "part"} Kind
 * @typedef {{name: string, kind: Kind}} Label A path's name is its cause, a colon, and a place.
 *
 * @typedef {object} StoredTrack
 * @property {string} group
 * @property {string} name
 * @property {number[]} events Four numbers each: the gap since the one before, its length, the
 *     number of its label, and its warp instructions or bytes.
 *
 * @typedef {object} Samples
 * @property {number[]} times
 * @property {Object<string, number[]>} parts How long each part had been in use by those times.
 *
 * @typedef {{duration: number, labels: Label[], tracks: StoredTrack[], gpus: Samples[]}} RunData
 * @typedef {{start: number, end: number, label: Label, amount: number}} Span
 */

/**
 * The index of the first of some ascending numbers that exceeds `limit`.
 * @param {ArrayLike<number>} numbers
 * @param {number} limit
 */
function firstAbove(numbers, limit) {
  let low = 0;
  let high = numbers.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] > limit) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/** Spans that may overlap. Every question about them takes a binary search, not a scan. */
class Track {
  /**
   * @param {string} group
   * @param {string} name
   * @param {Span[]} spans In order of their starts.
   */
  constructor(group, name, spans) {
    this.group = group;
    this.name = name;
    this.spans = spans;
    /** The latest end among the spans up to each. */
    this.reach = new Float64Array(spans.length);
    /** The time that they cover. */
    this.covered = new Float64Array(spans.length);
    let reach = 0;
    let covered = 0;
    spans.forEach((span, index) => {
      covered += Math.max(0, span.end - Math.max(reach, span.start));
      reach = Math.max(reach, span.end);
      this.reach[index] = reach;
      this.covered[index] = covered;
    });
  }

  /**
   * @param {StoredTrack} stored
   * @param {Label[]} labels
   */
  static unpack({ group, name, events }, labels) {
    const spans = [];
    let end = 0;
    for (let at = 0; at < events.length; at += 4) {
      const start = end + events[at];
      end = start + events[at + 1];
      spans.push({ start, end, label: labels[events[at + 2]], amount: events[at + 3] });
    }
    return new Track(group, name, spans);
  }

  /**
   * The index of the first span that has not ended by then.
   * @param {number} time
   */
  indexAt(time) {
    return firstAbove(this.reach, time);
  }

  /**
   * The index of the span at that time, or else of the nearest. There must be one.
   * @param {number} time
   */
  indexNear(time) {
    const next = Math.min(this.indexAt(time), this.spans.length - 1);
    return next > 0 && time - this.reach[next - 1] < this.spans[next].start - time
      ? next - 1
      : next;
  }

  /**
   * How much of the time until then its spans cover.
   * @param {number} time
   */
  busyUntil(time) {
    const index = this.indexAt(time);
    if (index === this.spans.length || this.spans[index].start >= time) {
      return index === 0 ? 0 : this.covered[index - 1];
    }
    return this.covered[index] - (this.reach[index] - time);
  }
}

/** @param {number} picoseconds */
function timeText(picoseconds, digits = 3) {
  if (picoseconds === 0) {
    return "0";
  }
  const units = ["ps", "ns", "µs", "ms", "s"];
  const rounded = Number(picoseconds.toPrecision(digits));
  const power = Math.min(units.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(digits))} ${units[power]}`;
}

/** @param {number} share */
function percentText(share) {
  return `${(100 * share).toFixed(1)}%`;
}
