// Turns answers into elements. Strings only ever become text nodes, never markup.

import { alignRows, assignLanes } from "./compare.js";

const FAMILIES = {
  NOUN: "noun", PROPN: "noun", PRON: "noun", VERB: "verb", AUX: "verb",
  ADJ: "modifier", ADV: "modifier", NUM: "modifier",
};
const PHRASE_FAMILIES = { NP: "noun", VP: "verb", ADJP: "modifier", ADVP: "modifier" };
const PERCENT = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

const classes = (...names) => names.filter(Boolean).join(" ");
const hint = (text) => element("p", { className: "hint" }, text);
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : "");
const covers = (word, offset) => offset !== null && word.start <= offset && offset < word.end;

// The sentences on the page, by what they show: a key changes one, and the rest are kept.
let drawn = new Map();

/** The rows for all sides, with the alternatives of the word at `at` under its sentence. */
export function drawResults(sides, at) {
  sides.forEach(assignLanes);
  const row = (className, draw) => {
    const name = (side) => element("b", { className: "side-name" }, side.name);
    const cells = sides.map((side, i) => element("div", {}, name(side), draw(side, i)));
    return element("div", { className: `row ${className}` }, cells);
  };
  const [kept, names] = [drawn, sides.map((side) => side.name)];
  drawn = new Map();
  const rows = alignRows(sides).flatMap((lists) => {
    const chosen = lists.map((words) => words.find((word) => covers(word, at)));
    const key = JSON.stringify([names, lists, chosen]);
    const sentence =
      kept.get(key) ?? row("sentence", (side, i) => drawWords(side, i, lists[i], chosen[i]));
    drawn.set(key, sentence);
    if (!chosen.some(Boolean)) return [sentence];
    return [sentence, row("alternatives", (side, i) => chosen[i] && drawChoice(side, chosen[i]))];
  });
  if (!rows.length) return [hint("Tags appear here as you type.")];
  const classifies = sides.some((side) => Object.keys(side.answer.cats).length);
  return classifies ? [row("categories", drawCategories), ...rows] : rows;
}

function drawWords(side, column, words, chosen) {
  const buttons = words.map((word) => drawWord(side, column, word, word === chosen));
  // dir="auto" passes over elements with a `dir` of their own, so only the words decide.
  return element("div", { className: "words", dir: "auto" }, buttons);
}

function drawWord(side, column, word, isChosen) {
  const { text, label, shownLemma, differs, lanes } = word;
  const lemma = shownLemma.toLowerCase() === text.toLowerCase() ? "" : shownLemma;
  const face = element(
    "span",
    { className: classes("face", differs && "differs") },
    element("span", { className: classes("form", /\p{L}/u.test(text) && "lettered") }, text),
    element("span", { className: classes("tag", own(FAMILIES, word.pos)), dir: "ltr" }, label),
    element("span", { className: "lemma", dir: "auto" }, lemma),
  );
  const opened = lanes.filter((lane) => lane.opens).map((lane) => `starts ${lane.phrase.label}`);
  const properties = {
    className: "word",
    tabIndex: -1,
    title: own(side.glosses, label),
    ariaLabel: [text, label, lemma, ...opened, differs && "differs"].filter(Boolean).join(", "),
    ariaExpanded: String(isChosen),
  };
  const button = element("button", properties, face, Array.from(lanes, drawLane));
  Object.assign(button.dataset, { column, start: word.start, end: word.end });
  return button;
}

function drawLane(lane) {
  if (!lane) return element("span", { className: "lane" });
  const { phrase, opens, closes } = lane;
  const family = phrase.kind === "chunk" && own(PHRASE_FAMILIES, phrase.label);
  const ends = classes(opens && "opens", closes && "closes");
  const className = classes("lane", phrase.kind, family, ends, phrase.differs && "differs");
  const label = opens && element("span", { dir: "ltr" }, phrase.label);
  return element("span", { className }, label);
}

function drawChoice({ answer, glosses, columns }, word) {
  const gloss = (tag) => own(glosses, tag);
  const phrases = word.lanes
    .filter(Boolean)
    .map(({ phrase }) => `in ${phrase.label}${phrase.line ? ` by line ${phrase.line}` : ""}`);
  const values = ["lemma", ...columns].map(
    (key) => word[key] && element("span", {}, `${key} `, element("bdi", {}, word[key])),
  );
  const facts = [gloss(word.pos) || word.pos, ...values, ...phrases].filter(Boolean);
  const heading = element(
    "h2",
    {},
    element("bdi", {}, word.text),
    facts.map((fact) => element("small", {}, fact)),
  );
  const bars = answer.alternatives.map(({ tag, probability }) =>
    drawBar(tag, gloss(tag), probability, tag === word.tag),
  );
  const none = hint("This model gives no alternatives.");
  return [heading, bars.length ? element("table", {}, bars) : none];
}

function drawCategories({ answer }) {
  const ranked = Object.entries(answer.cats).sort((a, b) => b[1] - a[1]);
  const bars = ranked.map(([label, score]) => drawBar(label, "", score, score > 0.5));
  return bars.length ? element("table", {}, bars) : hint("This model gives no categories.");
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

/** A grammar's error, with the character at fault marked in its line. */
export function drawGrammarError({ reason, line, column, source }) {
  if (!line) return [reason];
  const characters = [...source]; // `column` counts code points
  const before = characters.slice(Math.max(0, column - 61), column - 1).join("");
  const after = characters.slice(column, column + 60).join("");
  const fault = element("mark", {}, characters[column - 1] ?? " ");
  return [`Line ${line}, column ${column}: ${reason}`, element("pre", {}, before, fault, after)];
}

/** How many words there are, or on how many words and phrases two sides differ. */
export function drawSummary(sides) {
  const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const differing = (items) => items.filter((item) => item.differs).length;
  const words = count(sides[0].words.length, "word");
  if (sides.length === 1 || !sides[0].words.length) return words;
  const nWords = differing(sides[0].words);
  const nPhrases = differing(sides.flatMap((side) => side.phrases));
  if (!nWords && !nPhrases) return `No differences in ${words}`;
  const phrases = nPhrases ? `, ${count(nPhrases, "phrase")}` : "";
  return element("span", { className: "differs" }, `Differences: ${nWords} of ${words}${phrases}`);
}
