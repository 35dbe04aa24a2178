from hypothesis import given
from hypothesis import strategies as st

from goldguard.guard.languages.python.mutation.mutmut_worker import examine
from goldguard.guard.mutation.mutant import Mutant

TWINS = "def one(n):\n    n += 1\n    n += 1\n\n\ndef two(\n    n,\n):\n    n += 1\n"


def ids(source):
    places = [at for at in range(len(source)) if source.startswith("+= 1", at)]
    return [Mutant("a.py", source, at, at + 1, "-").id for at in places]


def test_like_changes_on_like_lines_have_ids_of_their_own():
    assert len(set(ids(TWINS))) == 3


def test_an_id_survives_edits_elsewhere_even_a_like_line_in_another_function():
    edited = "import os\n\n\ndef zero(n):\n    n += 1\n\n\n" + TWINS.replace(
        "(n):\n", "(n, m):\n    print(m)\n"
    )
    assert ids(edited)[1:] == ids(TWINS)


@given(*[st.text("ab \n", max_size=8)] * 4)
def test_trimming_keeps_the_change(before, old, after, new):
    mutant = Mutant.trimmed("a.py", before + old + after, len(before), len(before + old), new)
    assert mutant.mutated == before + new + after
    assert mutant.diff.startswith("-")


def test_the_letter_case_of_plain_sql_gets_no_mutant(tmp_path, monkeypatch):
    (tmp_path / "src").mkdir()  # mutmut wants to find source where it starts.
    monkeypatch.chdir(tmp_path)
    source = 'def run(db):\n    db("Delete from t where n = ?")\n    db("Delete from t where n = :n")\n'
    answer = examine("a.py", source, {2, 3}, "hits", 0)
    mutated = [
        source[:start] + text + source[end:] for start, end, text in (m["edit"] for m in answer["mutants"])
    ]
    assert [text.count("DELETE FROM T WHERE N = :N") for text in mutated if "DELETE" in text] == [1]
