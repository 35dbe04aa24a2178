"""`verify`: both halves together, as one verdict for each criterion and one for the feature."""
