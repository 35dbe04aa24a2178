package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"
)

const (
	timeLayout  = "2006-01-02T15:04"
	longestStay = 30 * 24 * time.Hour
)

type stay struct {
	entry, exit       time.Time
	tariff            tariff
	validationPercent int
}

func readStay(ticket []byte) (stay, error) {
	// A map, because decoding into a struct would accept "ENTRY" and treat null as absent.
	fields := map[string]any{"vehicle": "car", "validation_percent": 0.0}
	if err := json.Unmarshal(ticket, &fields); err != nil || fields == nil {
		return stay{}, errors.New("the ticket must be a JSON object")
	}
	for name := range fields {
		if name != "entry" && name != "exit" && name != "vehicle" && name != "validation_percent" {
			return stay{}, fmt.Errorf("unknown field %q", name)
		}
	}
	entry, err := readTime("entry", fields["entry"])
	if err != nil {
		return stay{}, err
	}
	exit, err := readTime("exit", fields["exit"])
	if err != nil {
		return stay{}, err
	}
	if exit.Before(entry) || exit.Sub(entry) > longestStay {
		return stay{}, errors.New("exit must be 0 to 30 days after entry")
	}
	vehicle, _ := fields["vehicle"].(string)
	rates, known := tariffs[vehicle]
	if !known {
		return stay{}, errors.New("vehicle must be motorcycle, car or van")
	}
	percent, isNumber := fields["validation_percent"].(float64)
	if !isNumber || percent < 0 || percent > 100 || percent != math.Trunc(percent) {
		return stay{}, errors.New("validation_percent must be a whole number from 0 to 100")
	}
	return stay{entry, exit, rates, int(percent)}, nil
}

func readTime(field string, value any) (time.Time, error) {
	text, _ := value.(string)
	parsed, err := time.Parse(timeLayout, text)
	// Parse accepts a one-digit hour, so the time must print back unchanged.
	if err != nil || parsed.Format(timeLayout) != text || parsed.Year()/100 != 20 {
		return parsed, fmt.Errorf("%s must be a time such as 2026-03-14T08:30, in the years 2000 to 2099", field)
	}
	return parsed, nil
}
