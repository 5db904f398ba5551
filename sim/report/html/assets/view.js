// The stretch of time that the timeline and the utilisation show.
"use strict";

class View {
  /** @param {number} duration */
  constructor(duration) {
    this.duration = duration;
    this.start = 0;
    this.length = duration;
    /** @type {(() => void)[]} */
    this.painters = [];
  }

  get end() {
    return this.start + this.length;
  }

  paint() {
    this.painters.forEach((painter) => painter());
    tooltip.refresh();
  }

  /**
   * @param {number} start
   * @param {number} length
   */
  show(start, length) {
    this.length = this.allowed(length);
    this.start = Math.max(0, Math.min(start, this.duration - this.length));
    this.paint();
  }

  /** @param {number} length */
  allowed(length) {
    const shortest = 1000;
    return Math.min(this.duration, Math.max(shortest, length));
  }

  /** @param {number} factor */
  zoom(factor, around = this.start + this.length / 2) {
    const length = this.allowed(this.length / factor);
    this.show(around - ((around - this.start) * length) / this.length, length);
  }
}
