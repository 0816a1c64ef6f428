"""Following a disease by the places that texts name."""

# The event type whose groups are followed so.
DISEASE = "disease"
