"""The review: a packet for a reader with a fresh context, and the answer that comes back."""
