"""Live collectors: setting them up, running them, and storing what they bring."""
