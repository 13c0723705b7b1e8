"""The bundled HMM on kinds of sentence that treebanks seldom have."""

import pytest
import spacy
from spacy.tokens import Doc

# A word must get the tag after its slash. V is any verb.
KINDS = {
    "a new tag": """
        They can fish/VB .
        We can table/VB it .
        You should bottle/VB it .
        We will shelf/VB the plan .
        She wants to chair/VB the meeting .
        They might carpet/VB the hall .
        I will text/VB you later .
        Can you microwave/VB it ?
        We must budget/VB for it .
        He did n't elbow/VB me .
        They tried to corner/VB him .
        You can google/VB it .
        We could bicycle/VB there .
        Please do n't pocket/VB the change .
        It was a good read/NN .
        That is a big ask/NN .
        We should calendar/VB it .
        They will house/VB the refugees .
        We can window/VB the data .
        I can stomach/VB that .
    """,
    "nouns": """
        The battery/NN life is short .
        the garden gate/NN creaked
        Owls/NNS hunt/VBP
        The kitchen/NN table/NN wobbled .
        the engine/NN noise/NN stopped
        Dogs/NNS bark/VBP
        Prices/NNS rise/VBP
        Birds/NNS sing/VBP
        The screen/NN size/NN is fine .
        the cellar door/NN slammed
        Wolves/NNS howl/VBP at night .
        The delivery/NN time/NN was long .
        The camera/NN quality/NN is poor .
        the harbour wall/NN crumbled
        Cats/NNS sleep/VBP
        The library/NN card expired .
        Rivers/NNS flood/VBP in spring .
    """,
    "commands": """
        dim/V the hallway lights
        water/V the ferns on Friday
        book/V a table for two
        lock/V the back door
        text/V my sister
        mute/V the television
        order/V more coffee
        phone/V the dentist tomorrow
        empty/V the bins
        Water/V the plants .
        Dust/V the shelves .
        pause/V the music
        schedule/V a call with Anna
        warm/V the oven
        Ship/V the parcel today .
        switch/V off the fan
        email/V the report to Sam
        lower/V the blinds
        charge/V my phone
        Paint/V the fence white .
    """,
    "headlines": """
        Council Backs/V New Bridge
        Storm Hits/V Coastal Towns
        Mayor Plans/V Tax Cut
        Bank Raises/V Interest Rates
        Fire Destroys/V Old Mill
        Senate Passes/V Budget Bill
        Union Calls/V Strike
        Police Arrest/V Two Men
        City Opens/V New Library
        Flood Closes/V Roads in North
        Minister Faces/V Questions Over Deal
        Study Links/V Sleep to Memory
        Farmers Fear/V Dry Summer
        Airline Cuts/V Jobs
        School Bans/V Phones
        Judge Rejects/V Appeal
        Company Names/V New Chief
        Voters Back/V Reform
    """,
    "capitals": """
        THE/DT DOGS/NNS BARKED/VBD .
        THE/DT TRAIN/NN IS/VBZ LATE/JJ .
        DO/VB NOT/RB OPEN/VB THE/DT DOOR/NN
        WE/PRP LOVED/VBD THIS/DT HOTEL/NN !
        MY/PRP$ ORDER/NN NEVER/RB ARRIVED/VBD .
        KEEP/VB OFF THE/DT GRASS/NN
        THE/DT CHILDREN/NNS LAUGHED/VBD .
        SHE/PRP SOLD/VBD HER/PRP$ CAR/NN .
    """,
    "emoji": """
        My train is late again 😡/SYM
        I miss my dog ❤️/SYM
        Well done 👍🏽/SYM
        We flew to 🇮🇹/SYM today .
        👨‍👩‍👧‍👦/SYM are coming
        I ❤️/SYM you
        The 🫠/SYM is melting .
        Step 1️⃣/SYM is easy
        a 🧑🏿‍🚀/SYM landed
        so tired 😴/SYM 😴/SYM
        🫎/SYM
        Go 🏴󠁧󠁢󠁷󠁬󠁳󠁿/SYM !
    """,
    "names": """
        New/NNP York/NNP City/NNP Council/NNP
        Anna/NNP Lee/NNP
        United/NNP States/NNPS Postal/NNP Service/NNP
        Bill/NNP Gates/NNP spoke .
        Mark/NNP Brown/NNP
        Grand/NNP Central/NNP Station/NNP
        Rose/NNP smiled .
        Will/NNP Smith/NNP won .
        Apple/NNP makes phones .
    """,
}


@pytest.fixture(scope="module")
def tagger():
    return spacy.blank("en").add_pipe("hmm_tagger", config={"pretrained": "en"})


@pytest.mark.parametrize("kind", KINDS)
def test_a_kind_of_sentence(tagger, kind):
    wrong = []
    for line in KINDS[kind].strip().splitlines():
        words, _, tags = zip(*(word.partition("/") for word in line.split()))
        for token, tag in zip(tagger(Doc(tagger.vocab, words)), tags):
            if tag and tag != (token.tag_[0] if tag == "V" else token.tag_):
                wrong.append((line.strip(), token.text, token.tag_))
    assert wrong == []


def test_every_emoji_is_a_symbol(tagger):
    for code in [*range(0x1F300, 0x1F650), *range(0x1F680, 0x1F700), *range(0x1F90C, 0x1FB00)]:
        doc = tagger(Doc(tagger.vocab, ["We", "saw", "the", chr(code), "today", "."]))
        assert (doc[3].tag_, doc[3].pos_) == ("SYM", "SYM"), hex(code)
