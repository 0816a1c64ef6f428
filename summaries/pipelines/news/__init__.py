"""The article store: filling it, polling feeds and searching it."""
