"""The private PostgreSQL and Valkey."""
