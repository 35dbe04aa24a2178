"""Our pytest plugin, which runs in the project's own interpreter and imports nothing of goldguard."""
