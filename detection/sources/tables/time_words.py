"""The names of months and zones."""

import re
from datetime import timedelta
from functools import cache
from zoneinfo import available_timezones

# Only names that mean one zone, or whose other meanings are rare. IST is India, Ireland and Israel.
ZONE_HOURS = {
    **{"UT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
    **{"MSK": 3, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "UTC": 0, "GMT": 0},
    **{"KST": 9, "HKT": 8, "SGT": 8, "PHT": 8, "MYT": 8, "ICT": 7, "WIB": 7, "WITA": 8, "WIT": 9},
    **{"PKT": 5, "NPT": 5.75, "TRT": 3, "EAT": 3, "CAT": 2, "SAST": 2, "WAT": 1, "MEZ": 1},
    **{"MESZ": 2, "BRT": -3, "ART": -3, "COT": -5, "PET": -5, "AKST": -9, "AKDT": -8, "HST": -10},
    **{"AWST": 8, "ACST": 9.5, "ACDT": 10.5},
}
# French, Spanish, Portuguese, Italian, German, Dutch, Indonesian, Turkish and Russian.
OTHER_MONTHS = (
    "janv janvier ene enero janeiro gen gennaio januar januari oca ocak янв января",
    "fév févr février febrero fev fevereiro febbraio februar februari şub şubat фев февр февраля",
    "mars marzo março mär märz mrz mrt maart maret mart мар марта",
    "avr avril abr abril aprile nis nisan апр апреля",
    "mai mayo maio mag maggio mei mayıs май мая",
    "juin junio junho giu giugno juni haz haziran июн июня",
    "juil juillet julio julho lug luglio juli tem temmuz июл июля",
    "août aout aoû ago agosto augustus agu agt agustus ağu ağustos авг августа",
    "septembre septiembre set setembro settembre eyl eylül сен сент сентября",
    "octobre octubre out outubro ott ottobre okt oktober eki ekim окт октября",
    "novembre noviembre novembro kas kasım ноя нояб ноября",
    "déc décembre dic diciembre dez dezembro dicembre dezember des desember ara aralık дек декабря",
)
# As Egypt and the Gulf, the Levant and the Maghreb name them.
ARABIC_MONTHS = (
    *(
        "يناير,كانون الثاني,جانفي",
        "فبراير,شباط,فيفري",
        "مارس,آذار",
        "أبريل,ابريل,إبريل,نيسان,أفريل",
    ),
    *("مايو,أيار,ماي", "يونيو,حزيران,جوان", "يوليو,يوليوز,تموز,جويلية", "أغسطس,اغسطس,آب,أوت,غشت"),
    *("سبتمبر,أيلول,شتنبر", "أكتوبر,اكتوبر,تشرين الأول", "نوفمبر,تشرين الثاني,نونبر"),
    "ديسمبر,كانون الأول,دجنبر",
)
_OFFSET = re.compile(r"(?:UTC|GMT)?\s*([+-]?)([0-9]{1,2}?)(?::?([0-5][0-9])(?::00)?)?(\.[0-9]+)?")


def zone(name: str) -> str | timedelta | None:
    """Return `Asia/Kolkata` as it is, and the offset of `+0530`, `UTC+5:30`, `5.5` or `KST`."""
    name = name.replace("−", "-").upper()
    if name in ZONE_HOURS or name == "Z":
        return timedelta(hours=ZONE_HOURS.get(name, 0))
    if not (found := _OFFSET.fullmatch(name)):
        return _zones().get(name)
    sign, hours, minutes, fraction = found.groups("0")
    offset = timedelta(hours=int(hours) + float(fraction), minutes=int(minutes))
    return None if offset > timedelta(hours=14) else -offset if sign == "-" else offset


@cache
def _zones() -> dict[str, str]:
    return {name.upper(): name for name in available_timezones() if "/" in name}
