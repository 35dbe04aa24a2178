"""A vector meets the code as it is now, and never an older build."""

import os

import pytest

from goldguard.golden.model.targets import Target
from goldguard.golden.runners.building import obstacle_to_running
from tests.support.oracle import demo, drift_of, only_result, statuses
from tests.support.scratch import FEATURE
from tests.support.tools import needs

GO = """package main

import ("fmt"; "os")

func main() {
	switch os.Args[1] {
	case "refuse":
		os.Exit(2)
	case "crash":
		var missing map[int]int
		missing[1] = 1
	case "write":
		os.WriteFile("out.txt", []byte("done"), 0o644)
	}
	fmt.Println(42)
}
"""
GO_FILES = {"go.mod": "module demo\n", "cmd/app/main.go": GO, ".gitignore": "bin/\n"}
ANSWER = [{"args": ["answer"], "output": 42}]


@needs("go")
def test_go_run_keeps_exit_statuses_works_in_a_sandbox_and_knows_a_crash(project):
    vectors = [
        {"args": ["refuse"], "exit": 2},
        {"args": ["write"], "output": 42, "fixture": "f", "cwd": "sandbox"},
        {"args": ["crash"], "exit": 2},
    ]
    files = GO_FILES | {f"{FEATURE}/fixtures/f/fs_expected/out.txt": "done"}
    demo(project, "Prose.", vectors=vectors, files=files, real_cmd="go run -tags x ./cmd/app")
    assert statuses(project) == ["PASS", "PASS", "ERROR"]
    results = drift_of(project.write({"cmd/app/main.go": GO + "garbage"}))["vectors"]
    assert all("could not be built" in result["broken"] for result in results)
    assert "main.go" in results[0]["stderr"]


@needs("go")
def test_a_binary_that_is_older_than_its_source_is_not_run(project):
    demo(project, "Prose.", vectors=ANSWER, files=GO_FILES, real_cmd="bin/app").commit()
    project.shell("go build -o bin/app ./cmd/app")
    assert statuses(project.write({"cmd/app/main_test.go": "package main\n"})) == ["PASS"]
    project.write({"cmd/app/main.go": GO.replace("42", "43")})
    os.utime(project.root / "bin/app", (1, 1))
    assert "bin/app is older than cmd/app/main.go" in only_result(project)["reason"]


@pytest.mark.parametrize(("source", "status"), [("echo 42", "PASS"), ("echo 43", "FAIL")])
def test_build_cmd_runs_first(project, source, status):
    files = {"built.sh": "echo 42", "source.sh": source}
    demo(
        project,
        "Prose.",
        vectors=ANSWER,
        files=files,
        real_cmd="sh built.sh",
        build_cmd="cp source.sh built.sh",
    )
    assert statuses(project) == [status]
    project.shell("rm source.sh")
    assert statuses(project) == ["ERROR"]


@pytest.mark.parametrize("command", ["node dist/cli.js", "node dist/cli", "node ."])
def test_an_old_javascript_build_is_not_run_under_any_name(project, command):
    files = {
        "dist/cli.js": "console.log(42)",
        "cli.ts": "",
        ".gitignore": "dist/",
        "package.json": {"main": "dist/cli"},
    }
    demo(project, "Prose.", vectors=ANSWER, files=files, real_cmd=command).commit()
    os.utime(project.root / "dist/cli.js", (1, 1))
    assert "older than cli.ts" in only_result(project)["reason"]


@pytest.mark.parametrize(
    ("command", "scripts", "is_stale"),
    [
        ("npm start --", {"start": "node dist/cli.js"}, True),
        ("env A=1 pnpm run -s go", {"go": "yarn start", "start": "A=$B node dist/cli"}, True),
        ("npm start", {"prestart": "tsc", "start": "node dist/cli.js"}, False),
        ("npm start", {"start": "tsc && node dist/cli.js"}, False),
        ("npm start", {"start": "npm start"}, False),
    ],
)
def test_an_old_build_is_seen_behind_a_package_script(project, command, scripts, is_stale):
    files = {"dist/cli.js": "", "cli.ts": "", ".gitignore": "dist/", "package.json": {"scripts": scripts}}
    project.write(files).commit()
    os.utime(project.root / "dist/cli.js", (1, 1))
    assert bool(obstacle_to_running(project.root, Target("t", real_cmd=command.split()))) == is_stale
