// The model, strategy and knowledge base, and what they mean for privacy.

import { $, h } from "./dom.js";

let offered = null;

const options = (names) => names.map((name) => h("option", { value: name }, name));

export function offerChoices(given) {
  offered = given;
  $("model").replaceChildren(...options(offered.models.map((model) => model.name)));
  offerStrategies();
  $("kb").replaceChildren(...options(offered.knowledge_bases), h("option", { value: "" }, "none"));
  $("kb").title = "Offer a knowledge base with: relook serve --kb DIR";
  $("model").title = "Offer more with: relook serve --model NAME --model NAME";
  $("web-switch").hidden = !offered.web.length;
  tellPrivacy();
}

function offerStrategies() {
  const { strategies } = offered.models.find(({ name }) => name === $("model").value), wanted = $("strategy").value || offered.strategy;
  $("strategy").replaceChildren(...options(strategies));
  if (strategies.includes(wanted)) $("strategy").value = wanted;
}

export const chosen = () => ({
  model: $("model").value, strategy: $("strategy").value, kb: $("kb").value, web: offered.web.length > 0 && $("web").checked,
});

function tellPrivacy() {
  const web = chosen().web ? offered.web : [];
  const model = offered.models.find(({ name }) => name === $("model").value);
  const picture = [model.sends_to, web.includes("google-vision") && "Google Cloud Vision"].filter(Boolean);
  const queries = web.filter((name) => name !== "google-vision"), fallback = offered.fallback?.sends_to;
  const here = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname) ? "this machine" : location.hostname;
  $("privacy").textContent = [
    picture.length ? `The document will be sent to ${picture.join(" and ")}.` : `The document stays on ${here}${fallback ? " if it can be answered there" : ""}.`,
    fallback && `If unanswered, it is sent to ${fallback}.`,
    queries.length > 0 && `Search words go to ${queries.join(", ")}.`,
  ].filter(Boolean).join(" ");
  $("privacy").className = picture.length || queries.length || fallback ? "leaves" : "";
}

$("model").addEventListener("change", offerStrategies);
for (const id of ["model", "web"]) $(id).addEventListener("change", tellPrivacy);
