// A click on a heading sorts its table, and another click reverses the order.
"use strict";

/** @param {HTMLTableCellElement} heading */
function sortBy(heading) {
  const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
  const descends = heading.getAttribute("aria-sort") === "ascending";
  table.querySelectorAll("th").forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
  announce(`Sorted by ${heading.textContent}, ${heading.getAttribute("aria-sort")}`);

  const collator = new Intl.Collator("en", { numeric: true });
  const rows = Array.from(table.tBodies[0].rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, number: Number(cell.dataset.number), text: cell.textContent || "" };
  });
  // Cells without a number stay below those with one, either way.
  rows.sort(
    (a, b) =>
      Number(isNaN(a.number)) - Number(isNaN(b.number)) ||
      (descends ? -1 : 1) * (a.number - b.number || collator.compare(a.text, b.text))
  );
  const body = document.createElement("tbody");
  table.tBodies[0].replaceChildren();
  rows.forEach(({ row }) => body.append(row));
  table.tBodies[0].replaceWith(body);
}
