"""Public holidays, from the `holidays` package."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TYPE_CHECKING

from detection.core.calibrated.holiday import Holidays
from detection.core.errors import UserError, printable

if TYPE_CHECKING:
    from holidays import HolidayBase

_OBSERVED_BY_SOME = "optional"


def holidays_of(codes: Sequence[str], first: date, last: date) -> Holidays:
    """Return those of these countries (`PT`) or their parts (`GB-SCT`), for these days' years.

    Of several countries, a day that not all have off is an observance.
    """
    years = range(first.year - 1, last.year + 1)
    public = [_calendar(code, years) for code in codes]
    if not public:
        return Holidays()
    optional = [
        _calendar(code, years, _OBSERVED_BY_SOME)
        for code, each in zip(codes, public, strict=True)
        if _OBSERVED_BY_SOME in each.supported_categories
    ]
    days_off = frozenset(public[0]).intersection(*public[1:])
    observances = frozenset[date]().union(*public, *optional) - days_off
    return Holidays(days_off, observances, frozenset(public[0].weekend))


def names_between(codes: Iterable[str], first: date, last: date) -> set[str]:
    """Return the names of the holidays on these days, in every language that they are known in."""
    years = range(first.year, last.year + 1)
    return {
        name
        for code in codes
        for language in _calendar(code, ()).supported_languages or [None]
        for day, names in _calendar(code, years, language=language).items()
        if first <= day <= last
        for name in names.split(";")
    }


def codes_for(country: str, names: Iterable[str]) -> list[str]:
    """Return the code of the country's part that has one of these names, or else its own."""
    try:
        parts = _calendar(country, ()).subdivisions_aliases
    except UserError:
        return []
    return [next((f"{country}-{parts[name]}" for name in names if name in parts), country)]


def _calendar(
    code: str, years: Iterable[int], category: str | None = None, language: str | None = None
) -> "HolidayBase":
    import holidays

    country, _, part = code.strip().upper().partition("-")
    try:
        return holidays.country_holidays(
            country, subdiv=part or None, years=years, categories=category, language=language
        )
    except NotImplementedError as error:
        cause = f'no holidays are known for "{code[:40]}"; give a code such as PT or GB-SCT'
        raise UserError(printable(cause)) from error
