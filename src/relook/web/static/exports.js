// The buttons that save one grid, or all of them. Each waits for corrections that are still being saved.

import { guarded, h, say } from "./dom.js";
import { send } from "./server.js";
import { saved } from "./state.js";

const FORMATS = { xlsx: "Excel", csv: "CSV", md: "Markdown", tsv: "Copy" };

async function fetched(url) {
  say("Preparing…");
  await saved();
  return send("GET", url).finally(() => say(null));
}

const download = guarded(async (url) => {
  const reply = await fetched(url);
  const name = decodeURIComponent(reply.headers.get("Content-Disposition").split("''")[1]);
  const link = h("a", { href: URL.createObjectURL(await reply.blob()), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
});

const copy = guarded(async (url) => {
  if (!navigator.clipboard) throw new Error("The browser allows copying only over HTTPS or on this machine. Save a CSV file instead.");
  await navigator.clipboard.writeText(await (await fetched(url)).text());
  say("Copied. Paste it into a spreadsheet.");
});

export const exportButtons = (url, label, suffixes = ["xlsx", "csv", "md", "tsv"]) => h("div", { class: "row", role: "group", "aria-label": label },
  suffixes.map((suffix) => h("button", { onclick: () => (suffix === "tsv" ? copy : download)(`${url}/export.${suffix}`) }, FORMATS[suffix])));
