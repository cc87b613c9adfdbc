"""The little grammar that the engine needs: closed classes of English words."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


DO_WORDS = _words("do does did can could will would should may might must")
BE_WORDS = _words("is are was were has have had s")
QUESTION_WORDS = _words("what which who whom whose when where why how")
PREPOSITIONS = _words("about after as at before between by during for from in into near of on over to under with")
ADVERBS = _words("also ever first last most least often still then not now here usually")
FUNCTION_WORDS = (
    DO_WORDS
    | BE_WORDS
    | QUESTION_WORDS
    | PREPOSITIONS
    | ADVERBS
    | _words(
        "a an the this that these those it its they their and or be been many much there me tell give please you i"
    )
)
PARTICIPLES = _words("born built made found known held sold grown written drawn worn seen taken kept won shown begun")


def is_participle(word: str) -> bool:
    return word in PARTICIPLES or (word.endswith("ed") and not word.endswith("eed") and len(word) > 4)
