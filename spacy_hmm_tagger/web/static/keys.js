// Each model's words are one tab stop, and the arrow keys move between them.

import { $ } from "./elements.js";
import { allRows, fill, reveal } from "./rows.js";

const wordsOf = (within, column) => [...within.querySelectorAll(`.word[data-column="${column}"]`)];

function makeStop(word) {
  const stops = `.word[data-column="${word.dataset.column}"][tabindex="0"]`;
  for (const other of $("results").querySelectorAll(stops)) other.tabIndex = -1;
  word.tabIndex = 0;
}

function target(word, key) {
  const [rows, row] = [allRows(), word.closest(".sentence")];
  const index = rows.indexOf(row);
  const inRow = (i) => (rows.at(i) ? wordsOf(fill(rows.at(i)), word.dataset.column) : []);
  const [before, after] = [index ? inRow(index - 1) : [], inRow(index + 1)];
  const words = [...before, ...inRow(index), ...after];
  // The arrows go through the words in reading order, and the line says which way is onward.
  const onward = word.closest(".words").dir === "rtl" ? -1 : 1;
  return {
    ArrowRight: () => words[words.indexOf(word) + onward],
    ArrowLeft: () => words[words.indexOf(word) - onward],
    ArrowDown: () => after[0],
    ArrowUp: () => before[0],
    Home: () => inRow(0)[0],
    End: () => inRow(-1).at(-1),
  }[key]?.();
}

export function listenForArrows() {
  $("results").addEventListener("keydown", (event) => {
    if (!event.target.matches(".word") || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = target(event.target, event.key);
    if (!next) return;
    event.preventDefault();
    makeStop(next);
    next.focus({ preventScroll: true });
    reveal(next);
  });
}

/** Redraw the results, and keep the focus on the word that had it. */
export function keepingFocus(redraw) {
  const { column, start } = document.activeElement.dataset;
  redraw();
  for (const side of ["0", "1"]) {
    const find = (rest) => $("results").querySelector(`.word[data-column="${side}"]${rest}`);
    const focused = side === column && find(`[data-start="${start}"]`);
    const stop = focused || find('[aria-expanded="true"]') || find("");
    if (stop) makeStop(stop);
    if (focused) focused.focus({ preventScroll: true });
  }
}
