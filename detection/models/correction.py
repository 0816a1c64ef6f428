"""People's corrections of a filter."""
