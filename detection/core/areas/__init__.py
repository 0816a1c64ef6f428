"""The areas in which posts are counted."""
