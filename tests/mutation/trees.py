"""Small projects, named for their condition. Each is locked on a skeleton, and then gets its code."""

from dataclasses import dataclass, field, replace

from tests.support.in_process import call
from tests.support.scratch import FEATURE

SPEC = "# Shipping\n\n- **FR-001**: Up to 10 kg MUST cost 5.\n- **FR-002**: More MUST cost 9.\n"
SKELETON = "def fee(kg):\n    raise NotImplementedError\n"
FEE = "def fee(kg):\n    if kg <= 10:\n        return 5\n    return 9\n"
AT_THE_BOUNDARY = "+    if kg < 10:"
TESTS = "tests/test_fee.py"


def checks(light="fee(1) == 5", heavy="fee(50) == 9", head="from shop import fee"):
    return f"{head}\n\n\ndef test_fr_001():\n    assert {light}\n\n\ndef test_fr_002():\n    assert {heavy}\n"


@dataclass(frozen=True)
class Tree:
    locked: dict
    code: dict = field(default_factory=lambda: {"shop.py": FEE})
    skeleton: dict = field(default_factory=lambda: {"shop.py": SKELETON})

    def lock(self, project):
        project.write({".gitignore": "__pycache__/\n.venv/\n", f"{FEATURE}/spec.md": SPEC, **self.skeleton})
        project.commit("skeleton")
        call(project.write(self.locked), "lock", 0)
        return project

    def plant(self, project):
        return self.lock(project).write(self.code)


WEAKLY_TESTED = Tree({TESTS: checks()})
WELL_TESTED = Tree({TESTS: checks("fee(10) == 5", "fee(11) == 9")})

ONLY_BY_SUBPROCESS = Tree(
    {
        TESTS: checks(
            "fee(10) == 5",
            "fee(11) == 9",
            "import subprocess\nimport sys\n\n\ndef fee(kg):\n"
            "    return int(subprocess.check_output([sys.executable, 'shop.py', str(kg)], env={}))",
        )
    },
    {"shop.py": FEE + "\n\nif __name__ == '__main__':\n    print(fee(int(__import__('sys').argv[1])))\n"},
)

ONLY_VECTORS_AND_A_GOLDEN = Tree(
    {
        f"{FEATURE}/golden/default.py": "def execute(kg):\n    return 9 if kg > 10 else 5\n",
        f"{FEATURE}/vectors.yaml": "targets:\n  default: {call: 'shop:fee'}\nvectors:\n"
        "  - {id: light, covers: [FR-001], input: 1, output: 5}\n"
        "  - {id: heavy, covers: [FR-002], input: 50, output: 9}\n",
    }
)

RUNS_ON_IMPORT = replace(
    WELL_TESTED,
    code={
        "shop.py": "def _limit(base=9):\n    return base + 1\n\n\nLIMIT = _limit()\n\n\n"
        "def fee(kg):\n    return 5 if kg <= LIMIT else 9\n"
    },
)

DECORATED_AND_EXCUSED = replace(
    WEAKLY_TESTED,
    code={
        "shop.py": "import functools\n\n\nclass Shop:\n    @functools.cache\n    def fee(self, kg):\n"
        "        if kg <= 10:  # pragma: no mutate\n            return max(\n                5,\n"
        "                0,\n            )\n        return 9\n\n\nfee = Shop().fee\n"
    },
)

ORDER_DEPENDENT = Tree(
    {
        TESTS: "from shop import fee\n\nSEEN = []\n\n\ndef test_fr_001():\n    SEEN.append(fee(1))\n\n\n"
        "def test_fr_002():\n    fee(50)\n    assert SEEN == [5]\n"
    }
)

# With `>=` the loop never ends. The child is in a session of its own, out of reach of a group's kill.
_HOARDER = (
    "import subprocess\nimport sys\n\n\ndef fee(kg):\n    held = []\n    while kg > 50:\n"
    "        if not held:\n            subprocess.Popen(SLEEP, start_new_session=True)\n"
    "        held.append(BLOCK * SIZE)\n    return PRICE(kg)\n\n\n"
    "SLEEP = [sys.executable, '-c', 'import time; time.sleep(600)', __file__]\n"
    "BLOCK, SIZE = b'x', 2**20\nPRICE = lambda kg: 5 if kg <= 10 else 9\n"
)
LOOPS_WHILE_ALLOCATING = replace(WEAKLY_TESTED, code={"shop.py": _HOARDER})

ONLY_HANGS = replace(
    WEAKLY_TESTED,
    skeleton={"shop.py": "def fee(kg):\n    return PRICE(kg)\n\n\nPRICE = lambda kg: None\n"},
    code={
        "shop.py": "def fee(kg):\n    while False:\n        pass\n    return PRICE(kg)\n\n\n"
        "PRICE = lambda kg: 5 if kg <= 10 else 9\n"
    },
)

WRITES_BESIDE_THE_PROJECT = Tree(
    {TESTS: checks("__import__('tempfile').TemporaryFile(dir='/var/tmp') and fee(1) == 5")}
)

_GO_TESTS = (
    'package shop\n\nimport "testing"\n\n// FR-001, FR-002\nfunc TestFee(t *testing.T) {\n'
    "\tif Fee(50) != 9 {\n\t\tt.Fail()\n\t}\n}\n"
)
GO_LOOPS_WHILE_ALLOCATING = Tree(
    {"shop_test.go": _GO_TESTS},
    {
        "shop.go": 'package shop\n\nimport "strings"\n\nvar held []string\n\nfunc Fee(kg int) int {\n'
        '\tfor kg > 50 {\n\t\theld = append(held, strings.Repeat("é", 999999)+"x")\n\t}\n'
        '\theld = []string{"é" + "x"}\n\treturn 9\n}\n'
    },
    {
        "go.mod": "module shop\n\ngo 1.21\n",
        "shop.go": "package shop\n\nfunc Fee(kg int) int {\n\treturn 0\n}\n",
    },
)

_NODE_TEST = (
    'const {{ test }} = require("node:test");\nconst assert = require("node:assert");\n'
    'test("{}", () => assert.equal(require("./shop.js").fee({}), 5));\n'
)
# shop-test.js is a test that is not locked, and ab-test.js is production code.
NODE_WITH_DOUBTFUL_NAMES = Tree(
    {"shop.test.js": _NODE_TEST.format("FR-001 FR-002", 1)},
    {"shop.js": 'const { low } = require("./ab-test.js");\nexports.fee = (kg) => (kg <= 10 ? low : 9);\n'},
    {
        ".gitignore": "node_modules/\n",
        "stryker.conf.json": {"commandRunner": {"command": "node --test"}},
        "ab-test.js": "exports.low = 5;\n",
        "shop-test.js": _NODE_TEST.format("the boundary", 10),
        "shop.js": "exports.fee = (kg) => (kg <= 10 ? 5 : 9) * Number(kg > 1);\n",
    },
)

NODE_LOOPS_WHILE_ALLOCATING = Tree(
    {
        "shop.test.js": 'const { test } = require("node:test");\nconst assert = require("node:assert");\n'
        'test("FR-001 FR-002", () => assert.equal(require("./shop.js").fee(50), 9));\n'
    },
    {
        "shop.js": "const held = [];\nexports.fee = (kg) => {\n"
        "  while (!kg) held.push(Buffer.alloc(9999999, 1));\n  return 9;\n};\n"
    },
    {
        ".gitignore": "node_modules/\n",
        "stryker.conf.json": {"commandRunner": {"command": "node shop.test.js"}},
        "shop.js": "const held = [];\nexports.fee = (kg) => {\n  return 0;\n};\n",
    },
)

# In these three, FR-001 and FR-002 both notice an empty `fee`. FR-003 runs it, and asks nothing of it.
_THREE_CRITERIA = {f"{FEATURE}/spec.md": SPEC + "- **FR-003**: A fee MUST be logged.\n"}
ONE_CRITERION_LOOKS_AWAY = Tree(
    {TESTS: checks() + "\n\ndef test_fr_003():\n    fee(1)\n"},
    {
        "shop.py": FEE.replace("    if kg", "    def log():\n        print()\n\n    log()\n    if kg")
        + "\n\ndef unused():\n    print()\n"
    },
    {"shop.py": SKELETON, **_THREE_CRITERIA},
)
GO_LOOKS_AWAY = Tree(
    {
        "shop_test.go": 'package shop\n\nimport "testing"\n\n'
        "// FR-001\nfunc TestA(t *testing.T) {\n\tif Fee(1) != 5 {\n\t\tt.Fail()\n\t}\n}\n\n"
        "// FR-002\nfunc TestB(t *testing.T) {\n\tif Fee(50) != 9 {\n\t\tt.Fail()\n\t}\n}\n\n"
        "// FR-003\nfunc TestC(t *testing.T) {\n\tFee(1)\n}\n"
    },
    {
        "shop.go": 'package shop\n\nimport "fmt"\n\nfunc Fee(kg int) int {\n\tnote()\n'
        "\tif kg <= 10 {\n\t\treturn 5\n\t}\n\treturn 9\n}\n\n"
        "func note() {\n\tfmt.Println()\n}\n\nfunc unused() int { return 1 }\n"
    },
    {
        "go.mod": "module shop\n\ngo 1.21\n",
        "shop.go": 'package shop\n\nfunc Fee(kg int) int {\n\tpanic("not implemented")\n}\n',
        **_THREE_CRITERIA,
    },
)
VITEST_LOOKS_AWAY = Tree(
    {
        "shop.test.js": 'import { expect, test } from "vitest";\nimport { fee } from "./shop.js";\n'
        'test("FR-001", () => expect(fee(1)).toBe(5));\ntest("FR-002", () => expect(fee(50)).toBe(9));\n'
        'test("FR-003", () => void fee(1));\n'
    },
    {
        "shop.js": "export function fee(kg) {\n  note();\n  return kg <= 10 ? 5 : 9;\n}\n"
        "const note = () => console.log();\nfunction unused() {\n  return 1;\n}\n"
    },
    {
        ".gitignore": "node_modules/\n",
        "package.json": {"type": "module", "scripts": {"test": "vitest run"}},
        "stryker.conf.json": {"testRunner": "vitest"},
        "shop.js": 'export function fee(kg) {\n  throw new Error("not implemented");\n}\n',
        **_THREE_CRITERIA,
    },
)
