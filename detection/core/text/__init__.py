"""What is in a text: tokens, stop words, sentiment."""
