"""The lock: what keeps the checks out of the hands of the implementing agent."""
