"""The proof table, after a Markdown formatter has been over it."""

from goldguard.core.markdown import table
from goldguard.guard.acceptance.edits import with_proof


def proof(outcome):
    return with_proof(table(["Check", "Proof"], [["a", outcome]]))


def test_padding_stays_until_the_proof_changes():
    padded = proof("red")("# Tests\n").replace(" --- ", " ----- ").replace("| a |", "| a     |")
    assert "-----" in padded
    assert proof("red")(padded) == padded
    assert "| a | green |" in proof("green")(padded)
