#!/usr/bin/env bash
# Makes the projects beside this script with an older goldguard, as `git fast-export` streams.
# Usage: make.sh VENV NODE_MODULES PROJECT...
# VENV has the release and pytest installed, and NODE_MODULES has Vitest.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
node_modules=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PATH="$1/bin:$PATH" GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_{AUTHOR,COMMITTER}_NAME=Test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.invalid
feature=specs/001-fare
release=$(goldguard --version | grep -o '[0-9][0-9.]*')
shift 2

put() { mkdir -p "$(dirname "$1")" && cat >"$1"; }
commit() { git add -A && git commit -qm "$1"; }

start() {
    name=$release-$1
    git init -qb main "$work/$name" && cd "$work/$name"
    put .specify/memory/constitution.md <<<'# Constitution'
    printf '%s\n' __pycache__/ .pytest_cache/ node_modules '*.log' >.gitignore
    put $feature/spec.md <<'END'
# Feature Specification: Fares

### Functional Requirements

- **FR-001**: A ride MUST cost 250 cents, plus 120 for each kilometre.
- **FR-002**: A ride MUST cost at most 5,000 cents.
END
}

# The locked file that is named gets a comment, as an amendment.
finish() {
    commit implement
    echo "$2 The figures are worked out from the spec." >>"$1"
    goldguard amend --reason "say where the figures come from"
    TESTS_UNLOCKED=1 goldguard approve --amendments
    goldguard verify --check --no-mutation
    echo "$name $(goldguard verify-lock --json | python -c 'import json; print(json.loads(input())["digest"])')" \
        >>"$here/digests.txt"
    git fast-export main >"$here/$name.stream"
}

python_skeleton() {
    printf '[pytest]\npythonpath = .\n' >pytest.ini
    printf 'def fare(km):\n    raise NotImplementedError\n' >fare.py
    put features/cap.txt <<<5000
    commit skeleton
    put tests/test_fare.py <<'END'
from pathlib import Path

from fare import fare


def test_fr001_short_ride():
    assert fare(3) == 610


def test_fr002_cap():
    assert fare(90) == int(Path("features/cap.txt").read_text())
END
}

python_code() { printf 'def fare(km):\n    return min(250 + 120 * km, 5000)\n' >fare.py; }

project_pytest() {
    start pytest
    put .specify/goldguard.yml <<<'fuzz: 20'
    cat >>$feature/spec.md <<'END'

**FR-100: Receipts**

**FR-101**: The fare of a logged ride MUST be written to a receipt.
END
    put receipt.py <<'END'
from pathlib import Path

from fare import fare

Path("receipt.txt").write_text(f"{fare(int(Path('ride.log').read_text()))}\n")
END
    python_skeleton
    put $feature/golden/fare.py <<'END'
def generate(rng):
    return rng.randint(1, 200)


def execute(km):
    return 5000 if km > 39 else 250 + 120 * km
END
    # git ignores this name, and that release committed the file all the same.
    put $feature/fixtures/ride/fs/ride.log <<<3
    put $feature/fixtures/ride/fs_expected/receipt.txt <<<610
    put $feature/vectors.yaml <<'END'
targets:
  fare: {call: "fare:fare"}
  receipt: {real_cmd: python receipt.py}
vectors:
  - {id: short, target: fare, covers: [FR-001], input: 3, output: 610}
  - {id: logged, target: receipt, covers: [FR-100, FR-101], fixture: ride, cwd: sandbox, args: [], exit: 0}
END
    goldguard lock
    python_code
    finish tests/test_fare.py '#'
}

project_make() {
    start make
    put .specify/goldguard.yml <<<'test_cmd: make test'
    printf 'RUN = sh scripts/test.sh\nRUN += -q\ntest: ; $(RUN)\n' >Makefile
    put scripts/test.sh <<<'python -m pytest "$@"'
    python_skeleton
    goldguard lock
    python_code
    finish tests/test_fare.py '#'
}

project_init() {
    start init
    mkdir .claude
    goldguard init --agent claude --ci github
    python_skeleton
    goldguard lock
    python_code
    finish tests/test_fare.py '#'
}

project_go() {
    start go
    printf 'module fare\n\ngo 1.21\n' >go.mod
    printf 'package fare\n\nfunc Fare(km int) int { panic("not implemented") }\n' >fare.go
    commit skeleton
    put testdata/cap.txt <<<5000
    put fare_test.go <<'END'
package fare

import (
	"fmt"
	"os"
	"testing"
)

func TestFR001ShortRide(t *testing.T) {
	if Fare(3) != 610 {
		t.Fail()
	}
}

func TestFR002Cap(t *testing.T) {
	want, _ := os.ReadFile("testdata/cap.txt")
	if fmt.Sprintln(Fare(90)) != string(want) {
		t.Fail()
	}
}
END
    goldguard lock
    printf 'package fare\n\nfunc Fare(km int) int { return min(250+120*km, 5000) }\n' >fare.go
    finish fare_test.go //
}

project_vitest() {
    start vitest
    ln -s "$node_modules" node_modules
    put package.json <<<'{"type": "module", "scripts": {"test": "vitest run"}}'
    put vitest.config.js <<<'export default { test: { environment: "node" } };'
    put src/fare.js <<<'export function fare(km) { throw new Error("not implemented"); }'
    commit skeleton
    put tests/fare.test.js <<'END'
import { expect, it } from "vitest";
import { fare } from "../src/fare.js";

it("FR-001 short ride", () => expect(fare(3)).toBe(610));
it("FR-002 cap", () => expect(fare(90)).toBe(5000));
END
    goldguard lock
    put src/fare.js <<<'export function fare(km) { return Math.min(250 + 120 * km, 5000); }'
    finish tests/fare.test.js //
}

project_junit() {
    start junit
    put .specify/goldguard.yml <<<'test_cmd: sh scripts/junit.sh {junit}'
    put scripts/junit.sh <<'END'
. ./tests/fare_test.sh
status=0
{
    echo '<testsuite>'
    for name in test_fr001_short_ride test_fr002_cap; do
        echo "<testcase file=\"tests/fare_test.sh\" name=\"$name\">"
        $name || { status=1; echo '<failure type="AssertionError" message="wrong fare"/>'; }
        echo '</testcase>'
    done
    echo '</testsuite>'
} >"$1"
exit $status
END
    put fare.awk <<<'BEGIN { exit 1 }'
    commit skeleton
    put tests/fare_test.sh <<'END'
test_fr001_short_ride() { [ "$(awk -v km=3 -f fare.awk)" = 610 ]; }
test_fr002_cap() { [ "$(awk -v km=90 -f fare.awk)" = 5000 ]; }
END
    goldguard lock
    put fare.awk <<<'BEGIN { print (km > 39 ? 5000 : 250 + 120 * km) }'
    finish tests/fare_test.sh '#'
}

project_jsx() {
    start jsx
    ln -s "$node_modules" node_modules
    put package.json <<<'{"type": "module", "scripts": {"test": "vitest run"}}'
    put vitest.config.js <<'END'
export default {
  server: { port: 3000 },
  resolve: { alias: { server: "/src/fare.js" } },
  test: { setupFiles: ["./setup.jsx"], coverage: { provider: "v8" } },
};
END
    put setup.jsx <<'END'
import { rate } from "./src/rate_test.js";

globalThis.React = { createElement: () => rate };
globalThis.link = () => <a>see http://x.org</a>;
globalThis.hint = () => <p>Don't {rate} isn't</p>;
if (rate) /["']/.test(`${`}`}`);
END
    put src/rate_test.js <<<'export const rate = 120;'
    put src/fare.js <<<'export function fare(km) { throw new Error("not implemented"); }'
    commit skeleton
    put tests/fare.test.js <<'END'
import { expect, it } from "vitest";
import { fare } from "server";

it("FR-001 short ride", () => expect(fare(3)).toBe(610));
it("FR-002 cap", () => expect(fare(90)).toBe(5000));
END
    put .specify/goldguard.yml <<<'test_cmd: npm test'
    goldguard lock
    put src/fare.js <<<'export function fare(km) { return Math.min(250 + 120 * km, 5000); }'
    finish tests/fare.test.js //
}

project_go_siblings() {
    start go_siblings
    printf 'module fare\n\ngo 1.21\n' >go.mod
    printf 'package fare\n\nfunc Fare(km int) int { panic("not implemented") }\n' >fare.go
    put main_test.go <<'END'
package fare

import (
	"os"
	"testing"
	_ "time/tzdata"
)

const (
	short = iota + 3
	long  = 90
)

var home, _ = os.Getwd()

type ride[T any] struct{ km, cents int }

func (r ride[T]) check(t *testing.T) {
	if got := Fare(r.km); got != r.cents {
		t.Errorf(`got "%d"%c`, got, '\'')
	}
}

func TestMain(m *testing.M) { os.Exit(m.Run()) }

func TestOlder(t *testing.T) {}
END
    commit skeleton
    put fare_test.go <<'END'
package fare

import "testing"

func TestFR001ShortRide(t *testing.T) { ride[int]{short, 610}.check(t) }

func TestFR002Cap(t *testing.T) { ride[int]{long, 5000}.check(t) }
END
    goldguard lock
    printf 'package fare\n\nfunc Fare(km int) int { return min(250+120*km, 5000) }\n' >fare.go
    finish fare_test.go //
}

for project; do "project_$project"; done
