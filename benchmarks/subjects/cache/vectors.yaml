targets:
  main: {call: "app:Cache"}
vectors:
  - id: drop-the-least-recently-used
    steps:
      - {method: put, input: [home, 1, 60]}
      - {method: put, input: [about, 2, 60]}
      - {method: put, input: [news, 3, 60]}
      - {method: get, input: [home], output: 1}
      - {method: put, input: [help, 4, 60]}
      - {method: keys, output: [news, home, help]}
  - id: expire
    steps:
      - {method: put, input: [home, 1, 10]}
      - {method: extend, input: [home, 20]}
      - {method: wait, input: [15]}
      - {method: get, input: [home], output: 1}
      - {method: wait, input: [45]}
      - {method: get, input: [home], raises: KeyError}
      - {method: put, input: [home, 1, 0], raises: ValueError}
  - id: invalidate-by-tag
    steps:
      - {method: put, input: [home, 1, 60, [pages, feed]]}
      - {method: put, input: [about, 2, 60, [pages]]}
      - {method: put, input: [news, 3, 60, [feed]]}
      - {method: invalidate, input: [pages], output: 2}
      - {method: keys, output: [news]}
