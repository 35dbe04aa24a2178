"""A service for expense reports."""
