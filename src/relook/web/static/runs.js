// A run's card: the answer, its sources and its steps.

import { h } from "./dom.js";
import { drawGraph } from "./graph.js";
import { showMarked } from "./stage.js";

const BASES = { picture: "from the picture", sources: "from the sources", memory: "from the model's memory alone" };

export function stepItem(step) {
  return h("li", {},
    h("div", {},
      step.thought && h("p", {}, step.thought),
      h("p", {}, h("code", {}, step.tool), step.verdict && step.input && ` “${step.input}”`, " ", step.verdict && h("span", { class: `chip ${step.verdict}` }, step.verdict)),
      h("p", { class: "said" }, step.observation),
      step.finding && h("p", {}, step.finding),
      step.code && h("details", {}, h("summary", {}, "Code"), h("pre", {}, step.code))),
    step.image && h("button", { class: "thumb", onclick: () => showMarked(step.image) }, h("img", { src: step.image, alt: `Show the picture after ${step.tool}` })));
}

export function runningCard(question) {
  const steps = h("ol", { class: "steps" });
  const card = h("article", { class: "run card stack" }, h("h3", {}, question), steps, h("p", { class: "working quiet" }, "Looking…"));
  return { card, addStep: (step) => steps.append(stepItem(step)) };
}

export const stoppedCard = (question, title, why) =>
  h("article", { class: "run card stack" }, h("h3", {}, question), h("p", { class: "answer none" }, title), why && h("p", {}, why));

// base: the URL of the document that the run belongs to. turnTo: shows its page, in a file of several.
export function runCard(run, base, graph, isOpen, turnTo) {
  const steps = run.steps.map((step) => ({ ...step, image: step.image && `${base}/runs/${run.id}/${step.image}` }));
  const evidence = steps.findLast((step) => step.image && (step.page ?? run.page) === run.page)?.image ?? null;
  const chip = (text, kind = "") => h("span", { class: `chip ${kind}` }, text);
  const card = h("article", { class: "run card stack" },
    h("div", {}, h("h3", {}, run.question), run.understood && run.understood !== run.question && h("p", { class: "quiet" }, `Understood as: ${run.understood}`)),
    h("p", { class: run.answer ? "answer" : "answer none" }, run.answer?.replaceAll(" || ", ", ") ?? "Unanswered"),
    [run.best_guess && `Best guess: ${run.best_guess}`, run.explanation, run.reason, run.unsaved, ...(run.warnings ?? [])].filter(Boolean).map((text) => h("p", {}, text)),
    run.sources.map(sourceQuote),
    h("div", { class: "row" },
      run.confidence != null && chip(`${Math.round(100 * run.confidence)}% sure`),
      run.basis && chip(BASES[run.basis], run.basis),
      chip(`${run.model} · ${run.strategy} · ${run.seconds} s${run.usage.cost ? ` · $${run.usage.cost.toFixed(4)}` : ""}`)),
    steps.length > 0 && h("details", { open: isOpen }, h("summary", {}, `${steps.length} step${steps.length > 1 ? "s" : ""}`), h("ol", { class: "steps" }, steps.map(stepItem))),
    steps.some((step) => step.state) && h("details", { open: isOpen }, h("summary", {}, "Path through the transition graph"), drawGraph(graph, steps)),
    h("div", { class: "row" },
      turnTo && h("button", { onclick: turnTo }, `Page ${run.page}`),
      evidence && h("button", { onclick: () => showMarked(evidence) }, "Show evidence"),
      run.id && h("a", { class: "button", href: `${base}/runs/${run.id}/report.html` }, "Download run")));
  return { card, evidence };
}

function sourceQuote({ quote, title, url }) {
  const isLink = /^https?:\/\//i.test(url);
  return h("blockquote", {}, h("p", {}, quote),
    isLink ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, title) : h("span", { class: "quiet" }, `${title} ${url}`));
}
