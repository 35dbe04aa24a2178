"""What the tests that a project already has say about its specs, without a lock."""
