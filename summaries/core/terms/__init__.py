"""The words and phrases that set an event's posts apart."""
