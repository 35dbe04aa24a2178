# Expected values are worked out from spec.md, never copied from a program's output.
# The table under FR-004 is not repeated here: goldguard reads it from the spec.

targets:
  default: # its command is in .specify/goldguard.yml
    errors: [ValueError] # where the golden raises this, the program must refuse the ticket too

vectors:
  # The grace period and started half hours

  - id: drop-off
    covers: [US1/AC1, FR-001]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:40"}
    output: {lines: [], total_cents: 0}

  - id: straight-out-again
    covers: [FR-001]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:30"}
    output: {lines: [], total_cents: 0}

  - id: last-free-minute
    covers: [EDGE-1, FR-001]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:45"}
    output: {lines: [], total_cents: 0}

  - id: first-paid-minute
    covers: [EDGE-1, FR-001]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:46"}
    output: {lines: [{item: day, cents: 150}], total_cents: 150}

  - id: morning-errand # 70 minutes start 3 half hours; with no class given, it is a car
    covers: [US1/AC2, FR-001, FR-006]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T09:40"}
    output: {lines: [{item: day, cents: 450}], total_cents: 450}

  # Day and night

  - id: theatre-evening # 2 x 150 until 20:00, then 4 x 50
    covers: [US2/AC1, FR-002]
    input: {entry: "2026-03-14T19:00", exit: "2026-03-14T22:00", vehicle: car}
    output:
      lines: [{item: day, cents: 300}, {item: night, cents: 200}]
      total_cents: 500

  - id: begins-just-before-night
    covers: [EDGE-2, FR-002]
    input: {entry: "2026-03-14T19:59", exit: "2026-03-14T20:29"}
    output: {lines: [{item: day, cents: 150}], total_cents: 150}

  - id: begins-just-before-day
    covers: [EDGE-2, FR-002]
    input: {entry: "2026-03-14T05:59", exit: "2026-03-14T06:29"}
    output: {lines: [{item: night, cents: 50}], total_cents: 50}

  - id: early-shift # the night came first, but the day line leads
    covers: [FR-002, FR-005]
    input: {entry: "2026-03-14T05:30", exit: "2026-03-14T06:30"}
    output:
      lines: [{item: day, cents: 150}, {item: night, cents: 50}]
      total_cents: 200

  - id: leap-night
    covers: [EDGE-4]
    input: {entry: "2028-02-29T23:30", exit: "2028-03-01T00:30"}
    output: {lines: [{item: night, cents: 100}], total_cents: 100}

  # The cap. A full 24 hours has 28 day and 20 night half hours.

  - id: commuter # 20 x 150
    covers: [US2/AC2, FR-003, SC-001]
    input: {entry: "2026-03-16T08:00", exit: "2026-03-16T18:00"}
    output:
      lines: [{item: day, cents: 3000}, {item: cap, cents: -1200}]
      total_cents: 1800

  - id: motorcycle-for-24-hours # one cap, though the stay touches two dates
    covers: [FR-002, FR-003, SC-001]
    input: {entry: "2026-03-14T14:00", exit: "2026-03-15T14:00", vehicle: motorcycle}
    output:
      lines: [{item: day, cents: 2100}, {item: night, cents: 500}, {item: cap, cents: -1700}]
      total_cents: 900

  - id: van-for-25-hours # 2,700 for the first 24 hours, then 2 x 225
    covers: [FR-002, FR-003, SC-002]
    input: {entry: "2026-03-14T08:00", exit: "2026-03-15T09:00", vehicle: van}
    output:
      lines: [{item: day, cents: 6750}, {item: night, cents: 1500}, {item: cap, cents: -5100}]
      total_cents: 3150

  - id: longest-stay # 30 x 1,800; only the total matters here
    covers: [EDGE-3, FR-003]
    input: {entry: "2026-03-01T08:00", exit: "2026-03-31T08:00"}
    output:
      lines:
        - {item: day, cents: {$any: number}}
        - {item: night, cents: {$any: number}}
        - {item: cap, cents: {$any: number}}
      total_cents: 54000

  # Validations

  - id: half-price
    covers: [US3/AC1, FR-004]
    input: {entry: "2026-03-14T10:00", exit: "2026-03-14T12:00", validation_percent: 50}
    output:
      lines: [{item: day, cents: 600}, {item: validation, cents: -300}]
      total_cents: 300

  - id: fully-validated # 100.0 has a whole value
    covers: [FR-004, FR-006]
    input: {entry: "2026-03-14T10:00", exit: "2026-03-14T11:00", validation_percent: 100.0}
    output:
      lines: [{item: day, cents: 300}, {item: validation, cents: -300}]
      total_cents: 0

  - id: every-kind-of-line # 16 x 150 and 4 x 50, capped at 1,800, then a quarter of that off
    covers: [FR-004, FR-005, SC-002]
    input: {entry: "2026-03-14T12:00", exit: "2026-03-14T22:00", validation_percent: 25}
    output:
      lines:
        - {item: day, cents: 2400}
        - {item: night, cents: 200}
        - {item: cap, cents: -800}
        - {item: validation, cents: -450}
      total_cents: 1350

  # Refusals

  - id: exit-before-entry
    covers: [EDGE-3, FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:29"}
    exit: 2
    stdout: ""
    stderr: {$regex: "entry|exit"}

  - id: a-minute-too-long
    covers: [EDGE-3, FR-007]
    input: {entry: "2026-03-01T08:00", exit: "2026-03-31T08:01"}
    exit: 2
    stderr: {$regex: "entry|exit"}

  - id: no-leap-day
    covers: [EDGE-4, FR-006]
    input: {entry: "2026-02-29T08:30", exit: "2026-03-01T09:30"}
    exit: 2
    stderr: {$contains: entry}

  - id: time-with-seconds
    covers: [FR-006, FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T09:30:00"}
    exit: 2
    stderr: {$contains: exit}

  - id: unknown-vehicle # refused although ten minutes would be free
    covers: [FR-006, FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T08:40", vehicle: coach}
    exit: 2
    stderr: {$contains: vehicle}

  - id: null-vehicle # null is not the same as absent
    covers: [FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T09:30", vehicle: null}
    exit: 2
    stderr: {$contains: vehicle}

  - id: negative-validation
    covers: [FR-006, FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T09:30", validation_percent: -10}
    exit: 2
    stderr: {$contains: validation_percent}

  - id: misspelt-field # ignoring it would charge a van as a car
    covers: [FR-006, FR-007]
    input: {entry: "2026-03-14T08:30", exit: "2026-03-14T09:30", vehical: van}
    exit: 2
    stderr: {$contains: vehical}
