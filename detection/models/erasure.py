"""Posts and authors that must stay erased."""
