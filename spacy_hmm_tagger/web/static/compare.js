// Arranges the models' answers side by side, and marks where they differ.
// Offsets are the server's, in code points.

const MAX_ROW_WORDS = 60;
// What is written under a word
const LINES = ["parts", "label", "lemma", "features"];

const place = (item) => `${item.start}-${item.end}`;
const identity = (phrase) => `${phrase.kind} ${place(phrase)} ${phrase.label}`;

/** One model's answer, reduced to the layers that are shown. */
export function makeSide(name, answer, layers) {
  const groups = Object.values(answer.spans);
  const words = answer.tokens.filter(isWord).map((token) => makeWord(token, layers));
  const ofKind = (kind, phrases) =>
    phrases
      .map((phrase) => ({ ...phrase, kind }))
      .filter((phrase) => firstFrom(words, phrase.start) < firstFrom(words, phrase.end));
  const phrases = [
    ...(layers.chunks ? ofKind("chunk", groups.flat()) : []),
    ...(layers.entities ? ofKind("entity", answer.ents) : []),
  ];
  // What the model gives at all, whether or not it found any in this text.
  const gives = {
    chunk: groups.length > 0,
    entity: Boolean(answer.model.entities) || answer.ents.length > 0,
    parts: true,
    label: words.some(({ token }) => token[layers.tags]),
    lemma: words.some(({ token }) => token.lemma),
    features: words.some(({ token }) => "morph" in token),
  };
  return { name, ...answer.model, answer, words, phrases, gives, tagSet: layers.tags };
}

const isWord = (token) => /[^\p{White_Space}\x1c-\x1f]/u.test(token.text);

/** A token with what is written under it. A multiword token has that for each of its words. */
function makeWord(token, layers) {
  const parts = token.words ?? [token];
  const joined = (values) => (values.some(Boolean) ? values.map((x) => x || "–").join(" + ") : "");
  const tags = parts.map((part) => [part[layers.tags] || part.tag || part.pos, part.pos]);
  const isOwnLemma = (part) => !part.lemma || part.lemma.toLowerCase() === part.text.toLowerCase();
  return {
    token,
    start: token.start,
    end: token.end,
    text: token.text,
    parts: token.words ? joined(parts.map((part) => part.text)) : "",
    tags,
    label: joined(tags.map(([tag]) => tag)),
    lemma: layers.lemmas && !parts.every(isOwnLemma) ? joined(parts.map((x) => x.lemma)) : "",
    features: layers.morphology ? joined(parts.map((part) => briefly(part.morph))) : "",
  };
}

/** "Number=Sing|Poss=Yes" as "Sing Poss". */
function briefly(morph = "") {
  return morph.replace(/=Yes\b/g, "").replace(/[^|]*=/g, "").replaceAll("|", " ");
}

/** Set `differs` on one side's words and phrases. What only one model gives is no difference. */
export function markDifferences(side, other) {
  const twins = new Map(other.words.map((word) => [word.start, word]));
  const compared = LINES.filter((line) => side.gives[line] && other.gives[line]);
  for (const word of side.words) {
    const twin = twins.get(word.start);
    word.differs = twin?.end !== word.end || compared.some((line) => word[line] !== twin[line]);
  }
  const shared = new Set(other.phrases.map(identity));
  for (const phrase of side.phrases) {
    phrase.differs = other.gives[phrase.kind] && !shared.has(identity(phrase));
  }
}

/** Counts over all sides. A word that both sides have counts once. */
export function countDifferences(sides) {
  const words = sides.flatMap((side) => side.words);
  const nPlaces = (items) => new Set(items.map(place)).size;
  const phrases = sides.flatMap((side) => side.phrases.filter((phrase) => phrase.differs));
  const nEntities = phrases.filter((phrase) => phrase.kind === "entity").length;
  return {
    nWords: nPlaces(words),
    nDiffering: nPlaces(words.filter((word) => word.differs)),
    nPhrases: phrases.length - nEntities,
    nEntities,
  };
}

/** Give each word `lanes`, the phrases drawn under it: inner chunks first, and entities last. */
export function assignLanes({ words, phrases }) {
  const length = (phrase) => phrase.end - phrase.start;
  const order = (a, b) => (a.kind > b.kind) - (a.kind < b.kind) || length(a) - length(b);
  for (const word of words) word.lanes = [];
  // Of two chunks on the same words, the server lists the outer one first.
  for (const phrase of phrases.toReversed().sort(order)) {
    const covered = between(words, phrase.start, phrase.end);
    const lane = covered.reduce((most, word) => Math.max(most, word.lanes.length), 0);
    for (const word of covered) {
      word.lanes[lane] = { phrase, opens: word === covered[0], closes: word === covered.at(-1) };
    }
  }
}

/** Rows, each a list of words for each side, that begin where all sides begin a sentence. */
export function alignRows(sides) {
  const starts = sides.map((side) => new Set(side.answer.sents.map((sent) => sent.start)));
  const cuts = [...starts[0]].filter((start) => starts.every((own) => own.has(start)));
  const bounds = [0, ...cuts, Infinity];
  return bounds
    .slice(1)
    .map((end, i) => sides.map((side) => between(side.words, bounds[i], end)))
    .filter((row) => row.some((words) => words.length))
    .flatMap(shorten);
}

/** Cut a long row into several, if possible where each side begins a word outside any phrase. */
function shorten(lists) {
  const longest = lists.reduce((a, b) => (b.length > a.length ? b : a));
  const isFree = ({ start }) =>
    lists.every((words) => {
      const word = words[firstFrom(words, start)];
      return word?.start === start && word.lanes.every((lane) => lane.opens);
    });
  const bounds = [0];
  for (let i = 0; longest.length - i > MAX_ROW_WORDS; ) {
    const late = longest.slice(i + MAX_ROW_WORDS / 2, i + MAX_ROW_WORDS);
    i += MAX_ROW_WORDS / 2 + Math.max(0, late.findLastIndex(isFree));
    bounds.push(longest[i].start);
  }
  return bounds.map((start, i) => lists.map((x) => between(x, start, bounds[i + 1] ?? Infinity)));
}

const between = (words, start, end) => words.slice(firstFrom(words, start), firstFrom(words, end));

/** The index of the first word that starts at or after an offset. */
function firstFrom(words, offset) {
  let [low, high] = [0, words.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (words[middle].start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}
