// The conversation about what is open.

import { chosen } from "./choices.js";
import { $ } from "./dom.js";
import { marksOf, runCard, runningCard, stoppedCard } from "./runs.js";
import { stream } from "./server.js";
import { base, on, saved, state, tell } from "./state.js";
import { reveal, showEvidence } from "./viewer.js";

let graph = {}, running = null, last = null;

export const useGraph = (states) => (graph = states);

export function showRuns(runs) {
  $("runs").replaceChildren(...runs.map((run) => runCard(run, graph)).reverse());
  remember(runs.at(-1));
}

function remember(run) {
  last = run?.understood;
  $("again").hidden = true;
  $("question").placeholder = last ? "Ask a follow-up" : "What do you want to know?";
  const marks = run ? marksOf(run) : [];
  showEvidence(marks);
  if (marks.length) reveal(marks[0], { zooms: matchMedia("(max-width: 56rem)").matches });
}

export async function ask(question) {
  if (running) return;
  const own = (running = new AbortController()), { id } = state, { card, addStep } = runningCard(question, () => own.abort());
  tell("asked");
  $("runs").prepend(card);
  $("send").setAttribute("aria-disabled", true);
  $("question").value = "";
  try {
    await saved();
    const run = await stream(`${base()}/ask`, { ...chosen(), question, page: state.shown.page }, own.signal, addStep);
    if (id !== state.id) return;
    const answered = runCard(run, graph);
    card.replaceWith(answered);
    answered.querySelector(".answer").scrollIntoView({ block: "nearest" });
    remember(run);
  } catch (error) {
    card.replaceWith(error.name === "AbortError" ? stoppedCard(question, "Cancelled") : stoppedCard(question, "That failed", error.message));
    if (id === state.id) $("question").value ||= question;
  } finally {
    if (running === own) finished();
  }
}

function finished() {
  running = null;
  $("send").removeAttribute("aria-disabled");
}

// A run that is left behind goes on, and is in the history when it ends.
on("closed", finished);
on("corrected", () => ($("again").hidden = !last));
$("again").addEventListener("click", () => ask(last));
addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && running?.abort());
