// The list of the files' tables, charts and fields.

import { $, guarded, h } from "./dom.js";
import { exportButtons } from "./exports.js";
import { forgetGrid, showGrid } from "./grid.js";
import { base, keyOf, on, places, state, tell, whereIs } from "./state.js";
import { reveal } from "./viewer.js";

const KINDS = { table: "Table", chart: "Chart", figure: "Figure", field: "Field" };
const groups = new Map();

function build({ isKept }) {
  groups.clear();
  for (const place of places()) groups.set(keyOf(place), h("ul"));
  $("element-list").replaceChildren(...groups.values());
  $("export-all").replaceChildren(h("span", { class: "quiet" }, "Export all"), exportButtons(base(), "Export all"));
  if (!isKept) showList();
  count();
}

function list(place) {
  const { elements, warning } = state.pages.get(keyOf(place));
  const item = (element) => {
    const mark = { ...place, ...element }, about = [element.shape?.join(" × "), whereIs(place)].filter(Boolean).join(" · ");
    return h("li", {}, h("button", { onclick: () => (element.kind === "figure" ? reveal(mark) : tell("chosen", mark)) },
      h("span", { class: `chip ${element.kind}` }, KINDS[element.kind]),
      h("span", {}, element.title || "Untitled", element.text && h("b", {}, ` ${element.text}`)),
      h("span", { class: "quiet" }, about)));
  };
  const onPage = elements.filter((element) => element.first_page === place.page);
  groups.get(keyOf(place)).replaceChildren(...onPage.map(item), ...(warning ? [h("li", { class: "warning" }, warning)] : []));
  count();
}

function count() {
  const found = $("element-list").querySelectorAll("button").length;
  $("element-count").textContent = found || "";
  $("no-elements").hidden = found > 0 || state.pages.size < groups.size;
}

function showList() {
  forgetGrid();
  $("listing").hidden = false;
  $("grid").hidden = true;
}

on("opened", build);
on("read", list);
on("chosen", guarded(async (element) => {
  if (!element) return showList();
  reveal(element);
  $("grid").hidden = true; // the last one's grid must not stand beside this one's page
  $("listing").hidden = false;
  await showGrid(element, () => {
    showList();
    groups.get(keyOf({ ...element, page: element.first_page })).querySelector("button")?.focus();
  });
}));
