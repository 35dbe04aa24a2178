targets:
  main: {real_cmd: python -S app.py}
vectors:
  - id: split-among-all
    steps:
      - {args: [join, ana]}
      - {args: [join, bo]}
      - {args: [join, cy]}
      - {args: [pay, bo, "1000"], stdout: Recorded $dinner}
      - {args: [balances], stdout: "bo 667\ncy -333\nana -334"}
      - {args: [leave, ana], exit: 1}
  - id: split-among-some
    steps:
      - {args: [join, ana]}
      - {args: [join, bo]}
      - {args: [join, cy]}
      - {args: [pay, ana, "600", --for, "bo,cy"], stdout: Recorded $taxi}
      - {args: [amend, $taxi, "800"]}
      - {args: [balances], stdout: "ana 800\nbo -400\ncy -400"}
  - id: void-and-leave
    steps:
      - {args: [join, ana]}
      - {args: [join, bo]}
      - {args: [pay, ana, "250", --for, bo], stdout: Recorded $tea}
      - {args: [void, $tea]}
      - {args: [void, $tea], exit: 1}
      - {args: [leave, bo]}
      - {args: [balances], stdout: ana 0}
  - id: only-members
    steps:
      - {args: [join, ana]}
      - {args: [join, ana], exit: 1}
      - {args: [pay, ana, "250", --for, bo], exit: 1}
