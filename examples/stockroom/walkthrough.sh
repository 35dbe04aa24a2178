#!/usr/bin/env bash
# Takes a project that was built without goldguard from audit to PASS, in a throw-away copy.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")/." "$work"
cd "$work"
rm -rf walkthrough.sh .specify/goldguard
export GIT_{AUTHOR,COMMITTER}_NAME=Example GIT_{AUTHOR,COMMITTER}_EMAIL=example@example.invalid
printf '__pycache__/\n' >.gitignore
git init -q && git add -A && git -c commit.gpgsign=false commit -qm "The stockroom, as it was built"
git config commit.gpgsign false

step() { printf '\n== %s\n\n' "$1"; }

step "What do the tests cover?"
goldguard audit --all

step "Confirm the suggestion for the second story, and adopt the feature"
cat >specs/001-stock-levels/acceptance-tests.md <<'END'
# Acceptance tests

| Criterion | Test |
|---|---|
| US2/AC1 | test_count_corrects_the_record_and_reports_the_shortage |
END
goldguard adopt --feature 001

step "A person accepts the adoption"
TESTS_UNLOCKED=1 goldguard approve --amendments </dev/null
goldguard verify --feature 001 --no-mutation

step "Write the missing test, and add it to the lock"
cat >tests/test_names.py <<'END'
from stockroom.stock import Stock


def test_fr002_any_letter_case():
    stock = Stock()
    stock.receive("Bolt", 2)
    assert stock.level("BOLT") == 2
END
goldguard lock --feature 001
goldguard verify --feature 001 --no-mutation --complete
