"""Words that rise on any busy day, and name no happening."""

import polars as pl

from detection.core.text import arabic

_ENGLISH = """
    monday tuesday wednesday thursday friday saturday sunday mondays sundays january february april
    june july august september october november december jan feb apr jun jul aug sep sept oct nov
    dec tonight tomorrow yesterday morning afternoon evening th st nd rd pm
    breaking news latest live update updates watch video photo photos pic posted read thread
    think thought know want wants need needs see seen look looks thing things way lot bit take
    come came put tell told saying thanks thank omg wow lmao wtf fuck fucking shit
"""
_ARABIC = """
    السبت الأحد الاثنين الثلاثاء الأربعاء الخميس الجمعة الليلة صباح مساء عاجل خبر أخبار فيديو
    بالفيديو صور صورة بالصور شاهد مباشر الله والله لله اللهم يارب رب ربي ربنا سبحان الحمد الحمدلله
    شاء آمين
"""
FILLER = frozenset(
    pl.select(arabic.normalise(pl.lit(pl.Series((_ENGLISH + _ARABIC).split())))).to_series()
)
