// The list of earlier files, and the undoing of what was deleted from any list.

import { $, guarded, h, once, when } from "./dom.js";
import { call } from "./server.js";

async function list() {
  const [documents, deleted] = await Promise.all([call("GET", "/app/documents"), undoRows("history", list)]);
  $("documents").replaceChildren(...deleted, ...documents.map(entry));
}

function entry({ id, name, more, created, last }) {
  const item = h("li", {},
    h("a", { href: `#${id}`, onclick: () => $("history").close() },
      h("img", { src: `/app/documents/${id}/files/0/pages/1/picture.png?width=120`, loading: "lazy", alt: "" }),
      h("div", {}, h("span", {}, more ? `${name} and ${more} more` : name), h("span", { class: "quiet" }, last ?? "No question yet"), when(created))),
    h("button", { class: "danger", "aria-label": `Delete ${name}`, onclick: once(async () => {
      await deleteItem(item, `/app/documents/${id}`, "history", list);
      if (location.hash === `#${id}`) location.hash = "";
    }) }, "Delete"));
  return item;
}

const deletions = (within) => call("GET", `/app/deletions?within=${within}`);

function undoRow({ id, name }, refresh) {
  const row = h("li", { class: "deleted" }, h("button", { onclick: once(async () => {
    const around = row.closest("dialog, [role=tabpanel], section");
    await call("POST", `/app/undo/${id}`);
    await refresh();
    (around.querySelector(":is(li, .run) :is(a, button)") ?? $("question")).focus();
  }) }, "Undo"), h("span", { class: "quiet" }, `Deleted ${name}`));
  return row;
}

// A row for each thing that was deleted from a list and can still be brought back.
export const undoRows = async (within, refresh) => (await deletions(within)).map((deletion) => undoRow(deletion, refresh));

// The row that takes the item's place keeps its height, so that a second click lands on nothing.
export async function deleteItem(item, url, within, refresh) {
  const before = new Set((await deletions(within)).map(({ id }) => id));
  await call("DELETE", url);
  const deletion = (await deletions(within)).find(({ id }) => !before.has(id));
  const row = deletion ? undoRow(deletion, refresh) : h("li", { class: "deleted quiet" }, "Deleted. It was too large to keep for undoing.");
  row.style.minHeight = `${item.offsetHeight}px`;
  item.replaceWith(row);
  row.querySelector("button")?.focus();
}

$("open-history").addEventListener("click", guarded(async () => {
  await list();
  $("history").showModal();
}));
$("delete-all").addEventListener("click", once(async () => {
  if (!confirm("Delete every file, answer and study recording?")) return;
  await call("DELETE", "/app/documents");
  location.hash = "";
  await list();
}));
