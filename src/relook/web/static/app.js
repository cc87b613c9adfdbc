// Open an entry of the history, and pass questions to the tab that is shown.

import { ask, showRuns, useGraph } from "./asking.js";
import { chosen, offerChoices } from "./choices.js";
import "./contents.js";
import { $, guarded, warn } from "./dom.js";
import "./history.js";
import "./intake.js";
import "./reading.js";
import { call } from "./server.js";
import { on, state, tell } from "./state.js";
import { showStudy, startStudy } from "./study.js";

const TABS = ["answers", "contents", "study"];
let tab = "answers", opening = null;

async function open() {
  const id = encodeURIComponent(location.hash.slice(1)), own = (opening = {}), isSame = id === state.id;
  const found = id && await call("GET", `/app/documents/${id}`).catch((error) => warn(error.message));
  if (opening !== own) return;
  if (!isSame) tell("closed");
  Object.assign(state, { id: found ? id : null, files: found?.files ?? [], shown: { file: 0, page: 1 }, pages: isSame ? state.pages : new Map() });
  $("welcome").hidden = Boolean(found);
  $("work").hidden = $("new").hidden = $("add").hidden = !found;
  document.title = found ? `${found.files[0].name} · relook` : "relook";
  if (!found) return;
  tell("opened");
  for (const key of state.pages.keys()) tell("read", { file: +key.split("/")[0], page: +key.split("/")[1] });
  if (isSame) return;
  showRuns(found.runs);
  choose("answers");
  $("question").focus({ preventScroll: true });
}

function choose(name) {
  if (name === "study" && tab !== name) guarded(showStudy)();
  tab = name;
  for (const other of TABS) {
    $(other).hidden = other !== name;
    $(`${other}-tab`).setAttribute("aria-selected", other === name);
    $(`${other}-tab`).tabIndex = other === name ? 0 : -1;
  }
  $("send").textContent = name === "study" ? "Record" : "Ask";
}

TABS.forEach((name, place) => {
  $(`${name}-tab`).addEventListener("click", () => choose(name));
  $(`${name}-tab`).addEventListener("keydown", ({ key }) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!move) return;
    choose(TABS.at((place + move) % TABS.length));
    $(`${tab}-tab`).focus();
  });
});
on("asked", () => choose("answers"));
on("chosen", () => choose("contents"));
on("added", guarded(open));
addEventListener("hashchange", guarded(open));

$("ask").addEventListener("submit", guarded(async (event) => {
  event.preventDefault();
  const question = $("question").value.trim();
  $("question").focus({ preventScroll: true });
  if (question) await (tab === "study" ? startStudy({ ...chosen(), question, ...state.shown, document: state.id }) : ask(question));
}));

$("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await call("PUT", "/app/session", undefined, { headers: { Authorization: `Bearer ${$("token").value.trim().replace(/[^!-~]/g, "?")}` } });
    $("sign-in").close();
    start();
  } catch (error) {
    $("token-fault").textContent = error.status === 401 ? "That is not its token." : error.message;
  }
});

const start = guarded(async () => {
  try {
    offerChoices(await call("GET", "/api/choices"));
  } catch (error) {
    if (error.status === 401) return $("sign-in").showModal();
    throw error;
  }
  useGraph((await call("GET", "/app/graph")).states);
  await open();
});
start();
