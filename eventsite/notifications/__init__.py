"""Telling people of stories and of trouble: by e-mail, webhook or Atom feed."""
