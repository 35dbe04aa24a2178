"""Playing a scenario: the driver that sends its steps, and the session that knows its names."""
