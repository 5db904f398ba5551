// The page's one tooltip. It keeps the way to its text, not the text, so it cannot go stale.
"use strict";

/**
 * Both are in the window's coordinates.
 * @typedef {{clientX: number, clientY: number}} Point
 * @typedef {{text: string, box: DOMRect}} Tip The box is what it explains, and must not cover.
 *
 * @typedef {() => Tip | undefined} TipSource
 */

const TOOLTIP_GAP = 6;

class Tooltip {
  constructor() {
    this.element = elementOf("tooltip");
    /** @type {TipSource | undefined} */
    this.source = undefined;
    window.addEventListener("scroll", () => this.refresh(), true);
    window.addEventListener("resize", () => this.refresh());
    window.addEventListener("pointerdown", () => this.follow(undefined), true);
    window.addEventListener("pagehide", () => this.follow(undefined));
    window.addEventListener("keydown", ({ key }) => key === "Escape" && this.follow(undefined));
  }

  /** @param {TipSource | undefined} source */
  follow(source) {
    this.source = source;
    this.refresh();
  }

  /**
   * Stops following it, unless another has taken over.
   * @param {TipSource} source
   */
  release(source) {
    this.follow(this.source === source ? undefined : this.source);
  }

  /**
   * Explains what the pointer is on, while it is over the element.
   * @param {Element} element
   * @param {(point: Point) => string | undefined} textAt
   * @param {boolean} answersTaps For an element that makes no other use of them.
   */
  watch(element, textAt, answersTaps = false) {
    let point = { clientX: 0, clientY: 0 };
    const source = () => {
      const { clientX: x, clientY: y } = point;
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const text = left <= x && x <= right && top <= y && y <= bottom && textAt(point);
      return text ? { text, box: new DOMRect(x, y - 8, 0, 22) } : undefined;
    };
    /** @type {(type: string, act: (event: PointerEvent) => void) => void} */
    const on = (type, act) =>
      element.addEventListener(type, (event) => act(/** @type {PointerEvent} */ (event)));
    /** @param {PointerEvent} event */
    const show = (event) => {
      point = event;
      this.follow(source);
    };
    on("pointermove", (event) => event.pointerType !== "touch" && show(event));
    on("pointerleave", () => this.release(source));
    on("click", (event) => answersTaps && show(event));
  }

  refresh() {
    const { clientWidth: width, clientHeight: height } = document.documentElement;
    const tip = this.source && this.source();
    this.element.hidden =
      !tip || tip.box.bottom < 0 || tip.box.top > height || tip.box.left > width;
    if (!tip) {
      return;
    }
    this.element.textContent = tip.text;
    const own = this.element.getBoundingClientRect();
    const below = tip.box.bottom + TOOLTIP_GAP;
    const top = below + own.height <= height ? below : tip.box.top - TOOLTIP_GAP - own.height;
    const left = Math.min(tip.box.left, width - own.width - TOOLTIP_GAP);
    this.element.style.left = `${Math.max(TOOLTIP_GAP, left)}px`;
    this.element.style.top = `${Math.max(0, top)}px`;
  }
}

const tooltip = new Tooltip();
