# Expected values are worked out from spec.md, never copied from a program's output.
# With `cwd: sandbox` the program starts in a copy of the fixture's fs/.

vectors:
  - id: lisbon-and-london # 18.40 + 42.00 x 1.17 + 3.10 x 1.17 + 120.00 x 1.165
    covers: [US1/AC1, FR-001, FR-002, FR-003, FR-005, SC-001]
    fixture: new-rates
    cwd: sandbox
    args: [inbox/ana.csv]
    stdout: 210.97 EUR
    absent: [inbox/ana.csv]

  - id: rate-already-kept # 12.50 x 0.93 is 11.625
    covers: [US2/AC1, EDGE-1, FR-002, SC-001]
    fixture: kept-rate
    cwd: sandbox
    args: [inbox/ben.csv]
    stdout: 11.63 EUR
    absent: [inbox/ben.csv]

  - id: service-recovers
    covers: [FR-004]
    fixture: busy-service
    cwd: sandbox
    args: [inbox/ben.csv]
    stdout: 11.63 EUR
    absent: [inbox/ben.csv]

  - id: service-stays-down
    covers: [FR-004, SC-002]
    fixture: service-down
    cwd: sandbox
    args: [inbox/ben.csv]
    exit: 3
    stderr: {$contains: no rate for USD}

  - id: amount-in-words
    covers: [US1/AC2, FR-006, SC-002]
    fixture: bad-claim
    cwd: sandbox
    args: [inbox/cleo.csv]
    exit: 2
    stderr: {$contains: line 3}

  - id: no-such-claim
    covers: [EDGE-2, FR-006]
    fixture: bad-claim
    cwd: sandbox
    args: [inbox/nobody.csv]
    exit: 2
    stderr: {$contains: nobody.csv}
