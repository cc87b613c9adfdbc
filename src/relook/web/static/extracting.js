// The same columns from every open file, as a grid that the person goes through and then downloads.

import { cellTable } from "./cells.js";
import { chosen } from "./choices.js";
import { $, guarded, h } from "./dom.js";
import { exportButtons } from "./exports.js";
import { call } from "./server.js";
import { base, on, saved, state } from "./state.js";

// While files are being extracted, the grid is drawn again at most this often.
const MILLISECONDS_BETWEEN_DRAWINGS = 1000;
let running = null;

function cellsOf({ header, rows }) {
  const fixed = (text) => ({ text, fixed: true }), waiting = [...header, ""].map(() => fixed(""));
  const line = (row, file) => [{ ...fixed(state.files[file]?.name ?? ""), file }, ...(row ?? waiting).map((cell) => ({ ...cell, file }))];
  return [["File", ...header, "Review"].map(fixed), ...rows.map(line)];
}

function show(sheet) {
  const url = base(), left = sheet.rows.filter((row) => !row).length;
  $("extract-progress").textContent = left ? `${sheet.rows.length - left} of ${sheet.rows.length} files are done.` : "";
  if (!sheet.columns) return $("records").replaceChildren();
  const { table, buttons } = cellTable(cellsOf(sheet), {
    label: "A row for each file",
    markOf: (cell) => (cell.box ? cell : cell.file >= 0 && { file: cell.file, page: 1 }),
    correct: async (row, column, text) => cellsOf(await call("PUT", `${url}/files/${row - 1}/record`, { column: column - 1, text })),
  });
  $("records").replaceChildren(exportButtons(`${url}/extraction`, "Export the records", ["xlsx", "csv"]), h("div", { class: "scroll" }, table), buttons,
    h("p", { class: "quiet" }, "Choose a value to see its place. To correct it, double-click it or press Enter."));
}

export async function showExtraction() {
  const { id } = state, sheet = await saved().then(() => call("GET", `${base()}/extraction`));
  if (id !== state.id || running) return;
  if (sheet.columns) [$("preset").value, $("columns").value] = [sheet.columns.preset, sheet.columns.fields];
  offerColumns();
  show(sheet);
}

// Each record is saved as it is made, so a run that was stopped carries on where it was.
async function extract() {
  const url = base(), { signal } = (running = new AbortController()), preset = $("preset").value;
  $("extract-start").textContent = "Stop";
  try {
    const sheet = await call("PUT", `${url}/extraction`, { preset, fields: preset ? "" : $("columns").value }, { signal });
    let drawn = 0;
    for (const [file, row] of sheet.rows.entries()) {
      if (row) continue;
      if (performance.now() - drawn > MILLISECONDS_BETWEEN_DRAWINGS && !$("records").contains(document.activeElement)) {
        show(sheet);
        drawn = performance.now();
      }
      sheet.rows[file] = await call("POST", `${url}/files/${file}/record`, chosen(), { signal });
    }
  } catch (error) {
    if (error.name !== "AbortError") throw error;
  } finally {
    running = null;
    $("extract-start").textContent = "Extract";
    if (state.id && !$("records").querySelector("input")) await showExtraction();
  }
  if (document.activeElement === $("extract-start")) $("records").querySelector(".doubtful")?.focus();
}

function offerColumns() {
  $("columns").hidden = Boolean($("preset").value);
  $("columns").required = !$("preset").value;
}

$("preset").addEventListener("change", offerColumns);
$("extract-form").addEventListener("submit", guarded(async (event) => {
  event.preventDefault();
  await (running ? running.abort() : extract());
}));
// The rows are the files' places, which change when one is removed.
on("opened", ({ isKept }) => {
  if (!isKept) {
    running?.abort();
    $("records").replaceChildren();
  }
  if (!$("extract").hidden) guarded(showExtraction)();
});
on("closed", () => running?.abort());
