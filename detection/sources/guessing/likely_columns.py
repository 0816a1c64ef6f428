"""Which columns look like our fields. They are only ever offered, never used unasked."""

import re
import shlex
from collections.abc import Callable, Iterator

import polars as pl

from detection.core.errors import printable
from detection.sources.files.input_file import Findings, InputFile
from detection.sources.guessing import sample
from detection.sources.tables import cells as cell_values
from detection.sources.tables import objects, reading
from detection.sources.tables.columns import Columns, MissingColumnsError

SUGGESTION = "Its cells suggest "
Merit = tuple[float, ...] | None  # Higher is likelier. None rules the column out.

# Patterns for the words of a column's name.
_OF_OTHERS = r"\b(?:user|author|account|page|profile|owner|parent|reply|quoted?|retweeted)\b"
_NOT_POSTING = r"\b(?:collect|scrap|crawl|retriev|updat|edit|modif|export|import|fetch|insert)"
_POSTING = r"creat|post|publi|sent|date|time|when|fecha|datum"
_TEXT = r"text|content|conten|message|mensa|body|tweet|comment|caption"
_AUTHOR = r"\b(?:aut(?:h?o|eu)r|user(?:name)?|usuario|screen name|handle|account|sender|poster)\b"
_ABOUT = r"count|follow|friend|verif|descr|bio|image|url|link|creat|lang|locat|zone|repl|mention"
_LON, _LAT = r"\b(?:lon|lng|longitud[eo]?)\b|^long$|geo long", r"\b(?:lat|latitud[eo]?)\b"
_PLACE = r"\b(?:place|city|town|location|loc|address|region|county|ville|ciudad|stadt|ort)\b"
# What an ignored column may hold, and the fields of which one would have given that.
_KINDS = (
    ("a location", rf"{_LON}|{_LAT}|\b(?:geo|gps|coord)", ("lon", "coordinates", "lat_lon")),
    ("a location", _PLACE, ("place", "profile_location")),
    ("a time zone", r"time ?zone|\btz\b|\butc offset|^zone$|^offset$", ("time_zone",)),
    ("an author", rf"^(?!.*(?:{_ABOUT})\w*$).*{_AUTHOR}|^account$", ("author", "author_name")),
    (
        "a retweet mark",
        r"^(?!.*(?:count|num|total)).*\b(?:retweet(?:ed)?|rt|repost(?:ed)?|reblog|forwarded)\b",
        ("is_retweet", "retweet_id", "referenced_tweets"),
    ),
)


def read_or_advise(file: InputFile, columns: Columns) -> Iterator[pl.DataFrame]:
    """Yield what `read_batches` does. A refusal ends with the options that would read the file."""
    try:
        yield from reading.read_batches(file, columns)
    except MissingColumnsError as error:
        first = sample.take(file)
        likely = guess(first, columns.as_chosen(file))
        if not likely:
            advice = "Say which column holds each with --column"
        else:
            advice = "" if first.has_header else "It seems to have no header. "
            advice += SUGGESTION + " ".join(map(_option, likely, likely.values()))
        raise MissingColumnsError(printable(f"{error}. {advice}")) from error


def guess(first: sample.Sample, columns: Columns) -> dict[str, str]:
    """Return a column for each field that lacks one, or nothing if a required one stays open."""
    known = columns.sources(list(first.columns)) if first.has_header else {}
    taken = {cell for cells in known.values() for cell in cells}
    settled = {columns.stand_ins.get(name, name) for name in known if name != "title"}
    likely = {}
    for name, judge in _JUDGES.items():
        # Prose tells little of which field it is, so it is offered only where it is required.
        is_wanted = name in (columns.required if judge is _text else columns.names)
        if not is_wanted or name in settled:
            continue
        merits = {
            own: merit
            for own, cells in first.columns.items()
            if own not in taken and len(cells) and (merit := judge(_words(own), cells))
        }
        if merits:
            likely[name] = max(merits, key=merits.__getitem__)
            taken.add(likely[name])
    if ("lon" in likely or "lon" in known) != ("lat" in likely or "lat" in known):
        likely = {name: own for name, own in likely.items() if name not in ("lon", "lat")}
    return likely if {*known, *likely} >= set(columns.required) else {}


def overlooked(found: Findings) -> dict[str, str]:
    """Return the ignored columns that look like a field for which none was read, and like what."""
    used = {
        part for cells in found.sources.values() for c in cells for part in (c, c.split(".")[0])
    }
    return {
        own: kind
        for kind, pattern, fields in _KINDS
        if found.sources.keys().isdisjoint(fields)
        for own in found.header
        if own not in used and re.search(pattern, _words(own))
    }


def _option(name: str, own: str) -> str:
    if not re.fullmatch(r"[\w.]+", own):
        own = f'"{own}"' if re.fullmatch(r"[\w .()/-]+", own) else shlex.quote(own)
    return f"--column {name}={own}"


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name[:200])
    return spaced.lower().strip()


def _has(pattern: str, words: str) -> bool:
    return bool(re.search(pattern, words))


def _mostly(holds: pl.Series) -> bool:
    return holds.sum() >= 0.8 * len(holds)


def _time(words: str, cells: pl.Series) -> Merit:
    if _has(r"\bid\b", words) or not _mostly(sample.are_times(cells.head(10))):
        return None
    is_about_post = not _has(f"{_OF_OTHERS}|{_NOT_POSTING}", words)
    has_hour = _mostly(cells.str.contains(":|^[0-9]{10}"))
    is_written = not _mostly(cells.str.contains("^[0-9.]+$"))
    is_named = _has(_POSTING, words)
    return is_about_post, is_named or is_written, has_hour, is_written, is_named, cells.n_unique()


def _time_of_day(words: str, cells: pl.Series) -> Merit:
    is_clock = _mostly(cells.str.contains(r"^[0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?: ?[AaPp][Mm])?$"))
    return (len(cells),) if is_clock and not _has("duration|length", words) else None


def _text(words: str, cells: pl.Series) -> Merit:
    prose = cells.filter(~cells.str.contains(rf"{objects.PRINTED}|^\[.*\]$|^https?://\S*$|^<a "))
    # A Chinese or Japanese character says about as much as a short word.
    word = r"[\p{Han}\p{Hiragana}\p{Thai}]|\p{L}[^\s\p{Han}\p{Hiragana}\p{Thai}]*"
    lengths = prose.unique().str.count_matches(word).clip(0, 30)
    if not (total := int(lengths.sum())):
        return None
    is_named = _has(_TEXT, words)
    is_wordy = is_named or total > 2 * len(lengths)
    return is_named or not _has(_OF_OTHERS, words), is_wordy, total * (3 if is_named else 1)


def _url(words: str, cells: pl.Series) -> Merit:
    is_link = _mostly(cells.str.contains(r"^https?://\S+$"))
    return (not _has("image|img|photo|thumb", words), cells.n_unique()) if is_link else None


def _id(words: str, cells: pl.Series) -> Merit:
    is_named = _has(r"\bid\b|^1$", words) and not _has(
        f"{_OF_OTHERS}|{_AUTHOR}|conversation", words
    )
    is_id = is_named and cells.is_unique().all() and _mostly(cells.str.contains(r"^\S*[0-9]\S*$"))
    return (len(cells), -len(words)) if is_id else None


def _author(words: str, cells: pl.Series) -> Merit:
    is_named = _has(_AUTHOR, words) and not _has(_ABOUT, words.replace("account", ""))
    is_name = _mostly((cells.str.len_chars() < 80) & ~cells.str.contains(objects.PRINTED))
    return (_has(r"\bid\b", words), cells.n_unique()) if is_named and is_name else None


def _place(words: str, cells: pl.Series) -> Merit:
    is_named = _has(_PLACE, words) and not _has(rf"{_OF_OTHERS}|\b(?:id|type|url)\b", words)
    return (cells.n_unique(),) if is_named and _mostly(cells.str.contains(r"^\p{L}")) else None


def _degrees(pattern: str, limit: int) -> Callable[[str, pl.Series], Merit]:
    def judge(words: str, cells: pl.Series) -> Merit:
        if not _has(pattern, words):
            return None
        fits = pl.select(cell_values.number(pl.lit(cells)).abs() <= limit).to_series()
        return (not _has(_OF_OTHERS, words), int(fits.sum())) if fits.any() else None

    return judge


# In the order in which fields take their columns.
_JUDGES: dict[str, Callable[[str, pl.Series], Merit]] = {
    **{"created_at": _time, "published_at": _time, "time": _time_of_day, "url": _url},
    **{"lon": _degrees(_LON, 180), "lat": _degrees(_LAT, 90), "author": _author},
    **{"text": _text, "title": _text, "id": _id, "place": _place},
}
