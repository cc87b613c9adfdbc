// Read the pages in the background: the one that is shown first, and then the rest in order.

import { $ } from "./dom.js";
import { call } from "./server.js";
import { keyOf, on, places, state, tell, urlOf } from "./state.js";

const MILLISECONDS_BEFORE_RETRY = 3000;
let round = 0, retry = null;

export async function readPage(place) {
  const { pages } = state;
  const found = await call("GET", `${urlOf(place)}/elements`).catch((error) => ({
    elements: [], ...pages.get(keyOf(place)), warning: error.message, isRetried: !(error.status < 500) || error.status === 429,
  }));
  pages.set(keyOf(place), found);
  if (pages !== state.pages) return;
  tell("read", { file: place.file, page: place.page });
  if (found.isRetried) retry ??= setTimeout(readAll, MILLISECONDS_BEFORE_RETRY);
}

async function readAll() {
  clearTimeout(retry);
  retry = null;
  const ticket = ++round, all = places(), tried = new Set();
  const isUnread = (place) => !tried.has(keyOf(place)) && (state.pages.get(keyOf(place)) ?? { isRetried: true }).isRetried;
  for (let next; ticket === round; await readPage(next)) {
    next = all.length && [state.shown, ...all].find(isUnread);
    $("reading").hidden = !next;
    if (!next) return;
    tried.add(keyOf(next));
    Object.assign($("read"), { max: all.length, value: state.pages.size });
    $("read-count").textContent = all.length > 1 ? `Reading page ${Math.min(state.pages.size + 1, all.length)} of ${all.length}` : "Reading";
  }
}

on("opened", readAll);
on("closed", () => round++);
