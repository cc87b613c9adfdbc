// The cells of one table or chart, or a page's fields: point at one to see its place, and edit it if it is wrong.

import { cellTable } from "./cells.js";
import { $, h } from "./dom.js";
import { exportButtons } from "./exports.js";
import { setOutline, startOutlining } from "./outlining.js";
import { readPage } from "./reading.js";
import { call } from "./server.js";
import { saved, tell, urlOf, whereIs } from "./state.js";

let wanted = null;

// A grid that is still on its way is not shown.
export const forgetGrid = () => (wanted = null);

export async function showGrid(element, goBack) {
  const url = `${urlOf(element)}/elements/${element.place}`, ticket = (wanted = {});
  await saved();
  const { cells, title, unit, notes, confidence, warning } = await call("GET", `${url}/grid`);
  if (wanted !== ticket) return;
  const { table, buttons } = cellTable(cells, {
    label: title || "The cells that were read",
    markOf: (cell) => cell.box && { file: element.file, ...cell },
    async correct(row, column, text) {
      const grid = await call("PUT", `${url}/cell`, { row: row - 1, column, text });
      readPage(element);
      tell("corrected");
      return grid.cells;
    },
  });
  const about = [whereIs({ ...element, page: element.first_page }), unit, element.kind === "table" && `${Math.round(100 * confidence)}% sure that it is whole`];
  const back = h("button", { onclick: goBack }, "← All");
  $("grid").replaceChildren(h("div", { class: "stack" },
    h("div", { class: "row nowrap" }, back, h("div", {}, h("h3", {}, title || `Untitled ${element.kind}`), h("p", { class: "quiet" }, about.filter(Boolean).join(" · ")))),
    exportButtons(url, "Export"),
    warning && h("p", { class: "warning" }, warning),
    h("div", { class: "scroll" }, table),
    buttons,
    notes.map((note) => h("p", { class: "quiet" }, note)),
    h("p", { class: "quiet" }, table.querySelector(".estimate") && "≈ marks a value that was measured, not printed. ", "To correct a cell or a header, double-click it or press Enter."),
    element.kind === "table" && h("div", { class: "row" },
      h("button", { onclick: () => startOutlining({ ...element, box: element.drawn ?? element.box }) }, "Redraw its box"),
      element.drawn && h("button", { onclick: () => setOutline({ ...element, box: element.drawn }, false) }, "Remove my box"))));
  $("listing").hidden = true;
  $("grid").hidden = false;
  back.focus({ preventScroll: true });
}
