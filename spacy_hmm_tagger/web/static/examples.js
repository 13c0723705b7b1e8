// What the page starts with.

export const ENGLISH_TEXT = "They can fish in the lake. Time flies like an arrow.";

const NOUN_PHRASES = `NP: {<DET>?<ADJ|NUM>*<NOUN|PROPN>+}  # a noun, with what leads up to it
    {<PRON>}                         # a pronoun`;

export const GRAMMARS = [
  ["Noun phrases", NOUN_PHRASES],
  [
    "Phrases within phrases",
    `${NOUN_PHRASES}
PP: {<ADP><NP>}                      # a preposition and its noun phrase
VP: {<AUX>*<VERB|AUX><NP|PP>*}       # a verb and what follows it`,
  ],
  [
    "Cutting out, with Penn tags",
    `NP: {<.*>+}                  # take the whole sentence
    }<VB.*|MD|IN|TO|CC|,|\\.>+{  # cut out what ends a noun phrase`,
  ],
];
