// Connects the controls to the server.

import { makeSide, markDifferences } from "./compare.js";
import { drawSummary } from "./draw.js";
import { $, message } from "./elements.js";
import { ENGLISH_TEXT } from "./examples.js";
import { drawGrammarState, offerGrammarsOf, setUpGrammar, wantedGrammar } from "./grammar.js";
import { keepingFocus, listenForArrows } from "./keys.js";
import { bind, keep, recall } from "./memory.js";
import { chosenModels, listenToMenus, offerModels, showComponents } from "./models.js";
import { revealChoice, showResults, trellises } from "./rows.js";
import { NoAnswer, post, watch } from "./server.js";
import { offerResults, setUpTakeaway } from "./takeaway.js";

const LAYERS = ["lemmas", "morphology", "chunks", "entities"];
const SLOW_MS = 700;
// A long text is sent once typing pauses, since its answer takes a while to read.
const LONG_TEXT = 3000;
const PAUSE_MS = 400;

let shown = { text: "", answers: [] };
// The chosen word: its offset, and the text up to its end. It stays while that text does.
let chosen = null;
let asking = null;
let isOutdated = false;
let isDown = false;
let pause = 0;

/** Ask one question at a time, so that answers come in order and typing builds no queue. */
function update() {
  isOutdated = true;
  $("sheet").ariaBusy = "true";
  return (asking ??= askUntilCurrent());
}

async function askUntilCurrent() {
  while (isOutdated) {
    isOutdated = false;
    const slow = setTimeout(() => isDown || showWaiting("Waiting for the server…"), SLOW_MS);
    await ask().catch(fail);
    clearTimeout(slow);
  }
  asking = null;
  $("sheet").ariaBusy = String(pause > 0);
}

function onTyping() {
  clearTimeout(pause);
  const later = () => {
    pause = 0;
    update();
  };
  if ($("text").value.length < LONG_TEXT) return later();
  $("sheet").ariaBusy = "true";
  pause = setTimeout(later, PAUSE_MS);
}

async function ask() {
  if (!chosenModels().length) throw new NoAnswer();
  const [text, grammar] = [$("text").value.toWellFormed(), wantedGrammar()];
  if (chosen && !text.startsWith(chosen.upToEnd)) chosen = null;
  const question = { text, grammar, at: chosen?.at ?? null, trellis: trellises.open };
  let answers = await askModels(question);
  const grammarError = answers.map(([, answer]) => answer.grammar_error).find((x) => x?.line);
  // A rule is broken for as long as it is half typed, and the chunks should not jump meanwhile.
  if (grammarError) {
    question.grammar = recall("last-good-grammar");
    answers = await askModels(question);
  } else {
    keep("last-good-grammar", grammar);
  }
  if (pause) return; // typing has gone on, and drawing would hold it up
  shown = { ...question, answers };
  isDown = false;
  showWaiting("");
  $("error").replaceChildren();
  drawGrammarState(grammar !== null, grammarError, answers);
  draw();
}

function askModels(question) {
  const answer = async (model) => [model, await post("api/view", { ...question, model })];
  return Promise.all(chosenModels().map(answer));
}

/** Say that the page waits, and fade what it shows, which may be out of date. */
function showWaiting(text) {
  $("waiting").replaceChildren(...(text ? message(text) : []));
  $("sheet").classList.toggle("stale", Boolean(text));
}

function showDown() {
  if (isDown) return;
  isDown = true;
  showWaiting("The server does not answer. Waiting for `spacy-hmm-tagger serve`…");
}

function fail(error) {
  if (error instanceof NoAnswer) return showDown();
  shown = { text: "", answers: [] };
  isDown = false;
  showWaiting("");
  $("error").replaceChildren(...message(error.message));
  draw();
}

function draw() {
  const layers = { tags: $("universal").checked ? "pos" : "tag" };
  for (const id of LAYERS) layers[id] = $(id).checked;
  const sides = shown.answers.map(([name, answer]) => makeSide(name, answer, layers));
  if (sides.length === 2) sides.forEach((side, i) => markDifferences(side, sides[1 - i]));
  $("sheet").classList.toggle("paired", sides.length === 2);
  keepingFocus(() => showResults(sides, shown.text, shown.at ?? null));
  $("summary").replaceChildren(sides.length ? drawSummary(sides) : "");
  showComponents(sides);
  offerResults(shown.text.trim() ? sides.map((side) => side.name) : []);
}

async function choose(word) {
  const [at, end] = [Number(word.dataset.start), Number(word.dataset.end)];
  const upToEnd = [...shown.text].slice(0, end).join(""); // the server counts code points
  chosen = chosen?.at === at ? null : { at, upToEnd };
  await update();
  revealChoice(word.dataset.column);
}

function closeChoice() {
  if (!chosen) return;
  if (trellises.contains(document.activeElement)) {
    $("results").querySelector('.word[aria-expanded="true"]').focus();
  }
  chosen = null;
  update();
}

function onCheck(models, areNew) {
  if (!models) return showDown();
  if (areNew) {
    offerModels(models);
    offerGrammarsOf(models);
    if (recall("text") === null && models[0].lang === "en") $("text").value ||= ENGLISH_TEXT;
  }
  if (areNew || (isDown && !asking)) update();
}

bind($("text"), "value");
bind(trellises, "open", "toggle");
for (const id of LAYERS) bind($(id), "checked");
$("universal").checked = recall("universal");
$("detailed").checked = !$("universal").checked;
$("text").addEventListener("input", onTyping);
$("layers").addEventListener("input", () => {
  keep("universal", $("universal").checked);
  draw();
});
trellises.addEventListener("toggle", () => chosen && trellises.open !== shown.trellis && update());
$("results").addEventListener("click", ({ target }) => {
  const word = target.closest(".word");
  if (word) choose(word);
  else if (target.matches(".close")) closeChoice();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && closeChoice());
setUpGrammar(update);
setUpTakeaway(() => shown);
listenToMenus(update);
listenForArrows();
watch(onCheck);
