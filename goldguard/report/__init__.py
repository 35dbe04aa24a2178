"""Results for people: the one `Report` of `model.py`, and a module for each format that renders it."""
