"""Values in, values out: no Django, network, clock or global random state."""
