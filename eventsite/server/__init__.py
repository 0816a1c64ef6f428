"""The web server, and the processes that work beside it."""
