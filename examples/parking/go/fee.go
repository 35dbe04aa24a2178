package main

import "time"

const (
	gracePeriod = 15 * time.Minute
	slotLength  = 30 * time.Minute
	capPeriod   = 24 * time.Hour
)

// All amounts are in cents.
type tariff struct{ day, night, cap int }

var tariffs = map[string]tariff{
	"motorcycle": {day: 75, night: 25, cap: 900},
	"car":        {day: 150, night: 50, cap: 1800},
	"van":        {day: 225, night: 75, cap: 2700},
}

type line struct {
	Item  string `json:"item"`
	Cents int    `json:"cents"`
}

type receipt struct {
	Lines      []line `json:"lines"`
	TotalCents int    `json:"total_cents"`
}

func (r *receipt) add(item string, cents int) {
	if cents != 0 {
		r.Lines = append(r.Lines, line{item, cents})
		r.TotalCents += cents
	}
}

func quote(parked stay) receipt {
	result := receipt{Lines: []line{}}
	length := parked.exit.Sub(parked.entry)
	if length <= gracePeriod {
		return result
	}

	var day, night, overCap int
	charges := make([]int, length/capPeriod+1)
	for elapsed := time.Duration(0); elapsed < length; elapsed += slotLength {
		if hour := parked.entry.Add(elapsed).Hour(); hour >= 6 && hour < 20 {
			day += parked.tariff.day
			charges[elapsed/capPeriod] += parked.tariff.day
		} else {
			night += parked.tariff.night
			charges[elapsed/capPeriod] += parked.tariff.night
		}
	}
	for _, charge := range charges {
		overCap += max(0, charge-parked.tariff.cap)
	}

	result.add("day", day)
	result.add("night", night)
	result.add("cap", -overCap)
	result.add("validation", -((result.TotalCents*parked.validationPercent + 50) / 100))
	return result
}
