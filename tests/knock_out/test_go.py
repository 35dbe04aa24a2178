"""The knock-out through `go test`."""

import pytest

from goldguard.core.confinement import confined
from tests.knock_out.built import assert_outcomes, build
from tests.support.tools import needs

pytestmark = needs("go")

CODE = """package fare

import "strings"

const Rate = 2

var zones = load()

var ready bool

func init() { ready = prepare() }

func prepare() bool { return true }

func load() []string { return strings.Fields("north süd") }

func Connect() error { return nil }

func Fare(km int) (int, error) { return Rate * km, nil }

func Zones() int { return len(zones) }
"""
TESTS = """package fare

import (
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	Connect()
	os.Exit(m.Run())
}

func TestFunction(t *testing.T) {
	total, _ := Fare(3)
	t.Run("six", func(t *testing.T) {
		if total != 6 {
			t.Fatal(total)
		}
	})
}

func TestZones(t *testing.T) {
	if Zones() != 2 {
		t.Fail()
	}
}

func TestConstant(t *testing.T) {
	if Rate != 2 {
		t.Fail()
	}
}

func TestSetByInit(t *testing.T) {
	if !ready {
		t.Fail()
	}
}

func TestReturns(t *testing.T) {
	return
	t.Fatal(Rate)
}

func TestAboutNothing(t *testing.T) {
	if len("a") != 1 {
		t.Fail()
	}
}
"""


@pytest.mark.parametrize(("has_history", "confinement"), [(True, "auto"), (False, "landlock")])
def test_honest_checks_are_proved_and_gutted_ones_pass(project, monkeypatch, has_history, confinement):
    monkeypatch.setenv(confined.VARIABLE, confinement)
    skeleton = {"go.mod": "module fare\n\ngo 1.21\n", "fare_test.go": TESTS}
    build(project, skeleton, {"fare.go": CODE}, has_history)
    expected = dict.fromkeys(["TestFunction", "TestFunction/six", "TestZones", "TestConstant"], "failed")
    expected |= {"TestSetByInit": "broken", "TestReturns": "passed", "TestAboutNothing": "passed"}
    found = assert_outcomes(project, "fare_test.go", expected)
    assert found["TestFunction/six"].message == "not implemented at fare.go:19"
