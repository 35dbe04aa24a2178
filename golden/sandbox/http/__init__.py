"""The sandbox kind `http`."""
