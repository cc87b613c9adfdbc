// The cells of one table or chart: point at one to see its place, and edit it if it is wrong.

import { $, guarded, h } from "./dom.js";
import { exportButtons } from "./exports.js";
import { setOutline, startOutlining } from "./outlining.js";
import { call } from "./server.js";
import { save, saved, tell, urlOf, whereIs } from "./state.js";
import { light, reveal } from "./viewer.js";

const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const FLAGS = { doubtful: "It may be misread", estimate: "Measured, not printed", corrected: "Corrected by you" };

export async function showGrid(element, goBack) {
  const url = `${urlOf(element)}/elements/${element.place}`;
  await saved();
  const { cells, title, unit, notes, confidence, warning } = await call("GET", `${url}/grid`);
  const markOf = (cell) => ({ file: element.file, ...cells[cell.parentElement.rowIndex][cell.cellIndex] });
  const cellOf = (event) => event.target.closest("td, th");

  const cell = (own, row, column) => {
    const flag = Object.keys(FLAGS).findLast((name) => own[name]);
    return h(row ? "td" : "th", { tabindex: row || column ? -1 : 0, class: flag, title: FLAGS[flag] }, own.text);
  };
  const line = (own, row) => h("tr", {}, own.map((each, column) => cell(each, row, column)));

  function nextDoubtful(from) {
    const all = [...table.querySelectorAll(".doubtful")];
    (all.find((each) => from?.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING) ?? all[0])?.focus();
  }

  function onkeydown(event) {
    if (event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
    const own = cellOf(event), move = MOVES[event.key];
    if (move) table.rows[own.parentElement.rowIndex + move[0]]?.cells[own.cellIndex + move[1]]?.focus();
    else if (event.key === "Enter" || event.key === "F2") startEditing(own, url, counted);
    else if (event.key.toLowerCase() === "n") nextDoubtful(own);
    else return;
    event.preventDefault();
  }

  let last = null;
  const table = h("table", {
    role: "grid", "aria-label": title || "The cells that were read", onkeydown,
    onmouseover: (event) => cellOf(event) && light(markOf(cellOf(event))),
    onfocusin: (event) => reveal(markOf((last = cellOf(event))), { zooms: last.matches(".doubtful") }),
    ondblclick: (event) => cellOf(event) && startEditing(cellOf(event), url, counted),
  }, h("thead", {}, line(cells[0], 0)), h("tbody", {}, cells.slice(1).map((own, row) => line(own, row + 1))));
  const next = h("button", { "aria-keyshortcuts": "N", onclick: () => nextDoubtful(last) });
  function counted() {
    const count = table.querySelectorAll(".doubtful").length;
    Object.assign(next, { hidden: !count, textContent: `Next of ${count} doubtful (N)` });
  }
  counted();

  const about = [whereIs({ ...element, page: element.first_page }), unit, element.kind === "table" && `${Math.round(100 * confidence)}% sure that it is whole`];
  const back = h("button", { onclick: goBack }, "← All");
  $("grid").replaceChildren(h("div", { class: "stack" },
    h("div", { class: "row nowrap" }, back, h("div", {}, h("h3", {}, title || `Untitled ${element.kind}`), h("p", { class: "quiet" }, about.filter(Boolean).join(" · ")))),
    h("div", { class: "row" }, exportButtons(url, "Export"), next),
    warning && h("p", { class: "warning" }, warning),
    h("div", { class: "scroll" }, table),
    notes.map((note) => h("p", { class: "quiet" }, note)),
    h("p", { class: "quiet" }, table.querySelector(".estimate") && "≈ marks a value that was measured, not printed. ", "To correct a cell or a header, double-click it or press Enter."),
    element.kind === "table" && h("div", { class: "row" },
      h("button", { onclick: () => startOutlining(element) }, "Redraw its box"),
      element.is_drawn && h("button", { onclick: () => setOutline(element, false) }, "Remove my box"))));
  $("listing").hidden = true;
  $("grid").hidden = false;
  back.focus({ preventScroll: true });
}

function startEditing(cell, url, onCorrected) {
  if (cell.querySelector("input")) return;
  const before = cell.textContent, input = h("input", { value: before, "aria-label": "The cell's text", size: 1 });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") input.value = before;
    if (event.key === "Enter" || event.key === "Escape") {
      event.stopPropagation();
      cell.focus();
    }
  });
  input.addEventListener("blur", guarded(async () => {
    const text = input.value, edit = { row: cell.parentElement.rowIndex - 1, column: cell.cellIndex, text };
    // It is queued before the click that took the focus is handled, so that click sees it.
    const saving = text !== before && save(() => call("PUT", `${url}/cell`, edit));
    await new Promise(setTimeout); // the input cannot be removed while it is losing the focus
    cell.textContent = text;
    if (!saving) return;
    await saving.catch((error) => {
      cell.textContent = before;
      throw error;
    });
    Object.assign(cell, { className: "corrected", title: FLAGS.corrected });
    onCorrected();
    tell("corrected");
  }), { once: true });
  cell.replaceChildren(input);
  input.select();
  input.focus();
}
