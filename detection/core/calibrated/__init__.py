"""The calibrated count detector. `tracker` runs one day; `docs/detection.md` gives the model."""
