"""The oracle: vectors, goldens, runs and comparison."""
