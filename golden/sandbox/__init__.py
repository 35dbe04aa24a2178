"""Sandboxes: the files, database and HTTP server that one run of one vector gets, and what it leaves."""
