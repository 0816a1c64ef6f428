"""What an import tells the person who ran it."""
