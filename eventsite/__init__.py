"""Entry points, and whatever needs both apps."""
