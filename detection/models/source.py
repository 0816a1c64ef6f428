"""Where posts come from, and when each source was collecting."""
