"""Opening a user's file, whatever it is packed in."""
