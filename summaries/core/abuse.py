"""Swearing, slurs and insults, which keep a text out of titles and summaries.

The list is model-written. It errs towards refusing, since another post can always be quoted.
"""

import numpy as np
import polars as pl

from detection.core.text import tokens

# Each is a pattern for a whole word.
_WORDS = r"""
    \w*f+u+c+k\w* f+c?k(?:ing?|ed|ers?|n)? fkin\w* effing ffs wtf stfu gtfo lmf?ao af \w*shit\w*
    \w*cunt\w* bitch\w* bastards? (?:dumb|jack|bad)?ass(?:es|holes?)? arse\w* dick(?:head)?s?
    cocks? pricks? puss(?:y|ies) twats? wank\w* tossers? bollock\w* bellends? piss\w* crap\w*
    \w*damn\w* slut\w* whores? hoes? tits porn\w* nigg\w* negro\w* pakis? chinks? spics? kikes?
    wetbacks? ragheads? towelheads? muzzies? gooks? coons? pikeys? gypp?os? fag\w* dykes?
    trann(?:y|ies) retard(?:s|ed)? scum\w* vermin filth\w* cockroach\w* savages illegals invaders
    scroungers? idiot\w* moron\w* imb[eé]cil\w* cretin\w* stupid\w* dumb traitors? nazis? fascists?
    racists? bigot\w* vile evil disgusting pa?edos? nonces? gammons? libtards? covidiot\w*
    putain\w* putes? merd\w* emmerd\w* conn?ard\w* connasses? conneries? salop\w* salauds? encul\w*
    b[aâ]tards? bordel chier chiant\w* niqu\w* foutre foutu\w* couill\w* ptn fdp ntm abruti\w*
    bougnoul\w* n[eè]gres? schei(?:ss|ß)\w* arsch\w* fick\w* fotzen? hure\w* wichser\w* kacke
    kanaken? mierda\w* put[ao]s? joder jodid\w* coño cabr[oó]n\w* gilipollas pendej\w* ching\w*
    maric[oó]n\w* verga caralho porra foda\w* fodid\w* bosta viado\w* cazz\w* stronz\w* \w*fanculo
    coglion\w* puttan\w* kut\w* klootzak\w* godver\w* kurw\w* chuj\w* \w*pierdol\w* jeba\w* amk
    orospu\w* siktir\w* bangsat kontol goblok бля\w* сук[аи] \w*ху[йеёя]\w* \w*пизд\w* [её]ба\w*
    (?:ال|يا)?(?:كس|كسم\w*|زب|شرموط\w*|قحب\w*|منيوك\w*|عرص\w*|خرا|حقير\w*|خنزير|خنازير|يلعن\w*)
"""
_MASKED = r"\p{L}[*]{2,}|\p{L}[*]\p{L}|🖕"
_PEOPLES = r"""
    muslims? islam\w* jihad\w* jews? zionists? blacks whites gyps(?:y|ies) gays? foreigners
    musulman\w* juifs? muslime juden ausländer\w* moros judíos gitanos
"""


def names_a_people(texts: pl.Series) -> pl.Series:
    """Return whether each names a group that is often attacked, which can be done politely."""
    return _holds_any(texts, _PEOPLES)


def is_abusive(texts: pl.Series) -> pl.Series:
    return _holds_any(texts, _WORDS) | texts.str.contains(_MASKED)


def is_abusive_word(words: pl.Series) -> pl.Series:
    return _is_listed(words.str.to_lowercase(), _WORDS)


def _holds_any(texts: pl.Series, patterns: str) -> pl.Series:
    words = tokens.tokenise(texts)
    holders = words.rows[words.where(_is_listed(words.distinct, patterns))]
    return pl.Series(np.bincount(holders, minlength=len(texts)) > 0)


def _is_listed(lower_words: pl.Series, patterns: str) -> pl.Series:
    return lower_words.str.contains(f"^(?:{'|'.join(patterns.split())})$")
