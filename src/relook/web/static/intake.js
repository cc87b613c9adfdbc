// Getting files in: dropped, pasted, picked, or one of the examples.

import { $, h, once, say, warn } from "./dom.js";
import { call } from "./server.js";
import { state, tell } from "./state.js";

const EXAMPLES = [
  ["report.pdf", "report.png", "How much did net income change from 2024 to 2025?"],
  ["teams.png", "teams.png", "How many wins do the Belgian teams have?"],
  ["rainfall.png", "rainfall.png", "Which month had the most rain in the hills?"],
];

// The first file is shown as soon as it is in. One that is refused does not stop the others.
async function add(files, { to = null, question = "" } = {}) {
  const faults = [];
  warn(null);
  for (const [place, file] of files.entries()) {
    say(files.length > 1 ? `Adding file ${place + 1} of ${files.length}: ${file.name}` : `Adding ${file.name}…`, { stays: true });
    const form = new FormData();
    form.append("image", file);
    if (to) form.append("to", to);
    try {
      const { id } = await call("POST", "/app/documents", form);
      if (!to) [location.hash, $("question").value] = [id, question];
      else if (location.hash === `#${to}`) tell("changed");
      to = id;
    } catch (error) {
      faults.push(error.message.includes(file.name) ? error.message : `${file.name}: ${error.message}`);
    }
  }
  say(null);
  // After the page has opened, which clears its warnings.
  if (faults.length) setTimeout(() => warn(faults.join(" ")), 50);
}

$("examples").append(...EXAMPLES.map(([name, picture, question]) => {
  const onclick = once(async () => add([new File([await (await fetch(`/static/examples/${name}`)).blob()], name)], { question }));
  return h("button", { onclick }, h("img", { src: `/static/examples/${picture}`, alt: "" }), question);
}));

let isAdding = false;
for (const id of ["pick", "new", "add"]) {
  $(id).addEventListener("click", () => {
    isAdding = id === "add";
    $("file").click();
  });
}
$("file").addEventListener("change", () => {
  add([...$("file").files], { to: isAdding ? state.id : null });
  [$("file").value, isAdding] = ["", false];
});
addEventListener("paste", ({ clipboardData, target }) => {
  // Copied cells come as text and as a picture. In a text field, the text is meant.
  const isForTheField = target.matches?.("input") && clipboardData.types.includes("text/plain");
  if (clipboardData.files.length && !isForTheField) add([...clipboardData.files], { to: state.id });
});
for (const name of ["dragover", "dragleave", "drop"]) {
  addEventListener(name, async (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", name === "dragover");
    if (name !== "drop") return;
    const dropped = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile()).filter(Boolean), to = state.id;
    add((await Promise.all(dropped.map(filesIn))).flat(), { to });
  });
}

// A dropped folder gives its files in the order of their names, without the hidden ones.
async function filesIn(entry) {
  if (entry instanceof File) return [entry];
  if (entry.isFile) return [await new Promise((done, failed) => entry.file(done, failed))];
  const reader = entry.createReader(), entries = [];
  for (let some; (some = await new Promise((done, failed) => reader.readEntries(done, failed))).length; ) entries.push(...some);
  const shown = entries.filter(({ name }) => !name.startsWith(".")).sort((one, other) => one.name.localeCompare(other.name));
  return (await Promise.all(shown.map(filesIn))).flat();
}
