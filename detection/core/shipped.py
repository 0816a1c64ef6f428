"""Where the shipped data files are."""

from pathlib import Path

_DATA = Path(__file__).parent.parent / "data"

KEYWORDS = _DATA / "keywords.csv"
COUNTRIES = _DATA / "outlines" / "countries.json"
FILTERS = _DATA / "filters"
CUES = FILTERS / "cues.toml"
