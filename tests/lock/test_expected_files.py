"""Which files a lock takes for a test's expected values, and which it leaves to the feature."""

import pytest

from tests.lock.drafts import GO_COMPARE, GO_READ, JAVA, PY, RUST, appears, drafted, go, js, names, py
from tests.support.cart import DOC, FOLDER, LOCK, TABLE, TEST, TESTS

HELPER = "def expected(name):\n    return (HERE / 'want' / f'{name}.txt').read_text()\n"
EXPECTED = [
    ("data/a.txt", go('want, _ := fs.ReadFile(os.DirFS("../data"), "a.txt")') | {"data/other.txt": ""}),
    ("data/q.txt", py("assert filecmp.cmp(tmp_path / 'o', 'data/q.txt')", parameters="tmp_path")),
    ("data/r.txt", py("subprocess.run(['diff', out, 'data/r.txt'], check=True)") | {"data/other.txt": ""}),
    ("web/data/r.txt", js("fs.readFile('data/r.txt', (error, want) => expect(fare(9)).toBe(want))")),
    ("features/cap.txt", py("assert str(fare(90)) == Path('features/cap.txt').read_text().strip()")),
    (
        "data/cap.txt",
        py("got = fare(90)\nwith open(ROOT / 'data' / 'cap.txt') as f:\n  assert got == int(f.read())"),
    ),
    ("data/cap.txt", py("self.assertEqual(fare(90), int(open(os.path.join('data', 'cap.txt')).read()))")),
    ("data/cap.txt", py("assert abs(fare(90) - float(open('data/cap.txt').read())) < 0.01")),
    ("data/cap.txt", py("got = []\nfill(got)\nassert got == open('data/cap.txt').readlines()")),
    ("data/cap.txt", py("assert fares.CAP == int(open('data/cap.txt').read())", "CAP = 1")),
    ("data/c.json", py("for c in json.load(open('data/c.json')):\n  assert fare(c['km']) == c['cents']")),
    (
        "data/c.json",
        py("assert fare(a) == b", "@pytest.mark.parametrize('a,b', json.load(open('data/c.json')))", "a, b"),
    ),
    ("data/c.csv", py("for km, cents in csv.reader(open('data/c.csv')):\n  assert fare(km) == cents")),
    ("data/cap.txt", py("assert parse('3 km') == open('data/cap.txt').read()")),
    ("features/a/fare.feature", py("pass", "scenarios('../features')")),
    ("tests/want/cap.txt", py("assert fare(90) == expected('cap')", HELPER)),
    ("tests/want/9.txt", py("for km in range(10):\n  assert fare(km) == expected(km)", HELPER)),
    ("tests/cap.txt", py("assert fare(90) == Path(__file__).with_name('cap.txt').read_text()")),
    ("data/9.txt", py("assert fare(km) == open('data/%d.txt' % km).read()")),
    (
        "data/9.txt",
        py("assert fare(km) == (Path(__file__).resolve().parents[1] / 'data/{}.txt'.format(km)).read_text()"),
    ),
    (
        "cases/a.out",
        py("for p in (ROOT / 'cases').glob('*.in'):\n  assert run(p) == p.with_suffix('.out').read_text()"),
    ),
    (
        "cases/a.json",
        py(
            "for p in sorted(glob.glob('cases/*.json')):\n  c = json.load(open(p))\n"
            "  assert fare(c[0]) == c[1]"
        ),
    ),
    (
        "cases/a",
        py("for n in os.listdir('cases'):\n  assert fare(n) == open(os.path.join('cases', n)).read()"),
    ),
    (
        "tests/approved/a.txt",
        py(
            "p = HERE / 'approved/a.txt'\nif not p.exists():\n  p.write_text(fare(9))\n"
            "assert fare(9) == p.read_text()"
        ),
    ),
    (
        "tests/expected/r.txt",
        py("main()\nassert open('r.txt').read() == (HERE / 'expected/r.txt').read_text()"),
    ),
    (
        "data/cap.txt",
        py("assert fare(90) == cap", parameters="cap")
        | {
            "tests/conftest.py": "import pytest\n@pytest.fixture\ndef cap():\n"
            "    return open('data/cap.txt').read()\n"
        },
    ),
    (
        "data/cap.txt",
        py("check(fare(90), 'data/cap.txt')", "from helpers import check")
        | {"tests/helpers.py": "def check(got, name):\n    assert got == open(name).read()\n"},
    ),
    ("features/fare.feature", py("pass", "scenarios('../features/fare.feature')")),
    ("tests/__snapshots__/test_fare.ambr", py("assert fare(90) == snapshot", parameters="snapshot")),
    (
        "tests/__snapshots__/test_fare/test_cap.json",
        py("assert fare(90) == snapshot_json", parameters="snapshot_json"),
    ),
    ("tests/test_fare/test_cap.yml", py("data_regression.check(fare(90))", parameters="data_regression")),
    (
        "tests/approved_files/Fares.test_cap.approved.txt",
        py("verify(fare(90))", "from approvaltests import verify"),
    ),
    ("web/__snapshots__/fare.test.js.snap", js("expect(fare(90)).toMatchSnapshot()")),
    ("web/fare.test.js.snapshot", js("t.assert.snapshot(fare(90))")),
    ("web/out/cap.txt", js("await expect(fare(90)).toMatchFileSnapshot('./out/cap.txt')")),
    (
        "data/cap.txt",
        js("assert.equal(fare(90), readFileSync(new URL('../data/cap.txt', import.meta.url), 'utf8'))"),
    ),
    (
        "web/data/9.txt",
        js("const want = fs\n.readFileSync(`${__dirname}/data/${km}.txt`)\nexpect(fare(km)).toBe(want)"),
    ),
    (
        "web/data/cap.txt",
        js(
            "expect(fare(90)).toBe(load('cap.txt'))",
            "const load = (name) => readFileSync(path.join(__dirname, 'data', name));",
        ),
    ),
    (
        "data/c.json",
        js(
            "cases.forEach(([km, cents]) => expect(fare(km)).toBe(cents))",
            "import cases from '../data/c.json' with { type: 'json' };",
        ),
    ),
    ("data/c.json", js("expect(fare(90)).toEqual(require('../data/c.json').cap)")),
    (
        "fare/testdata/TestCap/long.golden",
        go(GO_COMPARE.format('filepath.Join("testdata", t.Name()+".golden")')),
    ),
    ("data/cap.txt", go(GO_COMPARE.format('"../data/cap.txt"'))),
    ("fare/testdata/9.txt", go(GO_COMPARE.format('fmt.Sprintf("testdata/%d.txt", km)'))),
    ("fare/testdata/cap.golden", go('golden.Assert(t, Fare(90), "cap.golden")')),
    ("fare/cap.txt", go("if Fare(90) != want {\nt.Fail()\n}", "//go:embed cap.txt\nvar want string")),
    (
        "data/cap.txt",
        {
            JAVA: "class FareTest {\n@Test void cap() {\n"
            'assertEquals(Files.readString(Path.of("data/cap.txt")), Fare.of(90));\n}\n}'
        },
    ),
    ("data/cap.txt", {RUST: 'fn cap() {\nassert_eq!(fare::fare(90), include_str!("../data/cap.txt"));\n}'}),
]
FREE = [
    ("dist/cli.py", py("assert subprocess.run([sys.executable, 'dist/cli.py']).stdout == want()")),
    (
        "README.md",
        py("text = (ROOT / 'README.md').read_text()\nassert 'fare' in text and 'cap' in text.lower(), text"),
    ),
    (
        "README.md",
        py("for word in ('fare', 'cap'):\n  assert re.search(word, open('README.md').read(), re.M)"),
    ),
    (
        "README.md",
        py("assert 'cap' in read('README.md')", "def read(name):\n    return (ROOT / name).read_text()"),
    ),
    ("README.md", py("self.assertIn('cap', Path('README.md').read_text(encoding='utf-8'))")),
    (
        "config/app.json",
        py("with open('config/app.json') as f:\n  config = json.load(f)\nassert config['cap'] == 5000"),
    ),
    (
        "config/app.yaml",
        py("config = yaml.safe_load(open('config/app.yaml'))\nassert config == {'cap': 5000}"),
    ),
    (
        "config/app.json",
        py("assert fare(90, load_config('config/app.json')) == want()")
        | {"fare.py": "def load_config(path): ...\n"},
    ),
    ("templates/r.html", py("assert render(Path('templates/r.html').read_text(), cents=5) == 'Total 5'")),
    ("templates/r.html", py("for p in Path('templates').glob('*.html'):\n  assert '<html' in p.read_text()")),
    ("schema.sql", py("db.executescript(open('schema.sql').read())")),
    ("src/fare.py", py("for p in Path('src').rglob('*.py'):\n  check(p.read_text())")),
    ("out/r.txt", py("main()\nassert Path('out/r.txt').read_text() == '5000'")),
    ("out/r.txt", py("main()\nassert os.listdir('out') == ['r.txt']")),
    ("r.txt", py("main()\nassert open('r.txt').read() == (HERE / 'expected/r.txt').read_text()")),
    ("r.txt", py("assert (tmp_path / 'r.txt').read_text() == fare(90)", parameters="tmp_path")),
    ("tests/want/other.txt", py("assert fare(90) == expected('cap')", HELPER)),
    ("tests/__snapshots__/test_other.ambr", py("assert fare(90) == snapshot", parameters="snapshot")),
    ("tests/Fares.test_cap.received.txt", py("verify(fare(90))", "from approvaltests import verify")),
    (f"{FOLDER}/tasks.md", py(f"assert done() in open('{FOLDER}/tasks.md').read()")),
    (
        "data/other.txt",
        py("assert fare(90) == 1")
        | {
            "tests/conftest.py": "import pytest\n@pytest.fixture\ndef other():\n"
            "    return open('data/other.txt').read()\n"
        },
    ),
    ("web/README.md", js("const text = readFileSync('README.md', 'utf8');\nexpect(text).toContain('fare');")),
    ("web/app.json", js("expect(JSON.parse(readFileSync('app.json', 'utf8'))).toEqual({ cap: 5000 });")),
    (
        "web/r.txt",
        js("const dir = mkdtempSync('x');\nexpect(readFileSync(join(dir, 'r.txt'))).toBe(fare(9));"),
    ),
    (
        "README.md",
        go(
            GO_READ.format('"../README.md"')
            + 'if !strings.Contains(string(want), "fare") {\nt.Errorf("%s", want)\n}'
        ),
    ),
    ("fare/testdata/TestOther.txt", go(GO_COMPARE.format('"testdata/" + t.Name() + ".txt"'))),
    ("fare/r.txt", go(GO_COMPARE.format('filepath.Join(t.TempDir(), "r.txt")'))),
]
OUTPUTS = [
    ("out/r.txt", py("export('out/r.txt')\nassert Path('out/r.txt').read_text() == str(fare(90))")),
    (
        "tests/out/r.txt",
        py("out = HERE / 'out/r.txt'\nrun(['fare', str(out)])\nassert out.read_text() == want()"),
    ),
]


@pytest.mark.parametrize(("name", "files"), EXPECTED, ids=names(EXPECTED))
def test_an_expectation_cannot_appear_later_and_is_locked_if_it_is_there(project, name, files):
    assert appears(project, drafted(project, files), name)
    assert name in drafted(project, files).files


@pytest.mark.parametrize(("name", "files"), FREE, ids=names(FREE))
def test_what_the_feature_writes_stays_free(project, name, files):
    assert not appears(project, drafted(project, files), name)
    assert name not in drafted(project, files).files


@pytest.mark.parametrize(("name", "files"), OUTPUTS, ids=names(OUTPUTS))
def test_a_file_that_the_code_is_told_to_write_may_appear(project, name, files):
    assert not appears(project, drafted(project, files), name)


def test_a_scenario_is_found_by_its_title_wherever_the_runner_looks(project):
    features = {
        "stories/a.feature": "Feature: Fares\n  Scenario: Cap\n",
        "stories/b.feature": "Scenario: Tip\n",
    }
    assert drafted(project, py("pass") | features).files == {PY, "stories/a.feature"}


READS = TESTS.replace("== 950", "== int(open('data/sum.txt').read())")


def test_a_late_expectation_fails_until_it_is_restored_away_or_amended(cart):
    assert "data/sum.txt, where there is no file" in cart.write({TEST: READS}).call("lock", 0).err
    assert '"no_new_files"' in cart.read(LOCK)
    cart.implement().write({"data/sum.txt": "950", ".git/info/exclude": "data/"})
    assert "data/sum.txt was added" in cart.lock_changes()
    assert "git ignores it" in cart.call("amend --reason sum", 1).err
    cart.call("restore", 0)
    assert not (cart.root / "data/sum.txt").exists()
    cart.write({"data/sum.txt": "950", ".git/info/exclude": ""}).call("amend --reason sum", 0)
    cart.approve()
    assert cart.verify()["verdict"] == "PASS"
    assert "data/sum.txt was changed" in cart.write({"data/sum.txt": "1"}).lock_changes()


def test_a_frozen_file_is_shown_and_only_a_person_can_free_it_later(cart):
    cart.write({TEST: READS, "data/sum.txt": "950"})
    assert "data/sum.txt is locked" in cart.call("lock", 0).err
    cart.write({DOC: cart.read(DOC) + "\n## Production files\r\n\r\n- `data/*.txt`: the feature's own\r\n"})
    assert "Only a person can accept it: data/*.txt" in cart.call("amend --reason ours", 0).out
    assert cart.write({"data/sum.txt": "1"}).lock_changes() == ""


def test_listing_a_test_as_production_does_not_free_it(cart):
    cart.write({DOC: f"{TABLE}\n## Production files\n\n- tests/\n"}).call("lock", 0)
    assert f"{TEST} was changed" in cart.write({TEST: ""}).lock_changes()
