// The grammar's panel: its text, its examples, the user's earlier grammars and its faults.

import { $, element, message } from "./elements.js";
import { GRAMMARS } from "./examples.js";
import { bind, keep, recall } from "./memory.js";

const MAX_DRAFTS = 20;

let examples = GRAMMARS;

/** The user's grammars that a choice from the menu took the place of. */
const drafts = () => recall("drafts") ?? [];

export function setUpGrammar(onChange) {
  const [text, use] = [$("grammar"), $("use-grammar")];
  text.value = GRAMMARS[0][1];
  bind(text, "value");
  bind(use, "checked");
  bind($("grammar-panel"), "open", "toggle");
  use.addEventListener("input", onChange);
  text.addEventListener("input", () => {
    $("examples").value = "";
    $("bring-back").hidden = true;
    use.checked = true;
    use.dispatchEvent(new Event("input"));
  });
  $("examples").addEventListener("input", ({ target }) => target.value && replace(target.value));
  $("bring-back").addEventListener("click", () => {
    replace(recall("last-draft"));
    text.focus();
  });
}

const isExample = (text) => examples.some(([, example]) => example === text);

function replace(text) {
  const old = $("grammar").value;
  if (old.trim() && !isExample(old)) {
    keep("last-draft", old);
    if (!drafts().includes(old)) keep("drafts", [old, ...drafts()].slice(0, MAX_DRAFTS));
  }
  $("grammar").value = text;
  $("grammar").dispatchEvent(new Event("input"));
  fillMenu();
}

export function offerGrammarsOf(models) {
  const owners = models.filter((model) => model.grammar);
  // A text box turns each line break into \n.
  const grammarOf = (model) => model.grammar.replace(/\r\n?/g, "\n");
  examples = [...GRAMMARS, ...owners.map((m) => [`The grammar of ${m.name}`, grammarOf(m)])];
  fillMenu();
}

function fillMenu() {
  const group = (label, options) => options.length && element("optgroup", { label }, options);
  const shorten = (line) => line.replace(/^(.{28}).{4,}(.{16})$/u, "$1…$2");
  const name = (text) => shorten(text.trim().replace(/\s+/g, " "));
  const groups = [
    group("Examples", examples.map(([title, text]) => new Option(title, text))),
    group("Your grammars", drafts().map((text) => new Option(name(text), text))),
  ];
  $("examples").replaceChildren(new Option("Start from…", ""), ...groups.filter(Boolean));
  $("examples").value = $("grammar").value;
  $("examples").value ||= "";
  $("bring-back").hidden = !(drafts().length && isExample($("grammar").value));
}

/** The grammar to chunk with, or null for each model's own chunks. */
export function wantedGrammar() {
  return $("use-grammar").checked ? $("grammar").value.toWellFormed() : null;
}

/** `error` kept the grammar from being used. `answers` are [name, answer] for each model. */
export function drawGrammarState(isWanted, error, answers) {
  const faults = new Map();
  for (const [name, answer] of error ? [] : answers) {
    for (const fault of [answer.grammar_error ?? [], answer.grammar_slips].flat()) {
      const key = JSON.stringify(fault);
      faults.set(key, { ...fault, names: [...(faults.get(key)?.names ?? []), name] });
    }
  }
  const whose = ({ names }) => (names?.length < answers.length ? `With the model “${names[0]}”: ` : "");
  const listed = error ? [error] : [...faults.values()];
  const draw = (fault) => element("div", {}, whose(fault), drawFault(fault));
  $("grammar-error").replaceChildren(...listed.map(draw));
  $("grammar").ariaInvalid = String(listed.length > 0);
  let state = isWanted ? "in use" : "write your own";
  if (listed.length) state = "in use, but part of it can never match";
  if (listed.some((fault) => !fault.line)) state = "cannot be used with every model";
  if (error) state = "has an error, so the chunks are as before";
  $("grammar-state").textContent = state;
  $("grammar-state").classList.toggle("problem", listed.length > 0);
}

/** The message, with the tag or the character at fault marked in its line. */
function drawFault({ reason, line, column, source, length = 1 }) {
  if (!line) return message(reason);
  const characters = [...source]; // `column` counts code points
  const part = (start, end) => characters.slice(Math.max(0, start), end).join("");
  const [start, end] = [column - 1, column - 1 + length];
  const fault = element("mark", {}, part(start, end) || " ");
  const quoted = element("pre", {}, part(start - 60, start), fault, part(end, end + 60));
  return [...message(`Line ${line}, column ${column}: ${reason}`), quoted];
}
