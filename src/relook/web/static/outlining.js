// Draw a box round a table that was missed, or wrongly bounded: by dragging, or with the arrow keys.

import { $, guarded, say } from "./dom.js";
import { readPage } from "./reading.js";
import { call } from "./server.js";
import { keyOf, on, save, state, tell, urlOf } from "./state.js";
import { light, reveal, sheetAt, shownSheet } from "./viewer.js";

const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
let draft = null, anchor = null;

// from: a mark to start with, or else the middle of the page that is shown.
export function startOutlining(from) {
  const { place, size: [width, height] = [] } = shownSheet();
  if (!from && !width) return;
  draft = from ?? { ...place, box: [0.1 * width, 0.3 * height, 0.9 * width, 0.6 * height] };
  setActive(true);
  reveal(draft, { zooms: false });
  $("pages").focus();
}

function setActive(isActive) {
  $("pages").classList.toggle("outlining", isActive);
  $("outline").setAttribute("aria-pressed", isActive);
  $("outline-help").hidden = !isActive;
  if (!isActive) light((draft = anchor = null));
}

export const setOutline = guarded(async (mark, isKept = true) => {
  const box = mark.box.map(Math.round);
  setActive(false);
  say(isKept ? "Reading the table…" : null);
  await save(() => call("PUT", `${urlOf(mark)}/outline`, { box, is_kept: isKept })).finally(() => say(null));
  // A table that runs over pages may now start or stop elsewhere.
  const around = [0, -1, 1].map((step) => ({ file: mark.file, page: mark.page + step }));
  for (const place of around.filter((place) => state.pages.has(keyOf(place)) || place.page === mark.page)) await readPage(place);
  const table = state.pages.get(keyOf(mark)).elements.find(({ drawn }) => String(drawn) === String(box));
  tell("chosen", table && { file: mark.file, page: mark.page, ...table });
});

function pointOn(sheet, { clientX, clientY }) {
  const { left, top, width } = sheet.element.getBoundingClientRect();
  return [clientX - left, clientY - top].map((length) => (length * sheet.size[0]) / width);
}

$("outline").addEventListener("click", () => (draft ? setActive(false) : startOutlining()));
$("pages").addEventListener("pointerdown", (event) => {
  const sheet = draft && sheetAt(event.target);
  if (!sheet?.size) return;
  anchor = { sheet, point: pointOn(sheet, event), hasMoved: false };
  $("pages").setPointerCapture(event.pointerId);
});
$("pages").addEventListener("pointermove", (event) => {
  if (!anchor) return;
  const [[x1, y1], [x2, y2]] = [anchor.point, pointOn(anchor.sheet, event)];
  anchor.hasMoved = Math.abs(x2 - x1) > 10 && Math.abs(y2 - y1) > 10;
  light((draft = { ...anchor.sheet.place, box: [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)] }));
});
$("pages").addEventListener("pointerup", () => (anchor?.hasMoved ? setOutline(draft) : (anchor = null)));
$("pages").addEventListener("keydown", (event) => {
  if (!draft) return;
  const [dx, dy] = (MOVES[event.key] ?? []).map((way) => way * 12), [x1, y1, x2, y2] = draft.box;
  if (event.key === "Enter") setOutline(draft);
  else if (event.key === "Escape") setActive(false);
  else if (dx === undefined) return;
  else {
    const box = event.shiftKey ? [x1, y1, Math.max(x2 + dx, x1 + 24), Math.max(y2 + dy, y1 + 24)] : [x1 + dx, y1 + dy, x2 + dx, y2 + dy];
    reveal((draft = { ...draft, box }), { zooms: false });
  }
  event.preventDefault();
  event.stopPropagation();
});
on("opened", ({ isKept }) => isKept || setActive(false));
