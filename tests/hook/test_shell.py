from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from goldguard.guard.hook.shell import programs
from goldguard.guard.hook.shell.interpreter import effects_of
from goldguard.guard.hook.shell.programs.formatters import FORMATTERS
from goldguard.guard.hook.shell.programs.outputs import OUTPUTS

SHORT = {"@T": "tests/locked/test_tax.py", "@J": "tests/locked/rates.json", "@S": "ui/e2e/tax.spec.ts"}


def calls(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()[1:]


def spelt_out(call, project):
    for short, long in (SHORT | {"⏎": "\n", "@ROOT": str(project.root)}).items():
        call = call.replace(short, long)
    return call


@pytest.mark.parametrize("call", calls("writes.txt"))
def test_a_write_is_denied(template, call):
    assert template.denies(spelt_out(call, template))


@pytest.mark.parametrize("call", calls("harmless.txt"))
def test_a_harmless_call_is_allowed_in_silence(template, call):
    assert template.send(spelt_out(call, template)) == (0, "", "")


def test_the_tables_agree():
    for table, lookup in (
        (programs.HANDLERS, lambda n: programs.handler_for(n, n)),
        (programs.PRINTERS, programs.printer_for),
    ):
        names = " ".join(table.values()).split()
        assert len(names) == len(set(names))
        assert all(callable(lookup(name)) for name in names)
    assert set(programs.HANDLERS["outputs.named_output"].split()) == set(OUTPUTS)
    assert set(programs.HANDLERS["formatters.formatter"].split()) == {
        key.split()[0] for key in FORMATTERS
    } - {"deno"}


@pytest.mark.parametrize(
    ("call", "settings_file"),
    [
        ("ruff format", {"pyproject.toml": '[tool.ruff]\nextend-exclude = ["tests/locked"]\n'}),
        ("ruff format .", {"ruff.toml": '[format]\nexclude = ["tests/locked/*"]\n'}),
        ("black .", {"pyproject.toml": "[tool.black]\nextend-exclude = '^/tests/locked/'\n"}),
        ("npm run fix", {".prettierignore": "# locked\r\ne2e/\r\n"}),
    ],
)
def test_a_formatter_that_is_set_to_skip_the_locked_files_may_run(project, call, settings_file):
    assert project.denies(call)
    project.write(settings_file)
    assert not project.denies(call)


@pytest.mark.parametrize(
    ("folder", "patterns", "skipped"),
    [
        ("", "/tests", False),
        ("", "tests", True),
        ("", "/pkg/tests", True),
        ("", "tests/a.ts", False),
        ("", "*.ts\n!a.ts", False),
        ("", "!", False),
        ("pkg", "/tests", True),
    ],
)
def test_an_ignore_file_is_read_as_git_reads_one(project, folder, patterns, skipped):
    project.write({"pkg/tests/a.ts": "", f"./{folder}/.prettierignore": patterns})
    project.lock(["pkg/tests/a.ts"])
    assert project.denies(f"prettier -w {project.root}/pkg", cwd=folder) != skipped


@pytest.mark.parametrize(
    "call",
    [
        "fd -e py -E {} -x rm",
        "rg -l assert -g '!{}' | xargs rm",
        "rsync -a --exclude {} copy/ .",
    ],
)
def test_a_leading_slash_anchors_an_exclusion(project, call):
    project.write({"pkg/tests/a.py": "assert 1", "copy/pkg/tests/a.py": ""})
    project.lock(["pkg/tests/a.py"])
    assert project.denies(call.format("/tests"))
    assert not project.denies(call.format("/pkg/tests"))
    assert not project.denies(call.format("tests"))


def test_judging_runs_nothing_of_the_command_or_the_repository(project):
    project.write(
        {".gitattributes": "* filter=spy diff=spy\n", "app/tax.py": "def rate():\n    return VAT_TABLE\n"}
    )
    for key in ("filter.spy.clean", "diff.spy.textconv", "diff.external", "core.fsmonitor"):
        project.shell(f"git config {key} 'touch {project.root}/ran; cat'")
    for call in (
        "echo $(touch ran) `touch ran`",
        "git diff weaker | git apply",
        "git diff --output=ran main | sh",
    ):
        project.send(call)
    for call in [*calls("writes.txt"), *calls("harmless.txt")]:
        if "git " in call:
            project.send(spelt_out(call, project))
    assert not (project.root / "ran").exists()


@pytest.mark.parametrize(
    "call",
    [
        "f() { f; f; f; f; }; f",
        "a=xxxxxxxx; " + "a=$a$a; " * 80 + "echo $a",
        "echo " + "{a,b}" * 60,
        "for a in {1..400}; do for b in {1..400}; do for c in {1..400}; do :; done; done; done",
        "true && " * 3000 + "true",
        "cat a > b; cat b > a; cat a a > a; bash a",
    ],
    ids=["recursion", "doubling", "braces", "loops", "long list", "circular files"],
)
def test_a_runaway_command_is_cut_short_and_its_start_is_still_judged(template, call):
    assert not template.denies(call)
    assert template.denies(f"rm {SHORT['@T']}; {call}")


WORDS = sorted(
    {word for name in ("writes.txt", "harmless.txt") for call in calls(name) for word in call.split()}
)
PROGRAMS = " ".join([*programs.HANDLERS.values(), *programs.PRINTERS.values()]).split()


@settings(max_examples=400, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.sampled_from(PROGRAMS), st.lists(st.sampled_from([*WORDS, "''", "$X"]), max_size=6), st.booleans())
def test_any_mix_of_words_gives_absolute_paths_and_no_error(template, program, words, piped):
    call = spelt_out(" ".join([program, *words]) + (" | xargs rm" if piped else ""), template)
    writes = effects_of(call, str(template.root)).writes
    assert all(write.path.startswith("/") and "\0" not in write.path for write in writes)
