"""A `call:` into TypeScript as projects write it: with an alias, an enum and imports without a suffix."""

import pytest

from tests.support import node
from tests.support.oracle import demo, only_result
from tests.support.tools import needs

pytestmark = needs("node", "npm")

FILES = {
    "package.json": {"type": "module"},
    "tsconfig.json": {"compilerOptions": {"baseUrl": ".", "paths": {"@/*": ["src/*"]}}},
    "src/start.ts": "export enum Start { Zero = 0 }\n",
    "src/sum.ts": "import { Start } from '@/start'\n"
    "export const sum = (x: number[]): number => x.reduce((a, b) => a + b, Start.Zero)\n",
}
VITEST_CONFIG = "export default { resolve: { alias: { '@': new URL('./src', import.meta.url).pathname } } }\n"


@pytest.mark.parametrize("packages", [node.VITEST, {"tsx": "4.20.6"}], ids=["vite", "tsx"])
def test_the_projects_own_tool_loads_it(project, packages):
    demo(project, files=FILES | {"vitest.config.js": VITEST_CONFIG}, call="src/sum.ts:sum", timeout=60)
    node.provide(project.root, packages)
    result = only_result(project)
    assert result["status"] == "PASS", result


def test_without_one_the_message_says_what_to_install(project):
    assert "npm install -D tsx" in only_result(demo(project, files=FILES, call="src/sum.ts:sum"))["reason"]
