// Each model's words are one tab stop, and the arrow keys move between them.

const wordsOf = (within, column) => [...within.querySelectorAll(`.word[data-column="${column}"]`)];

function moveTo(results, word) {
  for (const other of wordsOf(results, word.dataset.column)) other.tabIndex = -1;
  word.tabIndex = 0;
  word.focus();
}

function target(results, word, key) {
  const words = wordsOf(results, word.dataset.column);
  const forward = word.matches(":dir(rtl)") ? -1 : 1;
  const firsts = words.filter((other) => !other.previousSibling);
  const [index, sentence] = [words.indexOf(word), firsts.indexOf(word.parentNode.firstChild)];
  return {
    ArrowRight: words[index + forward],
    ArrowLeft: words[index - forward],
    ArrowDown: firsts[sentence + 1],
    ArrowUp: firsts[sentence - 1],
    Home: words[0],
    End: words.at(-1),
  }[key];
}

export function listenForArrows(results) {
  results.addEventListener("keydown", (event) => {
    if (!event.target.matches(".word") || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = target(results, event.target, event.key);
    if (!next) return;
    event.preventDefault();
    moveTo(results, next);
  });
}

/** Replace the rows that have changed, and keep the focus on the word that had it. */
export function replaceRows(results, rows) {
  const { column, start } = document.activeElement.dataset;
  const staying = new Set(rows);
  for (const row of [...results.children]) if (!staying.has(row)) row.remove();
  let next = results.firstChild;
  for (const row of rows) {
    if (row === next) next = row.nextSibling;
    else results.insertBefore(row, next);
  }
  for (const stop of results.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
  for (const side of [0, 1]) wordsOf(results, side)[0]?.setAttribute("tabindex", 0);
  const focused = wordsOf(results, column).find((word) => word.dataset.start === start);
  if (focused) moveTo(results, focused);
}
