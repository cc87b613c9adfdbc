// Unseen text over a page's picture, so that its words can be selected and copied.

import { h } from "./dom.js";

const pen = new OffscreenCanvas(1, 1).getContext("2d");
pen.font = "100px sans-serif";

// lines: [text, box, what follows it in a copy].
export function textLayer(lines, [width, height]) {
  return lines.filter(([text]) => text).map(([text, [x1, y1, x2, y2], after]) => {
    const span = h("span", { "data-after": after }, text), natural = (pen.measureText(text).width * (y2 - y1)) / 100;
    Object.assign(span.style, {
      left: `${(100 * x1) / width}%`, top: `${(100 * y1) / height}%`, fontSize: `${(100 * (y2 - y1)) / width}cqw`, scale: `${(x2 - x1) / natural} 1`,
    });
    return span;
  });
}

// A browser would put a line break after every piece, where cells need tabs and a paragraph needs none.
addEventListener("copy", (event) => {
  const selection = getSelection();
  if (selection.isCollapsed || !selection.anchorNode.parentElement.closest(".words")) return;
  const spans = [...selection.getRangeAt(0).cloneContents().querySelectorAll("[data-after]")];
  if (!spans.length) return;
  event.clipboardData.setData("text/plain", spans.map((span) => span.textContent + span.dataset.after).join("").trimEnd());
  event.preventDefault();
});
