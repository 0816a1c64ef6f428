"""How a topic developed."""
