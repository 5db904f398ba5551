// What the timeline and the utilisation share: a ruler, and the ways to change the view.
"use strict";

const RULER_HEIGHT = 22;
/** A pointer that moves farther than this while it is down drags, and does not click. */
const CLICK_SLACK = 4;

/** A canvas on which time runs to the right. Dragging, pinching, the wheel and keys move it. */
class TimeCanvas {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {View} view
   */
  constructor(canvas, view) {
    this.canvas = canvas;
    this.view = view;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.theme = currentTheme();
    this.width = 0;
    /** @type {Map<number, number>} The x of each pointer that is down. */
    this.held = new Map();
    this.dragged = 0;
    canvas.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
    canvas.addEventListener("keydown", (event) => actOnKey(event, this.keys(event)));
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button === 0) {
        this.dragged = 0;
        this.held.set(event.pointerId, this.within(event).x);
        canvas.setPointerCapture(event.pointerId);
      }
    });
    canvas.addEventListener("pointermove", (event) => this.onDrag(event));
    canvas.addEventListener("pointerup", (event) => this.held.delete(event.pointerId));
    canvas.addEventListener("pointercancel", (event) => this.held.delete(event.pointerId));
    /** @type {(event: KeyboardEvent) => Object<string, () => void>} More, which come first. */
    this.otherKeys = () => ({});
  }

  get isNarrow() {
    return this.width < 600;
  }

  /** The room for names, left of where time starts. */
  get gutter() {
    return this.isNarrow ? 136 : 176;
  }

  get timePerPixel() {
    return this.view.length / Math.max(1, this.width - this.gutter);
  }

  /** @param {number} time */
  xOf(time) {
    return this.gutter + (time - this.view.start) / this.timePerPixel;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.view.start + (x - this.gutter) * this.timePerPixel;
  }

  /** @param {Point} point */
  within({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {number} pixels */
  moveBy(pixels) {
    this.view.show(this.view.start + pixels * this.timePerPixel, this.view.length);
  }

  /** @param {PointerEvent} event */
  onDrag(event) {
    const from = this.held.get(event.pointerId);
    if (from === undefined) {
      return;
    }
    const to = this.within(event).x;
    const other = Array.from(this.held).find(([id]) => id !== event.pointerId);
    this.held.set(event.pointerId, to);
    this.dragged += Math.abs(to - from);
    if (other) {
      /** @type {(x: number) => number} */
      const spread = (x) => Math.max(20, Math.abs(x - other[1]));
      this.view.zoom(spread(to) / spread(from), this.timeAt(other[1]));
    } else {
      this.moveBy(from - to);
    }
  }

  /** @param {WheelEvent} event */
  onWheel(event) {
    if (event.ctrlKey || event.metaKey) {
      const x = Math.max(this.gutter, this.within(event).x);
      this.view.zoom(Math.exp(-event.deltaY / 200), this.timeAt(x));
    } else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      this.moveBy(event.deltaX);
    } else {
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {Object<string, () => void>}
   */
  keys(event) {
    return {
      "+": () => this.view.zoom(2),
      "=": () => this.view.zoom(2),
      "-": () => this.view.zoom(1 / 2),
      0: () => this.view.zoom(0),
      ArrowLeft: () => this.moveBy(-this.width / 8),
      ArrowRight: () => this.moveBy(this.width / 8),
      ...this.otherKeys(event),
    };
  }

  /**
   * Empties the canvas, and gives it this height.
   * @param {number} height
   */
  clear(height) {
    const density = Math.ceil(window.devicePixelRatio); // A fraction leaves seams between boxes.
    this.theme = currentTheme();
    this.canvas.style.height = `${height}px`;
    this.width = this.canvas.clientWidth;
    this.canvas.width = this.width * density;
    this.canvas.height = height * density;
    this.pen.scale(density, density);
    this.pen.font = "11px sans-serif";
    this.pen.textBaseline = "middle";
  }

  /** Round times, as close together as their labels allow. */
  ticks() {
    const closest = Math.min(110, (this.width - this.gutter) / 5);
    const decade = 10 ** Math.floor(Math.log10(Math.max(40, closest) * this.timePerPixel));
    for (const step of [1, 2, 5, 10, 20, 50].map((digit) => digit * decade)) {
      const digits = Math.min(15, 3 + Math.ceil(Math.log10(Math.max(1, this.view.end / step))));
      const ticks = [];
      for (let count = Math.ceil(this.view.start / step); count * step < this.view.end; ++count) {
        const label = timeText(count * step, digits);
        ticks.push({ x: this.xOf(count * step), label, width: this.pen.measureText(label).width });
      }
      if (ticks.every(({ width }) => step / this.timePerPixel >= Math.max(closest, width + 12))) {
        return ticks;
      }
    }
    return [];
  }

  /** Draws them along the top, over whatever is there. */
  drawRuler() {
    this.box(this.theme.paper, 0, 0, this.width, RULER_HEIGHT);
    for (const { x, label, width } of this.ticks()) {
      this.box(this.theme.quiet, x, 4, 1, RULER_HEIGHT - 4);
      if (x + 4 + width <= this.width) {
        this.text(this.theme.ink, label, x + 4, 11, width);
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
    const share = room / this.pen.measureText(text).width;
    this.pen.fillStyle = colour;
    this.pen.fillText(shortened(text, Math.floor(text.length * share + 0.01)), x, y, room);
  }
}
