"""What checks depend on: their helpers, their expected files, and what goldens import."""
