// Connects the controls to the server.

import { makeSide, markDifferences } from "./compare.js";
import { drawGrammarError, drawResults, drawSummary } from "./draw.js";
import { ENGLISH_TEXT, GRAMMARS } from "./examples.js";
import { listenForArrows, replaceRows } from "./keys.js";

const $ = (id) => document.getElementById(id);
const named = (name) => models.find((model) => model.name === name);
const menus = [$("first"), $("second")];

let models = [];
let shown = { text: "", answers: [] };
// The chosen word: its offset, and the text up to its end. It stays while that text does.
let chosen = null;
let lastGoodGrammar = null;
let isAsking = false;
let isOutdated = false;

async function call(path, body) {
  const options = body && { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The server does not answer. Start it again with `spacy-hmm-tagger serve`.");
  });
  if (response.ok) return response.json();
  const { error } = await response.json().catch(() => ({}));
  throw new Error(error ?? "The model failed on this text. The server's terminal says why.");
}

/** Ask one question at a time, so that answers come in order and typing builds no queue. */
async function update() {
  isOutdated = true;
  if (isAsking) return;
  isAsking = true;
  $("sheet").ariaBusy = "true";
  while (isOutdated) {
    isOutdated = false;
    await ask().catch(fail);
  }
  isAsking = false;
  $("sheet").ariaBusy = "false";
}

async function ask() {
  const text = $("text").value.toWellFormed();
  if (chosen && !text.startsWith(chosen.upToEnd)) chosen = null;
  const grammar = $("use-grammar").checked ? $("grammar").value.toWellFormed() : null;
  const question = { text, grammar, at: chosen?.at ?? null };
  let answers = await askModels(question);
  const grammarError = answers.map(([, answer]) => answer.grammar_error).find(Boolean);
  // A rule is broken for as long as it is half typed, and the chunks should not jump meanwhile.
  if (grammarError?.line) answers = await askModels({ ...question, grammar: lastGoodGrammar });
  else lastGoodGrammar = grammar;
  shown = { ...question, answers, grammarError };
  $("error").replaceChildren();
  draw();
}

function askModels(question) {
  const names = menus.map((menu) => menu.value).filter(Boolean);
  const answer = async (model) => [model, await call("api/view", { ...question, model })];
  return Promise.all(names.map(answer));
}

function fail(error) {
  shown = { text: "", answers: [] };
  $("error").textContent = error.message;
  for (const id of ["results", "summary"]) $(id).replaceChildren();
}

function draw() {
  if (!shown.answers.length) return;
  const layers = { tags: document.querySelector("[name=tags]:checked").value };
  for (const id of ["lemmas", "chunks", "entities"]) layers[id] = $(id).checked;
  const sides = shown.answers.map(([name, answer]) => makeSide(named(name), answer, layers));
  if (sides.length === 2) sides.forEach((side, i) => markDifferences(side, sides[1 - i]));
  $("sheet").classList.toggle("paired", sides.length === 2);
  replaceRows($("results"), drawResults(sides, shown.at));
  $("summary").replaceChildren(drawSummary(sides));
  drawGrammarState(shown.grammarError);
  for (const menu of menus) {
    const components = named(menu.value)?.components;
    menu.nextSibling.textContent = components?.join(" › ") ?? "";
  }
}

function drawGrammarState(error) {
  $("grammar-error").replaceChildren(...(error ? drawGrammarError(error) : []));
  $("grammar").ariaInvalid = String(Boolean(error));
  const state = error ? "has an error, so the chunks are as before" : "in use";
  $("grammar-state").textContent = shown.grammar === null ? "write your own" : state;
}

async function choose(word) {
  const [at, end] = [Number(word.dataset.start), Number(word.dataset.end)];
  const upToEnd = [...shown.text].slice(0, end).join(""); // the server counts code points
  chosen = chosen?.at === at ? null : { at, upToEnd };
  await update();
  // The word last, so that it stays in sight where both do not fit.
  for (const selector of [".alternatives", ".word:focus"]) {
    $("results").querySelector(selector)?.scrollIntoView({ block: "nearest" });
  }
}

function useGrammar() {
  $("use-grammar").checked = true;
  update();
}

function fillControls() {
  menus[1].add(new Option("No comparison", ""));
  menus.forEach((menu, i) => {
    for (const { name } of models) menu.add(new Option(name, name));
    menu.value = models[i]?.name ?? "";
  });
  menus[1].parentNode.hidden = models.length === 1;
  const owned = models.filter((model) => model.grammar);
  const grammars = [...GRAMMARS, ...owned.map((m) => [`The grammar of ${m.name}`, m.grammar])];
  for (const [name, text] of grammars) $("examples").add(new Option(name, text));
  $("grammar").value ||= grammars[0][1];
  if (models[0].lang === "en") $("text").value ||= ENGLISH_TEXT;
}

function listen() {
  for (const control of [$("text"), $("use-grammar"), ...menus]) {
    control.addEventListener("input", update);
  }
  $("layers").addEventListener("input", draw);
  $("grammar").addEventListener("input", () => {
    $("examples").value = "";
    useGrammar();
  });
  $("examples").addEventListener("input", ({ target }) => {
    if (!target.value) return;
    $("grammar").value = target.value;
    useGrammar();
  });
  $("results").addEventListener("click", ({ target }) => {
    const word = target.closest(".word");
    if (word) choose(word);
  });
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !chosen) return;
    chosen = null;
    update();
  });
  listenForArrows($("results"));
}

try {
  models = await call("api/models");
  fillControls();
  listen();
  update();
} catch (error) {
  fail(error);
}
