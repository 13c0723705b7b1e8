"""The bundled CRFs on the kinds of text that a treebank has too little of."""

import re

import pytest
import spacy

from spacy_hmm_tagger import load

# The word before a slash must have that tag; V is any verb's.
TAGGED = [
    # Nouns as verbs
    "They can fish/VB.",
    "We can table/VB it.",
    "You should bottle/VB the sauce.",
    "She will chair/VB the meeting.",
    "We must shelve/VB the plan.",
    "They might house/VB the guests.",
    "I can pencil/VB you in.",
    "He could butter/VB the toast.",
    "We will carpet/VB the stairs.",
    "You can microwave/VB it.",
    "They should fence/VB the field.",
    "I'll text/VB you later.",
    "We want to garden/VB more.",
    "Can you bag/VB these?",
    "They won't bankroll/VB us.",
    "She can ski/VB.",
    "We may floor/VB them.",
    "You must salt/VB the water.",
    "He tried to elbow/VB past.",
    "They can camp/VB.",
    # Nouns in a row, and bare subjects
    "The battery/NN life/NN is short.",
    "the garden/NN gate/NN creaked",
    "Owls/NNS hunt/VBP",
    "The screen/NN quality/NN is poor.",
    "the kitchen/NN door/NN slammed",
    "Wolves/NNS howl/VBP",
    "The delivery/NN time/NN was long.",
    "the pantry/NN shelf/NN collapsed",
    "Bees/NNS sting/VBP",
    "The library/NN card/NN expired.",
    "the harbour/NN wall/NN cracked",
    "Prices/NNS rise/VBP",
    "The bakery/NN window/NN is dirty.",
    "the cellar/NN light/NN flickered",
    "Ducks/NNS swim/VBP",
    "The camera/NN lens/NN is scratched.",
    "Dogs/NNS bark/VBP.",
    "Cats/NNS hunt/VBP at night.",
    "The pottery/NN class/NN was fun.",
    "Plants/NNS need/VBP light.",
    # Commands
    "dim/V the hallway lights",
    "water/V the ferns on Friday",
    "book/V a table for two",
    "text/V my sister",
    "lock/V the back door",
    "mute/V the television",
    "schedule/V a call with Tom",
    "order/V more coffee",
    "email/V the report to Sam",
    "pause/V the music",
    "feed/V the cat at six",
    "empty/V the dishwasher",
    "phone/V the dentist tomorrow",
    "lower/V the blinds",
    "warm/V the bedroom",
    "list/V my appointments",
    "chop/V two onions",
    "dust/V the shelves",
    "check/V train times",
    "time/V my run",
    # Headlines
    "Council Backs/V New Bridge",
    "Storm Hits/V Coastal Towns",
    "Mayor Plans/V Tax Cut",
    "Bank Raises/V Interest Rates",
    "Court Blocks/V Merger Deal",
    "Fire Damages/V Old Church",
    "Union Rejects/V Pay Offer",
    "Police Arrest/V Two Men",
    "Company Cuts/V Jobs",
    "Senate Passes/V Budget Bill",
    "Drought Threatens/V Wheat Harvest",
    "Farmers Fear/V Rising Costs",
    "Team Signs/V Young Striker",
    "Study Links/V Diet to Sleep",
    "Minister Faces/V Fresh Questions",
    "City Opens/V New Library",
    "Airline Drops/V Summer Routes",
    "Judge Orders/V New Trial",
    "Museum Returns/V Stolen Art",
    # Capitals
    "THE/DT DOGS/NNS BARKED/VBD.",
    "THE/DT KIDS/NNS LAUGHED/VBD.",
    "MY/PRP$ ORDER/NN NEVER/RB ARRIVED/VBD.",
    "DO/VB NOT/RB OPEN/VB THE/DT DOOR/NN.",
    "THE/DT ROOMS/NNS WERE/VBD DIRTY/JJ.",
    "WE/PRP LOVED/VBD THE/DT FOOD/NN!",
    "THE/DT BELLS/NNS RANG/VBD.",
    "PLEASE KEEP/VB YOUR/PRP$ TICKET/NN.",
    "THIS/DT PHONE/NN IS/VBZ USELESS/JJ.",
    "THE/DT HORSES/NNS JUMPED/VBD.",
    # Emoji
    "My train is late again 😡/SYM",
    "I miss my dog ❤️/SYM",
    "Nice work 👍🏽/SYM",
    "Off to Rome 🇮🇹/SYM tomorrow",
    "We had a picnic 👨\u200d👩\u200d👧\u200d👦/SYM",
    "🎉/SYM We won the cup",
    "I love this 🍕/SYM place",
    "The sun ☀️/SYM is out",
    "Send me a 🙂/SYM please",
    "That cake 🥰/SYM 🥰/SYM was great",
]
CHUNKED = [
    # Phrases that touch
    "[She] gave [the children] [sweets].",
    "After [the storm] [farmers] repaired [the fences].",
    "[He] sent [his mother] [flowers].",
    "[We] offered [the guests] [tea].",
    "In [the morning] [workers] cleared [the road].",
    "[They] showed [the visitors] [photographs].",
    "During [the war] [women] ran [the factories].",
    "[I] bought [my son] [a bicycle].",
    "Before [the match] [fans] filled [the square].",
    "After [dinner] [guests] played [cards].",
    "[He] handed [the driver] [cash].",
    "At [night] [foxes] raid [the bins].",
    "[We] taught [the students] [algebra].",
    "[The book] [Anna] wrote sold well.",
    "[The nurse] gave [the patient] [medicine].",
    "[We] sent [our customers] [letters].",
    "[He] brought [his wife] [roses].",
    "[They] paid [the workers] [wages].",
    "[She] read [the kids] [poems].",
    "[I] owe [my brother] [money].",
    "After [the flood] [volunteers] cleaned [the streets].",
    "In [winter] [birds] leave [the island].",
    "During [the lesson] [pupils] took [notes].",
    "In [this town] [people] know [the rules].",
    "[The coach] gave [the players] [advice].",
    # Compounds stay whole
    "[He] sent [the tax forms].",
    "[They] showed [the holiday photos].",
    "[We] bought [the garden tools].",
    "After [the bus drivers] left, [we] walked.",
    "[The farm workers] repaired [the fences].",
    "[He] offered [a job interview].",
    "[She] told [a ghost story].",
    "[They] sold [the family business].",
    # Numbers
    "[They] took [a 5% pay cut].",
    "[He] sold [the last two].",
    "[We] got [a 10% discount].",
    "[She] bought [the first three].",
    "[It] was [a $20 million deal].",
    "[They] reported [a 3% rise].",
    "[I] liked [the other two].",
    "[He] won [a 12% stake].",
    "[We] kept [the remaining four].",
    "[She] ran [a 10 km race].",
    "[The first two] were broken.",
    "[They] face [a 25% import tax].",
    "[I] read [the next five].",
    "[The top ten] get [a prize].",
    "[She] chose [the best three].",
    "[We] met [the final four].",
    "[It] has [a 2% fee].",
    "[He] paid for [the last six].",
    # Signatures
    "[Anna Lee]\n[Product Manager]\n[Acme Inc.]",
    "[Tom Baker]\n[Senior Engineer]\n[Globex Ltd]",
    "[Maria Ruiz]\n[Sales Director]\n[Initech Corp.]",
    "[Sam Cole]\n[Office Assistant]\n[Leeds University]",
    # Emoji
    "[I] miss [my dog] ❤️",
    "[We] love [pizza] 🍕",
    "🎉 [The team] won [the cup]",
    "[She] bought [a car] 🚗 🚗",
    "[They] visited [Rome] 🇮🇹",
    "[I] want 🍕",
    "😡 is [my mood]",
    "[I] love [my family] 👨\u200d👩\u200d👧\u200d👦",
]


@pytest.fixture(scope="module")
def nlp():
    return load("en_full")


@pytest.mark.parametrize("marked", TAGGED)
def test_tags(nlp, marked):
    tags = {token.text: token.tag_ for token in nlp(re.sub(r"/[A-Z$]+", "", marked))}
    for word, tag in re.findall(r"(\S+)/([A-Z$]+)", marked):
        assert tag == (tags[word][0] if tag == "V" else tags[word])


@pytest.mark.parametrize("marked", CHUNKED)
def test_noun_chunks(nlp, marked):
    doc = nlp(marked.replace("[", "").replace("]", ""))
    assert [chunk.text for chunk in doc.noun_chunks] == re.findall(r"\[(.*?)]", marked)


def test_entities_need_no_tagger():
    nlp = spacy.blank("en")
    assert len(nlp.add_pipe("crf_ner", config={"pretrained": "en"}).labels) == 18
    doc = nlp("Maria Lopez left Microsoft on Friday and paid $300 for a flight to Lisbon.")
    assert [(entity.text, entity.label_) for entity in doc.ents] == [
        ("Maria Lopez", "PERSON"),
        ("Microsoft", "ORG"),
        ("Friday", "DATE"),
        ("300", "MONEY"),
        ("Lisbon", "GPE"),
    ]
