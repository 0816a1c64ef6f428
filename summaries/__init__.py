"""Events in, explanations out."""
