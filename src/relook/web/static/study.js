// The study recorder: the person chooses each tool and judges its result.

import { $, guarded, h, once, when } from "./dom.js";
import { drawGraph } from "./graph.js";
import { deleteItem, undoRows } from "./history.js";
import { showPicture, stepItem } from "./runs.js";
import { call } from "./server.js";
import { on, state } from "./state.js";
import { light } from "./viewer.js";

const card = (...children) => h("section", { class: "card stack" }, ...children);
const show = (...cards) => $("study").replaceChildren(h("div", { class: "stack" }, cards));
// The recording that is under way: where it is made, and its session once it has one. It is resumed after a reload.
let recording = null;

export async function showStudy(said) {
  const left = !recording && JSON.parse(sessionStorage.getItem(`study ${state.id}`));
  if (left) return take((recording = left), { turn: -1 });
  const [{ recordings, skipped, states }, deleted] = await Promise.all([call("GET", "/app/study"), undoRows("recordings", showStudy)]);
  if (recording) return;
  const built = (name) => h("a", { class: "button", href: `/app/study/${name}`, download: name }, name);
  show(
    card(said && h("strong", {}, said), h("p", {}, "Answer a question yourself, with the agent's tools. Your choices, and whether each helped, teach it how to go about such questions. Type the question above, and press Record. Each choice is saved once you have judged it.")),
    Object.keys(states).length > 0 && card(
      h("strong", {}, "The graph from these recordings"), drawGraph(states), h("div", { class: "row" }, built("graph.json"), built("examples.json"))),
    recordings.length + skipped.length + deleted.length > 0 && card(h("strong", {}, "Recordings"), h("ul", { class: "entries" }, deleted, [...recordings, ...skipped].map(entry))));
}

function entry({ name, question, answer, is_finished, created }) {
  const about = question ? answer ?? (is_finished ? "No answer" : "Not finished") : "This file is damaged, so it is skipped.";
  const item = h("li", {}, h("div", {}, h("span", {}, question ?? name), h("span", { class: question ? "quiet" : "warning" }, about), when(created)),
    h("button", { class: "danger", "aria-label": `Delete ${question ?? name}`, onclick: once(() =>
      deleteItem(item, `/app/recordings/${encodeURIComponent(name)}`, "recordings", showStudy)) }, "Delete"));
  return item;
}

export function startStudy(asked) {
  if (recording) throw new Error("A recording is under way. Finish it, or give up, first.");
  return take((recording = { id: state.id, file: asked.file, page: asked.page }), asked);
}

// If the request fails, the turn is shown again as it was, with all that had been typed.
async function take(taken, move) {
  const before = [...$("study").children], focused = document.activeElement;
  const end = () => {
    sessionStorage.removeItem(`study ${taken.id}`);
    if (taken === recording) recording = null;
  };
  show(card(h("p", { class: "working quiet" }, "Working…")));
  const turn = await call("POST", taken.session ? `/app/study/${taken.session}` : "/app/study", move).catch(async (error) => {
    if (taken.session && error.status !== 404) {
      $("study").replaceChildren(...before);
      focused.focus();
      if (move.turn < 0) recording = null;
    } else {
      end();
      await showStudy();
    }
    throw error;
  });
  sessionStorage.setItem(`study ${taken.id}`, JSON.stringify(Object.assign(taken, { session: turn.session })));
  if (taken !== recording) return;
  light(turn.region && turn.awaiting === "action" ? { ...recording, box: turn.region } : null);
  if (turn.awaiting === "nothing") {
    end();
    return showStudy(turn.answer ? `Saved, with the answer “${turn.answer}”.` : turn.is_saved ? "Saved, with no answer." : "You judged no choice, so nothing was saved.");
  }
  const decide = guarded((decision) => take(taken, { ...decision, turn: turn.turn }));
  show({ action: choosing, verdict: judging, saving }[turn.awaiting](turn, decide),
    turn.awaiting !== "saving" && turn.steps.length > 0 && card(h("strong", {}, "Saved so far"), h("ol", { class: "steps" }, turn.steps.map(stepItem))));
  $("study").querySelector("input, button").focus();
}

const saving = (turn, decide) => card(h("p", { role: "alert" }, turn.problem), h("button", { onclick: () => decide({}) }, "Try to save again"));

on("closed", () => (recording = null));
addEventListener("beforeunload", (event) => recording && event.preventDefault());

const submitted = (action) => (event) => {
  event.preventDefault();
  action();
};

function choosing(turn, decide) {
  const offer = ({ name, description, takes }) => {
    const input = takes && h("input", { placeholder: takes, "aria-label": `Input for ${name}`, maxlength: 1000 });
    return h("form", { class: "tool", onsubmit: submitted(() => decide({ tool: name, input: input?.value ?? "" })) },
      h("button", {}, name), h("span", { class: "quiet" }, description), input);
  };
  return card(h("strong", {}, "Which tool next?"), turn.problem && h("p", { role: "alert" }, turn.problem), turn.tools.map(offer),
    h("div", { class: "row" },
      turn.can_go_back && h("button", { onclick: () => decide({ tool: "go_back" }) }, "Go back"),
      h("button", { onclick: () => decide({ tool: "give_up" }) }, "Give up")));
}

function judging(turn, decide) {
  const note = h("input", { placeholder: "What did you learn? (optional)", "aria-label": "What you learnt", maxlength: 1000 });
  const answer = h("input", { placeholder: "Or, if you now have the answer", "aria-label": "Your answer", required: true, maxlength: 1000 });
  const give = (verdict) => () => decide({ verdict, note: note.value, answer: answer.value });
  return card(h("strong", {}, `What ${turn.tool} gave`), h("pre", {}, turn.result), note,
    turn.image && h("button", { class: "thumb", onclick: () => showPicture(turn.image) }, h("img", { src: turn.image, alt: "Show its picture" })),
    h("div", { class: "row" }, h("button", { onclick: give("informative") }, "This helped"), h("button", { onclick: give("uninformative") }, "This did not help")),
    h("form", { class: "asking", onsubmit: submitted(give("final")) }, answer, h("button", { class: "primary" }, "Finish")));
}
