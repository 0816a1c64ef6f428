"""Dates and times as people write them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

import polars as pl
from dateutil import parser

from detection.sources.files.input_file import DateOrder, InputFile
from detection.sources.tables import time_words
from detection.sources.tables.bad_rows import about, flag
from detection.sources.tables.columns import Columns
from detection.sources.tables.reading import read_batches

INSTANT = pl.Datetime("us", "UTC")

# Spellings that Polars reads, a hundred times as fast as dateutil reads the rest.
_UTC_FORMATS = (
    *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%dT%H:%M:%S%.3fZ", "%Y-%m-%dT%H:%M:%S+00:00"),
    "%Y-%m-%d %H:%M:%S%.f UTC",
)
_ZONED_FORMATS = (
    *("%Y-%m-%dT%H:%M:%S%.f%#z", "%Y-%m-%d %H:%M:%S%.f%#z", "%a %b %d %H:%M:%S %z %Y"),
    "%Y-%m-%d %H:%M:%S %z",
)
_LOCAL_FORMATS = (
    *("%Y-%m-%d %H:%M:%S%.f", "%Y-%m-%dT%H:%M:%S%.f", "%Y-%m-%d %H:%M", "%Y-%m-%d"),
    *("%Y-%m-%d %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "%Y/%m/%d %H:%M:%S", "%Y/%m/%d %H:%M"),
)
_SERIAL_OF_1970 = 25_569
_UNIX_SECONDS = r"^([0-9]{9,10})(?:[0-9]{3}){0,3}(?:\.[0-9]+)?$"
# Arabic Windows writes its own months, digits, AM and PM, and marks of direction.
_ARABIC = {
    **{
        f" {month} ": f" {english[0]} "
        for months, english in zip(time_words.ARABIC_MONTHS, parser.parserinfo.MONTHS, strict=True)
        for month in months.split(",")
    },
    **{chr(zero + digit): str(digit) for zero in (0x660, 0x6F0) for digit in range(10)},
    **{" صباحاً": " AM", " مساءً": " PM", "،": ","},
    **{" ص": " AM", " م": " PM", "\u200e": "", "\u200f": "", "\u202f": " ", "\xa0": " "},
}
_YEAR_LAST = r"^([0-9]{1,2})([/.-])([0-9]{1,2})(?:[/.-]([0-9]{4})|[/.]([0-9]{2}))\b"
_DASHED_SHORT_YEAR = r"^([0-9]{1,2})-([0-9]{1,2})-([0-9]{2})\b"
_IN_FIGURES = r"[0-9]{1,4}[/.-][0-9]{1,2}[/.-][0-9]{1,4}"
_RESPELLINGS = {
    # Chinese, Japanese and Korean.
    r"^([0-9]{4})[年년] ?([0-9]+)[月월] ?([0-9]+)[日일] ?(?:[(（].[)）])? ?": "$1-$2-$3 ",
    r"([0-9]{1,2})[时時시] ?([0-9]{1,2})[分분](?: ?([0-9]{1,2})[秒초])": "$1:$2:$3",
    r"([0-9]{1,2})[时時시] ?([0-9]{1,2})[分분]": "$1:$2",
    r"(?:上午|午前|오전) ?([0-9:]+)": "$1 AM",
    r"(?:下午|午後|오후) ?([0-9:]+)": "$1 PM",
    r"([0-9]) de (\p{L}+\.?) de ([0-9])": "$1 $2 $3",
    rf"^\p{{L}}+\.?,? +({_IN_FIGURES})": "$1",  # A weekday first.
    rf"^([0-9]{{1,2}}:[0-9:]+(?: ?[AaPp][Mm])?),? +({_IN_FIGURES})": "$2 $1",  # The time first.
    rf"^({_IN_FIGURES}),?[ T_]([0-9]{{1,2}})[.-]([0-9]{{2}})[.-]([0-9]{{2}})\b": "$1 $2:$3:$4",
    rf"^({_IN_FIGURES}),?[ T_]([0-9]{{1,2}})[.-]([0-9]{{2}})\b": "$1 $2:$3",
}
_ASK_FOR_ORDER = "say which with --date-order dmy or --date-order mdy"
_ZONE_NAME = r"[0-9Mm] ((?:[A-Z]{3,5}|(?:[A-Z][A-Za-z.]* )+Time))$"
_ONE_DAY, _ANOTHER_DAY = map(datetime.fromisoformat, ("2000-01-01", "2004-03-03"))


class _Months(parser.parserinfo):
    MONTHS = [
        (*english, *others.split())  # type: ignore[misc]
        for english, others in zip(parser.parserinfo.MONTHS, time_words.OTHER_MONTHS, strict=True)
    ]


_PARSER = parser.parser(_Months())


class TimeReader:
    """Reads one column of one file, batch after batch, to whole seconds in UTC.

    A batch's `time_zone` column, if it has one, settles times that give no offset.
    Given the file's `columns`, it looks ahead where a batch leaves the order of dates open.
    """

    def __init__(self, file: InputFile, column: str, columns: Columns | None = None) -> None:
        self._columns = columns
        self._file = file
        self._column = column
        self._order = file.date_order

    def read(self, batch: pl.DataFrame) -> pl.DataFrame:
        texts = respelt(batch[self._column])
        if self._file.date_order:
            texts = texts.str.replace(_DASHED_SHORT_YEAR, "$1/$2/$3")
        elif (is_open := texts.str.contains(_DASHED_SHORT_YEAR)).any():
            cause = f"could have the year first; if it has the day or month, {_ASK_FOR_ORDER}"
            batch = flag(batch, (pl.lit(is_open), about(self._column, cause)))
        texts = self._year_first(texts)
        if "time_zone" not in batch or not batch["time_zone"].count():
            return with_times(batch, parse_times(texts, self._file.time_zone))
        times, is_unknown = _in_own_zones(texts, batch["time_zone"], self._file.time_zone)
        cause = "is not a zone, such as +0530 or Asia/Kolkata; ignore it with --column time_zone="
        return with_times(flag(batch, (pl.lit(is_unknown), about("time_zone", cause))), times)

    def _year_first(self, texts: pl.Series) -> pl.Series:
        """Rewrite 13/05/2021 or 05/13/21 as 2021-05-13, in the one order that the file uses."""
        if not texts.str.contains(_YEAR_LAST).any():
            return texts
        parts = _date_parts(texts)
        self._order = self._file.findings.date_order = self._order or self._infer_order(texts)
        day, month = ("first", "second") if self._order == "dmy" else ("second", "first")
        rewritten = pl.format(
            "{}-{}-{}{}",
            pl.coalesce("year", "20" + pl.col("short_year")),
            pl.col(month).str.zfill(2),
            pl.col(day).str.zfill(2),
            texts.str.replace(_YEAR_LAST, ""),
        )
        return parts.select(rewritten.fill_null(texts).alias(texts.name)).to_series()

    def _infer_order(self, texts: pl.Series) -> DateOrder:
        matters = False  # It does not for 03/03/2021.
        for batch in self._this_then_all(texts):
            dates = _date_parts(batch).drop_nulls("mark")
            first, second = dates["first"].cast(int), dates["second"].cast(int)
            day_first, month_first = (first > 12).any(), (second > 12).any()
            matters |= (first != second).any()
            if day_first and month_first and matters:
                break
            if day_first or month_first or set(dates["mark"]) == {"."}:
                return "mdy" if month_first else "dmy"
        if not matters:
            return "dmy"
        example = texts.filter(texts.str.contains(_YEAR_LAST))[0]
        raise self._file.error(
            f"{self._column} {example[:40]!r} could have the day or the month first; "
            f"{_ASK_FOR_ORDER}"
        )

    def _this_then_all(self, texts: pl.Series) -> Iterator[pl.Series]:
        yield texts
        if self._columns:
            for batch in read_batches(self._file.unwatched(), self._columns):
                yield respelt(batch[self._column])


def _in_own_zones(texts: pl.Series, zones: pl.Series, usual: str) -> tuple[pl.Series, pl.Series]:
    """Return the times, and whether each needs a zone that is not known."""
    times = pl.repeat(None, len(texts), dtype=INSTANT, eager=True).alias(texts.name)
    is_unknown = pl.repeat(False, len(texts), eager=True)
    rows = pl.DataFrame({"zone": zones, "named": texts.str.extract(_ZONE_NAME)}).with_row_index()
    for (given, named), group in rows.group_by("zone", "named"):
        some, zone = texts[group["index"]], time_words.zone(given) if given else usual
        if named and given and zone is not None:
            # The name knows of summer time, but it may be another zone's too, as CST is.
            own = time_words.zone(named)
            is_near = isinstance(own, timedelta) and (
                not own or (isinstance(zone, timedelta) and abs(own - zone) <= timedelta(hours=1))
            )
            some, zone = some.str.strip_suffix(f" {named}"), own if is_near else zone
        if isinstance(zone, str):
            times.scatter(group["index"], parse_times(some, zone))
            continue
        read = parse_times(some, "UTC")
        is_local = (read != parse_times(some, "Etc/GMT-1")).fill_null(False)
        if zone is None:
            is_unknown.scatter(group["index"], is_local)
        times.scatter(group["index"], (read - (zone or timedelta())).zip_with(is_local, read))
    return times, is_unknown


def respelt(texts: pl.Series) -> pl.Series:
    """Put a date in figures first, and give the time after it colons."""
    if texts.str.contains(r"^[0-9]{4}-[0-9]{2}-[0-9]{2}[T ][0-9]{2}:[[:ascii:]]*$").all():
        return texts
    if texts.str.contains(r"^(?:[0-9]+|[A-Z][a-z]{2} [A-Z][a-z]{2} [0-9 :+]+)$").all():
        return texts  # Unix times, or Twitter's.
    texts = texts.str.replace_many(_ARABIC, leftmost=True)
    for pattern, replacement in _RESPELLINGS.items():
        texts = texts.str.replace(pattern, replacement)
    return texts.str.strip_chars()


def _date_parts(texts: pl.Series) -> pl.DataFrame:
    parts = texts.str.extract_groups(_YEAR_LAST).struct.unnest()
    parts.columns = ["first", "mark", "second", "year", "short_year"]
    return parts


def with_times(batch: pl.DataFrame, times: pl.Series) -> pl.DataFrame:
    """Replace a column's text with the times read from it, and flag the rows that have none."""
    column = times.name
    return flag(
        batch,
        (pl.col(column).is_null(), f"no {column}"),
        (pl.lit(times).is_null(), about(column, "is not a date, such as 2021-05-13T09:30:00Z")),
    ).with_columns(times)


def parse_times(texts: pl.Series, time_zone: str) -> pl.Series:
    """Return each text's time, or null. Of a local time that came twice, the first is meant."""
    times = pl.repeat(None, len(texts), dtype=INSTANT, eager=True)
    text = pl.col("text")
    readings = [
        *_formats_likeliest_first(texts, time_zone),
        text.map_elements(lambda one: _parse_freely(one, time_zone), return_dtype=INSTANT),
    ]
    # Each reading sees only what the ones before it left, so a tidy file pays for one.
    for reading in readings:
        unread = (times.is_null() & texts.is_not_null()).arg_true()
        if unread.is_empty():
            break
        read = texts[unread].to_frame("text").select(reading.dt.convert_time_zone("UTC"))
        times.scatter(unread, read.to_series())
    return pl.select(
        pl.when(times.dt.year().is_between(1000, 9000))
        .then(times.dt.truncate("1s"))
        .alias(texts.name)
    ).to_series()


def _formats_likeliest_first(texts: pl.Series, time_zone: str) -> list[pl.Expr]:
    """A format that fails costs as much as one that fits, so try them on the first text."""
    text = pl.col("text")
    read = partial(text.str.to_datetime, time_unit="us", strict=False)
    readings = [
        pl.from_epoch(text.str.extract(_UNIX_SECONDS).cast(int), "s"),
        *(read(form).dt.replace_time_zone("UTC") for form in _UTC_FORMATS),
        *map(read, _ZONED_FORMATS),
        *(
            local.dt.replace_time_zone(time_zone, ambiguous="earliest", non_existent="null")
            for local in (*map(read, _LOCAL_FORMATS), from_serial(text))
        ),
    ]
    first = texts.drop_nulls().head(1).to_frame("text")
    fits = (n for n, one in enumerate(readings) if first.select(one).to_series().count())
    return [readings.pop(next(fits, 0)), *readings]


def from_serial(text: pl.Expr) -> pl.Expr:
    """Read a spreadsheet's date that lost its format: days since 30 December 1899."""
    days = text.str.extract(r"^([345][0-9]{4}(?:[.,][0-9]+)?)$").str.replace(",", ".").cast(float)
    return pl.from_epoch(((days - _SERIAL_OF_1970) * 86_400).round().cast(int), "s")


def _parse_freely(text: str, time_zone: str) -> datetime | None:
    """Parse any other spelling, provided that it needs no guess.

    It is read twice, with opposite assumptions about what is missing and what comes first.
    """
    if len(text) > 100:
        return None
    # JavaScript and Java name the zone after its offset, and Twitter's pages put a dot in between.
    text = re.sub(r"(?<=[+-][0-9]{4}) \(.*\)$|(?<=[+-][0-9]{2}:[0-9]{2})\[.*\]$| ·", "", text)
    # People mean GMT+1 to be east of Greenwich. dateutil follows POSIX, where it is west.
    text = re.sub(r"\s*(?:GMT|UTC)(?=[+-][0-9])", " ", text)
    weekday_free = re.sub(r"^[^\d,]{1,15},\s*(?=[0-9]{1,2}\.?\s)", "", text)
    read = partial(_PARSER.parse, weekday_free, tzinfos=_offset_seconds)
    try:
        one = read(default=_ONE_DAY)
        other = read(
            default=_ANOTHER_DAY,
            dayfirst=not re.match(r"[0-9]{4}", text),
            yearfirst=not re.search(r"[A-Za-z]{3}", text),
        )
        if one != other:
            return None
        return (one if one.tzinfo else one.replace(tzinfo=ZoneInfo(time_zone))).astimezone(UTC)
    except (ValueError, ArithmeticError, KeyError):
        return None


def _offset_seconds(name: str | None, offset: int | None) -> int | None:
    """Raises KeyError for a zone that is only a name, and not one that we know."""
    return round(time_words.ZONE_HOURS[name] * 3600) if name and offset is None else offset
