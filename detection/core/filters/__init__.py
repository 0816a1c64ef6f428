"""The illness and event filters: their features, models and training."""
