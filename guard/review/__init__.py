"""The review: a request to a reader with a fresh context, and the answer that comes back."""
