// A table whose cells lead to their places, and are accepted or corrected by mouse or by keyboard.

import { guarded, h } from "./dom.js";
import { save, tell } from "./state.js";
import { light, reveal, turnTo } from "./viewer.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const FLAGS = { doubtful: "It may be misread", estimate: "Measured, not printed", corrected: "Checked by you" };
// A pointer that only crosses the grid must not move the page.
const MILLISECONDS_POINTED = 250;

// cells: rows of { text, fixed, why, and a flag }, the header first. correct(row, column, text) saves, and returns them afresh.
export function cellTable(cells, { label, markOf, correct }) {
  const cellOf = (event) => event.target.closest("td, th");
  const placeOf = (cell) => [cell.parentElement.rowIndex, cell.cellIndex];
  const dataOf = (cell) => cells[cell.parentElement.rowIndex][cell.cellIndex];
  let last = null, pointed = null, pointing = null, saving = 0;

  function paint() {
    for (const cell of table.querySelectorAll("td, th")) {
      const data = dataOf(cell), flag = Object.keys(FLAGS).findLast((name) => data[name]);
      cell.firstChild.textContent = data.text;
      cell.className = flag ?? "";
      cell.title = [...new Set([data.text, data.why ?? FLAGS[flag]])].filter(Boolean).join("\n");
    }
    const count = table.querySelectorAll(".doubtful").length;
    next.textContent = `Next of ${count} doubtful (N)`;
    buttons.hidden = !count;
  }

  function nextDoubtful(from) {
    const all = [...table.querySelectorAll(".doubtful")];
    (all.find((each) => from?.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? all[0] ?? from)?.focus();
  }

  // It is queued at once, so that the click which took the focus waits for it.
  const commit = guarded(async (cell, text) => {
    const [row, column] = placeOf(cell), before = cells[row][column];
    cells[row][column] = { ...before, text, doubtful: false };
    paint();
    saving++;
    try {
      const fresh = await save(() => correct(row, column, text)).finally(() => saving--);
      if (!saving) cells = fresh; // or it would undo a later edit that is still on its way
    } catch (error) {
      cells[row][column] = before;
      throw error;
    } finally {
      paint();
    }
  });

  function accept(cell) {
    if (cell?.matches(".doubtful")) commit(cell, dataOf(cell).text);
    nextDoubtful(cell);
  }

  function edit(cell) {
    if (!cell || cell.querySelector("input") || dataOf(cell).fixed) return;
    const before = dataOf(cell).text, input = h("input", { value: before, "aria-label": "The cell's text", size: 1, maxlength: 1000 });
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") input.value = before;
      if (event.key === "Enter" || event.key === "Escape") {
        event.stopPropagation();
        cell.focus();
      }
    });
    input.addEventListener("blur", () => {
      if (input.value !== before) commit(cell, input.value);
      input.hidden = true;
      setTimeout(() => input.remove()); // it cannot be removed while it is losing the focus
    }, { once: true });
    cell.append(input);
    input.select();
    input.focus();
  }

  function onkeydown(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const cell = cellOf(event), [row, column] = placeOf(cell), move = MOVES[event.key];
    if (move) table.rows[row + move[0]]?.cells[column + move[1]]?.focus();
    else if (event.key === "Enter" || event.key === "F2") edit(cell);
    else if (event.key.toLowerCase() === "n") nextDoubtful(cell);
    else if (event.key.toLowerCase() === "a") accept(cell);
    else return;
    event.preventDefault();
  }

  function onmousemove(event) {
    const cell = cellOf(event), mark = cell && markOf(dataOf(cell));
    if (cell === pointed || !(event.movementX || event.movementY)) return;
    clearTimeout(pointing);
    pointed = cell;
    if (!mark?.box) return;
    light(mark);
    pointing = setTimeout(() => table.checkVisibility() && reveal(mark, { zooms: false }), MILLISECONDS_POINTED);
  }

  function onfocusin(event) {
    clearTimeout(pointing);
    const mark = markOf(dataOf((last = cellOf(event))));
    if (mark?.box) reveal(mark, { zooms: last.matches(".doubtful") });
    else if (mark) turnTo(mark);
    why.textContent = dataOf(last).why ?? "";
  }

  const line = (rowCells, row) => h("tr", {}, rowCells.map((_, column) => h(row ? "td" : "th", { tabindex: row || column ? -1 : 0 }, h("span"))));
  const table = h("table", {
    role: "grid", class: "cells", "aria-label": label, onkeydown, onmousemove, onfocusin,
    onmouseleave: () => {
      clearTimeout(pointing);
      pointed = null;
    },
    ondblclick: (event) => edit(cellOf(event)),
  }, h("thead", {}, line(cells[0], 0)), h("tbody", {}, cells.slice(1).map((rowCells, row) => line(rowCells, row + 1))));
  const next = h("button", { "aria-keyshortcuts": "N", onclick: () => nextDoubtful(last) });
  const why = h("span", { class: "warning", role: "status" });
  const buttons = h("div", { class: "row" }, next, h("button", { "aria-keyshortcuts": "A", onclick: () => accept(last) }, "It is right (A)"), why);
  paint();
  return { table, buttons };
}
