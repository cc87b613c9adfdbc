// The list of earlier files.

import { $, guarded, h, once, when } from "./dom.js";
import { call, remove } from "./server.js";

async function list() {
  const documents = await call("GET", "/app/documents");
  $("documents").replaceChildren(...documents.map(entry));
}

function entry({ id, name, more, created, last }) {
  const item = h("li", {},
    h("a", { href: `#${id}`, onclick: () => $("history").close() },
      h("img", { src: `/app/documents/${id}/files/0/pages/1/picture.png?width=120`, loading: "lazy", alt: "" }),
      h("div", {}, h("span", {}, more ? `${name} and ${more} more` : name), h("span", { class: "quiet" }, last ?? "No question yet"), when(created))),
    h("button", { class: "danger", "aria-label": `Delete ${name}`, onclick: once(async () => {
      const undo = await remove(`/app/documents/${id}`);
      if (location.hash === `#${id}`) location.hash = "";
      leaveUndo(item, name, undo, list);
    }) }, "Delete"));
  return item;
}

// The row keeps its place and its height, so that a second click lands on nothing.
export function leaveUndo(item, name, undo, refresh) {
  const button = undo && h("button", { onclick: once(async () => {
    await undo();
    await refresh();
  }) }, "Undo");
  item.style.minHeight = `${item.offsetHeight}px`;
  item.className = "deleted";
  item.replaceChildren(...[button, h("span", { class: "quiet" }, `Deleted ${name}`)].filter(Boolean));
  button?.focus();
}

$("open-history").addEventListener("click", guarded(async () => {
  await list();
  $("history").showModal();
}));
$("delete-all").addEventListener("click", once(async () => {
  if (!confirm("Delete every file, answer and study recording?")) return;
  const undo = await remove("/app/documents"), item = h("li");
  location.hash = "";
  $("documents").replaceChildren(item);
  leaveUndo(item, "everything", undo, list);
}));
