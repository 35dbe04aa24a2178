vectors:
  - {id: list-and-range, covers: [FR-001], input: "1-3, 7", output: [1, 2, 3, 7]}
  - {id: overlap, covers: [FR-002], input: "12,9-12,4", output: [4, 9, 10, 11, 12]}
  - {id: past-the-end, covers: [FR-003], input: "48-51", raises: ValueError}
  - {id: a-word, covers: [FR-003], input: "all", raises: ValueError}
  # No expected value: the old parser says what is right.
  - {id: empty-field, covers: [FR-004], input: ""}
  - {id: trailing-comma, covers: [FR-004], input: "5,"}
