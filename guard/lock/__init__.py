"""`lock.json`: making it, checking it, and letting it evolve."""
