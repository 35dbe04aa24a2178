"""Python, with pytest and mutmut."""
