"""What holds for every form: it is stored once, overwrites nobody, and loses nothing typed."""
