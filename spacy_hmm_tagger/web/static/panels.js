// Draws what stands between the sentences: categories, and all about the chosen word.

import { classes, drawCells, element, hint, own } from "./elements.js";

const MAX_ALTERNATIVES = 5;
const LEAST_PROBABILITY = 0.0005;
const PERCENT = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

export function drawCategories(sides) {
  const draw = ({ answer }) => {
    const ranked = Object.entries(answer.cats).sort((a, b) => b[1] - a[1]);
    const bars = ranked.map(([label, score]) => drawBar(label, "", score, score > 0.5));
    return bars.length ? element("table", {}, bars) : hint("This model gives no categories.");
  };
  return element("div", { className: "row categories" }, drawCells(sides, draw));
}

/** `words` has the chosen word of each side. */
export function drawAlternatives(sides, words) {
  const cells = drawCells(sides, (side, i) => words[i] && drawChoice(side, words[i]));
  const close = element("button", { className: "close", ariaLabel: "Close", tabIndex: -1 }, "×");
  return element("div", { className: "row alternatives" }, cells, close);
}

function drawChoice(side, { token, lanes }) {
  const { alternatives, tokens } = side.answer;
  const phrases = lanes.filter(Boolean).map(({ phrase: { kind, label, line } }) => {
    const gloss = kind === "entity" && own(side.entities, label);
    return `in ${label}${gloss ? ` (${gloss})` : ""}${line ? ` by line ${line}` : ""}`;
  });
  const head = token.head !== token.id && tokens[token.head];
  const role = token.dep && fact(head ? `${token.dep} of` : token.dep, head?.text);
  const parts = token.words ?? [token];
  return parts.flatMap((part, i) => {
    const values = ["lemma", ...side.columns].map((key) => part[key] && fact(key, part[key]));
    const ofToken = [token.words && fact("in", token.text), role, ...phrases];
    const facts = [own(side.glosses, part.pos) || part.pos, ...values, ...(i ? [] : ofToken)];
    const small = facts.filter(Boolean).map((each) => element("small", {}, each));
    const heading = element("h2", {}, element("bdi", {}, part.text), small);
    return [heading, drawLikeliest(side, part, alternatives[i] ?? [])];
  });
}

/** A long bundle of features may break after each bar. */
function fact(name, value) {
  const pieces = value?.split(/(?<=\|)/).flatMap((piece) => [piece, element("wbr", {})]);
  return element("span", {}, name, pieces && [" ", element("bdi", {}, pieces)]);
}

/** The server's labels are pairs of tags. Those that agree in the chosen set are added up. */
function drawLikeliest({ tagSet, glosses }, word, labels) {
  const tagOf = (label) => label[tagSet] || label.tag || label.pos;
  const total = (group) => group.reduce((sum, label) => sum + label.probability, 0);
  const given = tagOf(word);
  // The quick search may give a tag that the full one finds very unlikely. It still gets its row.
  const isShown = ([tag, share], rank) =>
    tag === given || (rank < MAX_ALTERNATIVES && share >= LEAST_PROBABILITY);
  const bars = [...Map.groupBy(labels, tagOf)]
    .map(([tag, group]) => [tag, total(group)])
    .sort((a, b) => b[1] - a[1])
    .filter(isShown)
    .map(([tag, share]) => drawBar(tag, own(glosses, tag), share, tag === given));
  return bars.length ? element("table", {}, bars) : hint("This model gives no alternatives.");
}

function drawBar(label, gloss, share, isBest) {
  const fill = element("span", {});
  fill.style.width = `${100 * share}%`;
  return element(
    "tr",
    { className: classes(isBest && "best") },
    element("th", { scope: "row" }, element("bdi", {}, label)),
    element("td", { className: "gloss" }, gloss),
    element("td", { className: "bar" }, element("div", {}, fill)),
    element("td", { className: "share" }, PERCENT.format(share)),
  );
}

/** Fill the panel of trellises, which is on the page, and bring the chosen word into each. */
export function fillTrellises(panel, sides) {
  const shown = sides.filter((side) => side.answer.trellis);
  const drawings = shown.map(({ name, answer: { trellis } }) => {
    const drawing = element("div", { innerHTML: trellis.html }); // the server escapes its text
    for (const caption of drawing.querySelectorAll("figcaption")) caption.prepend(`${name}: `);
    for (const note of drawing.querySelectorAll(".note")) {
      const folded = element("details", {}, element("summary", {}, "How to read it"));
      note.replaceWith(folded);
      folded.append(note);
    }
    const cut = "The sentence is long, so the words around this one are searched on their own.";
    return element("div", {}, trellis.is_excerpt && hint(cut), drawing);
  });
  const none = panel.open && !shown.length && hint("No model here searches a lattice of tags.");
  panel.lastElementChild.replaceChildren(...(none ? [none] : drawings));
  drawings.forEach((drawing, i) => {
    for (const frame of drawing.querySelectorAll(".scroll")) {
      const words = frame.querySelectorAll(".word");
      const word = words[shown[i].answer.trellis.word];
      for (const each of words) each.setAttribute("class", each === word ? "chosen" : "");
      frame.scrollLeft = word.getAttribute("x") - frame.clientWidth / 2;
    }
  });
}
