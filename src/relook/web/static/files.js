// The names of the open files: choose one to turn to it, or remove it from the set.

import { $, h, once } from "./dom.js";
import { call } from "./server.js";
import { base, on, saved, state, tell } from "./state.js";
import { turnTo } from "./viewer.js";

function build() {
  const remove = (file) => once(async () => {
    await saved();
    await call("DELETE", `${base()}/files/${file}`);
    tell("changed");
    $("question").focus({ preventScroll: true });
  });
  $("files").replaceChildren(...state.files.map(({ name }, file) => h("li", {},
    h("button", { title: name, onclick: () => turnTo({ file, page: 1 }) }, name),
    state.files.length > 1 && h("button", { "aria-label": `Remove ${name}`, onclick: remove(file) }, "×"))));
  mark();
}

function mark() {
  [...$("files").children].forEach((item, file) => {
    const isShown = file === state.shown.file;
    item.firstChild.id = isShown ? "name" : "";
    item.setAttribute("aria-current", isShown);
    if (isShown) $("files").scrollLeft = item.offsetLeft - ($("files").clientWidth - item.clientWidth) / 2;
  });
}

on("opened", build);
on("turned", mark);
