"""Results: the judgement of each vector, and how it is shown to people."""
