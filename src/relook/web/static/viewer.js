// The pages, one under another, with their thumbnails. Only those near the view are drawn.

import { $, h, svg } from "./dom.js";
import { readPage } from "./reading.js";
import { textLayer } from "./selecting.js";
import { keyOf, on, places, state, tell, urlOf, whereIs } from "./state.js";

const MAX_ZOOM = 6, READABLE_HEIGHT = 13, GRID_KINDS = ["table", "chart"];
// The share of the view that a revealed place may fill.
const FILLED = 0.92;
const sheets = new Map();
let zoom = 1, evidence = [], lit = null, isTurning = null, revealing = null;

const nearby = (root, rootMargin, change) =>
  new IntersectionObserver((entries) => entries.forEach(({ target, isIntersecting }) => change(target, isIntersecting)), { root, rootMargin });
const near = nearby($("pages"), "120%", (element, isNear) => (isNear ? load(sheets.get(element.dataset.key)) : unload(element)));
const nearThumb = nearby($("thumbs"), "50%", (button, isNear) => {
  const image = button.firstChild;
  if (isNear && !image.src) image.src = `${urlOf(sheets.get(button.dataset.key).place)}/picture.png?width=160`;
});
const middle = nearby($("pages"), "-45% 0px -54% 0px", (element, isThere) => isThere && !isTurning && turned(sheets.get(element.dataset.key).place));

export const sheetAt = (element) => sheets.get(element.closest(".sheet")?.dataset.key);
export const shownSheet = () => sheets.get(keyOf(state.shown));
export const rectangle = ([x1, y1, x2, y2], attributes, margin = 0) =>
  svg("rect", { x: x1 - margin, y: y1 - margin, width: x2 - x1 + 2 * margin, height: y2 - y1 + 2 * margin, ...attributes });

// With isKept, files were only added, so the pages that are there stay as they are.
function build({ isKept }) {
  if (!isKept) {
    for (const observer of [near, nearThumb, middle]) observer.disconnect();
    sheets.clear();
    [evidence, lit, revealing] = [[], null, null];
    $("pages").replaceChildren(h("div", { id: "column" }));
    $("thumbs").replaceChildren();
  }
  for (const place of places().filter((place) => !sheets.has(keyOf(place)))) {
    const key = keyOf(place), overlay = svg("svg", { "aria-hidden": true }), name = whereIs(place) || state.files[place.file].name;
    const image = h("img", { alt: name, draggable: "false" }), words = h("div", { class: "words" });
    const element = h("div", { class: "sheet", "data-key": key, onclick: chooseAt }, image, overlay, words);
    const thumb = h("button", { "data-key": key, tabindex: -1, "aria-label": name, onclick: () => turnTo(place) }, h("img", { alt: "" }), place.page);
    sheets.set(key, { place, element, image, overlay, words, thumb });
    [near, middle].forEach((observer) => observer.observe(element));
    nearThumb.observe(thumb);
    $("column").append(element);
    $("thumbs").append(thumb);
  }
  $("thumbs").hidden = $("pager").hidden = sheets.size < 2;
  if (isKept) return;
  setZoom(1);
  turnTo(state.shown);
}

// A click on a table or a chart opens its grid, unless it selected some words.
function chooseAt(event) {
  const sheet = sheetAt(event.target), { left, top, width } = sheet.element.getBoundingClientRect();
  if (!sheet.size || !getSelection().isCollapsed || !$("outlines").checked || $("pages").matches(".outlining")) return;
  const [x, y] = [event.clientX - left, event.clientY - top].map((length) => (length * sheet.size[0]) / width);
  const element = gridAt(sheet.place, x, y);
  if (element) tell("chosen", { ...sheet.place, ...element });
}

const gridAt = (place, x, y) =>
  state.pages.get(keyOf(place))?.elements.find(({ kind, box: [x1, y1, x2, y2] }) => GRID_KINDS.includes(kind) && x1 <= x && x <= x2 && y1 <= y && y <= y2);

function load(sheet) {
  if (sheet.image.src) return;
  sheet.image.src = `${urlOf(sheet.place)}/picture.png`;
  fillWords(sheet);
  // A page that left the view in the meantime has no picture, and so no size.
  sheet.image.decode().then(() => setSize(sheet, [sheet.image.naturalWidth, sheet.image.naturalHeight]), () => {});
}

function unload(element) {
  element.firstChild.removeAttribute("src");
  element.lastChild.replaceChildren();
}

function setSize(sheet, size) {
  if (sheet.size || !size?.[0] || sheets.get(keyOf(sheet.place)) !== sheet) return;
  sheet.size = size;
  keepingPlace(0, () => {
    sheet.element.style.aspectRatio = size.join("/");
    // Pages that have not been drawn are taken to be like the first.
    if (keyOf(sheet.place) === "0/1") $("column").style.setProperty("--shape", size.join("/"));
  });
  draw(sheet);
}

function fillWords(sheet) {
  const { lines, size } = state.pages.get(keyOf(sheet.place)) ?? {};
  if (lines && sheet.image.src) sheet.words.replaceChildren(...textLayer(lines, size));
}

// The spot of the shown page that lies at this share of the view stays there, whatever `change` does to the pages' sizes.
function keepingPlace(share, change) {
  const view = $("pages"), { element } = shownSheet(), [across, down] = [view.clientWidth / 2, share * view.clientHeight];
  const x = (view.scrollLeft + across - element.offsetLeft) / element.offsetWidth, y = (view.scrollTop + down - element.offsetTop) / element.offsetHeight;
  const layout = () => String([element.offsetTop, element.offsetHeight]), before = layout();
  change();
  if (layout() !== before) view.scrollTo(element.offsetLeft + x * element.offsetWidth - across, element.offsetTop + y * element.offsetHeight - down);
}

function turned(place) {
  shownSheet()?.thumb.setAttribute("tabindex", -1);
  shownSheet()?.thumb.removeAttribute("aria-current");
  state.shown = place;
  const { thumb } = shownSheet(), { pages } = state.files[place.file];
  thumb.tabIndex = 0;
  thumb.setAttribute("aria-current", "page");
  $("thumbs").scrollTop = thumb.offsetTop - $("thumbs").clientHeight / 2;
  $("count").textContent = $("page").max = pages;
  $("page").value = place.page;
  tell("turned");
}

// A short page that is turned to may not reach the middle of the view, so the scroll that follows must not turn again.
function stayOn(place) {
  clearTimeout(isTurning);
  isTurning = setTimeout(() => (isTurning = null), 400);
  turned(place);
}

export function turnTo({ file, page }) {
  const place = { file, page };
  revealing = null;
  $("pages").scrollTop = sheets.get(keyOf(place)).element.offsetTop - 8;
  stayOn(place);
}

function setZoom(factor) {
  zoom = Math.min(Math.max(factor, 0.5), MAX_ZOOM);
  keepingPlace(0.5, () => ($("column").style.width = `${100 * zoom}%`));
  $("fit").textContent = `${Math.round(100 * zoom)}%`;
  stayOn(state.shown);
}

function draw(sheet) {
  if (!sheet?.size) return;
  const key = keyOf(sheet.place), isHere = (mark) => mark && keyOf(mark) === key;
  const elements = $("outlines").checked ? state.pages.get(key)?.elements ?? [] : [];
  const outline = (element) => rectangle(element.box, { class: `outline ${element.kind}` }, 4);
  sheet.overlay.setAttribute("viewBox", `0 0 ${sheet.size.join(" ")}`);
  sheet.overlay.replaceChildren(
    ...elements.map(outline),
    ...evidence.filter(isHere).map(({ box }) => rectangle(box, { class: "evidence" }, 3)),
    ...[lit].filter(isHere).map(({ box }) => rectangle(box, { class: "lit" }, 5)));
}

const drawAll = () => sheets.forEach(draw);

// Each mark is { file, page, box }.
export function showEvidence(marks) {
  [evidence, lit] = [marks, null];
  drawAll();
}

export function light(mark) {
  const before = lit;
  lit = mark;
  [before, mark].forEach((each) => each && draw(sheets.get(keyOf(each))));
}

// Turn to a mark's page and bring it into view. With `zooms`, it is made large enough to read, as far as
// its row's label and its column's header stay in view too.
export async function reveal(mark, { zooms = true } = {}) {
  const sheet = sheets.get(keyOf(mark)), view = $("pages"), [x1, y1, x2, y2] = mark.box;
  if (!sheet) return;
  light(mark);
  if (!state.pages.has(keyOf(mark))) {
    turnTo(mark);
    revealing = mark;
    await readPage(mark);
    if (revealing !== mark) return;
  }
  revealing = null;
  if (!sheet.size) return turnTo(mark);
  stayOn(sheet.place);
  const grid = gridAt(mark, (x1 + x2) / 2, (y1 + y2) / 2), [gridLeft, gridTop] = grid?.kind === "table" ? grid.box : mark.box;
  const [left, top] = [Math.min(x1, gridLeft), Math.min(y1, gridTop)];
  const scale = () => sheet.element.clientWidth / sheet.size[0], [width, height] = [FILLED * view.clientWidth, FILLED * view.clientHeight];
  if (zooms) {
    const whole = scale() / zoom, readable = Math.max(READABLE_HEIGHT / (y2 - y1), whole);
    // A header that is far above is given up, rather than make the page smaller than its width.
    setZoom(Math.min(readable, width / (x2 - left), height / (y2 - y1), Math.max(height / (y2 - top), whole)) / whole);
  }
  const offset = (start, near, end, room, length, shown) => {
    const from = scale() * (end - start) <= room + 1 ? start : near, [first, size] = [shown + scale() * from, scale() * (end - from)];
    return zooms || first < 0 || first + size > length ? first + (size - length) / 2 : 0;
  };
  view.scrollBy(
    offset(left, x1, x2, width, view.clientWidth, sheet.element.offsetLeft - view.scrollLeft),
    offset(top, y1, y2, height, view.clientHeight, sheet.element.offsetTop - view.scrollTop));
}

on("opened", build);
on("read", (place) => {
  const sheet = sheets.get(keyOf(place));
  setSize(sheet, state.pages.get(keyOf(place)).size);
  draw(sheet);
  fillWords(sheet);
});
$("outlines").addEventListener("change", drawAll);
$("zoom-in").addEventListener("click", () => setZoom(zoom * 1.3));
$("zoom-out").addEventListener("click", () => setZoom(zoom / 1.3));
$("fit").addEventListener("click", () => setZoom(1));
$("page").addEventListener("change", () => {
  turnTo({ ...state.shown, page: Math.min(Math.max(Math.trunc($("page").valueAsNumber) || 1, 1), $("page").max) });
});
$("thumbs").addEventListener("keydown", (event) => {
  const all = places(), step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const next = step && all[all.findIndex((place) => keyOf(place) === keyOf(state.shown)) + step];
  if (!next) return;
  event.preventDefault();
  turnTo(next);
  shownSheet().thumb.focus();
});
