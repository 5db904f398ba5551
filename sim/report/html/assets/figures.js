// Lets the marks of a plot or a graph be read by pointer, touch and keys.
"use strict";

/** A picture shrinks with the window, down to this share of its size, and then scrolls. */
const SMALLEST_FIGURE = 0.6;
/** How many pixels the pointer may miss a mark by. */
const MARK_REACH = 22;

class Figure {
  /** @param {HTMLElement} figure It holds a picture, whose marks each have a title. */
  constructor(figure) {
    const picture = /** @type {SVGSVGElement} */ (figure.firstElementChild);
    picture.style.minWidth = `${SMALLEST_FIGURE * picture.viewBox.baseVal.width}px`;
    this.marks = Array.from(picture.querySelectorAll("title")).flatMap((title) => {
      const shape = /** @type {SVGGeometryElement} */ (title.parentNode);
      const text = title.textContent || "";
      // A description, unlike a title, gets no second tooltip from the browser.
      const description = document.createElementNS(picture.namespaceURI, "desc");
      description.textContent = text;
      title.replaceWith(description);
      return text ? [{ shape, text }] : [];
    });
    this.chosen = -1;
    /** @type {TipSource} */
    this.tip = () => {
      const mark = this.marks[this.chosen];
      return mark && { text: mark.text, box: mark.shape.getBoundingClientRect() };
    };

    figure.tabIndex = 0;
    figure.setAttribute("role", "application");
    const name = picture.getAttribute("aria-label");
    figure.setAttribute("aria-label", `${name}. The arrow keys go from mark to mark.`);
    tooltip.watch(picture, (point) => this.marks[this.indexNear(point)]?.text);
    figure.addEventListener("click", (event) => this.choose(this.indexNear(event)));
    figure.addEventListener("blur", () => this.choose(-1));
    figure.addEventListener("keydown", (event) =>
      actOnKey(event, {
        ArrowLeft: () => this.step(-1),
        ArrowUp: () => this.step(-1),
        ArrowRight: () => this.step(1),
        ArrowDown: () => this.step(1),
        Home: () => this.step(-Infinity),
        End: () => this.step(Infinity),
        Escape: () => this.choose(-1),
      })
    );
  }

  /**
   * The mark under the point, or else the nearest within reach, or else -1.
   * @param {Point} point
   */
  indexNear({ clientX, clientY }) {
    const under = document.elementFromPoint(clientX, clientY);
    let [nearest, least] = [-1, MARK_REACH];
    this.marks.forEach(({ shape }, index) => {
      const { x, y, width, height } = shape.getBoundingClientRect();
      const distance =
        shape === under ? 0 : Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
      if (distance < least) {
        [nearest, least] = [index, distance];
      }
    });
    return nearest;
  }

  /** @param {number} marks */
  step(marks) {
    const index = Math.max(0, Math.min(this.marks.length - 1, this.chosen + marks));
    this.marks[index]?.shape.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.choose(index);
  }

  /** @param {number} index */
  choose(index) {
    this.marks[this.chosen]?.shape.classList.remove("chosen");
    this.chosen = index;
    const mark = this.marks[index];
    if (mark) {
      mark.shape.classList.add("chosen");
      tooltip.follow(this.tip);
      announce(mark.text);
    } else {
      tooltip.release(this.tip);
    }
  }
}
