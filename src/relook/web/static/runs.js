// A run's card: the answer, linked to its evidence; its sources; and its steps.

import { $, h } from "./dom.js";
import { drawGraph } from "./graph.js";
import { base, fileNamed, keyOf, state, tell, whereIs } from "./state.js";
import { reveal, showEvidence } from "./viewer.js";

const SURE = 0.8, MAX_LINKS = 24;
const BASES = { sources: "from the sources", memory: "from the model's memory alone" };
const CHECKS = { confirmed: "✓ Confirmed by the document", contradicted: "✗ Contradicted by the document", unchecked: "Not checked" };
const NUMBER = /(\(?(?:[$€£] ?)?\d(?:[\d,.]*\d)?%?\)?)/;

const shortened = (text, length) => (text.length > length ? `${text.slice(0, length)}…` : text);

export function showPicture(url) {
  $("enlarged").querySelector("img").src = url;
  $("enlarged").showModal();
}

export function stepItem(step) {
  return h("li", {},
    h("div", {},
      step.thought && h("p", {}, step.thought),
      h("p", {}, h("code", {}, step.tool), step.verdict && step.input && ` “${step.input}”`, " ", step.verdict && h("span", { class: `chip ${step.verdict}` }, step.verdict)),
      h("p", { class: "said" }, step.observation),
      step.finding && h("p", {}, step.finding),
      step.code && h("details", {}, h("summary", {}, "Code"), h("pre", {}, step.code))),
    step.image && h("button", { class: "thumb", onclick: () => showPicture(step.image) }, h("img", { src: step.image, loading: "lazy", alt: `Show the picture after ${step.tool}` })));
}

export function runningCard(question, cancel) {
  const steps = h("ol", { class: "steps" });
  const card = h("article", { class: "run card stack" }, h("h3", {}, question),
    h("div", { class: "row" }, h("p", { class: "working quiet" }, "Looking…"), h("button", { onclick: cancel }, "Cancel")), steps);
  return { card, addStep: (step) => steps.append(stepItem(step)) };
}

export const stoppedCard = (question, title, why) =>
  h("article", { class: "run card stack" }, h("h3", {}, question), h("p", { class: "answer none" }, title), why && h("p", {}, why));

// Those in a file that has been removed are left out.
export const marksOf = (places = []) => places.map(({ file, ...rest }) => ({ file: fileNamed(file), ...rest })).filter(({ file }) => file >= 0);

export function runCard(run, graph, remove) {
  const steps = run.steps.map((step) => ({ ...step, image: step.image && `${base()}/runs/${run.id}/${step.image}` }));
  const marks = marksOf(run.evidence), passages = marksOf(run.passages), chip = (text, kind = "") => h("span", { class: `chip ${kind}` }, text);
  const link = (text, mark) => h("a", {
    href: `#${state.id}`, class: "cite", title: `Show it${whereIs(mark) && ` on ${whereIs(mark)}`}`,
    onclick: (event) => {
      event.preventDefault();
      showEvidence(marks.includes(mark) ? marks : [mark]);
      reveal(mark);
    },
  }, text);
  const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}.]/gu, "");
  const printing = (text) => marks.find((mark) => mark.text && plain(mark.text) === plain(text));
  const linked = (text) => text.split(NUMBER).map((part, at) => (at % 2 && printing(part) ? link(part, printing(part)) : part));
  const item = (text) => (marks.length ? link(text, printing(text) ?? marks[0]) : text);
  const guess = (text) => {
    const mark = printing(text) ?? marks[0] ?? passages.find((passage) => plain(passage.text).includes(plain(text)));
    return mark ? link(text, mark) : text;
  };
  const items = (text) => (text.includes("||") ? h("ul", {}, text.split("||").map((each) => h("li", {}, item(each.trim())))) : item(text));

  const isUnsure = run.check ? run.check === "contradicted" : run.confidence != null && run.confidence < SURE;
  const pages = Map.groupBy(marks.slice(0, MAX_LINKS), keyOf);
  return h("article", { class: `run card stack ${!run.answer || isUnsure ? "unsure" : ""}`, "data-run": run.id },
    h("div", {}, h("h3", {}, run.question), run.understood && run.understood !== run.question && h("p", { class: "quiet" }, `Understood as: ${run.understood}`)),
    h("div", { class: run.answer ? "answer" : "answer none" }, run.answer && run.is_estimate && h("small", {}, "about "), run.answer ? items(run.answer) : "Unanswered", run.answer && run.scale && h("small", {}, ` (in ${run.scale})`)),
    h("div", { class: "row" },
      run.answer && run.confidence != null && chip(`${isUnsure ? "Unsure: " : ""}${Math.round(100 * run.confidence)}% sure`, isUnsure ? "doubted" : "confirmed"),
      run.check && chip(CHECKS[run.check], run.check),
      BASES[run.basis] && chip(BASES[run.basis], run.basis)),
    run.explanation && h("p", {}, linked(run.explanation)),
    [run.reason, run.unsaved, ...(run.warnings ?? [])].filter(Boolean).map((text) => h("p", {}, text)),
    run.best_guess && h("p", {}, `Best guess, ${Math.round(100 * run.confidence)}% sure: `, guess(run.best_guess.replaceAll(" || ", "; "))),
    (!run.answer || isUnsure) && passages.length > 0 && h("div", { class: "passages" }, h("p", { class: "quiet" }, "The likeliest passages"),
      passages.map((mark) => h("blockquote", {}, link(shortened(mark.text, 300), mark), " ", h("span", { class: "quiet" }, whereIs(mark))))),
    !run.answer && nextSteps(run),
    [...pages.values()].map((onPage) => h("p", { class: "row cited" }, h("span", { class: "quiet" }, `Evidence${whereIs(onPage[0]) && ` on ${whereIs(onPage[0])}`}`),
      onPage.map((mark) => link(shortened(mark.text, 90) || "Show", mark)))),
    marks.length > MAX_LINKS && h("p", { class: "row cited" }, link(`and ${marks.length - MAX_LINKS} more`, marks[MAX_LINKS])),
    run.sources.map(sourceQuote),
    steps.length > 0 && h("details", {}, h("summary", {}, `${steps.length} step${steps.length > 1 ? "s" : ""}`), h("ol", { class: "steps" }, steps.map(stepItem))),
    steps.some((step) => step.state) && h("details", { open: true }, h("summary", {}, "Path through the transition graph"), drawGraph(graph, steps)),
    h("p", { class: "quiet" }, `${run.model} · ${run.strategy} · ${run.seconds} s${run.usage.cost ? ` · $${run.usage.cost.toFixed(4)}` : ""}`,
      run.id && [" · ", h("a", { href: `${base()}/runs/${run.id}/report.html` }, "Download run"),
        " · ", h("button", { class: "link", onclick: remove }, "Remove run")]));
}

function nextSteps(run) {
  const others = [...$("model").options].map(({ value }) => value).filter((name) => name !== run.model && name !== "builtin");
  const choose = (name) => () => {
    $("model").value = name;
    $("model").dispatchEvent(new Event("change")); // so that it says where the page will go, before it is sent
    $("question").value = run.question;
    $("question").focus();
  };
  return [h("p", { class: "quiet" }, "Try the words that the document uses, or check what was read. If a table was missed, draw a box round it."),
    h("div", { class: "row" }, h("button", { onclick: () => tell("chosen", null) }, "See what was read"),
      others.map((name) => h("button", { onclick: choose(name) }, `Choose ${name}`)))];
}

function sourceQuote({ quote, title, url }) {
  const isLink = /^https?:\/\//i.test(url);
  return h("blockquote", {}, h("p", {}, quote),
    isLink ? h("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, title) : h("span", { class: "quiet" }, `${title} ${url}`));
}
