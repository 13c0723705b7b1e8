// Arranges the models' answers side by side, and marks where they differ.
// Offsets are the server's, in code points: they are compared here, and never index a string.

const place = (item) => `${item.start}-${item.end}`;
const identity = (phrase) => `${phrase.kind} ${place(phrase)} ${phrase.label}`;

/** One model's answer, reduced to the layers that are shown. */
export function makeSide({ name, glosses, columns }, answer, layers) {
  const ofKind = (kind, phrases) => phrases.map((phrase) => ({ ...phrase, kind }));
  const groups = Object.values(answer.spans);
  const words = wordsOf(answer).map((token) => ({
    ...token,
    label: token[layers.tags] || token.tag,
    shownLemma: layers.lemmas ? token.lemma : "",
  }));
  const phrases = [
    ...(layers.chunks ? ofKind("chunk", groups.flat()) : []),
    ...(layers.entities ? ofKind("entity", answer.ents) : []),
  ];
  const finds = { chunk: groups.length > 0, entity: answer.ents.length > 0 };
  return { name, glosses, columns, answer, words, phrases, finds };
}

/** The tokens inside sentences, less whitespace. */
function wordsOf(answer) {
  return answer.tokens.filter((token) => /[^\p{White_Space}\x1c-\x1f]/u.test(token.text));
}

/** Set `differs` on one side's words and phrases. What only one model gives is no difference. */
export function markDifferences(side, other) {
  const twins = new Map(other.words.map((word) => [place(word), word]));
  const disagree = (ours, theirs) => Boolean(ours && theirs) && ours !== theirs;
  for (const word of side.words) {
    const twin = twins.get(place(word));
    word.differs =
      !twin || disagree(word.label, twin.label) || disagree(word.shownLemma, twin.shownLemma);
  }
  const shared = new Set(other.phrases.map(identity));
  for (const phrase of side.phrases) {
    phrase.differs = other.finds[phrase.kind] && !shared.has(identity(phrase));
  }
}

/** Give each word `lanes`, the phrases drawn under it: inner chunks first, and entities last. */
export function assignLanes({ words, phrases }) {
  const length = (phrase) => phrase.end - phrase.start;
  const order = (a, b) => a.kind.localeCompare(b.kind) || length(a) - length(b);
  for (const word of words) word.lanes = [];
  // Of two chunks on the same words, the server lists the outer one first.
  for (const phrase of phrases.toReversed().sort(order)) {
    const covered = words.slice(firstFrom(words, phrase.start), firstFrom(words, phrase.end));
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
  const between = (words, start, end) => words.slice(firstFrom(words, start), firstFrom(words, end));
  return bounds
    .slice(1)
    .map((end, i) => sides.map((side) => between(side.words, bounds[i], end)))
    .filter((row) => row.some((words) => words.length));
}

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
