- id: goldguard-verify-lock
  name: goldguard verify-lock
  description: Refuse a commit while locked tests, vectors or criteria differ from their lock.
  entry: goldguard verify-lock --all --pre-commit
  language: python
  pass_filenames: false
  always_run: true
