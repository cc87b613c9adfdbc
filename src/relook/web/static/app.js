// Open an entry of the history, and pass questions to the tab that is shown.

import { ask, questionToRepeat, showRuns, useGraph } from "./asking.js";
import { chosen, offerChoices } from "./choices.js";
import "./contents.js";
import { $, guarded, warn } from "./dom.js";
import { showExtraction } from "./extracting.js";
import "./files.js";
import "./finding.js";
import "./history.js";
import "./intake.js";
import "./reading.js";
import { call } from "./server.js";
import { on, state, tell } from "./state.js";
import { showStudy, startStudy } from "./study.js";

const TABS = ["answers", "contents", "extract", "study"];
let tab = "answers", opening = null, lastQuestion = null;

async function open() {
  const id = encodeURIComponent(location.hash.slice(1)), ticket = (opening = {}), isSame = id === state.id;
  const found = id && await call("GET", `/app/documents/${id}`).catch((error) => warn(error.message));
  if (opening !== ticket) return;
  if (!isSame) tell("closed");
  // If files were only added, the others keep their places, and all that is shown of them stays.
  const files = found?.files ?? [], placeOf = (key) => (isSame ? files.findIndex((file) => file.key === key) : -1);
  const isKept = isSame && state.files.every(({ key }, place) => placeOf(key) === place), file = placeOf(state.files[state.shown.file]?.key);
  Object.assign(state, { id: found ? id : null, files, shown: file < 0 ? { file: 0, page: 1 } : { ...state.shown, file }, pages: isKept ? state.pages : new Map() });
  $("welcome").hidden = Boolean(found);
  $("work").hidden = $("new").hidden = $("add").hidden = !found;
  document.title = found ? `${found.files[0].name} · relook` : "relook";
  if (!found) return;
  tell("opened", { isKept });
  for (const key of state.pages.keys()) tell("read", { file: +key.split("/")[0], page: +key.split("/")[1] });
  if (!isSame) {
    choose("answers");
    $("question").focus({ preventScroll: true });
  }
  await showRuns(found.runs, { isNew: !isSame });
}

// The offer to ask again takes no room of its own, so that nothing moves under the pointer.
function nameButton() {
  const again = tab !== "study" && questionToRepeat();
  $("send").textContent = tab === "study" ? "Record" : again && !$("question").value ? "Ask again" : "Ask";
  $("question").placeholder = again || (lastQuestion ? "Ask a follow-up" : "What do you want to know?");
}

function choose(name) {
  if (name === "study" && tab !== name) guarded(showStudy)();
  if (name === "extract" && tab !== name) guarded(showExtraction)();
  tab = name;
  for (const other of TABS) {
    $(other).hidden = other !== name;
    $(`${other}-tab`).setAttribute("aria-selected", other === name);
    $(`${other}-tab`).tabIndex = other === name ? 0 : -1;
  }
  nameButton();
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
on("changed", () => open().catch((error) => warn(error.message)));
on("remembered", (question) => {
  lastQuestion = question;
  nameButton();
});
$("question").addEventListener("input", nameButton);
addEventListener("hashchange", guarded(open));

$("ask").addEventListener("submit", guarded(async (event) => {
  event.preventDefault();
  const question = $("question").value.trim() || (tab !== "study" && questionToRepeat());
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
