"""Where the shipped data files are."""

from pathlib import Path

_DATA = Path(__file__).parent.parent / "data"

LANGUAGES = _DATA / "languages"
COUNTRIES = _DATA / "outlines" / "countries.json"
FILTERS = _DATA / "filters"
