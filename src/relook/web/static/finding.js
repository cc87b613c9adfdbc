// Find words in all the open files, and step through their places.

import { $, guarded } from "./dom.js";
import { marksOf } from "./runs.js";
import { call } from "./server.js";
import { base, on, saved } from "./state.js";
import { reveal, showEvidence } from "./viewer.js";

let found = null, searching = null;

function forget() {
  searching?.abort();
  found = searching = null;
  $("found").textContent = "";
}

const step = guarded(async (way) => {
  const words = $("find").value.trim();
  if (!words || searching) return;
  if (!found) {
    const { signal } = (searching = new AbortController());
    $("found").textContent = "Searching…";
    try {
      await saved();
      const { places, ...about } = await call("GET", `${base()}/find?${new URLSearchParams({ words })}`, undefined, { signal });
      [found, searching] = [{ ...about, marks: marksOf(places), at: way > 0 ? -1 : 0 }, null];
    } catch (error) {
      if (signal.aborted) return;
      forget();
      throw error;
    }
  }
  const { marks, is_exact, is_cut, warnings } = found;
  found.at = (found.at + way + marks.length) % marks.length;
  const count = marks.length ? `${found.at + 1} of ${marks.length}${is_cut ? "+" : ""}${is_exact ? "" : " similar"}` : "Not found";
  Object.assign($("found"), { textContent: warnings.length ? `${count}, with pages unread` : count, title: warnings.join("\n") });
  showEvidence(marks);
  if (marks.length) await reveal(marks[found.at]);
});

$("find").addEventListener("input", forget);
$("find").addEventListener("keydown", (event) => event.key === "Enter" && step(event.shiftKey ? -1 : 1));
$("find-next").addEventListener("click", () => step(1));
$("find-previous").addEventListener("click", () => step(-1));
for (const change of ["opened", "corrected"]) on(change, forget);
