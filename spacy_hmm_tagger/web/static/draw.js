// Draws words, with their tags and phrases.

import { countDifferences } from "./compare.js";
import { classes, element, own } from "./elements.js";

const FAMILIES = {
  NOUN: "noun", PROPN: "noun", PRON: "noun", VERB: "verb", AUX: "verb",
  ADJ: "modifier", ADV: "modifier", NUM: "modifier",
};
const PHRASE_FAMILIES = { NP: "noun", VP: "verb", ADJP: "modifier", ADVP: "modifier" };

export function drawWord(side, column, word, isChosen) {
  const { text, parts, tags, label, lemma, features, differs, lanes } = word;
  const line = (className, dir, value) => element("span", { className, dir }, value);
  const coloured = tags.flatMap(([tag, pos], i) => [
    i && " + ",
    element("span", { className: own(FAMILIES, pos) }, tag),
  ]);
  const face = element(
    "span",
    { className: classes("face", differs && "differs") },
    element("span", { className: classes("form", /\p{L}/u.test(text) && "lettered") }, text),
    line("parts", "auto", parts),
    line("tag", "ltr", label && coloured),
    line("lemma", "auto", lemma),
    line("features", "ltr", features),
  );
  const opened = lanes.filter((lane) => lane.opens).map((lane) => `starts ${lane.phrase.label}`);
  const spoken = [text, parts, label, lemma, features, ...opened, differs && "differs"];
  const properties = {
    className: "word",
    tabIndex: -1,
    title: tags.map(([tag]) => own(side.glosses, tag)).filter(Boolean).join(" + "),
    ariaLabel: spoken.filter(Boolean).join(", "),
    ariaExpanded: String(isChosen),
  };
  const drawnLanes = Array.from(lanes, (lane) => drawLane(side, lane));
  const button = element("button", properties, face, drawnLanes);
  Object.assign(button.dataset, { column, start: word.start, end: word.end });
  return button;
}

function drawLane(side, lane) {
  if (!lane) return element("span", { className: "lane" });
  const { phrase, opens, closes } = lane;
  const family = phrase.kind === "chunk" && own(PHRASE_FAMILIES, phrase.label);
  const ends = classes(opens && "opens", closes && "closes");
  const className = classes("lane", phrase.kind, family, ends, phrase.differs && "differs");
  const label = opens && element("span", { dir: "ltr" }, phrase.label);
  const title = phrase.kind === "entity" && own(side.entities, phrase.label);
  return element("span", { className, ...(title && { title }) }, label);
}

/** How many words there are, or on how many words, phrases and entities two sides differ. */
export function drawSummary(sides) {
  const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
  const { nWords, nDiffering, nPhrases, nEntities } = countDifferences(sides);
  const words = count(nWords, "word");
  if (sides.length === 1 || !nWords) return words;
  if (!nDiffering && !nPhrases && !nEntities) return `No differences in ${words}`;
  const counts = [
    `${nDiffering.toLocaleString("en")} of ${words}`,
    nPhrases && count(nPhrases, "phrase"),
    nEntities && count(nEntities, "entity", "entities"),
  ];
  const text = `Differences: ${counts.filter(Boolean).join(", ")}`;
  return element("span", { className: "differs" }, text);
}
