"""The calibrated count detector. `tracker` runs one day; `docs/detection.md` gives the model.

A formula or constant that names no source is ours.
"""
