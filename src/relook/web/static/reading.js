// Read the pages in the background: the one that is shown first, and then the rest in order.

import { $ } from "./dom.js";
import { call } from "./server.js";
import { keyOf, on, places, state, tell, urlOf } from "./state.js";

let round = 0;

export async function readPage(place) {
  const pages = state.pages;
  const found = await call("GET", `${urlOf(place)}/elements`).catch((error) => ({ elements: [], warning: error.message }));
  pages.set(keyOf(place), found);
  if (pages === state.pages) tell("read", place);
}

async function readAll() {
  const own = ++round, all = places(), isUnread = (place) => !state.pages.has(keyOf(place));
  for (let next; own === round; await readPage(next)) {
    next = [state.shown, ...all].find(isUnread);
    $("reading").hidden = !next;
    if (!next) return;
    Object.assign($("read"), { max: all.length, value: state.pages.size });
    $("read-count").textContent = all.length > 1 ? `Reading page ${state.pages.size + 1} of ${all.length}` : "Reading";
  }
}

on("opened", readAll);
on("closed", () => round++);
