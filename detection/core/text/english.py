"""English function words. Contractions appear in pieces, as the tokeniser leaves them."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words(
    """
    a about above across actually after again against ain all almost along already also although
    always am among an and another any anyone anything are aren around as at away back be because
    been before behind being below between both but by can cannot cant could couldn d did didn
    didnt do does doesn doesnt doing don done dont down during each either else enough even ever
    every everyone everything few for from further get gets getting go goes going gonna got had
    hadn has hasn have haven having he her here hers herself him himself his how however i if im
    in instead into is isn it its itself ive just least less let like ll lol m made make makes
    many may maybe me might more most much must my myself neither never no nobody none nor not
    nothing now of off often oh ok on once one only onto or other others our ours ourselves out
    over own per perhaps please quite rather re really rt s said same say says shall she should
    shouldn since so some someone something still such t than that thats the their theirs them
    themselves then there these they this those though through till to today too towards u under
    until up upon ur us ve very via was wasn we well were weren what whatever when where whether
    which while who whom whose why will with within without won wont would wouldn yeah yes yet
    you your yours yourself
    """
)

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
