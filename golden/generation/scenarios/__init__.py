"""Generated scenarios: a plan from the authored steps, which a worker searches on the model."""
