"""Series of counts, EARS, and what makes an alarm an event."""
