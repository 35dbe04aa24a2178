targets:
  main: {real_cmd: python -S app.py}
vectors:
  - id: install-with-dependencies
    steps:
      - {args: [publish, ssl]}
      - {args: [publish, zlib]}
      - {args: [publish, curl, ssl, zlib]}
      - {args: [install, curl]}
      - {args: [show], stdout: "curl manual\nssl auto\nzlib auto"}
      - {args: [remove, ssl], exit: 1}
  - id: prune-what-is-left
    steps:
      - {args: [publish, zlib]}
      - {args: [publish, git, zlib]}
      - {args: [install, git]}
      - {args: [remove, git]}
      - {args: [prune], stdout: Removed 1}
      - {args: [show], stdout: ""}
  - id: pin
    steps:
      - {args: [publish, ssl]}
      - {args: [install, ssl]}
      - {args: [pin, ssl]}
      - {args: [remove, ssl], exit: 1}
      - {args: [unpin, ssl]}
      - {args: [remove, ssl]}
  - id: unknown-packages
    steps:
      - {args: [publish, git, curl], exit: 1}
      - {args: [install, git], exit: 1}
