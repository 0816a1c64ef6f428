"""Explanations as Thapen et al. (2016) make and evaluate them."""
