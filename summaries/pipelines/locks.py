"""This app's advisory locks."""

NEWS = "news"
SUMMARIES = "summaries"  # Taken after `Lock.TOPICS` and before `Lock.POSTS`.
