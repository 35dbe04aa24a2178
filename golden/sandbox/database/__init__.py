"""The sandbox kind `db`."""
