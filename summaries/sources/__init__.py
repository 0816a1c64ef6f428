"""News files and feeds to batches of articles."""
