// Keeps a row on the page for each sentence. In a long text only those near the window hold their
// words, so that a key costs the same however long the text is.

import { alignRows, assignLanes } from "./compare.js";
import { Directions } from "./direction.js";
import { drawWord } from "./draw.js";
import { $, drawCells, element, hint } from "./elements.js";
import { drawAlternatives, drawCategories, fillTrellises } from "./panels.js";

const WORDS_ALWAYS_DRAWN = 200;
const GAP = 12; // pixels

export const trellises = $("trellises");

const results = $("results");
const rows = [];
const near = new Set();
// By row: `wanted` is its words for each side, and `drawn` stands for what it holds.
const [wanted, drawn] = [new WeakMap(), new WeakMap()];
let view = { sides: [], at: null };

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target.isConnected) near.add(fill(target));
      else near.delete(target);
    }
  },
  { rootMargin: "100% 0px" },
);
addEventListener("beforeprint", () => rows.forEach(fill));
trellises.remove();

const isChosen = (word) => view.at !== null && word.start <= view.at && view.at < word.end;

/** Give a row its words, unless it has them. */
export function fill(row) {
  const [{ sides, directions }, lists] = [view, wanted.get(row)];
  const chosen = lists.map((words) => words.findIndex(isChosen));
  const names = sides.map((side) => side.name);
  const key = JSON.stringify([names, lists, chosen, lists.map((words) => directions.of(words))]);
  if (drawn.get(row) === key) return row;
  drawn.set(row, key);
  const draw = (side, i) =>
    directions.arrange(lists[i], (word) => drawWord(side, i, word, isChosen(word)));
  row.replaceChildren(...drawCells(sides, draw));
  row.style.height = "";
  return row;
}

/** Take a row's words away. It keeps its height, so that the page does not jump. */
function empty(row, height) {
  drawn.delete(row);
  row.replaceChildren();
  row.style.height = `${height}px`;
}

export const allRows = () => rows;

/** Show the sides, with the alternatives of the word at `at` under its row. */
export function showResults(sides, text, at) {
  sides.forEach(assignLanes);
  view = { sides, at, directions: new Directions(text) };
  const lists = sides.length ? alignRows(sides) : [];
  const focusedRow = document.activeElement.closest(".sentence");
  const heights = rows.map((row) => drawn.has(row) && row.offsetHeight);
  for (const row of rows.splice(lists.length)) {
    watcher.unobserve(row);
    near.delete(row);
    row.remove();
  }
  for (const panel of results.querySelectorAll(":scope > :not(.sentence, details)")) panel.remove();
  while (rows.length < lists.length) {
    rows.push(results.appendChild(element("div", { className: "row sentence" })));
    watcher.observe(rows.at(-1));
  }
  let [nWords, chosenRow] = [0, null];
  rows.forEach((row, i) => {
    wanted.set(row, lists[i]);
    if (at !== null && lists[i].some((words) => words.some(isChosen))) chosenRow ??= row;
    const isNeeded = near.has(row) || row === chosenRow || row === focusedRow;
    if (isNeeded || nWords < WORDS_ALWAYS_DRAWN) fill(row);
    else if (heights[i]) empty(row, heights[i]);
    nWords += lists[i][0].length;
  });
  if (sides.length && !rows.length) results.append(hint("Tags appear here as you type."));
  const classifies = sides.some((side) => Object.keys(side.answer.cats).length);
  if (classifies) rows[0]?.before(drawCategories(sides));
  showChoice(chosenRow);
}

function showChoice(row) {
  if (!row) return trellises.remove();
  const { sides } = view;
  const words = wanted.get(row).map((own) => own.find(isChosen));
  if (row.nextSibling !== trellises) row.after(trellises); // a move would take the focus from it
  trellises.before(drawAlternatives(sides, words));
  trellises.hidden = !sides.some((side) => side.answer.alternatives.length);
  fillTrellises(trellises, sides);
}

/** Scroll so that the chosen word of a side and its alternatives are both in view. */
export function revealChoice(column) {
  const panel = results.querySelector(".alternatives");
  const word = results.querySelector(`.word[data-column="${column}"][aria-expanded="true"]`);
  if (panel && word) reveal(word);
}

/** The alternatives stick to the foot of the window, where they may hide a word. */
export function reveal(word) {
  word.scrollIntoView({ block: "nearest" });
  const panel = results.querySelector(".alternatives");
  if (!panel || word.compareDocumentPosition(panel) & Node.DOCUMENT_POSITION_PRECEDING) return;
  const hidden = word.getBoundingClientRect().bottom + GAP + panel.offsetHeight - innerHeight;
  if (hidden > 0) scrollBy(0, hidden);
}
