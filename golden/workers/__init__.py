"""Scripts that run in the project's interpreter, where goldguard is not installed."""
