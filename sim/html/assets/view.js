// The stretch of time that the timeline and the utilisation show, and how users change it.
"use strict";

/** The room for names, left of where time starts. */
const GUTTER = 170;
const RULER_HEIGHT = 22;
const INK = "#1c2733";
const FAINT = "#e4e8ec";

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

/** A canvas on which time runs to the right. Dragging, the wheel and keys change the view. */
class TimeCanvas {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  constructor(canvas, view) {
    this.canvas = canvas;
    this.view = view;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.width = 0;
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.onKey(event));
    canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1) {
        this.moveBy(-event.movementX);
      }
    });
  }

  get timePerPixel() {
    return this.view.length / Math.max(1, this.width - GUTTER);
  }

  /** @param {number} time */
  xOf(time) {
    return GUTTER + (time - this.view.start) / this.timePerPixel;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.start + (x - GUTTER) * this.timePerPixel;
  }

  /** @param {number} pixels */
  moveBy(pixels) {
    this.view.show(this.view.start + pixels * this.timePerPixel, this.view.length);
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      this.view.zoom(Math.exp(-event.deltaY / 200), this.timeAt(Math.max(GUTTER, event.offsetX)));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.moveBy(event.deltaX);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    /** @type {Object<string, () => void>} */
    const actions = {
      "+": () => this.view.zoom(2),
      "=": () => this.view.zoom(2),
      "-": () => this.view.zoom(1 / 2),
      0: () => this.view.zoom(0),
      ArrowLeft: () => this.moveBy(-this.width / 8),
      ArrowRight: () => this.moveBy(this.width / 8),
    };
    if (event.key in actions && !event.ctrlKey && !event.metaKey && !event.altKey) {
      actions[event.key]();
      event.preventDefault();
    }
  }

  /**
   * Empties the canvas, and gives it this height.
   * @param {number} height
   */
  clear(height) {
    const density = window.devicePixelRatio;
    this.canvas.style.height = `${height}px`;
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * density;
    this.canvas.height = height * density;
    this.pen.scale(density, density);
    this.pen.font = "11px sans-serif";
    this.pen.textBaseline = "middle";
  }

  /** Draws round times along the top, over whatever is there. */
  drawRuler() {
    const rough = 130 * this.timePerPixel;
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * ([1, 2, 5].find((digit) => digit * decade >= rough) || 10);
    const digits = Math.min(15, 3 + Math.ceil(Math.log10(Math.max(1, this.view.end / step))));
    this.box("white", 0, 0, this.width, RULER_HEIGHT);
    for (let time = Math.ceil(this.view.start / step) * step; time < this.view.end; time += step) {
      this.box("#99a", this.xOf(time), 4, 1, RULER_HEIGHT - 4);
      const label = time > 0 ? timeText(time, digits) : "0";
      if (this.xOf(time) + 4 + this.pen.measureText(label).width <= this.width) {
        this.text(INK, label, this.xOf(time) + 4, 11, 120);
      }
    }
  }

  /**
   * @param {string} colour
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   */
  box(colour, x, y, width, height) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(x, y, width, height);
  }

  /**
   * Draws as much of the text as fits the room.
   * @param {string} colour
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {number} room
   */
  text(colour, text, x, y, room) {
    const letters = Math.floor(room / 6);
    this.pen.fillStyle = colour;
    this.pen.fillText(text.length > letters ? `${text.slice(0, letters - 1)}…` : text, x, y, room);
  }
}
