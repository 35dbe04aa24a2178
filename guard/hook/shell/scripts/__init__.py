"""What scripts in other languages would write. They are read, never run."""
