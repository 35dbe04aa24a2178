"""The pay machine's fee calculator."""
