"""The sandbox kind `filesystem`."""
