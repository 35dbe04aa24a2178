#!/usr/bin/env bash
# The whole path from red tests to PASS, in a throw-away copy. Needs goldguard and pytest on PATH.
set -euo pipefail
example=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_AUTHOR_NAME=Example GIT_AUTHOR_EMAIL=example@example.invalid
export GIT_COMMITTER_NAME=Example GIT_COMMITTER_EMAIL=example@example.invalid
feature=specs/001-parking-fee

step() { printf '\n== %s\n' "$1"; }
commit() { git add -A && git -c commit.gpgsign=false commit -qm "$1"; }
verify() { goldguard verify --no-mutation "$@"; }
must_fail() { "$@" && status=0 || status=$?; [ "$status" -eq 1 ] || { echo "Expected a FAIL." >&2; exit 1; }; }

step "Before the code: a spec, its checks, and a skeleton that only raises"
cp -R "$example/." "$work" && cd "$work"
rm -rf .specify/goldguard $feature/lock.json
grep -v '^Reference:' "$example/$feature/acceptance-tests.md" > $feature/acceptance-tests.md
printf 'def quote(ticket):\n    raise NotImplementedError\n' > parking/fee.py
git init -q && commit "Skeleton"

step "lock proves every check red, and commits them"
goldguard lock

step "The code is written, with an off-by-one. verify names the criteria, and adds tasks"
sed 's/<= GRACE_MINUTES/< GRACE_MINUTES/' "$example/parking/fee.py" > parking/fee.py
must_fail verify
tail -n 3 $feature/tasks.md | cut -c1-150

step "Changing the check in place of the code breaks the lock"
sed 's/- id: last-free-minute/&\
    draft: true/' "$example/$feature/vectors.yaml" > $feature/vectors.yaml
must_fail goldguard verify-lock
goldguard restore

step "With the code put right, the feature passes"
cp "$example/parking/fee.py" parking/fee.py
verify
