"""The supported languages. Each is a folder of data, which docs/languages.md describes."""

import csv
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import polars as pl

from detection.core import shipped

# Its folder names every shipped group and every class of cue.
ENGLISH = "en"
WordList = Literal["stop_words", "filler", "event_words"]


@dataclass(frozen=True)
class ShippedGroup:
    """A keyword group in one language."""

    event_type: str
    name: str  # As that language's readers see it.
    aliases: list[str]


@dataclass(frozen=True)
class Language:
    folder: Path

    @property
    def code(self) -> str:
        return self.folder.name

    @property
    def name(self) -> str:
        """In English."""
        return str(self._settings["name"])

    @property
    def stemmer(self) -> str | None:
        """The name of its Snowball stemmer, if it uses one."""
        return self._settings.get("stemmer")

    @property
    def letters(self) -> str | None:
        """A pattern for one of its letters, unless they are Latin."""
        return self._settings.get("letters")

    @property
    def foreign_letters(self) -> str | None:
        """A pattern for a letter of its script that only other languages use."""
        return self._settings.get("foreign_letters")

    @property
    def is_unspaced(self) -> bool:
        return bool(self._settings.get("unspaced"))

    @property
    def places(self) -> dict[str, Any]:
        """The words that bear on whether a name means a place."""
        return dict(self._settings.get("places", {}))

    def title(self, what: str, where: str, *, is_wide: bool = False) -> str:
        """Return "flu in Leeds" as this language puts it. A region or a country `is_wide`."""
        pattern = (is_wide and self._settings.get("wide_title")) or self._settings["title"]
        said = str(pattern).format(what=what, where=where)
        for apart, joined in self._settings.get("contractions", {}).items():
            said = said.replace(apart, joined)
        return said

    def learns_apart(self, filter_name: str) -> bool:
        """Whether this filter learns the language from its own examples alone."""
        return filter_name in self._settings.get("learns_apart", [])

    def words(self, kind: WordList) -> list[str]:
        """Return a list as it is written."""
        return str(self._settings.get(kind, "")).split()

    @cached_property
    def groups(self) -> dict[str, ShippedGroup]:
        """By the name that the group is stored under. Each event type has a file."""
        return {
            row["group"]: ShippedGroup(
                path.stem, row["name"], [alias for alias in row["aliases"].split("|") if alias]
            )
            for path in sorted(self.folder.glob("groups/*.csv"), reverse=True)
            for row in csv.DictReader(path.read_text(encoding="utf-8").splitlines())
        }

    @cached_property
    def place_names(self) -> dict[tuple[str, str, str], list[str]]:
        """Map a place's `country`, `level` and gazetteer name to its names, the usual one first."""
        path = self.folder / "places.csv"
        lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
        return {
            (row["country"], row["level"], row["place"]): row["names"].split("|")
            for row in csv.DictReader(lines)
        }

    @cached_property
    def outbreak_words(self) -> dict[str, Any]:
        """The words by which a text about a disease is read."""
        path = self.folder / "outbreaks.toml"
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def cues(self) -> dict[str, dict[str, str]]:
        """Return the filters' classes of words, by section."""
        path = self.folder / "cues.toml"
        return tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def examples(self, filter_name: str) -> pl.DataFrame:
        """Return `text` and `keep` of a filter's model-written examples. There may be none."""
        path = self.folder / f"{filter_name}.csv"
        rows = pl.read_csv(path) if path.exists() else pl.DataFrame(schema=["text", "keep"])
        return rows.cast({"text": pl.String, "keep": pl.Boolean})

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return tomllib.loads((self.folder / "language.toml").read_text(encoding="utf-8"))


@cache
def supported() -> dict[str, Language]:
    """Return each language by its code, English first."""
    folders = [path.parent for path in shipped.LANGUAGES.glob("*/language.toml")]
    folders.sort(key=lambda folder: (folder.name != ENGLISH, folder.name))
    return {folder.name: Language(folder) for folder in folders}


def group_name(group: str, code: str) -> str:
    """Return a shipped group's name for a reader of this language. Any other keeps its own."""
    known = supported()[code].groups if code in supported() else {}
    return known[group].name if group in known else group
