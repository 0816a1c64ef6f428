"""Work that someone started from a page."""
