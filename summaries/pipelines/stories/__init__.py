"""Stories: grouping events, and people's corrections."""
