"""Small functions with one-line bugs, to measure what generated inputs expose."""
