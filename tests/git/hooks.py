"""Shell for the tests' git hooks."""

IN_SECOND_COMMIT = "git diff --cached --name-only | grep -q lock.json"
