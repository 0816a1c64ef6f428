"""English function words. Contractions appear in pieces, as the tokeniser leaves them."""

from detection.core.languages import folders


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = frozenset(folders.supported()["en"].words("stop_words"))

NEGATIONS = _words(
    "not no never t cannot cant dont doesnt didnt isnt wasnt wont aint hardly barely without"
)
BOOSTERS = _words(
    """
    very so really absolutely extremely totally utterly completely incredibly truly super such
    deeply seriously unbelievably fucking bloody soo sooo
    """
)
SOFTENERS = _words("slightly somewhat bit little fairly kinda quite almost mildly")
