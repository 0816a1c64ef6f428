"""The bounds on a summary that both methods keep."""

from datetime import timedelta

BASELINE_DAYS = 28
MIN_GIST_POSTS = 30  # With fewer, evidence is thin.
BEYOND_DOUBT = 1e-10  # A term with such a p speaks for its event, however few posts hold it.
# News of an evening is often dated the next day, and posts often follow the day before's news.
NEWS_MARGIN = timedelta(days=1)
