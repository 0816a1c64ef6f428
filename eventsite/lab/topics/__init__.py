"""Measuring the hourly ranking of topics, beside the comparisons of Alsaedi et al. (2016)."""
