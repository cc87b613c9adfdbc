// The conversation about what is open.

import { chosen } from "./choices.js";
import { $, once } from "./dom.js";
import { deleteItem, undoRows } from "./history.js";
import { marksOf, runCard, runningCard, stoppedCard } from "./runs.js";
import { stream } from "./server.js";
import { base, on, saved, state, tell } from "./state.js";
import { reveal, showEvidence } from "./viewer.js";

// A run that is left behind goes on. These are the runs under way, by the history's entry.
const running = new Map();
let graph = {}, last = null, isCorrected = false;

export const useGraph = (states) => (graph = states);
// After a correction, an empty question asks the last one again.
export const questionToRepeat = () => (isCorrected ? last : null);

const refresh = () => tell("changed");

function cardOf(run) {
  const card = runCard(run, graph, once(() => deleteItem(card, `${base()}/runs/${run.id}`, state.id, refresh)));
  return card;
}

export async function showRuns(runs, { isNew }) {
  const { id } = state, underWay = running.get(id);
  $("runs").replaceChildren(...[underWay?.card, ...runs.map(cardOf).reverse()].filter(Boolean));
  $("send").setAttribute("aria-disabled", Boolean(underWay));
  remember(runs.at(-1), { reveals: isNew });
  $("undo").replaceChildren();
  const rows = await undoRows(id, refresh);
  if (id === state.id) $("undo").replaceChildren(...rows);
}

function remember(run, { reveals = true } = {}) {
  [last, isCorrected] = [run?.understood, false];
  tell("remembered", last);
  const marks = run ? marksOf(run.evidence) : [];
  showEvidence(marks);
  if (marks.length && reveals) reveal(marks[0], { zooms: matchMedia("(max-width: 56rem)").matches });
}

export async function ask(question) {
  const { id } = state, url = `${base()}/ask`, asked = { ...chosen(), question, ...state.shown };
  if (running.has(id)) return;
  const stopper = new AbortController(), { card, addStep } = runningCard(question, () => stopper.abort());
  running.set(id, { card, stopper });
  tell("asked");
  $("runs").prepend(card);
  $("send").setAttribute("aria-disabled", true);
  $("question").value = "";
  try {
    await saved();
    const run = await stream(url, asked, stopper.signal, addStep);
    if (id !== state.id) return;
    $("runs").querySelector(`[data-run="${run.id}"]`)?.remove();
    const answered = cardOf(run);
    card.replaceWith(answered);
    answered.querySelector(".answer").scrollIntoView({ block: "nearest" });
    remember(run);
  } catch (error) {
    if (id !== state.id) return;
    if (card.contains(document.activeElement)) $("question").focus({ preventScroll: true });
    card.replaceWith(error.name === "AbortError" ? stoppedCard(question, "Cancelled") : stoppedCard(question, "That failed", error.message));
    $("question").value ||= question;
  } finally {
    running.delete(id);
    if (id === state.id) $("send").setAttribute("aria-disabled", false);
  }
}

on("corrected", () => {
  isCorrected = true;
  tell("remembered", last);
});
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && running.get(state.id)?.stopper.abort());
