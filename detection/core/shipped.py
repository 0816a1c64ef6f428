"""Where the shipped data files are."""

from pathlib import Path

_DATA = Path(__file__).parent.parent / "data"

KEYWORDS = _DATA / "keywords.csv"
ILLNESS_EXAMPLES = _DATA / "illness_examples.csv"
REGIONS = _DATA / "regions.csv"
