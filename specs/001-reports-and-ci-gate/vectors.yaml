targets:
  annotation:
    call: goldguard.report.annotations:annotation
    spread: true
    input_type: tuple[str, int, str, str]

vectors:
  - id: plain
    covers: [FR-006]
    input: [specs/001-cart/spec.md, 12, FR-001 is MISSING, "expected 0, got 1"]
    output: "::error file=specs/001-cart/spec.md,line=12,title=FR-001 is MISSING::expected 0, got 1"

  - id: output-cannot-start-a-command
    covers: [FR-006]
    input: ["a,b:c.md", 1, "x::y", "100%\r\n::stop-commands::now"]
    output: "::error file=a%2Cb%3Ac.md,line=1,title=x%3A%3Ay::100%25%0D%0A::stop-commands::now"
