"""Recording imports, keeping their sources apart, and taking their posts out again."""
