"""What an event's page reads from the database."""
