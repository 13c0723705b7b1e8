// Puts words in the order that the text box has them in, where a text runs in two directions.
// A word's box has no direction of its own, so the browser is asked where it puts the plain text.

import { $, element } from "./elements.js";

// The blocks that Unicode sets aside for right-to-left scripts.
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const LETTER = /[\p{L}\u200e\u200f]/u;

const directionOf = (letter) => (letter === "\u200f" || RIGHT_TO_LEFT.test(letter) ? "rtl" : "ltr");

/** Where the words of one text go. */
export class Directions {
  constructor(text) {
    this.isPlain = !RIGHT_TO_LEFT.test(text) && !text.includes("\u200f");
    if (this.isPlain) return;
    this.characters = [...text]; // offsets count code points
    // In the text box, each line runs in the direction of its first letter.
    this.lineAt = text.split("\n").flatMap((own) => {
      const line = { direction: directionOf(own.match(LETTER)?.[0] ?? "") };
      return Array([...own].length + 1).fill(line);
    });
  }

  /** The direction of the line that each word is in. */
  of(words) {
    return this.isPlain ? [] : words.map((word) => this.lineAt[word.start].direction);
  }

  /** Elements that hold what `draw` makes of each word. */
  arrange(words, draw) {
    const block = (dir, children) => element("div", { className: "words", dir }, children);
    if (this.isPlain) return [block("ltr", words.map(draw))];
    const lines = Map.groupBy(words, (word) => this.lineAt[word.start]);
    return [...lines].map(([line, own]) => {
      const letters = own.flatMap((word) => word.text.match(/\p{L}/gu) ?? []);
      const [first, second] = new Set(letters.map(directionOf));
      const direction = first && !second ? first : line.direction;
      return block(direction, nest(this.measure(own, direction), direction, draw));
    });
  }

  /** Each word with its place from the left. */
  measure(words, dir) {
    const spell = (start, end) => this.characters.slice(start, end).join("");
    const spans = words.map((word) => element("span", {}, word.text));
    const gaps = words.map((word, i) => spell(word.end, words[i + 1]?.start ?? word.end));
    $("ruler").dir = dir;
    $("ruler").replaceChildren(...spans.flatMap((span, i) => [span, gaps[i]]));
    const middles = spans.map((span) => span.getClientRects()[0]).map((x) => x.left + x.right);
    $("ruler").replaceChildren();
    return words.map((word, i) => ({ word, x: middles[i] }));
  }
}

/** Words in reading order, with each run that goes against `direction` wrapped and turned. */
function nest(placed, direction, draw, depth = 0) {
  const [sign, turned] = direction === "ltr" ? [1, "rtl"] : [-1, "ltr"];
  const along = placed.map(({ x }) => sign * x);
  const nodes = [];
  for (let start = 0, end = 1; start < placed.length; end++) {
    // A run ends where all of it stands before all that follows.
    if (Math.max(...along.slice(start, end)) > Math.min(...along.slice(end))) continue;
    const run = placed.slice(start, end);
    if (run.length === 1 || depth > 2) nodes.push(...run.map(({ word }) => draw(word)));
    else nodes.push(element("span", { dir: turned }, nest(run, turned, draw, depth + 1)));
    start = end;
  }
  return nodes;
}
