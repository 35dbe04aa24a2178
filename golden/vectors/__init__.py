"""A feature's vectors: `vectors.yaml`, and the literal examples of its spec."""
