package main

import (
	"fmt"
	"reflect"
	"testing"
)

func ticket(entry, exit string, percent int) []byte {
	const layout = `{"entry": "2026-03-14T%s", "exit": "2026-03-14T%s", "validation_percent": %d}`
	return []byte(fmt.Sprintf(layout, entry, exit, percent))
}

func priced(t *testing.T, entry, exit string, percent int) receipt {
	t.Helper()
	parked, err := readStay(ticket(entry, exit, percent))
	if err != nil {
		t.Fatal(err)
	}
	return quote(parked)
}

func expectTotal(t *testing.T, entry, exit string, want int) {
	t.Helper()
	if got := priced(t, entry, exit, 0).TotalCents; got != want {
		t.Errorf("%s to %s costs %d, want %d", entry, exit, got, want)
	}
}

func TestDropOffIsFree(t *testing.T) {
	expectTotal(t, "08:30", "08:40", 0)
}

func TestGracePeriodEnds(t *testing.T) {
	expectTotal(t, "08:30", "08:45", 0)
	expectTotal(t, "08:30", "08:46", 150)
}

func TestHalfHourKeepsItsRate(t *testing.T) {
	expectTotal(t, "19:00", "22:00", 500)
	expectTotal(t, "05:30", "06:30", 200)
}

func TestValidationComesOffTheCappedFee(t *testing.T) {
	want := []line{{"day", 2400}, {"night", 200}, {"cap", -800}, {"validation", -450}}
	if got := priced(t, "12:00", "22:00", 25).Lines; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImpossibleTicketIsRefused(t *testing.T) {
	for _, text := range [][]byte{ticket("08:30", "08:29", 0), ticket("08:30", "09:00", 101)} {
		if _, err := readStay(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}
