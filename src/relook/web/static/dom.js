// Build elements. Strings only ever become text nodes, so nothing from a picture, model or source can be markup.

export const $ = (id) => document.getElementById(id);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
  element.append(...children.flat(2).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function warn(message) {
  $("alert").textContent = message ?? "";
  $("alert").hidden = !message;
}

$("alert").addEventListener("click", () => getSelection().isCollapsed && warn(null));

// For a handler that calls the server: its failure is shown, not lost.
export const guarded = (action) => async (...given) => {
  warn(null);
  try {
    return await action(...given);
  } catch (error) {
    warn(error.message);
  }
};

// For a click that must not happen twice: the second of a double click is ignored, and so is one while it runs.
export function once(action) {
  let isRunning = false;
  return guarded(async (event) => {
    if (isRunning || event.detail > 1) return;
    isRunning = true;
    await action().finally(() => (isRunning = false));
  });
}

let fading = null;
export function say(message, { stays = message?.endsWith("…") } = {}) {
  clearTimeout(fading);
  $("status").textContent = message ?? "";
  if (message && !stays) fading = setTimeout(() => say(null), 4000);
}

export const when = (date) =>
  h("time", { class: "quiet", datetime: date }, new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }));
