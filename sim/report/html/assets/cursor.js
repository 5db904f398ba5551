// Chooses one of the timeline's events by click, tap or keys, and tells of it.
"use strict";

/** How many pixels a finger may miss an event by. */
const FINGER_REACH = 14;

class Cursor {
  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.timeline = timeline;
    this.view = timeline.view;
    /** Up and down stay near this time, however far off a track's nearest event is. */
    this.time = 0;
    /** @type {TipSource} */
    this.tip = () => {
      const { chosen, canvas } = timeline;
      const box = chosen && timeline.boxOf(chosen);
      if (!chosen || !box) {
        return undefined;
      }
      box.x += canvas.getBoundingClientRect().left;
      box.y += canvas.getBoundingClientRect().top;
      return { text: timeline.describe(chosen), box };
    };
    timeline.otherKeys = (event) => this.keys(event);
    timeline.canvas.addEventListener("click", (event) => {
      if (timeline.dragged <= CLICK_SLACK) {
        this.choose(timeline.placeNear(event, FINGER_REACH));
      }
    });
    timeline.canvas.addEventListener("dblclick", (event) => {
      this.choose(timeline.placeNear(event, FINGER_REACH));
      this.fillView();
    });
    elementOf("timeline").addEventListener("focusout", () => tooltip.release(this.tip));
  }

  /**
   * Left and right keep moving a zoomed view until an event is chosen, and always with Shift.
   * @param {KeyboardEvent} event
   * @returns {Object<string, () => void>}
   */
  keys({ shiftKey }) {
    const steps = !shiftKey && (this.timeline.chosen || this.view.length === this.view.duration);
    return {
      ...(steps ? { ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1) } : {}),
      ArrowUp: () => this.changeTrack(-1),
      ArrowDown: () => this.changeTrack(1),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
      Enter: () => (this.timeline.chosen ? this.fillView() : this.step(0)),
      Escape: () => this.choose(undefined),
    };
  }

  /** @param {Place | undefined} place */
  choose(place) {
    this.timeline.chosen = place;
    this.time = place ? Math.max(this.view.start, this.timeline.spanAt(place).start) : 0;
    this.timeline.paint();
    tooltip.follow(this.tip);
    announce(place ? this.timeline.describe(place) : "");
  }

  /** @param {number} events How far to go along the track. */
  step(events) {
    const { chosen, tracks } = this.timeline;
    if (chosen) {
      const last = tracks[chosen.row].spans.length - 1;
      this.goTo({ row: chosen.row, index: Math.max(0, Math.min(last, chosen.index + events)) });
    } else if (tracks.length > 0) {
      const row = Math.ceil(this.timeline.scroller.scrollTop / TRACK_HEIGHT);
      const time = events === Infinity ? this.view.duration : this.view.start;
      this.goTo({ row, index: tracks[row].indexNear(time) });
    }
  }

  /** @param {number} rows */
  changeTrack(rows) {
    const { chosen, tracks } = this.timeline;
    if (!chosen) {
      this.step(0);
      return;
    }
    const row = Math.max(0, Math.min(tracks.length - 1, chosen.row + rows));
    const { time } = this;
    this.goTo(row === chosen.row ? chosen : { row, index: tracks[row].indexNear(time) });
    this.time = time;
  }

  /**
   * Chooses the event, and moves the view, the tracks and the window as far as it takes to see it.
   * @param {Place} place
   */
  goTo(place) {
    const { scroller, canvas, height } = this.timeline;
    const { start, end } = this.timeline.spanAt(place);
    if (end <= this.view.start || start >= this.view.end) {
      this.view.show(start - this.view.length / 4, this.view.length);
    }
    /** @type {(y: number, top: number, bottom: number) => number} */
    const excess = (y, top, bottom) => y - Math.max(top, Math.min(y, bottom - TRACK_HEIGHT));
    scroller.scrollTop += excess(this.timeline.yOf(place.row), RULER_HEIGHT, height);
    const y = canvas.getBoundingClientRect().top + this.timeline.yOf(place.row);
    window.scrollBy(0, excess(y, 0, document.documentElement.clientHeight));
    this.choose(place);
  }

  fillView() {
    if (this.timeline.chosen) {
      const { start, end } = this.timeline.spanAt(this.timeline.chosen);
      const length = this.view.allowed(1.5 * (end - start));
      this.view.show((start + end - length) / 2, length);
    }
  }
}
