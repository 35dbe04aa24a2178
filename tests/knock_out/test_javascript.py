"""The knock-out through `node --test`, Vitest and Jest."""

import re

import pytest

from goldguard.core.confinement import confined
from tests.knock_out.built import assert_outcomes, build
from tests.support.node import JEST, VITEST, installed, provide
from tests.support.tools import needs

pytestmark = needs("node", "npm")

TYPESCRIPT = {"typescript": "5.9.3"}
CODE = """export const RATE = 2;
const zones = ["north", "süd"].map((zone) => zone.toUpperCase());

class Base {
  start: number;
  constructor(start: number) { this.start = start }
}

export class Meter extends Base {
  km: number;
  constructor(km: number) {
    super(0)
    this.km = km;
  }
}

export const fare = (km: number): number => RATE * km;

function routes() {
  return { price: async (km: number) => ({ total: 2 * km }) };
}

function named(name: string) {
  return name + zones.length;
}

export function createApp() {
  return { ...routes(), name: named("fares") };
}
"""
TESTS = """const app = createApp();

describe("fares", () => {
  test("function", () => { assert.equal(fare(3), 6); });
  test("constructor", () => { assert.equal(new Meter(3).km, 3); });
  test("factory", async () => { assert.equal((await app.price(3)).total, 6); });
  test("constant", () => { assert.equal(RATE, 2); });
  test("only on loading", () => { assert.equal(createApp().name, "fares2"); });
  test("data", () => { assert.match(readFileSync("schema.sql", "utf8"), /rides/); });
  test("returns", () => {
    return;
    assert.equal(fare(3), 3 * RATE);
  });
  test("literals", () => { assert.equal(1 + 1, 2); });
  test("about nothing", () => { assert.equal(Math.max(1, 2), 2); });
});
"""
IMPORTS = """import assert from "node:assert";
import { readFileSync } from "node:fs";
import { RATE, Meter, createApp, fare } from "../src/fare.ts";
"""
EXPECTED = dict.fromkeys(["function", "constructor", "factory", "constant", "data"], "failed")
EXPECTED |= dict.fromkeys(["returns", "literals", "about nothing"], "passed") | {"only on loading": "broken"}
TRANSFORM = """const ts = require("typescript");
const options = { module: "commonjs", target: "es2022", esModuleInterop: true };
exports.process = (text) => ({ code: ts.transpile(text, options) });
"""
RUNNERS = {
    "node": ('import { describe, test } from "node:test";\n', {"scripts": {"test": "node --test"}}, {}),
    "vitest": ('import { describe, test } from "vitest";\n', {"devDependencies": VITEST}, VITEST),
    "jest": ("", {"devDependencies": JEST, "jest": {"transform": {"\\.ts$": "./jest-ts.cjs"}}}, JEST),
}


@pytest.mark.parametrize(
    ("runner", "has_history", "confinement"),
    [
        ("node", True, "auto"),
        ("node", False, "landlock"),
        ("vitest", False, "auto"),
        ("vitest", True, "landlock"),
        ("jest", True, "auto"),
    ],
)
def test_honest_checks_are_proved_and_gutted_ones_pass(
    project, monkeypatch, runner, has_history, confinement
):
    monkeypatch.setenv(confined.VARIABLE, confinement)
    imports, manifest, packages = RUNNERS[runner]
    if packages:
        provide(project.root, packages)
    if runner == "jest":
        (project.root / "node_modules/typescript").symlink_to(installed(TYPESCRIPT) / "typescript")
        project.write({"jest-ts.cjs": TRANSFORM})
    # Node.js 20 reads no TypeScript.
    end, code = ("js", re.sub(r": (?:number|string)", "", CODE)) if runner == "node" else ("ts", CODE)
    imports += IMPORTS.replace(".ts", f".{end}")
    skeleton = {
        "package.json": manifest | ({} if runner == "jest" else {"type": "module"}),
        f"test/fare.test.{end}": imports + TESTS,
        # Were it run while calls are traced, its function would be taken for one that loading needs.
        f"test/other.test.{end}": imports + 'test("other", () => { fare(1); });\n',
    }
    build(project, skeleton, {f"src/fare.{end}": code, "schema.sql": "create table rides;\n"}, has_history)
    expected = {f"fares > {name}": outcome for name, outcome in EXPECTED.items()}
    found = assert_outcomes(project, f"test/fare.test.{end}", expected)
    assert found["fares > function"].message == f"not implemented at src/fare.{end}:17"


def test_a_strict_build_compiles_the_knock_out(project):
    provide(project.root, TYPESCRIPT)
    options = {"strict": True, "noUnusedLocals": True, "allowUnreachableCode": False, "outDir": "build"}
    test = 'const { fare, createApp } = require("../build/fare.js");\ncreateApp();\n'
    test += 'const { test } = require("node:test");\n'
    test += 'test("fare", () => require("node:assert").equal(fare(3), 6));\n'
    skeleton = {
        ".specify/goldguard.yml": {"build_cmd": "node node_modules/typescript/bin/tsc"},
        "package.json": {"scripts": {"test": "node --test"}},
        "tsconfig.json": {
            "compilerOptions": options
            | {"module": "commonjs", "target": "es2022", "types": [], "lib": ["es2022"]}
        },
        "test/fare.test.js": test,
    }
    build(project, skeleton, {"src/fare.ts": CODE})
    found = assert_outcomes(project, "test/fare.test.js", {"fare": "failed"})
    assert found["fare"].message == "not implemented at src/fare.ts:17"
