// Copies or downloads the result, which the server writes as the `tag` command would.

import { $, element, message } from "./elements.js";
import { bind } from "./memory.js";
import { post } from "./server.js";

const FILES = { conllu: "tagged.conllu", jsonl: "tagged.json", chunks: "phrases.csv" };

/** `shown()` gives the text and the grammar of what is on the page, and the answers by model. */
export function setUpTakeaway(shown) {
  bind($("format"), "value");
  const on = (id, done, take) =>
    $(id).addEventListener("click", async () => {
      const { text, grammar, answers } = shown();
      const [model, answer] = answers[$("format-of").selectedIndex];
      const fields = { text, model, grammar: answer.grammar_error ? null : grammar };
      $("taken").replaceChildren();
      const file = post("api/annotate", { ...fields, to: $("format").value }, "blob");
      const [written, taken] = await Promise.allSettled([file, take(file)]);
      const failure = written.reason ?? taken.reason;
      $("taken").className = failure ? "problem" : "";
      $("taken").replaceChildren(...message(failure?.message ?? done));
    });
  on("copy", "Copied", copy);
  on("download", "Downloaded", download);
}

/** Name the models whose results can be taken, if any. */
export function offerResults(names) {
  const menu = $("format-of");
  if (names.length && String(names) !== String([...menu.options].map((option) => option.value))) {
    menu.replaceChildren(...names.map((name) => new Option(`of ${name}`, name)));
  }
  menu.hidden = menu.length < 2;
  $("takeaway").disabled = !names.length;
  $("taken").replaceChildren();
}

// Safari lets only the click itself write to the clipboard, so the item holds a promise.
async function copy(file) {
  const text = file.then((blob) => new Blob([blob], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
}

async function download(file) {
  const name = FILES[$("format").value];
  const href = URL.createObjectURL(await file);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
