"""The little grammar that the engine needs: closed classes of English words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DO_WORDS = _words("do does did can could will would should may might must")
BE_WORDS = _words("is are was were has have had s")
QUESTION_WORDS = _words("what which who whom whose when where why how")
PREPOSITIONS = _words("about after as at before between by during for from in into near of on over to under with")
ADVERBS = _words("also ever first last most least often still then not now here usually")
_OTHERS = _words(
    "a an the this that these those it its they their and or be been many much there me tell give please you i "
    "we us our my his her him he she them like than through above below behind beside next since against if"
)
FUNCTION_WORDS = DO_WORDS | BE_WORDS | QUESTION_WORDS | PREPOSITIONS | ADVERBS | _OTHERS
PARTICIPLES = _words(
    "flown born built made found known held sold grown written drawn worn seen taken kept won shown begun"
)
COMMON_VERBS = _words(
    "become belong buy come contain cost eat get go grow hold live look make mean need say sell show "
    "stand take use weigh"
)
# Words for how a thing looks, where the ending does not show that they are adjectives.
LOOKS = _words(
    "black white grey gray red orange yellow green blue purple pink brown gold golden silver dark pale bright big "
    "small little large huge tiny tall short long round square flat thin thick old new shiny wooden metal plastic "
    "strange odd funny lovely two three four five six"
)
# Nouns that say nothing of a thing but that it is one.
PLACEHOLDERS = _words("one ones thing things object item product")


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and not word.endswith("eed") and len(word) > 4)
