"""Throw-away PostgreSQL databases, in a cluster of our own or on a server that a variable names."""
