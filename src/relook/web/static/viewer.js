// The pages, one under another, with their thumbnails. Only those near the view are drawn.

import { $, h, svg } from "./dom.js";
import { keyOf, on, places, state, tell, urlOf, whereIs } from "./state.js";

const MAX_ZOOM = 6, READABLE_HEIGHT = 13, GRID_KINDS = ["table", "chart"];
const sheets = new Map();
let zoom = 1, evidence = [], lit = null, isTurning = null;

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

function build() {
  for (const observer of [near, nearThumb, middle]) observer.disconnect();
  sheets.clear();
  [evidence, lit] = [[], null];
  const thumbs = places().flatMap((place) => {
    const key = keyOf(place), overlay = svg("svg", { "aria-hidden": true }), name = whereIs(place) || "The picture";
    const image = h("img", { alt: name, draggable: "false" });
    const element = h("div", { class: "sheet", "data-key": key }, image, overlay);
    const thumb = h("button", { "data-key": key, tabindex: -1, "aria-label": name, onclick: () => turnTo(place) }, h("img", { alt: "" }), place.page);
    sheets.set(key, { place, element, image, overlay, thumb });
    [near, middle].forEach((observer) => observer.observe(element));
    nearThumb.observe(thumb);
    return [state.files.length > 1 && place.page === 1 && h("span", { title: state.files[place.file].name }, state.files[place.file].name), thumb];
  });
  $("pages").replaceChildren(h("div", { id: "column" }, [...sheets.values()].map(({ element }) => element)));
  $("thumbs").replaceChildren(...thumbs.filter(Boolean));
  $("thumbs").hidden = $("pager").hidden = sheets.size < 2;
  setZoom(1);
  $("pages").scrollTo(0, 0);
  stayOn({ file: 0, page: 1 });
}

function load(sheet) {
  if (!sheet.image.src) {
    sheet.image.src = `${urlOf(sheet.place)}/picture.png`;
    sheet.loaded = sheet.image.decode().then(() => {
      // A page that left the view in the meantime has no picture, and so no size.
      if (!sheet.image.naturalWidth) return;
      sheet.size = [sheet.image.naturalWidth, sheet.image.naturalHeight];
      sheet.element.style.aspectRatio = sheet.size.join("/");
      // Pages that have not been drawn are taken to be like the first.
      if (keyOf(sheet.place) === "0/1") $("column").style.setProperty("--shape", sheet.size.join("/"));
      draw(sheet);
    }, () => {});
  }
  return sheet.loaded;
}

const unload = (element) => element.firstChild.removeAttribute("src");

function turned(place) {
  shownSheet()?.thumb.setAttribute("tabindex", -1);
  shownSheet()?.thumb.removeAttribute("aria-current");
  state.shown = place;
  const { thumb } = shownSheet(), { name, pages } = state.files[place.file];
  thumb.tabIndex = 0;
  thumb.setAttribute("aria-current", "page");
  $("thumbs").scrollTop = thumb.offsetTop - $("thumbs").clientHeight / 2;
  $("name").textContent = name;
  $("count").textContent = $("page").max = pages;
  $("page").value = place.page;
}

// A short page that is turned to may not reach the middle of the view, so the scroll that follows must not turn again.
function stayOn(place) {
  clearTimeout(isTurning);
  isTurning = setTimeout(() => (isTurning = null), 400);
  turned(place);
}

function turnTo(place) {
  $("pages").scrollTop = sheets.get(keyOf(place)).element.offsetTop - 8;
  stayOn(place);
}

function setZoom(factor) {
  const view = $("pages"), before = zoom;
  const [x, y] = [view.scrollLeft + view.clientWidth / 2, view.scrollTop + view.clientHeight / 2];
  zoom = Math.min(Math.max(factor, 0.5), MAX_ZOOM);
  $("column").style.width = `${100 * zoom}%`;
  $("fit").textContent = `${Math.round(100 * zoom)}%`;
  view.scrollTo((x * zoom) / before - view.clientWidth / 2, (y * zoom) / before - view.clientHeight / 2);
}

function draw(sheet) {
  if (!sheet?.size) return;
  const key = keyOf(sheet.place), isHere = (mark) => mark && keyOf(mark) === key;
  const elements = $("outlines").checked ? state.pages.get(key)?.elements ?? [] : [];
  const outline = (element) => rectangle(element.box, {
    class: `outline ${element.kind}`, onclick: GRID_KINDS.includes(element.kind) && (() => tell("chosen", { ...sheet.place, ...element })),
  }, 4);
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

// Turn to a mark's page and bring it to the middle. With `zooms`, it is made large enough to read, and no larger than the view.
export async function reveal(mark, { zooms = true } = {}) {
  const sheet = sheets.get(keyOf(mark)), view = $("pages"), [x1, y1, x2, y2] = mark.box;
  if (!sheet) return;
  light(mark);
  if (!sheet.size) turnTo(mark);
  await load(sheet);
  if (lit !== mark || !sheet.size) return;
  const scale = () => sheet.element.clientWidth / sheet.size[0];
  if (zooms) {
    const readable = Math.max(READABLE_HEIGHT / (y2 - y1), scale() / zoom);
    setZoom((zoom * Math.min(readable, (0.92 * view.clientWidth) / (x2 - x1), (0.92 * view.clientHeight) / (y2 - y1))) / scale());
  }
  const [left, top] = [sheet.element.offsetLeft + scale() * x1 - view.scrollLeft, sheet.element.offsetTop + scale() * y1 - view.scrollTop];
  const [width, height] = [scale() * (x2 - x1), scale() * (y2 - y1)];
  if (zooms || left < 0 || top < 0 || left + width > view.clientWidth || top + height > view.clientHeight) {
    view.scrollBy(left + (width - view.clientWidth) / 2, top + (height - view.clientHeight) / 2);
  }
  stayOn(sheet.place);
}

on("opened", build);
on("read", (place) => draw(sheets.get(keyOf(place))));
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
