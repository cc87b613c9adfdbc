// Open a picture, and hold a conversation about it.

import { chosen, offerChoices } from "./choices.js";
import { $, guarded, h, warn } from "./dom.js";
import "./history.js";
import "./intake.js";
import { runCard, runningCard, stoppedCard } from "./runs.js";
import { call, stream } from "./server.js";
import { showLayout, showMarked, showPage } from "./stage.js";
import { showStudy, startStudy } from "./study.js";
import { showTable } from "./table.js";

const TABS = ["answers", "table", "study"];
let graph = {}, view = null, running = null, tab = "answers";

async function open(page) {
  running?.abort();
  const id = encodeURIComponent(location.hash.slice(1)), base = `/app/documents/${id}`, opening = (view = {});
  const found = id && await call("GET", base).catch((error) => warn(error.message));
  if (view !== opening) return;
  $("welcome").hidden = Boolean(found);
  $("work").hidden = $("new").hidden = !found;
  document.title = found ? `${found.name} · relook` : "relook";
  if (!found) return;
  page = Math.min(Math.max(Math.trunc(page ?? found.runs.at(-1)?.page) || 1, 1), found.pages);
  const { runs } = found, pageUrl = `${base}/pages/${page}`;
  Object.assign(opening, { id, base, page, last: runs.at(-1)?.understood });
  $("name").textContent = found.name;
  $("pager").hidden = found.pages < 2;
  $("pages").textContent = $("page").max = found.pages;
  $("page").value = page;
  showPage(`${pageUrl}/picture.png`);
  $("answers").replaceChildren();
  runs.forEach((run) => showRun(run, run === runs.at(-1) && run.page === page));
  $("table").replaceChildren(h("p", { class: "working quiet" }, "Reading…"));
  await Promise.all([choose("answers"), showStudy()]);
  if (document.activeElement !== $("page")) $("question").focus({ preventScroll: true });
  const layout = await call("GET", `${pageUrl}/layout`);
  if (view !== opening) return;
  showLayout(layout);
  showTable(layout, pageUrl, () => opening.last && (() => ask(opening.last)));
}

function showRun(run, isLatest) {
  const { card, evidence } = runCard(run, view.base, graph, isLatest, !$("pager").hidden && guarded(() => open(run.page)));
  $("answers").prepend(card);
  if (isLatest) showMarked(evidence);
}

async function ask(question) {
  if (running) return;
  const asked = view, { card, addStep } = runningCard(question);
  choose("answers");
  for (const details of $("answers").querySelectorAll("details")) details.open = false;
  $("answers").prepend(card);
  setRunning(new AbortController());
  try {
    const run = await stream(`${view.base}/ask`, { ...chosen(), question, page: view.page }, running.signal, (step) => {
      addStep(step);
      if (step.image) showMarked(step.image);
    });
    card.remove();
    asked.last = run.understood;
    if (run.id && run.page !== asked.page) setTimeout(guarded(() => view === asked && open(run.page)));
    else showRun(run, true);
  } catch (error) {
    card.replaceWith(error.name === "AbortError" ? stoppedCard(question, "Cancelled") : stoppedCard(question, "That failed", error.message));
    if (view === asked) $("question").value ||= question;
  } finally {
    setRunning(null);
  }
}

function setRunning(controller) {
  running = controller;
  $("send").hidden = Boolean(running);
  $("cancel").hidden = !running;
  $("question").placeholder = view.last ? "Ask a follow-up" : "What do you want to know?";
  $("question").focus({ preventScroll: true });
}

function choose(name) {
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

$("ask").addEventListener("submit", guarded(async (event) => {
  event.preventDefault();
  const question = $("question").value.trim();
  if (!question || running) return;
  if (tab === "study") return startStudy({ ...chosen(), question, page: view.page, document: view.id });
  $("question").value = "";
  await ask(question);
}));
$("cancel").addEventListener("click", () => running?.abort());
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && running?.abort());
$("page").addEventListener("change", guarded(() => open($("page").valueAsNumber)));
addEventListener("hashchange", guarded(() => open()));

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
  graph = (await call("GET", "/app/graph")).states;
  await open();
});
start();
