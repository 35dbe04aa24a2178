"""Working out what a shell command would write, without running any of it."""
