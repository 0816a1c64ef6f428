"""Which articles are about an event."""
